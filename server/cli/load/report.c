#include "cli/load/report.h"

#include "base/array.h"
#include "base/clock.h"
#include "util/log.h"

#include <inttypes.h>

struct figure {
    const char *key, *label;
    double value;
    int decimals;
    bool is_hidden;
    const double *most, *least;
};

static double ratio(int64_t part, int64_t whole) {
    return whole ? (double)part / (double)whole : 0;
}

static double latency_ms(const struct tally *tally, double share) {
    return ratio(histogram_quantile(&tally->latency, share), NS_PER_MS);
}

void report_progress(const struct tally *tally, double seconds) {
    fprintf(stderr,
            "\r%6.1f s  %" PRId64 " frames  p99 %.2f ms  %.2f%% late  %" PRId64 " errors\033[K",
            seconds, tally->latency.count, latency_ms(tally, 0.99),
            100 * ratio(tally->late, tally->latency.count), tally->errors + tally->wrong);
}

void report_clear_progress(void) {
    fputs("\r\033[K", stderr);
}

static bool is_within_limits(const struct figure *figure) {
    bool above = figure->most && *figure->most >= 0 && figure->value > *figure->most;
    bool below = figure->least && figure->value < *figure->least;
    if (above || below)
        log_error("%s is %g, and must be at %s %g", figure->key, figure->value,
                  above ? "most" : "least", above ? *figure->most : *figure->least);
    return !above && !below;
}

static bool is_sound(const struct tally *tally, bool verifies) {
    if (tally->errors)
        log_warning("the first error: %s", tally->first_error.message);
    if (tally->wrong)
        log_error("%s", tally->first_wrong.message);
    else if (!tally->replies)
        log_error("no frame came");
    else if (verifies && !tally->verified)
        log_error("no frame could be verified");
    else
        return true;
    return false;
}

static void print_figure(FILE *out, const struct figure *figure, bool as_json) {
    if (as_json)
        fprintf(out, "\"%s\":%.*f,", figure->key, figure->decimals, figure->value);
    else if (!figure->is_hidden)
        fprintf(out, "%-24s %12.*f\n", figure->label, figure->decimals, figure->value);
}

bool report_print(FILE *out, const struct tally *tally, const struct verdict *verdict,
                  bool as_json) {
    const struct thresholds *limits = &verdict->thresholds;
    int64_t frames = tally->latency.count, lookups = tally->hits + tally->misses;
    bool verifies = verdict->verifies;
    const struct figure figures[] = {
        {"clients", "clients", .value = (double)verdict->clients},
        {"seconds", "seconds", tally->seconds, .decimals = 2},
        {"frames", "frames due", .value = (double)frames},
        {"replies", "replies", .value = (double)tally->replies},
        {"p50_ms", "latency p50, ms", latency_ms(tally, 0.5), 3, .most = &limits->p50_ms},
        {"p95_ms", "latency p95, ms", latency_ms(tally, 0.95), 3, .most = &limits->p95_ms},
        {"p99_ms", "latency p99, ms", latency_ms(tally, 0.99), 3, .most = &limits->p99_ms},
        {"worst_ms", "latency worst, ms", latency_ms(tally, 1), 3, .most = &limits->worst_ms},
        {"late", "late frames", .value = (double)tally->late},
        {"late_percent", "late frames, %", 100 * ratio(tally->late, frames), 3,
         .most = &limits->late_percent},
        {"incomplete_percent", "incomplete replies, %",
         100 * ratio(tally->incomplete, tally->replies), 3, .most = &limits->incomplete_percent},
        {"errors", "errors", (double)tally->errors, .most = &limits->errors},
        {"restarts", "daemon restarts", (double)tally->restarts, .is_hidden = !tally->restarts},
        {"edits", "edits", (double)tally->edits, .is_hidden = !tally->edits},
        {"bytes", "bytes over the socket", .value = (double)tally->bytes},
        {"blits_per_frame", "blits a frame", ratio(tally->blits, tally->replies), .decimals = 2},
        {"bakes", "bakes", .value = (double)tally->bakes},
        {"hit_percent", "cache hits, %", lookups ? 100 * ratio(tally->hits, lookups) : 100, 2,
         .least = &limits->hit_percent},
        {"verified", "samples found right", (double)tally->verified, .is_hidden = !verifies},
        {"wrong", "samples found wrong", (double)tally->wrong, .is_hidden = !verifies},
        {"unverifiable", "samples unverifiable", (double)tally->unverifiable,
         .is_hidden = !verifies},
    };
    bool passed = is_sound(tally, verifies);
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        passed &= is_within_limits(&figures[i]);
    fputs(as_json ? "{" : "", out);
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        print_figure(out, &figures[i], as_json);
    if (as_json)
        fprintf(out, "\"passed\":%s}\n", passed ? "true" : "false");
    return passed;
}
