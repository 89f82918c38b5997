file(GLOB scripts CONFIGURE_DEPENDS test_*.sh)
foreach(script IN LISTS scripts)
  string(REGEX REPLACE ".*/test_(.*)[.]sh" "bench_\\1" name ${script})
  add_test(NAME ${name} COMMAND ${script} ${PROJECT_BINARY_DIR})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600)
endforeach()

add_executable(faulty_reader faulty_reader.c)
target_link_libraries(faulty_reader PRIVATE splitscan_settings)
# It is not under test, and the conformance suite waits for it.
target_compile_options(faulty_reader PRIVATE -O2 -fno-sanitize=all)
target_link_options(faulty_reader PRIVATE -fno-sanitize=all)
set_target_properties(faulty_reader PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/adapters)
