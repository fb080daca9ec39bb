#include "cli/load/report.h"
#include "cli/load/run.h"
#include "util/input_file.h"

#include <stdlib.h>
#include <unistd.h>

enum {
    MAX_CLIENTS = 100000,
    MAX_SECONDS = 7 * 86400,
    MAX_MS = 3600000,
    MAX_SCRIPT_BYTES = 8 << 20
};

struct load {
    struct load_options plan;
    struct thresholds limits;
    struct string_list script_names;
    struct load_script scripts[FLAG_MAX_VALUES];
    const char *viewport, *format;
    int64_t wait_ms;
    bool as_json;
    struct load_results results;
};

static bool parse_flags(struct load *load, int argc, char **argv, int *status) {
    struct load_options *plan = &load->plan;
    struct thresholds *limits = &load->limits;
    const struct flag flags[] = {
        {"clients", 0, "N", "Connections, each with its own camera (default 10)",
         .integer = &plan->clients, .min = 1, .max = MAX_CLIENTS},
        {"seconds", 0, "S", "How long to measure (default 10)", .number = &plan->seconds,
         .max = MAX_SECONDS},
        {"warmup", 0, "S", "How long to run before that (default 0)", .number = &plan->warmup,
         .max = MAX_SECONDS},
        {"fps", 0, "N", "Frames a second for each client (default 60)", .number = &plan->fps,
         .min = 1, .max = 10000},
        {"script", 0, "NAME|FILE",
         SCRIPT_BUILT_IN_NAMES " or a file (default walk); may be repeated",
         .strings = &load->script_names},
        {"map", 0, "NAME", "The map (default: the daemon's first)", .string = &plan->map},
        {"viewport", 0, "WxH", "Each client's screen (default 390x844)", .string = &load->viewport},
        {"render", 0, NULL, "Ask for finished frames instead of chunks", .present = &plan->renders},
        {"update", 0, NULL, "Call isobake_update(), which asks only for what is lacking",
         .present = &plan->updates},
        {"plain-sockets", 0, NULL, "Connect without libnng, which takes less processor time",
         .present = &plan->plain_sockets},
        {"format", 0, "FORMAT", "rgba (default), lz4, png or jpeg", .string = &load->format},
        {"shm", 0, NULL, "Take pixels through shared memory", .present = &plan->shared_memory},
        {"wait-ms", 0, "MS", "How long a frame may wait for bakes (default 1000)",
         .integer = &load->wait_ms, .max = MAX_MS},
        {"cache-mb", 0, "N", "MiB of chunks that each client holds (default 64)",
         .integer = &plan->cache_mb, .min = 1, .max = 4096},
        {"seed", 0, "N", "Chooses the clients' paths (default 0)", .integer = &plan->seed,
         .max = MAX_SAFE_INTEGER},
        {"verify", 0, NULL, "Check sampled frames against a fresh render",
         .present = &plan->verifies},
        {"verify-ms", 0, "MS", "The time between samples (default 200)",
         .integer = &plan->verify_ms, .max = MAX_MS},
        {"late-ms", 0, "MS", "When a frame is late (default: once the next is due)",
         .number = &plan->late_ms, .max = MAX_MS},
        {"json", 0, NULL, "Print JSON instead of a table", .present = &load->as_json},
        {"max-p50-ms", 0, "MS", "Fail if the median latency is higher", .number = &limits->p50_ms,
         .max = MAX_MS},
        {"max-p95-ms", 0, "MS", "Likewise for p95", .number = &limits->p95_ms, .max = MAX_MS},
        {"max-p99-ms", 0, "MS", "Likewise for p99", .number = &limits->p99_ms, .max = MAX_MS},
        {"max-worst-ms", 0, "MS", "Likewise for the worst", .number = &limits->worst_ms,
         .max = MAX_MS},
        {"max-late", 0, "PERCENT", "Fail if more frames are late", .number = &limits->late_percent,
         .max = 100},
        {"max-incomplete", 0, "PERCENT", "Fail if more replies have pending chunks",
         .number = &limits->incomplete_percent, .max = 100},
        {"max-errors", 0, "N", "Fail if more requests fail", .number = &limits->errors,
         .max = MAX_SAFE_INTEGER},
        {"min-hit-rate", 0, "PERCENT", "Fail if the daemon's cache hits less often",
         .number = &limits->hit_percent, .max = 100},
        CONNECTION_FLAGS(plan->connection),
        {0},
    };
    return command_parse(&load_command, flags, argc, argv, NULL, status);
}

