/* Every source, scanner, backend and codec, and the pattern engine. The build defines each HAVE_ name as 0
 * or 1. */
#include "plugin/pattern.h"
#include "plugin/registry.h"

extern const source_type mmap_source, uring_source, uring_direct_source;
extern const scanner_type scalar_scanner, memchr_scanner, avx2_scanner, avx512bw_scanner, avx512_scanner,
    neon_scanner, hyperscan_scanner;
extern const codec_type gzip_codec, deflate_codec, bzip2_codec, zstd_codec, xz_codec, hadoop_snappy_codec,
    snappy_frames_codec, hadoop_lz4_codec, lz4_frames_codec;
extern const pattern_engine pcre2_engine;

#define IF_BUILT(have, type) ((have) ? &(type) : NULL)

const pattern_engine *const built_pattern_engine = IF_BUILT(HAVE_PCRE2, pcre2_engine);

const source_row source_table[] = {
    {"read", &read_source, NULL},
    {"mmap", &mmap_source, NULL},
    {"uring", IF_BUILT(HAVE_URING, uring_source), "liburing"},
    {"uring-direct", IF_BUILT(HAVE_URING, uring_direct_source), "liburing"},
    {0},
};

const scanner_row scanner_table[] = {
    {"scalar", &scalar_scanner, NULL, false},
    {"memchr", &memchr_scanner, NULL, true},
    {"avx2", IF_BUILT(HAVE_X86_VECTORS, avx2_scanner), "x86-64, and GCC 12 or Clang", true},
    {"avx512bw", IF_BUILT(HAVE_X86_VECTORS, avx512bw_scanner), "x86-64, and GCC 12 or Clang", false},
    {"avx512", IF_BUILT(HAVE_X86_VECTORS, avx512_scanner), "x86-64, and GCC 12 or Clang", true},
    {"neon", IF_BUILT(HAVE_ARM_VECTORS, neon_scanner), "64-bit Arm, and GCC 12 or Clang", true},
    {"hyperscan", IF_BUILT(HAVE_HYPERSCAN, hyperscan_scanner), "Hyperscan or Vectorscan", false},
    {0},
};

const backend_row backend_table[] = {
    {"read", "read", "scalar"},
    {"mmap", "mmap", "memchr"},
    {"avx2", "mmap", "avx2"},
    {"uring", "uring", NULL},
    {"uring-direct", "uring-direct", NULL},
    {"hyperscan", "mmap", "hyperscan"},
    {"auto", "mmap", NULL},
    {0},
};

const codec_row codec_table[] = {
    {"gzip", IF_BUILT(HAVE_ISAL, gzip_codec), "ISA-L", ".gz", .signatures = {SIGNATURE("\x1f\x8b\x08")}},
    {"deflate", IF_BUILT(HAVE_ISAL, deflate_codec), "ISA-L", .suffix = ".deflate"},
    {"bzip2", IF_BUILT(HAVE_BZIP2, bzip2_codec), "libbz2", ".bz2", .splittable = true,
     .signatures = {SIGNATURE("BZh#\x31\x41\x59\x26\x53\x59"), SIGNATURE("BZh#\x17\x72\x45\x38\x50\x90")}},
    {"zstd", IF_BUILT(HAVE_ZSTD, zstd_codec), "libzstd", ".zst", .has_skippable_frames = true,
     .signatures = {SIGNATURE("\x28\xb5\x2f\xfd")}},
    {"xz", IF_BUILT(HAVE_LZMA, xz_codec), "liblzma", ".xz",
     .signatures = {SIGNATURE("\xfd\x37\x7a\x58\x5a\x00")}},
    {"snappy", IF_BUILT(HAVE_SNAPPY, hadoop_snappy_codec), "libsnappy", .suffix = ".snappy"},
    {"snappy", IF_BUILT(HAVE_SNAPPY_FRAMES, snappy_frames_codec), "libsnappy and ISA-L",
     .signatures = {SIGNATURE("\xff\x06\x00\x00sNaPpY")}},
    {"lz4", IF_BUILT(HAVE_LZ4, hadoop_lz4_codec), "liblz4 and xxHash", .suffix = ".lz4"},
    {"lz4", IF_BUILT(HAVE_LZ4, lz4_frames_codec), "liblz4 and xxHash", .has_skippable_frames = true,
     .signatures = {SIGNATURE("\x04\x22\x4d\x18"), SIGNATURE("\x02\x21\x4c\x18")}},
    {0},
};
