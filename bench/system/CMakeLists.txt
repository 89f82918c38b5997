# Files and processes.
add_library(bench_system STATIC
  files.c
  output_file.c
  process.c
  process_tree.c
  shell_command.c
  supervisor.c
)
target_link_libraries(bench_system PUBLIC splitscan_program)
target_include_directories(bench_system PUBLIC ..)
