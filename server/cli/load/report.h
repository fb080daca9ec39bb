/* Prints a load test's results, and checks them against thresholds. */
#pragma once

#include "cli/load/results.h"

#include <stdio.h>

/* A negative one is not checked. */
struct thresholds {
    double p50_ms, p95_ms, p99_ms, worst_ms, late_percent, incomplete_percent, errors;
    double hit_percent; /* a minimum; the others are maxima */
};

struct report_options {
    int64_t clients;
    bool verifies;
    struct thresholds thresholds;
};

/* Rewrites one line of the terminal. */
void report_progress(const struct load_results *results, double seconds);
void report_clear_progress(void);

/* Prints the figures, and logs each reason for which the test has failed. True if there is none. */
bool report_print(FILE *out, const struct load_results *results,
                  const struct report_options *options, bool as_json);
