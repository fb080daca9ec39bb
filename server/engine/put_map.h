/* Adds, replaces and drops whole maps. */
#pragma once

#include "engine/engine.h"

/* The engine fills in the spec's `blocks`, `shared_art` and `lists_files`, and applies its own
 * options. */
struct put_map_request {
    struct map_target target;
    struct map_spec spec;
};

/* Whether the put could succeed now, whatever its size. It saves work to ask before decoding. */
bool engine_may_put_map(const struct engine *engine, const struct map_target *target,
                        struct fault *fault);

/* Builds the map on a background thread, unless it is sure to be too large. */
bool engine_put_map(struct task *task, const struct put_map_request *request, int64_t *revision);

/* The same on the calling thread. Use it only at start-up, before any client is served. */
const struct map_entry *engine_put_map_now(struct engine *engine,
                                           const struct put_map_request *request,
                                           struct fault *fault);

/* Drops the map at once, without a task. An unknown map is no error. */
bool engine_drop_map(struct engine *engine, const struct map_target *target, struct fault *fault);
