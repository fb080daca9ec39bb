/* The load test's own connection: it learns the map, and follows the daemon's counters. */
#pragma once

#include "cli/load/actor.h"
#include "cli/load/results.h"
#include "wire/protocol.h"

/* Zero it and set `client` to start. */
struct monitor {
    isobake_client *client;
    char map[MAX_NAME_BYTES + 1];
    isobake_grid grid;
    struct map_facts facts;

    isobake_ticket ticket;
    isobake_stats latest, counted;
    bool has_baseline;
};

/* Reads the map's name, grid and facts from the daemon. A null `map` means its first. */
bool monitor_read_map(struct monitor *monitor, const char *map, bool for_edits,
                      struct fault *fault);

/* Adds to `results` what the daemon's counters have gained since its last reply, and asks for them
 * again. With `wait`, it waits for the new figures and adds those too. */
void monitor_update(struct monitor *monitor, struct load_results *results, bool wait);
