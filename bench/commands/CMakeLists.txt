# A file for each command, and the options that commands share.
add_library(bench_commands STATIC
  cache_option.c
  compare.c
  gate.c
  gate_rounds.c
  gate_side.c
  gen.c
  pick.c
  report.c
  run.c
  run_subjects.c
  selection.c
  threshold.c
  verify.c
  work_option.c
)
target_link_libraries(bench_commands PUBLIC bench_conformance bench_measure bench_report)
