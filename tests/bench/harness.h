/* What a suite of benchmarks is written with. Every NAME_bench.c here joins the one command.
 *
 * Absolute times drift on a shared machine, so contenders take turns within one run, and targets
 * are ratios between their medians. cmocka's assertions work here, and end the run. */
#pragma once

#include "support/testing.h"

#include <stdbool.h>

struct bench;

struct suite {
    const char *name;
    void (*run)(struct bench *bench);
    struct suite *next;
};

void bench_register(struct suite *suite);

/* BENCH_SUITE(paths) { ... } defines a suite, whose body has `bench`. */
#define BENCH_SUITE(name)                                                                          \
    static void run_##name(struct bench *bench);                                                   \
    __attribute__((constructor)) static void register_##name(void) {                               \
        static struct suite suite = {#name, run_##name, NULL};                                     \
        bench_register(&suite);                                                                    \
    }                                                                                              \
    static void run_##name(struct bench *bench)

struct contender {
    const char *name;
    void *context;
    void (*prepare)(void *context);   /* optional: before each round, and not timed */
    void (*run)(void *context);       /* one round */
    double (*measure)(void *context); /* instead of `run`: one round that gives its own seconds */

    double median; /* the result: microseconds for one unit of work */
};

/* Runs each contender once to warm up, and then `rounds` times in rotating order. A round does
 * `units` of the work. Reports each one's median and quartiles. */
void bench_race(struct bench *bench, const char *work, struct contender *contenders, size_t count,
                int rounds, double units);

/* Reports a figure that was measured in some other way. */
void bench_figure(struct bench *bench, const char *work, const char *name, double value,
                  const char *unit);

enum bound { AT_LEAST, AT_MOST };

/* Reports a figure beside its target, such as ("one layer", "times as fast as pixman", 4.1,
 * AT_LEAST, 3). */
void bench_target(struct bench *bench, const char *work, const char *name, double value,
                  enum bound bound, double target);

void bench_skip(struct bench *bench, const char *work, const char *why);

/* With --quick, a run only shows that the suites still work. Races are then cut to one round, and a
 * suite should shrink its own largest cases. */
bool bench_is_quick(const struct bench *bench);

double bench_seconds(void);

/* A process's processor time so far, and a line of its /proc status such as "VmRSS" or "VmHWM". */
double process_cpu_seconds(int pid);
double process_mib(int pid, const char *field);
