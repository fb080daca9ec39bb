/* Plays a script: from a seed and the passing of time to a camera and edits. No I/O. */
#pragma once

#include "cli/load/script.h"

#include <isobake/client.h>

enum { MAP_FACTS_MAX_TILES = 32, ACTOR_MAX_CHANGES = 64 };

/* What actors know of the map. */
struct map_facts {
    isobake_area area;                   /* not empty */
    uint32_t tiles[MAP_FACTS_MAX_TILES]; /* for `edit` without a tile */
    size_t tile_count;
};

struct actor {
    isobake_point position;
    double zoom;
    isobake_tile_change changes[ACTOR_MAX_CHANGES]; /* the caller sends and clears them */
    size_t change_count;

    const struct load_script *script;
    const struct map_facts *facts;
    uint64_t seed, draws;
    size_t next_step;
    enum step_kind kind;
    double seconds_left, speed, target_zoom;
    isobake_point heading; /* of length 1 */
    isobake_point target;
};

/* At zoom 1, somewhere on the map. The script and the facts are borrowed. */
void actor_init(struct actor *actor, const struct load_script *script,
                const struct map_facts *facts, uint64_t seed);

/* Plays the script on by `seconds`. One call begins each step at most once, so it returns even if
 * the script takes no time. */
void actor_advance(struct actor *actor, double seconds);
