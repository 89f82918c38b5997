# Tables, pages and charts.
add_library(bench_report STATIC
  charts.c
  figures.c
  history_section.c
  html.c
  markdown.c
  pick_output.c
  plots.c
  report.c
  run_table.c
  sections.c
  texts.c
  verdict_files.c
  verdict_table.c
  verdict_words.c
  xml.c
)
target_link_libraries(bench_report PUBLIC bench_measure)
