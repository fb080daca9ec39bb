/* The cheapest way between two tiles, on one version of a map. */
#pragma once

#include "engine/engine.h"

#include <isobake/path.h>

struct path_request {
    struct text map;
    isobake_tile from, to;
    bool simplify;
    size_t max_nodes;
    struct text cost_property, collision_layer; /* null bytes for "cost", and for none */
};

struct path_result {
    int64_t revision;
    isobake_path path;
};

/* It ends on a background thread. */
bool engine_find_path(struct task *task, const struct path_request *request,
                      struct path_result *result);
