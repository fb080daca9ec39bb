#include "daemon/fields/effect_fields.h"

#include "daemon/fields/map_fields.h"
#include "daemon/fields/sprite_fields.h"
#include "geometry/grid.h"

enum { MAX_STAGGERED_FOG = 1 << 19 /* it is rearranged on the frame thread */ };

/* These leave `*out` as it is if the member is missing. */

static bool optional_color(const wire_value *map, const char *key, uint32_t *out,
                           struct fault *fault) {
    const wire_value *value = wire_find(map, key);
    return !value || wire_as_color(value, key, out, fault);
}

static bool optional_text(const wire_value *map, const char *key, struct text *out,
                          struct fault *fault) {
    const wire_value *value = wire_find(map, key);
    return !value || wire_as_text(value, key, out, fault);
}

static bool optional_list(const wire_value *map, const char *key, struct wire_list *out,
                          struct fault *fault) {
    const wire_value *value = wire_find(map, key);
    return !value || wire_as_list(value, key, out, fault);
}

/* `x`, `y`, `w` and `h`. The last two are at least `side`, which is their default. */
static bool decode_cells(const wire_value *map, int64_t side, struct box *cells,
                         struct fault *fault) {
    int64_t x = 0, y = 0, w = side, h = side;
    bool ok = wire_optional_int(map, "x", INT32_MIN, INT32_MAX, &x, fault) &&
              wire_optional_int(map, "y", INT32_MIN, INT32_MAX, &y, fault) &&
              wire_optional_int(map, "w", side, INT32_MAX, &w, fault) &&
              wire_optional_int(map, "h", side, INT32_MAX, &h, fault);
    *cells = (struct box){x, y, x + w, y + h};
    return ok;
}

/* Puts where a fault lies before its message, and gives false. */
static bool blame(struct fault *fault, const char *field) {
    fault_prefix(fault, "%s", field);
    return false;
}

static bool blame_item(struct fault *fault, const char *field, size_t index) {
    fault_prefix(fault, "%s[%zu]", field, index);
    return false;
}

/* Sets `*is_staggered` if the fog or tint has `tiled_cells` and its cells need converting. */
static bool decode_staggering(const wire_value *map, const struct map_def *def, struct box cells,
                              bool *is_staggered, struct fault *fault) {
    *is_staggered = false;
    if (!wire_optional_bool(map, "tiled_cells", is_staggered, fault))
        return false;
    *is_staggered &= def->stagger != STAGGER_NONE && !box_is_empty(cells);
    return !*is_staggered ||
           box_encloses((struct box){-GRID_LIMIT, -GRID_LIMIT, GRID_LIMIT, GRID_LIMIT}, cells) ||
           FAIL(fault, ISOBAKE_BAD_REQUEST, "its cells must be within %d of the origin",
                GRID_LIMIT);
}

static bool move_tint_to_grid(const wire_value *item, const struct map_def *def, struct box *cells,
                              struct fault *fault) {
    bool is_staggered;
    if (!decode_staggering(item, def, *cells, &is_staggered, fault))
        return false;
    if (!is_staggered)
        return true;
    if (cells->x1 - cells->x0 > 1 || cells->y1 - cells->y0 > 1)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "with tiled_cells, w and h must be 1");
    *cells = map_def_bounds_of_cells(def, *cells);
    return true;
}

static bool decode_tint(const wire_value *item, const struct map_def *def, struct tint *tint,
                        struct fault *fault) {
    struct box cells;
    uint32_t color = COLOR_WHITE;
    double opacity = 1;
    *tint = (struct tint){0};
    return wire_expect_map(item, "it", fault) &&
           optional_text(item, "layer", &tint->layer, fault) &&
           decode_cells(item, wire_find(item, "x") || wire_find(item, "y"), &cells, fault) &&
           move_tint_to_grid(item, def, &cells, fault) &&
           optional_color(item, "color", &color, fault) &&
           wire_optional_finite(item, "opacity", &opacity, fault) &&
           tint_read(tint, cells, color, opacity, fault);
}

bool decode_tints(struct call *call, const struct map_entry *entry, struct view_effects *effects) {
    struct fault *fault = &call->task.fault;
    struct wire_list list = {0};
    if (!optional_list(call->request, "tints", &list, fault) ||
        !tint_count_check(list.count, fault))
        return false;
    if (!list.count)
        return true;
    struct tint *tints = task_new_array(&call->task, list.count, sizeof *tints);
    for (size_t i = 0; tints && i < list.count; i++)
        if (!decode_tint(&list.items[i], entry->map->def, &tints[i], fault))
            return blame_item(fault, "tints", i);
    effects->tints = tints;
    effects->tint_count = list.count;
    return tints != NULL;
}

static bool decode_source(const wire_value *item, struct light_source *source,
                          struct fault *fault) {
    source->color = COLOR_WHITE;
    return wire_expect_map(item, "it", fault) &&
           wire_as_double(wire_find(item, "x"), "x", &source->x, fault) &&
           wire_as_double(wire_find(item, "y"), "y", &source->y, fault) &&
           wire_as_double(wire_find(item, "radius"), "radius", &source->radius, fault) &&
           optional_color(item, "color", &source->color, fault);
}

