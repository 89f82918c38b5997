add_library(splitscan_program STATIC common/arguments.c common/filters.c common/inputs.c common/memory.c
  common/messages.c common/program.c common/progress.c common/properties.c common/text.c ../core/support/braces.c
  ../core/support/path_filter.c)
# Of core/ the programs include the public header, and the helpers in support/ that say so.
target_include_directories(splitscan_program PUBLIC . ../core)
# Linked statically, the programs run from any prefix and start sooner.
target_link_libraries(splitscan_program PUBLIC splitscan_static splitscan_settings PkgConfig::JANSSON)

add_executable(splitscan_cli main.c commands/backends.c commands/cat.c commands/count.c commands/job_request.c
  commands/ordered_output.c commands/plain_request.c commands/splits.c
  commands/word_list.c commands/word_table.c commands/wordcount.c)
set_target_properties(splitscan_cli PROPERTIES OUTPUT_NAME splitscan)
target_include_directories(splitscan_cli SYSTEM PRIVATE ${XXHASH_INCLUDE_DIRS})
target_link_libraries(splitscan_cli PRIVATE splitscan_program)
