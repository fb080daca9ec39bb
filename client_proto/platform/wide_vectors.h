/* WIDE_VECTORS before a function has it compiled twice, and the loader picks the AVX2 one where the
 * processor has that. Both give the same results. */
#pragma once

#include <stdint.h> /* defines __GLIBC__ */

/* The choice is made before the thread sanitizer has started, which would crash it. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) &&                            \
    !defined(__SANITIZE_THREAD__)
#define WIDE_VECTORS __attribute__((target_clones("avx2", "default"), flatten))
#else
#define WIDE_VECTORS
#endif
