#include "engine/frame/view_composition.h"

#include "engine/raster/compose.h"

enum { BIN_SHIFT_X = 9 };

_Static_assert(1 << BIN_SHIFT_X == CHUNK_SIZE, "a segment lies in one bin, at either resolution");

/* Shows every 2^shift-th pixel of the world, the same ones for all sprites. So where the art of two
 * meets at full size, it meets here too. */
static void sample_on_lattice(struct screen_sprite *sprite, struct box world, int shift) {
    int64_t step = 1 << shift, half = step / 2;
    struct box box = {ceil_div(world.x0 - half, step), ceil_div(world.y0 - half, step),
                      ceil_div(world.x1 - half, step), ceil_div(world.y1 - half, step)};
    sprite->box = box_is_empty(box) ? (struct box){0} : box;
    sprite->shift = (uint8_t)shift;
    sprite->source = (struct image_part){(uint16_t)(box.x0 * step + half - world.x0),
                                         (uint16_t)(box.y0 * step + half - world.y0), 1, 1};
}

/* Gives each item its box in units of 2^shift world pixels. */
static void place_on_level(struct draw_list *list, int shift) {
    for (size_t i = 0; i < list->count; i++) {
        struct draw_item *item = &list->items[i];
        if (!shift)
            item->sprite.box = item->world;
        else if (item->layer != NO_LAYER)
            sample_on_lattice(&item->sprite, item->world, shift);
        else
            item->sprite.box = box_zoomed(item->world, 1.0 / (1 << shift));
    }
}

/* Only the tiles of sorted layers abut. Without any, each sprite is scaled by itself, which keeps
 * the edges of boxes sharp. */
static bool can_show_seams(const struct view *view, const struct draw_list *list) {
    return view->has_sorted_layers && !list->baked;
}

void view_place_for_pick(const struct view *view, struct draw_list *list, int64_t *x, int64_t *y) {
    const struct viewport *viewport = &view->viewport;
    if (!can_show_seams(view, list) || !list->count)
        return;
    place_on_level(list, viewport->level);
    *x = compose_nearest(viewport, viewport->left + *x);
    *y = compose_nearest(viewport, viewport->top + *y);
}

static bool fill_bins(struct task *task, struct sprite_bins *bins, struct sprite_span sprites,
                      struct box area, bool in_halves) {
    sprite_bins_plan(bins, sprites, area, BIN_SHIFT_X, BAND_SHIFT + in_halves);
    bins->starts = task_new_array(task, bins->count + 2, sizeof *bins->starts);
    bins->entries = task_new_array(task, bins->entry_count, sizeof(void *));
    if (!bins->starts || !bins->entries)
        return false;
    sprite_bins_fill(bins);
    return true;
}

static bool add_tinted_cells(struct task *task, const struct view *view,
                             struct composition *composition) {
    size_t count = view_effects_tint_ground(view->effects, view->map, &view->params.layers, NULL);
    if (!count)
        return true;
    struct screen_sprite *cells = task_new_array(task, count, sizeof *cells);
    struct sprite_span span = {task_new_array(task, count, sizeof(void *)), count};
    if (!cells || !span.items)
        return false;
    view_effects_tint_ground(view->effects, view->map, &view->params.layers, cells);
    for (size_t i = 0; i < count; i++) {
        cells[i].box = box_zoomed(cells[i].box, 1.0 / (1 << view->viewport.level));
        screen_sprite_hash(&cells[i]);
        span.items[i] = &cells[i];
    }
    return fill_bins(task, &composition->tinted_cells, span, range_pixels(composition->range),
                     false);
}

static bool add_sprites(struct task *task, const struct view *view, struct draw_list *list,
                        struct composition *composition) {
    const struct viewport *viewport = &view->viewport;
    struct sprite_span span = {task_new_array(task, list->count, sizeof(void *)), list->count};
    if (!span.items)
        return false;
    for (size_t place = 0; place < list->count; place++)
        span.items[place] = &draw_list_at(list, place)->sprite;
    bool is_late = !can_show_seams(view, list) && !viewport_is_unscaled(viewport);
    composition->in_halves = can_show_seams(view, list) && composition->smooth && viewport->level;
    if (!is_late)
        place_on_level(list, viewport->level - composition->in_halves);
    for (size_t i = 0; i < list->count; i++)
        screen_sprite_hash(&list->items[i].sprite);
    if (is_late) {
        composition->late_sprites = span;
        return true;
    }
    struct box area = range_pixels(composition->range);
    if (composition->in_halves)
        area = (struct box){2 * area.x0, 2 * area.y0, 2 * area.x1, 2 * area.y1};
    return fill_bins(task, &composition->sprites, span, area, composition->in_halves);
}

bool view_compose(struct task *task, const struct view *view, struct draw_list *list,
                  struct light_map *light, struct composition *composition) {
    if (!view->viewport.w)
        return true;
    if (lighting_is_on(&view->effects->lighting)) {
        if (!view_effects_light(view->effects, view->map, (uint64_t)view->revision, &view->viewport,
                                light))
            return fail_no_memory(&task->fault);
        composition->light = light;
    }
    draw_list_sort(list);
    view_effects_apply(view->effects, view->map->def, composition->light, list);
    return add_tinted_cells(task, view, composition) &&
           (!list->count || add_sprites(task, view, list, composition));
}
