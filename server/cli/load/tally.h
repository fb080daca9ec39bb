/* What a load test counts. */
#pragma once

#include "base/fault.h"

#include <stdint.h>

enum {
    HISTOGRAM_DETAIL = 7, /* bits of a value that tell its bucket, for an error under 1% */
    HISTOGRAM_BUCKETS = (64 - HISTOGRAM_DETAIL) << HISTOGRAM_DETAIL
};

/* Zero is an empty one. */
struct histogram {
    int64_t count, worst;
    int64_t buckets[HISTOGRAM_BUCKETS];
};

void histogram_add(struct histogram *histogram, int64_t value);

/* A value that `share` of the values do not exceed: never below the exact one. */
int64_t histogram_quantile(const struct histogram *histogram, double share);

struct tally {
    double seconds;
    struct histogram latency; /* in ns, of every frame that was due */
    int64_t late, replies, incomplete, blits, bytes, edits;
    int64_t errors, restarts;
    int64_t bakes, hits, misses;
    int64_t verified, wrong, unverifiable;
    struct fault first_error, first_wrong;
};

void tally_error(struct tally *tally, isobake_status status, const char *message);
