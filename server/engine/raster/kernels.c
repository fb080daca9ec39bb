#include "engine/raster/kernels.h"

#include "util/simd.h"

#if !defined(__x86_64__) && !defined(__aarch64__)
const struct kernels *simd_kernels(void) {
    return NULL;
}
#endif

const struct kernels *kernels_select(void) {
    const struct kernels *simd = simd_kernels();
    return !simd || simd_is_refused() ? &scalar_kernels : simd;
}
