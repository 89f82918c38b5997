# Result files, statistics and verdicts. Nothing here prints.
add_library(bench_analysis STATIC
  changes.c
  history.c
  ranking.c
  results.c
  statistics.c
  verdict.c
)
target_link_libraries(bench_analysis PUBLIC bench_subjects m)
