#include "engine/map/map_def.h"

#include "base/array.h"
#include "geometry/grid.h"

#include <stdlib.h>
#include <string.h>

struct plan *plan_create(isobake_grid grid) {
    struct plan *plan = calloc(1, sizeof *plan);
    if (plan) {
        atomic_init(&plan->references, 1);
        plan->grid = plan->tileset.grid = grid;
    }
    return plan;
}

struct plan *plan_ref(struct plan *plan) {
    atomic_fetch_add(&plan->references, 1);
    return plan;
}

static void layer_finish(struct layer *layer) {
    for (size_t i = 0; i < layer->decal_count; i++) {
        free(layer->decals[i].name);
        properties_finish(&layer->decals[i].properties);
    }
    free(layer->decals);
    free(layer->run_boxes);
    free(layer->name);
    properties_finish(&layer->properties);
}

void plan_unref(struct plan *plan) {
    if (!plan || atomic_fetch_sub(&plan->references, 1) != 1)
        return;
    for (size_t i = 0; i < plan->look_count; i++)
        look_destroy(plan->looks[i]);
    for (size_t i = 0; i < plan->layer_count; i++)
        layer_finish(&plan->layers[i]);
    free(plan->looks);
    free(plan->layers);
    tileset_finish(&plan->tileset);
    properties_finish(&plan->properties);
    free(plan);
}

struct layer *plan_add_layer(struct plan *plan, enum layer_kind kind, const char *name,
                             struct fault *fault) {
    if (plan->layer_count == PLAN_MAX_LAYERS) {
        fault_set(fault, ISOBAKE_TOO_LARGE, "the map has more than %d layers", PLAN_MAX_LAYERS);
        return NULL;
    }
    char *copy = strdup(name);
    if (!copy || !ARRAY_RESERVE(plan->layers, plan->layer_capacity, plan->layer_count + 1)) {
        free(copy);
        fail_no_memory(fault);
        return NULL;
    }
    struct layer *layer = &plan->layers[plan->layer_count++];
    *layer = (struct layer){.kind = kind,
                            .name = copy,
                            .parent = LAYER_NO_PARENT,
                            .visible = true,
                            .tint = PIXEL_WHITE};
    return layer;
}

struct decal *layer_add_decal(struct layer *layer) {
    if (!ARRAY_RESERVE(layer->decals, layer->decal_capacity, layer->decal_count + 1))
        return NULL;
    struct decal *decal = &layer->decals[layer->decal_count++];
    *decal = (struct decal){.opacity = 255};
    return decal;
}

bool plan_keep_look(struct plan *plan, struct look *look, struct fault *fault) {
    if (!look || !ARRAY_RESERVE(plan->looks, plan->look_capacity, plan->look_count + 1)) {
        look_destroy(look);
        return fail_no_memory(fault);
    }
    plan->looks[plan->look_count++] = look;
    for (uint32_t i = 0; i < look->frame_count; i++)
        plan->tileset.bytes += look->frames[i]->bytes;
    return true;
}

static bool staggers_rows(const struct plan *plan) {
    return plan->stagger == STAGGER_Y_ODD || plan->stagger == STAGGER_Y_EVEN;
}

static bool shifts_even(const struct plan *plan) {
    return plan->stagger == STAGGER_X_EVEN || plan->stagger == STAGGER_Y_EVEN;
}

/* Both directions go through a tile's place on screen in half tiles: x - y across, x + y down. */
isobake_tile plan_cell_to_tile(const struct plan *plan, int32_t column, int32_t row) {
    if (plan->stagger == STAGGER_NONE)
        return (isobake_tile){column, row};
    int64_t even = shifts_even(plan), across = column, down = row;
    if (staggers_rows(plan))
        across = 2 * across + ((row & 1) ^ even);
    else
        down = 2 * down + ((column & 1) ^ even);
    across -= even;
    return (isobake_tile){(int32_t)((down + across) / 2), (int32_t)((down - across) / 2)};
}

isobake_tile plan_tile_to_cell(const struct plan *plan, int32_t x, int32_t y) {
    if (plan->stagger == STAGGER_NONE)
        return (isobake_tile){x, y};
    int64_t across = (int64_t)x - y + shifts_even(plan), down = (int64_t)x + y;
    if (staggers_rows(plan))
        return (isobake_tile){(int32_t)floor_div(across, 2), (int32_t)down};
    return (isobake_tile){(int32_t)across, (int32_t)floor_div(down, 2)};
}

int32_t plan_stagger_shift(const struct plan *plan) {
    if (plan->stagger == STAGGER_NONE)
        return 0;
    return shifts_even(plan) ? -plan->grid.tile_w : -plan->grid.tile_w / 2;
}

bool plan_contains(const struct plan *plan, int64_t x, int64_t y) {
    if (x < -GRID_LIMIT || x > GRID_LIMIT || y < -GRID_LIMIT || y > GRID_LIMIT)
        return false;
    isobake_tile cell = plan_tile_to_cell(plan, (int32_t)x, (int32_t)y);
    return plan->infinite || box_contains(plan->cells, cell.x, cell.y);
}

struct box plan_tile_bounds(const struct plan *plan) {
    struct box cells = plan->cells, bounds = {0};
    /* The extremes lie at the corners, in a shifted line or in the one beside it. */
    const int64_t columns[] = {cells.x0, cells.x0 + 1, cells.x1 - 2, cells.x1 - 1};
    const int64_t rows[] = {cells.y0, cells.y0 + 1, cells.y1 - 2, cells.y1 - 1};
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        for (size_t j = 0; j < COUNT_OF(rows); j++) {
            if (!box_contains(cells, columns[i], rows[j]))
                continue;
            isobake_tile tile = plan_cell_to_tile(plan, (int32_t)columns[i], (int32_t)rows[j]);
            bounds = box_union(bounds, (struct box){tile.x, tile.y, tile.x + 1, tile.y + 1});
        }
    }
    return bounds;
}
