/* Actors: sprites that belong to one view, and are not put on its map. Frame thread only. */
#pragma once

#include "engine/frame/view.h"

/* Adds a step that paints the art of any tile that an actor is the first to show. */
bool view_actors_prepare(struct task *task, const struct sprite_updates *actors,
                         struct map_def *def);

/* Adds the actors that are in view to the list. */
bool view_list_actors(const struct view *view, const struct map_entry *entry,
                      const struct sprite_updates *actors, struct draw_list *list,
                      struct fault *fault);
