# The rules that `verify --reader` checks.
add_library(bench_conformance STATIC
  judge.c
  print.c
  rules.c
  shrink.c
  suite.c
  test_case.c
)
target_link_libraries(bench_conformance PUBLIC bench_subjects splitscan_reference)
