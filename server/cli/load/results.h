/* What a load test counts. */
#pragma once

#include "base/fault.h"

#include <stdint.h>

enum {
    LATENCY_DETAIL = 7, /* leading bits that choose a bucket, for an error under 1% */
    LATENCY_BUCKETS = (64 - LATENCY_DETAIL) << LATENCY_DETAIL
};

/* Buckets grow with the value, to keep the relative error even. Zero it to start. */
struct latency_histogram {
    int64_t count, worst;
    int64_t buckets[LATENCY_BUCKETS];
};

void latency_histogram_add(struct latency_histogram *histogram, int64_t value);

/* A value that `share` of the values do not exceed: never below the exact one. */
int64_t latency_histogram_quantile(const struct latency_histogram *histogram, double share);

struct load_results {
    double seconds;
    struct latency_histogram latency; /* in ns, of every frame that was due */
    int64_t late, replies, incomplete, blits, bytes, edits;
    int64_t errors, restarts;
    int64_t bakes, hits, misses;
    int64_t verified, wrong, unverifiable;
    struct fault first_error, first_wrong;
};

void load_results_add_error(struct load_results *results, isobake_status status,
                            const char *message);
