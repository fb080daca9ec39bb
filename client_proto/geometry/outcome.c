#include "geometry/outcome.h"

#include "base/array.h"

#include <inttypes.h>
#include <stdio.h>

static const struct {
    const char *name, *meaning;
} outcomes[] = {
    [ISOBAKE_UNREACHABLE] = {"unreachable", "nothing joins them"},
    [ISOBAKE_FOUND] = {"found", ""},
    [ISOBAKE_START_OFF_MAP] = {"start_off_map", "the start is off the map"},
    [ISOBAKE_GOAL_OFF_MAP] = {"goal_off_map", "the goal is off the map"},
    [ISOBAKE_START_BLOCKED] = {"start_blocked", "the start is blocked"},
    [ISOBAKE_GOAL_BLOCKED] = {"goal_blocked", "the goal is blocked"},
    [ISOBAKE_NODE_LIMIT] = {"node_limit", "the search gave up at max_nodes"},
};

const char *isobake_outcome_name(isobake_outcome outcome) {
    return (size_t)outcome < COUNT_OF(outcomes) ? outcomes[outcome].name : "unknown";
}

isobake_outcome outcome_from_name(struct text name) {
    for (size_t i = 0; i < COUNT_OF(outcomes); i++)
        if (text_is(name, outcomes[i].name))
            return (isobake_outcome)i;
    return ISOBAKE_UNREACHABLE;
}

void outcome_explain(isobake_path *path, isobake_tile from, isobake_tile to) {
    int length =
        snprintf(path->message, sizeof path->message,
                 "no path from (%" PRId32 ", %" PRId32 ") to (%" PRId32 ", %" PRId32 "): %s",
                 from.x, from.y, to.x, to.y, outcomes[path->outcome].meaning);
    if (path->outcome == ISOBAKE_NODE_LIMIT)
        snprintf(path->message + length, sizeof path->message - (size_t)length, ", which is %zu",
                 path->visited);
}
