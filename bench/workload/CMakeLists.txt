# What is read, and the answer that a pass must give.
add_library(bench_workload STATIC
  answer.c
  compression.c
  data_files.c
  input_files.c
  read_arguments.c
  sample.c
  solve.c
  workload.c
)
target_link_libraries(bench_workload PUBLIC bench_system splitscan_datasets PRIVATE splitscan_reference)
target_include_directories(bench_workload SYSTEM PRIVATE ${XXHASH_INCLUDE_DIRS})
foreach(codec IN ITEMS BZIP2 ISAL ZSTD)
  set_property(SOURCE compression.c APPEND PROPERTY COMPILE_DEFINITIONS HAVE_${codec}=$<BOOL:${SPLITSCAN_HAVE_${codec}}>)
endforeach()
