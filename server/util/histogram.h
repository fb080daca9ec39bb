/* Durations, counted in buckets whose bounds double from 16 microseconds to 8 seconds. */
#pragma once

#include <stdint.h>

enum { HISTOGRAM_BUCKETS = 20, HISTOGRAM_FIRST_BOUND_NS = 16000 };

struct histogram {
    uint64_t buckets[HISTOGRAM_BUCKETS]; /* not cumulative; `count` has those beyond the last */
    uint64_t count, sum_ns;
};

static inline uint64_t histogram_bound_ns(int bucket) {
    return (uint64_t)HISTOGRAM_FIRST_BOUND_NS << bucket;
}

static inline void histogram_add(struct histogram *histogram, uint64_t ns) {
    int bucket = 0;
    while (bucket < HISTOGRAM_BUCKETS && ns > histogram_bound_ns(bucket))
        bucket++;
    if (bucket < HISTOGRAM_BUCKETS)
        histogram->buckets[bucket]++;
    histogram->count++;
    histogram->sum_ns += ns;
}
