# The sources, scanners, codecs and the pattern engine. SPLITSCAN_LIBRARIES says afterwards what they link with.
add_library(splitscan_plugins OBJECT)
target_link_libraries(splitscan_plugins PRIVATE splitscan_core)
set(libraries ${SPLITSCAN_LIBRARIES} pthread ${CMAKE_DL_LIBS})

function(add_readers have built)
  target_compile_definitions(splitscan_plugins PRIVATE HAVE_${have}=$<BOOL:${built}>)
  if(built)
    target_sources(splitscan_plugins PRIVATE ${ARGN})
  endif()
endfunction()

# SPLITSCAN_HAVE_<name> says afterwards whether the dependency was both wanted and found.
function(add_optional name what package header library)
  option(SPLITSCAN_WITH_${name} "Build ${what}" ON)
  find_path(SPLITSCAN_${name}_INCLUDE ${header} PATH_SUFFIXES ${library})
  find_library(SPLITSCAN_${name}_LIBRARY ${library})
  set(built OFF)
  if(NOT SPLITSCAN_WITH_${name})
    message(STATUS "Splitscan: LEFT OUT: ${what}, as SPLITSCAN_WITH_${name} is off")
  elseif(NOT SPLITSCAN_${name}_INCLUDE OR NOT SPLITSCAN_${name}_LIBRARY)
    message(STATUS "Splitscan: LEFT OUT: ${what}, for want of lib${library} (Debian: ${package})")
  else()
    set(built ON)
    target_include_directories(splitscan_plugins SYSTEM PRIVATE ${SPLITSCAN_${name}_INCLUDE})
    if(NOT library MATCHES "^(hs|lzma|pcre2-8|snappy)$") # see lazy_library.h
      set(libraries ${libraries} ${SPLITSCAN_${name}_LIBRARY} PARENT_SCOPE)
    endif()
  endif()
  set(SPLITSCAN_HAVE_${name} ${built} CACHE INTERNAL "")
  add_readers(${name} ${built} ${ARGN})
endfunction()

add_readers(BASICS ON table.c lazy_library.c sources/mmap.c sources/mapping_guard.c sources/signal_chain.c
  scanners/scalar.c
  scanners/memchr.c scanners/candidates.c scanners/vector.c codecs/decode_ahead.c codecs/decoder.c codecs/part_chain.c
  codecs/encoding.c
  codecs/hadoop_framing.c)

set(x86 OFF)
set(arm OFF)
if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_C_COMPILER_VERSION VERSION_LESS 12)
  message(STATUS "Splitscan: LEFT OUT: the vector scanners, which need GCC 12 or Clang")
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(x86 ON)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  set(arm ON)
endif()
add_readers(X86_VECTORS ${x86} scanners/avx2.c scanners/avx512.c scanners/avx512_vbmi2.c)
add_readers(ARM_VECTORS ${arm} scanners/neon.c)

add_optional(URING "the uring sources" liburing-dev liburing.h uring sources/uring.c)
add_optional(HYPERSCAN "the hyperscan scanner" libhyperscan-dev hs.h hs scanners/hyperscan.c)
add_optional(PCRE2 "the option record_start" libpcre2-dev pcre2.h pcre2-8 patterns/pcre2.c)
add_optional(ISAL "the gzip and deflate codecs" libisal-dev isa-l/igzip_lib.h isal codecs/gzip.c)
add_optional(BZIP2 "the bzip2 codec" libbz2-dev bzlib.h bz2 codecs/bzip2.c codecs/bzip2_block.c codecs/bzip2_chain.c)
add_optional(ZSTD "the zstd codec" libzstd-dev zstd.h zstd codecs/zstd.c)
add_optional(LZMA "the xz codec" liblzma-dev lzma.h lzma codecs/xz.c)
add_optional(SNAPPY "the snappy codec" libsnappy-dev snappy-c.h snappy codecs/snappy.c)
find_path(SPLITSCAN_XXHASH_INCLUDE xxhash.h) # for the checksums of lz4's frames
if(SPLITSCAN_XXHASH_INCLUDE)
  target_include_directories(splitscan_plugins SYSTEM PRIVATE ${SPLITSCAN_XXHASH_INCLUDE})
  add_optional(LZ4 "the lz4 codec" liblz4-dev lz4frame.h lz4 codecs/lz4.c)
else()
  message(STATUS "Splitscan: LEFT OUT: the lz4 codec, for want of xxhash.h (Debian: libxxhash-dev)")
  set(SPLITSCAN_HAVE_LZ4 OFF CACHE INTERNAL "")
  add_readers(LZ4 OFF)
endif()
set(snappy_frames OFF)
if(SPLITSCAN_HAVE_SNAPPY AND SPLITSCAN_HAVE_ISAL) # which has its checksum
  set(snappy_frames ON)
endif()
add_readers(SNAPPY_FRAMES ${snappy_frames} codecs/snappy_frames.c)
set(SPLITSCAN_LIBRARIES ${libraries} PARENT_SCOPE)
