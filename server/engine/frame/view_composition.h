/* Turns a view's sprites and effects into a composition, ready to paint. */
#pragma once

#include "engine/frame/view.h"
#include "engine/raster/composition.h"

/* Fills in the composition's light, tinted cells and sprites, in the task's memory. It sorts the
 * list and changes its items. `light` is updated if the view has light or fog. Any thread. */
bool view_compose(struct task *task, const struct view *view, struct draw_list *list,
                  struct light_map *light, struct composition *composition);

/* Moves the list's items, and a pixel of the screen, to where a picture without smoothing has them,
 * so that a pick agrees with that picture. */
void view_place_for_pick(const struct view *view, struct draw_list *list, int64_t *x, int64_t *y);
