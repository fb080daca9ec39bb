#include "engine/raster/kernels.h"

#include "util/simd.h"

#define ROW(y)                                                                                     \
    (y) * TARGET_STRIDE, (y)*TARGET_STRIDE + 8, (y)*TARGET_STRIDE + 16, (y)*TARGET_STRIDE + 24,    \
        (y)*TARGET_STRIDE + 32, (y)*TARGET_STRIDE + 40, (y)*TARGET_STRIDE + 48,                    \
        (y)*TARGET_STRIDE + 56

const uint32_t target_places[64] = {ROW(0), ROW(1), ROW(2), ROW(3), ROW(4), ROW(5), ROW(6), ROW(7)};

#if !defined(__x86_64__) && !defined(__aarch64__)
const struct kernels *simd_kernels(void) {
    return NULL;
}
#endif

const struct kernels *kernels_select(void) {
    const struct kernels *simd = simd_kernels();
    return !simd || simd_is_refused() ? &scalar_kernels : simd;
}
