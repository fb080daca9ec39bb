/* One load test, paced by one thread. */
#pragma once

#include "cli/connection.h"
#include "cli/load/results.h"
#include "cli/load/script.h"

struct load_options {
    struct connection connection;
    const char *map;
    const struct load_script *scripts; /* assigned to the clients in turn */
    size_t script_count;
    int64_t clients, seed, cache_mb, verify_ms;
    double seconds, warmup, fps, late_ms;
    isobake_view view; /* without its map and camera */
    bool renders, updates, plain_sockets, shared_memory, verifies, shows_progress;
};

/* Fails only if the test cannot begin. SIGINT and SIGTERM end it early, and stay blocked. */
bool load_run(struct load_options *plan, struct load_results *results, struct fault *fault);
