#include "cli/load/results.h"

#include "geometry/box.h"

#include <math.h>

enum { PER_OCTAVE = 1 << LATENCY_DETAIL };

void latency_histogram_add(struct latency_histogram *histogram, int64_t value) {
    value = max64(value, 0);
    int shift = 63 - __builtin_clzll((uint64_t)value | PER_OCTAVE) - LATENCY_DETAIL;
    histogram->buckets[shift * PER_OCTAVE + (value >> shift)]++;
    histogram->count++;
    histogram->worst = max64(histogram->worst, value);
}

static int64_t bucket_top(int bucket) {
    int shift = bucket < PER_OCTAVE ? 0 : bucket / PER_OCTAVE - 1;
    return (int64_t)(((uint64_t)(bucket - shift * PER_OCTAVE + 1) << shift) - 1);
}

int64_t latency_histogram_quantile(const struct latency_histogram *histogram, double share) {
    int64_t wanted = (int64_t)ceil(share * (double)histogram->count);
    for (int bucket = 0; bucket < LATENCY_BUCKETS; bucket++) {
        wanted -= histogram->buckets[bucket];
        if (wanted <= 0)
            return min64(bucket_top(bucket), histogram->worst);
    }
    return histogram->worst;
}

void load_results_add_error(struct load_results *results, isobake_status status,
                            const char *message) {
    if (!results->errors++)
        fault_set(&results->first_error, status, "%s", message);
}
