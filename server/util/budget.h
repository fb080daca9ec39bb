#pragma once

/* A limit of 2^bits on what one request or file may ask for. A fuzzer gets a thousandth of it, so
 * an input that is still slow or large there shows a missing limit. */
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
#define BUDGET(bits) ((1 << (bits)) >> 10)
#else
#define BUDGET(bits) (1 << (bits))
#endif
