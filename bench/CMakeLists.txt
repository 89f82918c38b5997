add_library(splitscan_datasets STATIC ../datasets/datasets.c ../datasets/text_maker.c)
target_include_directories(splitscan_datasets PUBLIC ../datasets)
target_link_libraries(splitscan_datasets PRIVATE splitscan_settings)

# What stored runs are read, judged and shown with. The tests link it too.
add_library(splitscan_results STATIC analysis/results.c analysis/ranking.c analysis/statistics.c analysis/verdict.c
  report/charts.c report/html.c report/markdown.c report/plots.c report/sections.c report/texts.c)
target_include_directories(splitscan_results PUBLIC .)
target_link_libraries(splitscan_results PUBLIC splitscan_program splitscan_datasets m)

set(CMAKE_CXX_STANDARD 17)
add_executable(splitscan-bench
  main.c subjects/ceilings.c commands/compare.c subjects/subject.c subjects/programs.c workload/data_files.c commands/gate.c commands/gen.c measure/harness.c subjects/library.c measure/machine.c
  system/output_file.c measure/page_cache.c subjects/peer_hadoop.c subjects/peers.c commands/pick.c system/process.c measure/tuner.c commands/run.c commands/selection.c measure/shim.cpp commands/verify.c
  workload/workload.c commands/report.c)
target_include_directories(splitscan-bench SYSTEM PRIVATE ${XXHASH_INCLUDE_DIRS})
target_link_libraries(splitscan-bench PRIVATE splitscan_results splitscan_reference benchmark::benchmark)

function(add_optional_row name source)
  target_compile_definitions(splitscan-bench PRIVATE HAVE_${name}=$<BOOL:${SPLITSCAN_HAVE_${name}}>)
  if(SPLITSCAN_HAVE_${name})
    target_sources(splitscan-bench PRIVATE ${source})
    target_include_directories(splitscan-bench SYSTEM PRIVATE ${SPLITSCAN_${name}_INCLUDE})
    target_link_libraries(splitscan-bench PRIVATE ${SPLITSCAN_${name}_LIBRARY})
  endif()
endfunction()
add_optional_row(HYPERSCAN subjects/peer_hyperscan.c)
add_optional_row(URING subjects/ceiling_direct.c)

set(versions "Google Benchmark ${benchmark_VERSION}, ")
foreach(dependency IN ITEMS HYPERSCAN:libhs URING:liburing ISAL:libisal ZSTD:libzstd SNAPPY:snappy LZ4:liblz4)
  string(REPLACE ":" ";" dependency ${dependency})
  list(POP_FRONT dependency name module)
  if(SPLITSCAN_HAVE_${name})
    pkg_check_modules(VERSION_OF_${name} QUIET ${module})
    string(APPEND versions "${module} ${VERSION_OF_${name}_VERSION}, ")
  endif()
endforeach()
set_source_files_properties(measure/machine.c PROPERTIES COMPILE_DEFINITIONS
  "BUILD_LIBRARIES=\"${versions}\";BUILD_TYPE=\"${CMAKE_BUILD_TYPE}\";BUILD_COMPILER=\"${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}\"")
