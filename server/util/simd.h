#pragma once

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* Whether ISOBAKE_SIMD=scalar asks for the reference kernels. */
static inline bool simd_is_refused(void) {
    const char *wanted = getenv("ISOBAKE_SIMD");
    return wanted && !strcmp(wanted, "scalar");
}
