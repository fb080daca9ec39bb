/* When a map is replaced, its sprites that show tiles take the new map's art, in a copy of the set.
 * A large set is copied on a background thread beforehand, while other changes to it wait. */
#pragma once

#include "engine/registry/map_registry.h"

/* Adds the steps that go between map_build() and map_registry_put(). They do nothing if no map was
 * built. The name and `built` must last until the task ends. */
bool sprite_handover_add(struct task *task, struct map_registry *maps, struct text name,
                         struct built_map *built);