static bool read_script(const char *name, struct load_script *script, struct fault *fault) {
    const char *built_in = script_built_in(name);
    if (built_in)
        return script_parse(script, text_of(built_in), fault);
    char *source;
    size_t size;
    if (!input_file_read(name, MAX_SCRIPT_BYTES, &source, &size, fault)) {
        fault_prefix(fault, "--script is none of " SCRIPT_BUILT_IN_NAMES);
        return false;
    }
    bool ok = script_parse(script, (struct text){source, size}, fault);
    if (!ok)
        fault_prefix(fault, "%s", name);
    free(source);
    return ok;
}

static bool complete_plan(struct load *load, struct fault *fault) {
    struct load_options *plan = &load->plan;
    struct string_list *names = &load->script_names;
    isobake_view *view = &plan->view;
    view->wait_ms = load->wait_ms ? (int32_t)load->wait_ms : ISOBAKE_NO_WAIT;
    if (!parse_viewport(load->viewport, &view->width, &view->height, fault))
        return false;
    if (!format_from_word(text_of(load->format), &view->format))
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "--format takes rgba, lz4, png or jpeg, not '%s'",
                    load->format);
    if (plan->verifies && !plan->renders && view->format == ISOBAKE_JPEG)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "--verify cannot check chunks in a lossy format");
    if (plan->updates && (plan->renders || plan->verifies))
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "--update cannot go with %s",
                    plan->renders ? "--render" : "--verify");
    if (plan->seconds == 0)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "--seconds must be above 0");
    if (!names->count)
        names->items[names->count++] = "walk";
    plan->scripts = load->scripts;
    for (; plan->script_count < names->count; plan->script_count++)
        if (!read_script(names->items[plan->script_count], &load->scripts[plan->script_count],
                         fault))
            return false;
    return true;
}

static int run_and_report(struct load *load) {
    struct fault fault;
    if (!complete_plan(load, &fault))
        return command_misused(&load_command, "%s", fault.message);
    if (!load_run(&load->plan, &load->results, &fault))
        return command_failed(&fault);
    if (load->plan.shows_progress)
        report_clear_progress();
    struct report_options options = {load->plan.clients, load->plan.verifies, load->limits};
    bool passed = report_print(stdout, &load->results, &options, load->as_json);
    if (!flush_output(&fault))
        return command_failed(&fault);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int run(int argc, char **argv) {
    struct load load = {
        .plan = {.clients = 10,
                 .seconds = 10,
                 .fps = 60,
                 .verify_ms = 200,
                 .view.size = sizeof load.plan.view,
                 .shows_progress = isatty(STDERR_FILENO)},
        .limits = {-1, -1, -1, -1, -1, -1, -1, -1},
        .viewport = "390x844",
        .format = "rgba",
        .wait_ms = 1000,
    };
    int status;
    if (parse_flags(&load, argc, argv, &status))
        status = run_and_report(&load);
    for (size_t i = 0; i < load.plan.script_count; i++)
        script_finish(&load.scripts[i]);
    return status;
}

const struct command load_command = {
    "load", "[OPTION]...",
    "Put a daemon under the load of scripted clients, and measure it.\n\n"
    "Latency counts from when a frame was due. The exit status is 1 if a threshold is missed, a\n"
    "frame is wrong, or none comes. The edit and strategy scripts change the daemon's map.",
    run};
