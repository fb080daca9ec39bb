#include "cli/load/tally.h"

#include "geometry/box.h"

#include <math.h>

enum { PER_OCTAVE = 1 << HISTOGRAM_DETAIL };

void histogram_add(struct histogram *histogram, int64_t value) {
    value = max64(value, 0);
    int shift = 63 - __builtin_clzll((uint64_t)value | PER_OCTAVE) - HISTOGRAM_DETAIL;
    histogram->buckets[shift * PER_OCTAVE + (value >> shift)]++;
    histogram->count++;
    histogram->worst = max64(histogram->worst, value);
}

static int64_t bucket_top(int bucket) {
    int shift = bucket < PER_OCTAVE ? 0 : bucket / PER_OCTAVE - 1;
    return (int64_t)(((uint64_t)(bucket - shift * PER_OCTAVE + 1) << shift) - 1);
}

int64_t histogram_quantile(const struct histogram *histogram, double share) {
    int64_t wanted = (int64_t)ceil(share * (double)histogram->count);
    for (int bucket = 0; bucket < HISTOGRAM_BUCKETS; bucket++) {
        wanted -= histogram->buckets[bucket];
        if (wanted <= 0)
            return min64(bucket_top(bucket), histogram->worst);
    }
    return histogram->worst;
}

void tally_error(struct tally *tally, isobake_status status, const char *message) {
    if (!tally->errors++)
        fault_set(&tally->first_error, status, "%s", message);
}
