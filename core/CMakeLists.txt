add_library(splitscan_objects OBJECT
  base.c crew.c cursor.c delimiter.c described.c input.c job.c listing.c lookback.c options.c pipeline.c plan.c
  reader.c records.c signature.c tasks.c walk.c)
set_target_properties(splitscan_objects PROPERTIES
  POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden INTERPROCEDURAL_OPTIMIZATION OFF)
target_include_directories(splitscan_objects PUBLIC . include)
target_link_libraries(splitscan_objects PUBLIC splitscan_settings)
# The speed is the point, so a project that includes this one without a build type gets it too.
target_compile_options(splitscan_objects PRIVATE $<$<CONFIG:>:-O3> -fno-lto)

set(libraries pthread ${CMAKE_DL_LIBS})
include(../readers/readers.cmake)
target_link_libraries(splitscan_objects INTERFACE ${libraries})
set(SPLITSCAN_LIBRARIES ${libraries} PARENT_SCOPE)

add_library(splitscan SHARED $<TARGET_OBJECTS:splitscan_objects>)
set_target_properties(splitscan PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
# The SIGBUS handler must outlive a dlclose().
target_link_options(splitscan PRIVATE LINKER:-z,nodelete)

# The static library is one object whose internal names are local, so they cannot clash with a program's.
set(merged ${CMAKE_CURRENT_BINARY_DIR}/splitscan.o)
add_custom_command(OUTPUT ${merged}
  COMMAND ${CMAKE_LINKER} -r -o ${merged} $<TARGET_OBJECTS:splitscan_objects>
  COMMAND ${CMAKE_OBJCOPY} --localize-hidden ${merged}
  DEPENDS splitscan_objects $<TARGET_OBJECTS:splitscan_objects> COMMAND_EXPAND_LISTS VERBATIM)
add_library(splitscan_static STATIC ${merged})
set_target_properties(splitscan_static PROPERTIES OUTPUT_NAME splitscan EXPORT_NAME static LINKER_LANGUAGE C)

foreach(library splitscan splitscan_static)
  target_link_libraries(${library} PRIVATE ${libraries})
  target_include_directories(${library} INTERFACE
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endforeach()
add_library(splitscan::splitscan ALIAS splitscan)
add_library(splitscan::static ALIAS splitscan_static)

add_library(splitscan_reference STATIC EXCLUDE_FROM_ALL reference/reference.c)
target_include_directories(splitscan_reference PUBLIC reference)
target_link_libraries(splitscan_reference PRIVATE splitscan_settings)
