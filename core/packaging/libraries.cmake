# Links the object libraries in `parts` into the shared and the static library, with SPLITSCAN_LIBRARIES.
set(objects)
foreach(part IN LISTS parts)
  set_target_properties(${part} PROPERTIES
    POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden INTERPROCEDURAL_OPTIMIZATION OFF)
  # The speed is the point, so a project that includes this one without a build type gets it too.
  target_compile_options(${part} PRIVATE $<$<CONFIG:>:-O3> -fno-lto)
  list(APPEND objects $<TARGET_OBJECTS:${part}>)
endforeach()

add_library(splitscan SHARED ${objects})
set_target_properties(splitscan PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
# The SIGBUS handler must outlive a dlclose().
target_link_options(splitscan PRIVATE LINKER:-z,nodelete)
set(version_script ${CMAKE_CURRENT_LIST_DIR}/splitscan.map)
target_link_options(splitscan PRIVATE LINKER:--version-script=${version_script})
set_target_properties(splitscan PROPERTIES LINK_DEPENDS ${version_script})

# The static library is one object whose internal names are local, so they cannot clash with a program's.
set(merged ${CMAKE_CURRENT_BINARY_DIR}/splitscan.o)
add_custom_command(OUTPUT ${merged}
  COMMAND ${CMAKE_LINKER} -r -o ${merged} ${objects}
  COMMAND ${CMAKE_OBJCOPY} --localize-hidden ${merged}
  DEPENDS ${parts} ${objects} COMMAND_EXPAND_LISTS VERBATIM)
add_library(splitscan_static STATIC ${merged})
set_target_properties(splitscan_static PROPERTIES OUTPUT_NAME splitscan EXPORT_NAME static LINKER_LANGUAGE C)

foreach(library splitscan splitscan_static)
  target_link_libraries(${library} PRIVATE ${SPLITSCAN_LIBRARIES})
  target_include_directories(${library} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/core/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endforeach()
add_library(splitscan::splitscan ALIAS splitscan)
add_library(splitscan::static ALIAS splitscan_static)
