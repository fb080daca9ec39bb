#pragma once

/* A limit of 2^bits on what one request or file may ask for. A fuzzer gets a thousandth of it, so
 * whatever is slow or large for a fuzzer has escaped the limits. */
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
#define BUDGET(bits) ((1 << (bits)) >> 10)
#else
#define BUDGET(bits) (1 << (bits))
#endif
