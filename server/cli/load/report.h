/* A load test's figures: shown, and held against thresholds. */
#pragma once

#include "cli/load/tally.h"

#include <stdio.h>

/* A negative one is not checked. */
struct thresholds {
    double p50_ms, p95_ms, p99_ms, worst_ms, late_percent, incomplete_percent, errors;
    double hit_percent; /* the only one that is a least */
};

struct verdict {
    int64_t clients;
    bool verifies;
    struct thresholds thresholds;
};

/* Rewrites one line of the terminal. */
void report_progress(const struct tally *tally, double seconds);
void report_clear_progress(void);

/* Prints the figures, and logs each reason for which the test has failed. True if there is none. */
bool report_print(FILE *out, const struct tally *tally, const struct verdict *verdict,
                  bool as_json);
