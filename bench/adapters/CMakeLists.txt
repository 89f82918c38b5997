# The adapters that need a compiler. They use nothing of Splitscan, and are not installed.
add_executable(getline-c getline.c)
add_executable(getline-cpp getline.cpp)
foreach(adapter getline-c getline-cpp)
  target_link_libraries(${adapter} PRIVATE splitscan_settings)
  set_target_properties(${adapter} PROPERTIES CXX_STANDARD 17 RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/adapters)
endforeach()
