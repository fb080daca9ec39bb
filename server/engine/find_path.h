/* The cheapest way between two tiles, on one version of a map. */
#pragma once

#include "engine/engine.h"
#include "engine/map/path_rules.h"

#include <isobake/path.h>

struct path_request {
    struct text map;
    isobake_tile from, to;
    bool in_editor_cells; /* `from`, `to` and the path are Tiled's columns and rows */
    size_t max_nodes;
    isobake_path_options options; /* with its `size` */
    struct path_rule_request rules;
};

struct path_result {
    int64_t revision;
    isobake_path path; /* it has `elevations` if the options set `heights` */
};

/* It ends on a background or a search thread. */
bool engine_find_path(struct task *task, const struct path_request *request,
                      struct path_result *result);
