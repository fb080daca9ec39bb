#pragma once

/* For the body of an inner loop, or a function whose callers pass constants that simplify it. */
#define ALWAYS_INLINE __attribute__((always_inline)) static inline
