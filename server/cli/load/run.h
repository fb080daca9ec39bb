/* One load test, paced by one thread. */
#pragma once

#include "cli/connection.h"
#include "cli/load/script.h"
#include "cli/load/tally.h"

struct load_plan {
    struct connection connection;
    const char *map;
    const struct script *scripts; /* dealt to the clients in turn */
    size_t script_count;
    int64_t clients, seed, cache_mb, verify_ms;
    double seconds, warmup, fps, late_ms;
    isobake_view view; /* without its map and camera */
    bool renders, shared_memory, verifies, shows_progress;
};

/* Fails only if the test cannot begin. SIGINT and SIGTERM end it early, and stay blocked. */
bool load_run(struct load_plan *plan, struct tally *tally, struct fault *fault);
