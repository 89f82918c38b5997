# The engine. It finds its plug-ins through the tables of plugin/registry.h, which the final link supplies.
add_library(splitscan_core OBJECT
  support/braces.c support/budget.c support/cpus.c support/error.c support/memory.c support/process_lock.c
  support/sizes.c support/thread_number.c support/text_block.c support/version.c support/work_queue.c
  plugin/backend.c plugin/codec.c plugin/cursor.c plugin/delimiter.c plugin/options.c plugin/registry.c
  plan/counted_cuts.c plan/described.c plan/entries.c plan/file_facts.c plan/globs.c plan/listing.c plan/path_list.c
  plan/plan.c plan/select.c plan/walk.c
  records/csv.c records/csv_lookback.c records/csv_machine.c records/events.c records/fixed_length.c records/format.c records/leading.c
  records/lines.c records/lookback.c records/terminated.c
  read/changes.c read/file_cuts.c read/head.c read/input.c read/mapping_cost.c read/memory_source.c read/pipeline.c read/range_start.c read/read_source.c read/reader.c read/refused_formats.c 
  read/planned_input.c read/shared_file.c read/shared_text.c read/sniff.c read/stages.c read/window_supply.c
  job/job.c job/schedule.c job/tasks.c)
target_include_directories(splitscan_core PUBLIC . include)
target_link_libraries(splitscan_core PUBLIC splitscan_settings)

set(libraries "")
option(SPLITSCAN_WITH_JANSSON "Build saved plans" ON)
find_path(SPLITSCAN_JANSSON_INCLUDE jansson.h)
find_library(SPLITSCAN_JANSSON_LIBRARY jansson)
find_path(SPLITSCAN_XXHASH_INCLUDE xxhash.h)
if(NOT SPLITSCAN_WITH_JANSSON)
  message(STATUS "Splitscan: LEFT OUT: saved plans, as SPLITSCAN_WITH_JANSSON is off")
  target_sources(splitscan_core PRIVATE saved/not_built.c)
elseif(NOT SPLITSCAN_JANSSON_INCLUDE OR NOT SPLITSCAN_JANSSON_LIBRARY OR NOT SPLITSCAN_XXHASH_INCLUDE)
  message(STATUS "Splitscan: LEFT OUT: saved plans, for want of Jansson or xxHash (Debian: libjansson-dev libxxhash-dev)")
  target_sources(splitscan_core PRIVATE saved/not_built.c)
else()
  target_sources(splitscan_core PRIVATE read/saved_file.c saved/bytes.c saved/load.c saved/options.c saved/save.c)
  target_include_directories(splitscan_core SYSTEM PRIVATE ${SPLITSCAN_JANSSON_INCLUDE} ${SPLITSCAN_XXHASH_INCLUDE})
  set(libraries ${SPLITSCAN_JANSSON_LIBRARY})
endif()
set(SPLITSCAN_LIBRARIES ${libraries} PARENT_SCOPE)

add_library(splitscan_reference STATIC EXCLUDE_FROM_ALL reference/reference.c)
target_include_directories(splitscan_reference PUBLIC reference include)
target_link_libraries(splitscan_reference PRIVATE splitscan_settings pcre2-8)
