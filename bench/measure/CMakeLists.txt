# Timing.
add_library(bench_measure STATIC
  candidates.c
  harness.c
  machine.c
  page_cache.c
  shim.cpp
  timing.c
  tuner.c
)
target_link_libraries(bench_measure PUBLIC bench_analysis PRIVATE benchmark::benchmark)
set_target_properties(bench_measure PROPERTIES CXX_STANDARD 17)

set(versions "Google Benchmark ${benchmark_VERSION}, ")
foreach(dependency IN ITEMS HYPERSCAN:libhs URING:liburing ISAL:libisal ZSTD:libzstd SNAPPY:snappy LZ4:liblz4)
  string(REPLACE ":" ";" dependency ${dependency})
  list(POP_FRONT dependency name module)
  if(SPLITSCAN_HAVE_${name})
    pkg_check_modules(VERSION_OF_${name} QUIET ${module})
    string(APPEND versions "${module} ${VERSION_OF_${name}_VERSION}, ")
  endif()
endforeach()
set_source_files_properties(machine.c PROPERTIES COMPILE_DEFINITIONS
  "BUILD_LIBRARIES=\"${versions}\";BUILD_TYPE=\"${CMAKE_BUILD_TYPE}\";BUILD_COMPILER=\"${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}\"")
