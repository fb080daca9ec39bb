#include "bench/harness.h"

#include "cli/command.h"
#include "cli/json_message.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

struct bench {
    const char *suite;
    bool json, quick, strict;
    struct wire_writer results;
    int met, missed;
};

static struct suite *suites;

void bench_register(struct suite *suite) {
    struct suite **at = &suites;
    while (*at && strcmp((*at)->name, suite->name) < 0)
        at = &(*at)->next;
    suite->next = *at;
    *at = suite;
}

bool bench_is_quick(const struct bench *bench) {
    return bench->quick;
}

static double seconds_of(clockid_t clock) {
    struct timespec now;
    assert_int_equal(clock_gettime(clock, &now), 0);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double bench_seconds(void) {
    return seconds_of(CLOCK_MONOTONIC);
}

double process_cpu_seconds(int pid) {
    clockid_t clock;
    assert_int_equal(clock_getcpuclockid(pid, &clock), 0);
    return seconds_of(clock);
}

double process_mib(int pid, const char *field) {
    char line[256];
    double kib = -1;
    snprintf(line, sizeof line, "/proc/%d/status", pid);
    FILE *status = fopen(line, "r");
    assert_non_null(status);
    while (fgets(line, sizeof line, status))
        if (!strncmp(line, field, strlen(field)) && line[strlen(field)] == ':')
            kib = strtod(line + strlen(field) + 1, NULL);
    fclose(status);
    assert_true(kib >= 0);
    return kib / 1024;
}

/* The table goes to standard error when standard output has the JSON. */
static FILE *begin_row(struct bench *bench, const char *work, const char *name) {
    wire_open_map(&bench->results, NULL);
    wire_put_string(&bench->results, "suite", bench->suite);
    wire_put_string(&bench->results, "work", work);
    wire_put_string(&bench->results, "name", name);
    FILE *table = bench->json ? stderr : stdout;
    fprintf(table, "%-9s %-40s %-44s ", bench->suite, work, name);
    return table;
}

static void end_row(struct bench *bench, FILE *table) {
    wire_close(&bench->results);
    fputc('\n', table);
    fflush(table);
}

void bench_figure(struct bench *bench, const char *work, const char *name, double value,
                  const char *unit) {
    FILE *table = begin_row(bench, work, name);
    fprintf(table, "%12.2f %s", value, unit);
    wire_put_double(&bench->results, "value", value);
    wire_put_string(&bench->results, "unit", unit);
    end_row(bench, table);
}

void bench_target(struct bench *bench, const char *work, const char *name, double value,
                  enum bound bound, double target) {
    bool met = bound == AT_LEAST ? value >= target : value <= target;
    FILE *table = begin_row(bench, work, name);
    fprintf(table, "%12.2f    %s: at %s %g", value, met ? "met" : "MISSED",
            bound == AT_LEAST ? "least" : "most", target);
    wire_put_double(&bench->results, "value", value);
    wire_put_double(&bench->results, bound == AT_LEAST ? "at_least" : "at_most", target);
    wire_put_bool(&bench->results, "met", met);
    end_row(bench, table);
    ++*(met ? &bench->met : &bench->missed);
}

void bench_skip(struct bench *bench, const char *work, const char *why) {
    FILE *table = begin_row(bench, work, "skipped");
    fputs(why, table);
    wire_put_string(&bench->results, "why", why);
    end_row(bench, table);
}

static double time_round(const struct contender *contender) {
    if (contender->prepare)
        contender->prepare(contender->context);
    if (contender->measure)
        return contender->measure(contender->context);
    double start = bench_seconds();
    contender->run(contender->context);
    return bench_seconds() - start;
}

static int compare_times(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

void bench_race(struct bench *bench, const char *work, struct contender *contenders, size_t count,
                int rounds, double units) {
    size_t samples = bench->quick ? 1 : (size_t)rounds;
    double *times = test_calloc(count * samples, sizeof *times);
    for (size_t i = 0; i < count && !bench->quick; i++)
        time_round(&contenders[i]);
    for (size_t round = 0; round < samples; round++) {
        for (size_t turn = 0; turn < count; turn++) {
            size_t i = (round + turn) % count;
            times[i * samples + round] = time_round(&contenders[i]) * 1e6 / units;
        }
    }
    for (size_t i = 0; i < count; i++) {
        double *own = times + i * samples;
        qsort(own, samples, sizeof *own, compare_times);
        double low = own[samples / 4], high = own[samples - 1 - samples / 4];
        contenders[i].median = own[samples / 2];
        FILE *table = begin_row(bench, work, contenders[i].name);
        fprintf(table, "%12.2f us (%.2f to %.2f)", contenders[i].median, low, high);
        wire_put_double(&bench->results, "value", contenders[i].median);
        wire_put_string(&bench->results, "unit", "us");
        wire_put_double(&bench->results, "lower_quartile", low);
        wire_put_double(&bench->results, "upper_quartile", high);
        end_row(bench, table);
    }
    test_free(times);
}

static int usage(FILE *out, int status) {
    fputs("Usage: tests/bench/run [--json] [--quick] [--strict] [SUITE]...\n\n"
          "  --json    Print the results as JSON, and the table to standard error\n"
          "  --quick   Only show that the suites still work\n"
          "  --strict  Fail if a target is missed\n\nSuites:",
          out);
    for (const struct suite *suite = suites; suite; suite = suite->next)
        fprintf(out, " %s", suite->name);
    fputc('\n', out);
    return status;
}

static bool has_word(int argc, char **argv, const char *word) {
    for (int i = 1; i < argc; i++)
        if (!strcmp(argv[i], word))
            return true;
    return false;
}

static void print_json(struct bench *bench) {
    struct wire_parser parser = {0};
    struct fault fault;
    const wire_value *all = wire_parse(&parser, bench->results.bytes, bench->results.size, &fault);
    assert_ok(all && json_print(stdout, all, (struct json_style){.indented = true}, &fault), fault);
    wire_parser_finish(&parser);
}

int main(int argc, char **argv) {
    struct bench bench = {.json = has_word(argc, argv, "--json"),
                          .quick = has_word(argc, argv, "--quick"),
                          .strict = has_word(argc, argv, "--strict")};
    int named = 0;
    for (const struct suite *suite = suites; suite; suite = suite->next)
        named += has_word(argc, argv, suite->name);
    if (has_word(argc, argv, "--help"))
        return usage(stdout, EXIT_SUCCESS);
    if (named + bench.json + bench.quick + bench.strict != argc - 1)
        return usage(stderr, EXIT_USAGE);

    setenv("CMOCKA_TEST_ABORT", "1", 1); /* or a failed assertion would say nothing */
    wire_open_map(&bench.results, NULL);
    wire_open_array(&bench.results, "results");
    for (const struct suite *suite = suites; suite; suite = suite->next) {
        bench.suite = suite->name;
        if (!named || has_word(argc, argv, suite->name))
            suite->run(&bench);
    }
    wire_close(&bench.results);
    wire_close(&bench.results);
    if (bench.json)
        print_json(&bench);
    else
        printf("\nTargets: %d met, %d missed%s\n", bench.met, bench.missed,
               bench.quick ? " (a quick run measures nothing worth quoting)" : "");
    wire_writer_finish(&bench.results);
    return bench.strict && bench.missed ? EXIT_FAILURE : EXIT_SUCCESS;
}