static bool decode_light(struct task *task, const wire_value *light, struct view_effects *effects) {
    struct fault *fault = &task->fault;
    struct lighting *lighting = &effects->lighting;
    struct wire_list list = {0};
    if (!wire_expect_map(light, "it", fault) ||
        !optional_color(light, "ambient", &lighting->ambient, fault) ||
        !optional_text(light, "blocked_by", &effects->blocked_by, fault) ||
        !optional_list(light, "sources", &list, fault))
        return blame(fault, "light");
    if (!light_count_check(list.count, fault))
        return false;
    struct light_source *sources = task_new_array(task, list.count, sizeof *sources);
    for (size_t i = 0; sources && i < list.count; i++) {
        if (!decode_source(&list.items[i], &sources[i], fault))
            return blame_item(fault, "light.sources", i);
        if (!light_source_check(&sources[i], i, fault))
            return false;
    }
    lighting->has_light = true;
    lighting->sources = sources;
    lighting->source_count = list.count;
    return sources != NULL;
}

static bool move_fog_to_grid(struct task *task, const struct map_def *def, struct box area,
                             isobake_fog *fog) {
    struct box bounds = map_def_bounds_of_cells(def, area);
    int64_t w = bounds.x1 - bounds.x0, h = bounds.y1 - bounds.y0;
    if (w * h > MAX_STAGGERED_FOG)
        return FAIL(&task->fault, ISOBAKE_TOO_LARGE,
                    "fog with tiled_cells may span %d tiles of the grid at most",
                    MAX_STAGGERED_FOG);
    uint8_t *moved = task_new_state(task, (size_t)(w * h), NULL);
    const uint8_t *cell = fog->cells;
    for (int32_t row = fog->y; moved && row < area.y1; row++) {
        for (int32_t column = fog->x; column < area.x1; column++) {
            isobake_tile tile = map_def_cell_to_tile(def, column, row);
            moved[(tile.y - bounds.y0) * w + tile.x - bounds.x0] = *cell++;
        }
    }
    *fog = (isobake_fog){(int32_t)bounds.x0, (int32_t)bounds.y0, (int32_t)w, (int32_t)h, moved};
    return moved != NULL;
}

static bool decode_fog(struct task *task, const wire_value *value, const struct map_def *def,
                       struct lighting *lighting) {
    struct fault *fault = &task->fault;
    struct box area;
    struct text cells;
    bool is_staggered;
    if (!wire_expect_map(value, "it", fault) || !decode_cells(value, 0, &area, fault) ||
        !decode_staggering(value, def, area, &is_staggered, fault) ||
        !wire_as_bin(wire_find(value, "cells"), "cells", &cells, fault))
        return blame(fault, "fog");
    isobake_fog *fog = task_new_array(task, 1, sizeof *fog);
    if (!fog)
        return false;
    *fog = (isobake_fog){(int32_t)area.x0, (int32_t)area.y0, (int32_t)(area.x1 - area.x0),
                         (int32_t)(area.y1 - area.y0), (const uint8_t *)cells.bytes};
    lighting->fog = fog;
    return fog_check(fog, cells.size, fault) &&
           (!is_staggered || move_fog_to_grid(task, def, area, fog));
}

static bool decode_reveal(struct task *task, const wire_value *reveal,
                          struct view_effects *effects) {
    struct fault *fault = &task->fault;
    struct wire_list list;
    double opacity = REVEAL_OPACITY;
    if (!wire_expect_map(reveal, "it", fault) ||
        !wire_as_list(wire_find(reveal, "ids"), "ids", &list, fault) ||
        !wire_optional_finite(reveal, "opacity", &opacity, fault) ||
        !opacity_read(opacity, "opacity", &effects->reveal_opacity, fault))
        return blame(fault, "reveal");
    if (!reveal_count_check(list.count, fault))
        return false;
    struct sprite_id *ids = task_new_array(task, list.count, sizeof *ids);
    for (size_t i = 0; ids && i < list.count; i++)
        if (!decode_sprite_id(&list.items[i], &ids[i], fault))
            return blame_item(fault, "reveal.ids", i);
    effects->revealed = ids;
    effects->revealed_count = list.count;
    return ids != NULL;
}

/* A game should not go black for one wrong actor, so that one is only left out. */
static bool decode_actors(struct call *call, const wire_value *field, const struct map_entry *entry,
                          struct sprite_updates *actors) {
    struct task *task = &call->task;
    struct wire_list list;
    if (!wire_as_list(field, "actors", &list, &task->fault))
        return false;
    if (list.count > VIEW_MAX_ACTORS)
        return FAIL(&task->fault, ISOBAKE_TOO_LARGE, "actors has %zu, and the limit is %d",
                    list.count, VIEW_MAX_ACTORS);
    actors->left_out = task_new_state(task, sizeof *actors->left_out, NULL);
    return actors->left_out && add_sprite_decoding(call, list, entry, actors);
}

bool decode_effects(struct call *call, const struct map_entry *entry, struct view_request *view) {
    struct task *task = &call->task;
    const wire_value *light = wire_find(call->request, "light"),
                     *fog = wire_find(call->request, "fog");
    const wire_value *reveal = wire_find(call->request, "reveal"),
                     *actors = wire_find(call->request, "actors");
    return (!light || decode_light(task, light, &view->effects)) &&
           (!fog || decode_fog(task, fog, entry->map->def, &view->effects.lighting)) &&
           (!reveal || decode_reveal(task, reveal, &view->effects)) &&
           (!actors || decode_actors(call, actors, entry, &view->actors));
}

void encode_left_out(struct wire_writer *reply, const struct view_request *view) {
    const struct left_out *left_out = view->actors.left_out;
    if (!left_out || !left_out->count)
        return;
    wire_open_map(reply, "left_out");
    encode_count(reply, "count", left_out->count);
    wire_put_string(reply, "message", left_out->first.message);
    wire_close(reply);
}
