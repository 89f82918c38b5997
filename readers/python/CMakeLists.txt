# The native half of the Python package, and the libraries that its wheel carries. pyproject.toml sets this up.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_program(SPLITSCAN_PATCHELF patchelf)
if(NOT SPLITSCAN_PATCHELF)
  message(FATAL_ERROR "The Python package needs patchelf (Debian: patchelf)")
endif()

add_library(splitscan_python MODULE native/errors.c native/module.c native/options.c native/plans.c native/records.c
  native/stream.c native/unlocked.c ../../core/support/braces.c ../../core/support/path_filter.c)
set_target_properties(splitscan_python PROPERTIES OUTPUT_NAME _native PREFIX "" SUFFIX .abi3.so C_VISIBILITY_PRESET hidden
  BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN/lib)
target_compile_definitions(splitscan_python PRIVATE Py_LIMITED_API=0x030a0000 PY_SSIZE_T_CLEAN)
target_compile_options(splitscan_python PRIVATE -fno-plt)
target_include_directories(splitscan_python PRIVATE ../../core)
target_link_libraries(splitscan_python PRIVATE splitscan_static splitscan_settings Python::Module)
target_link_options(splitscan_python PRIVATE LINKER:-z,nodelete,--exclude-libs,ALL)
install(TARGETS splitscan_python DESTINATION splitscan)

# Under its usual name, a carried library would also serve the packages imported later, which may need a newer one.
set(prefix splitscan-)
target_compile_definitions(splitscan_plugins PRIVATE LIBRARY_PREFIX="${prefix}")
foreach(dependency URING ISAL BZIP2 ZSTD SNAPPY LZ4 LZMA PCRE2 JANSSON SIMDJSON)
  if(NOT SPLITSCAN_WITH_${dependency})
    continue()
  elseif(NOT SPLITSCAN_${dependency}_LIBRARY)
    # pip would hide the line that says LEFT OUT.
    message(FATAL_ERROR "The Python package lacks ${dependency}: install the packages that docs/python.md lists, or pass "
                        "-C cmake.define.SPLITSCAN_WITH_${dependency}=OFF to pip")
  endif()
  file(REAL_PATH ${SPLITSCAN_${dependency}_LIBRARY} library)
  execute_process(COMMAND ${SPLITSCAN_PATCHELF} --print-soname ${library} OUTPUT_VARIABLE name
    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set(copy ${CMAKE_CURRENT_BINARY_DIR}/${prefix}${name})
  add_custom_command(TARGET splitscan_python POST_BUILD
    COMMAND ${SPLITSCAN_PATCHELF} --set-soname ${prefix}${name} --output ${copy} ${library}
    COMMAND ${SPLITSCAN_PATCHELF} --replace-needed ${name} ${prefix}${name} $<TARGET_FILE:splitscan_python> VERBATIM)
  install(FILES ${copy} DESTINATION splitscan/lib)
endforeach()
