add_library(splitscan_datasets STATIC
  ../datasets/csv_rows.c ../datasets/datasets.c ../datasets/java_log.c ../datasets/text_maker.c)
target_include_directories(splitscan_datasets PUBLIC ../datasets)
target_link_libraries(splitscan_datasets PRIVATE splitscan_settings)

# Each folder uses only those before it.
foreach(folder system workload subjects conformance analysis measure report commands adapters)
  add_subdirectory(${folder})
endforeach()

add_executable(splitscan-bench main.c)
target_link_libraries(splitscan-bench PRIVATE bench_commands)
