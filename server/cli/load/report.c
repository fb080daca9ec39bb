#include "cli/load/report.h"

#include "base/array.h"
#include "base/clock.h"
#include "util/log.h"

#include <inttypes.h>

struct report_row {
    const char *key, *label;
    double value;
    int decimals;
    bool is_hidden;
    const double *most, *least;
};

static double ratio(int64_t part, int64_t whole) {
    return whole ? (double)part / (double)whole : 0;
}

static double latency_ms(const struct load_results *results, double share) {
    return ratio(latency_histogram_quantile(&results->latency, share), NS_PER_MS);
}

void report_progress(const struct load_results *results, double seconds) {
    fprintf(stderr,
            "\r%6.1f s  %" PRId64 " frames  p99 %.2f ms  %.2f%% late  %" PRId64 " errors\033[K",
            seconds, results->latency.count, latency_ms(results, 0.99),
            100 * ratio(results->late, results->latency.count), results->errors + results->wrong);
}

void report_clear_progress(void) {
    fputs("\r\033[K", stderr);
}

static bool is_within_limits(const struct report_row *row) {
    bool above = row->most && *row->most >= 0 && row->value > *row->most;
    bool below = row->least && row->value < *row->least;
    if (above || below)
        log_error("%s is %g, and must be at %s %g", row->key, row->value, above ? "most" : "least",
                  above ? *row->most : *row->least);
    return !above && !below;
}

static bool check_replies(const struct load_results *results, bool verifies) {
    if (results->errors)
        log_warning("the first error: %s", results->first_error.message);
    if (results->wrong)
        log_error("%s", results->first_wrong.message);
    else if (!results->replies)
        log_error("no frame came");
    else if (verifies && !results->verified)
        log_error("no frame could be verified");
    else
        return true;
    return false;
}

static void print_row(FILE *out, const struct report_row *row, bool as_json) {
    if (as_json)
        fprintf(out, "\"%s\":%.*f,", row->key, row->decimals, row->value);
    else if (!row->is_hidden)
        fprintf(out, "%-24s %12.*f\n", row->label, row->decimals, row->value);
}

bool report_print(FILE *out, const struct load_results *results,
                  const struct report_options *options, bool as_json) {
    const struct thresholds *limits = &options->thresholds;
    int64_t frames = results->latency.count, lookups = results->hits + results->misses;
    bool verifies = options->verifies;
    const struct report_row rows[] = {
        {"clients", "clients", .value = (double)options->clients},
        {"seconds", "seconds", results->seconds, .decimals = 2},
        {"frames", "frames due", .value = (double)frames},
        {"replies", "replies", .value = (double)results->replies},
        {"p50_ms", "latency p50, ms", latency_ms(results, 0.5), 3, .most = &limits->p50_ms},
        {"p95_ms", "latency p95, ms", latency_ms(results, 0.95), 3, .most = &limits->p95_ms},
        {"p99_ms", "latency p99, ms", latency_ms(results, 0.99), 3, .most = &limits->p99_ms},
        {"worst_ms", "latency worst, ms", latency_ms(results, 1), 3, .most = &limits->worst_ms},
        {"late", "late frames", .value = (double)results->late},
        {"late_percent", "late frames, %", 100 * ratio(results->late, frames), 3,
         .most = &limits->late_percent},
        {"incomplete_percent", "incomplete replies, %",
         100 * ratio(results->incomplete, results->replies), 3,
         .most = &limits->incomplete_percent},
        {"errors", "errors", (double)results->errors, .most = &limits->errors},
        {"restarts", "daemon restarts", (double)results->restarts, .is_hidden = !results->restarts},
        {"edits", "edits", (double)results->edits, .is_hidden = !results->edits},
        {"bytes", "bytes over the socket", .value = (double)results->bytes},
        {"blits_per_frame", "blits a frame", ratio(results->blits, results->replies),
         .decimals = 2},
        {"bakes", "bakes", .value = (double)results->bakes},
        {"hit_percent", "cache hits, %", lookups ? 100 * ratio(results->hits, lookups) : 100, 2,
         .least = &limits->hit_percent},
        {"verified", "samples found right", (double)results->verified, .is_hidden = !verifies},
        {"wrong", "samples found wrong", (double)results->wrong, .is_hidden = !verifies},
        {"unverifiable", "samples unverifiable", (double)results->unverifiable,
         .is_hidden = !verifies},
    };
    bool passed = check_replies(results, verifies);
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        passed &= is_within_limits(&rows[i]);
    fputs(as_json ? "{" : "", out);
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        print_row(out, &rows[i], as_json);
    if (as_json)
        fprintf(out, "\"passed\":%s}\n", passed ? "true" : "false");
    return passed;
}
