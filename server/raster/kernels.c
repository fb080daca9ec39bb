#include "raster/kernels.h"

#include <stdlib.h>
#include <string.h>

#if !defined(__x86_64__) && !defined(__aarch64__)
const struct kernels *simd_kernels(void) {
    return NULL;
}
#endif

const struct kernels *kernels_select(void) {
    const char *wanted = getenv("ISOBAKE_SIMD");
    const struct kernels *simd = simd_kernels();
    return !simd || (wanted && !strcmp(wanted, scalar_kernels.name)) ? &scalar_kernels : simd;
}
