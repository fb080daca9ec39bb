/* Adds, replaces and drops the tilesets that maps from memory can share. */
#pragma once

#include "engine/engine.h"

struct put_tileset_request {
    struct text name;
    struct document *document; /* becomes null once the engine has taken it over */
};

/* It loads the tileset once, on a background thread, so that a broken one is refused now. */
bool engine_put_tileset(struct task *task, struct put_tileset_request *request);

/* Drops the tileset at once, without a task. An unknown name is no error. */
void engine_drop_tileset(struct engine *engine, struct text name);
