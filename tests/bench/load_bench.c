/* Clients at 60 Hz, with the daemon and `isobake load` on the same machine. */
#include "bench/harness.h"

#include "cli/json_message.h"
#include "geometry/box.h"
#include "support/daemon.h"
#include "support/peer.h"

#include <sys/resource.h>

struct report {
    double late_percent, incomplete_percent, p99_ms;
    double daemon_cores, generator_cores;
};

static double children_cpu_seconds(void) {
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1e-6;
}

static struct report read_report(const char *json) {
    struct wire_writer message = {0};
    struct wire_parser parser = {0};
    struct fault fault;
    assert_ok(json_to_message(text_of(json), &message, &fault), fault);
    const wire_value *fields = wire_parse(&parser, message.bytes, message.size, &fault);
    assert_int_equal(field_int(fields, "errors"), 0);
    struct report report = {.late_percent = field_double(fields, "late_percent"),
                            .incomplete_percent = field_double(fields, "incomplete_percent"),
                            .p99_ms = field_double(fields, "p99_ms")};
    wire_parser_finish(&parser);
    wire_writer_finish(&message);
    return report;
}

/* Walkers on the demo map of a new daemon. They join over the first half of the warm-up. */
static struct report walk(const struct bench *bench, int clients, const char *const *flags) {
    struct daemon daemon;
    struct outcome outcome;
    char count[32], warmup[32];
    bool quick = bench_is_quick(bench);
    daemon_start(&daemon, NULL);
    snprintf(count, sizeof count, "--clients=%d", quick ? 1 + clients / 100 : clients);
    snprintf(warmup, sizeof warmup, "--warmup=%d", (int)max64(6, clients / 100));
    const char *words[16] = {ISOBAKE_PROGRAM,
                             "load",
                             "--json",
                             "--connect",
                             daemon.url,
                             count,
                             quick ? "--seconds=0.2" : "--seconds=10",
                             quick         ? "--warmup=0"
                             : clients > 1 ? warmup
                                           : "--warmup=1"};
    for (size_t i = 8; flags && *flags; i++)
        words[i] = *flags++;
    double start = bench_seconds(), used = children_cpu_seconds();
    program_run(&outcome, words);
    assert_int_equal(outcome.status, 0);
    double seconds = bench_seconds() - start;
    struct report report = read_report(outcome.out);
    report.generator_cores = (children_cpu_seconds() - used) / seconds;
    report.daemon_cores = process_cpu_seconds(daemon.pid) / seconds;
    daemon_stop(&daemon);
    return report;
}

static void show(struct bench *bench, const char *work, struct report report) {
    bench_figure(bench, work, "p99", report.p99_ms, "ms");
    bench_figure(bench, work, "the daemon used", report.daemon_cores, "cores");
    bench_figure(bench, work, "the generator used", report.generator_cores, "cores");
}

BENCH_SUITE(load) {
    const char *work = "200 walkers";
    struct report report = walk(bench, 200, NULL);
    show(bench, work, report);
    bench_target(bench, work, "% of frames late", report.late_percent, AT_MOST, 1);

    work = "1920x1080 frames by shared memory";
    report = walk(bench, 1, ARGUMENTS("--render", "--shm", "--viewport=1920x1080"));
    show(bench, work, report);
    bench_target(bench, work, "% of frames late", report.late_percent, AT_MOST, 1);

    report = walk(bench, 1, ARGUMENTS("--wait-ms=0"));
    bench_target(bench, "a walker that never waits", "% of frames incomplete",
                 report.incomplete_percent, AT_MOST, 1);
}

static bool carries(struct bench *bench, const char *kind, int clients, const char *const *flags) {
    char work[64];
    struct report report = walk(bench, clients, flags);
    snprintf(work, sizeof work, "%d %s", clients, kind);
    show(bench, work, report);
    bench_figure(bench, work, "late", report.late_percent, "%");
    bench_figure(bench, work, "incomplete", report.incomplete_percent, "%");
    return report.late_percent + report.incomplete_percent < 1;
}

/* Climbs by `stride` until frames are late or incomplete, and then bisects to a fifth of that. */
static int capacity(struct bench *bench, const char *kind, int stride, const char *const *flags) {
    int step = stride / 5, carried = 0;
    int too_many = bench_is_quick(bench) ? 2 * step : 4 * stride + step;
    while (too_many - carried > step) {
        int half = (too_many - carried) / step / 2 * step;
        int clients = carried + (int)min64(half, stride);
        if (carries(bench, kind, clients, flags))
            carried = clients;
        else
            too_many = clients;
    }
    return carried;
}

#define CLAIM "with under 1% of frames late or incomplete"

/* Games on libisobake, as it is shipped. */
BENCH_SUITE(capacity) {
    const char *kind = "walkers that update";
    bench_target(bench, kind, CLAIM, capacity(bench, kind, 1000, ARGUMENTS("--update")), AT_LEAST,
                 1000);
}

/* Clients that ask for every frame. Through libnng, the figure measures mostly the generator. */
BENCH_SUITE(requests) {
    const char *kind = "walkers that ask, on plain sockets";
    bench_target(bench, kind, CLAIM, capacity(bench, kind, 500, ARGUMENTS("--plain-sockets")),
                 AT_LEAST, 500);
    kind = "walkers that ask, through libnng";
    bench_figure(bench, kind, CLAIM, capacity(bench, kind, 250, NULL), "");
}
