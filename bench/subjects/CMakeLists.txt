# What is timed.
add_library(bench_subjects STATIC
  backends.c
  ceiling_decoder.c
  ceilings.c
  in_memory.c
  library.c
  path_parameter.c
  peer_csv.c
  peer_pcre2.c
  peer_scan.c
  peers.c
  program_sets.c
  programs.c
  reader_client.c
  subject.c
  subject_id.c
  tool_version.c
  user_command.c
  user_pass.c
  user_programs.c
  user_reader.c
)
target_link_libraries(bench_subjects PUBLIC bench_workload PRIVATE pcre2-8)
target_include_directories(bench_subjects SYSTEM PRIVATE ${XXHASH_INCLUDE_DIRS})

find_path(SPLITSCAN_LIBCSV_INCLUDE csv.h)
find_library(SPLITSCAN_LIBCSV_LIBRARY csv)
if(SPLITSCAN_LIBCSV_INCLUDE AND SPLITSCAN_LIBCSV_LIBRARY)
  set(SPLITSCAN_HAVE_LIBCSV ON)
else()
  message(STATUS "Splitscan: LEFT OUT: the benchmark's peer libcsv, for want of it (Debian: libcsv-dev)")
endif()

function(add_optional_subject name source)
  target_compile_definitions(bench_subjects PRIVATE HAVE_${name}=$<BOOL:${SPLITSCAN_HAVE_${name}}>)
  if(SPLITSCAN_HAVE_${name})
    target_sources(bench_subjects PRIVATE ${source})
    target_include_directories(bench_subjects SYSTEM PRIVATE ${SPLITSCAN_${name}_INCLUDE})
    target_link_libraries(bench_subjects PRIVATE ${SPLITSCAN_${name}_LIBRARY})
  endif()
endfunction()
add_optional_subject(HYPERSCAN peer_hyperscan.c)
add_optional_subject(LIBCSV peer_libcsv.c)
add_optional_subject(URING ceiling_direct.c)
add_optional_subject(ISAL ceiling_isal.c)
add_optional_subject(ZSTD ceiling_zstd.c)
