/* Waits for a map or its sprites to change. */
#pragma once

#include "engine/engine.h"

enum { WATCH_FROM_NOW = -1 };

struct watch_request {
    struct text map;
    int64_t revision, sprite_revision; /* as the client last saw them, or WATCH_FROM_NOW */
    uint64_t wait_ms;
    int64_t watcher; /* if not 0, this replaces the session's watch that has the same number */
};

struct watch_result {
    bool changed;
    int64_t revision, sprite_revision;
};

/* It ends on the frame thread, and fails with `unknown_map` if the map is dropped meanwhile. */
bool engine_watch(struct task *task, const struct watch_request *request,
                  struct watch_result *result);
