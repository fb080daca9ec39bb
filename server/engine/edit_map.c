#include "engine/edit_map.h"

#include <inttypes.h>

enum {
    WRITES_AT_ONCE = 128, /* each may copy and sum up a block: about a millisecond in all */
    BLOCKS_AT_A_CORNER = 4,
};

/* What differs between the kinds of edit. */
struct edit_kind {
    bool (*is_short)(const void *request, const struct map_def *def);
    /* Any thread. It stops with `too_large` once the draft has taken more than `room` bytes. */
    bool (*write)(const void *request, struct map *draft, size_t room, struct fault *fault);
};

struct map_edit {
    const struct edit_kind *kind;
    const void *request;
    const struct map_target *target;
    int64_t *revision;

    struct map *draft;
    int64_t base_revision; /* that the draft was taken from */
    size_t room;
    bool holds_lock;
};

static void drop_draft(struct task *task, void *state) {
    struct map_edit *edit = state;
    map_unref(edit->draft);
    if (edit->holds_lock)
        map_registry_unlock(&engine_of(task)->maps, task);
    edit->draft = NULL;
    edit->holds_lock = false;
}

static bool write_draft(struct task *task, void *state) {
    struct map_edit *edit = state;
    if (!edit->kind->write(edit->request, edit->draft, edit->room, &task->fault))
        return false;
    map_seal(edit->draft);
    return true;
}

static task_step take_draft;

static bool commit_draft(struct task *task, void *state) {
    struct map_edit *edit = state;
    struct map_entry *entry = require_map(task, edit->target->name);
    if (!entry)
        return false;
    if (entry->revision != edit->base_revision) { /* the map was replaced meanwhile */
        drop_draft(task, edit);
        return task_add(task, ON_FRAME_THREAD, take_draft, edit);
    }
    if (!map_registry_update(&engine_of(task)->maps, entry, edit->draft, &task->fault))
        return false;
    *edit->revision = entry->revision;
    return true;
}

static bool take_draft(struct task *task, void *state) {
    struct map_edit *edit = state;
    struct map_registry *maps = &engine_of(task)->maps;
    struct map_entry *entry = require_map(task, edit->target->name);
    if (!entry)
        return false;
    if (entry->lock_holders[LOCK_CELLS])
        return map_registry_await_unlock(maps, task);

    /* On a generated map, any edit may have to generate a block. */
    bool is_short =
        !map_is_generated(entry->map) && edit->kind->is_short(edit->request, entry->map->def);
    if (!is_short && !task_try_turn(task))
        return task_await_turn(task);
    if (!map_target_check(edit->target, entry, &task->fault))
        return false;

    edit->draft = map_draft(entry->map, &task->fault);
    edit->base_revision = entry->revision;
    edit->room = maps->max_bytes - maps->bytes + entry->bytes;
    edit->holds_lock = !is_short;
    entry->lock_holders[LOCK_CELLS] = is_short ? NULL : task;
    return edit->draft &&
           task_add(task, is_short ? ON_FRAME_THREAD : ON_BACKGROUND, write_draft, edit) &&
           task_add(task, ON_FRAME_THREAD, commit_draft, edit);
}

static bool add_edit(struct task *task, struct map_edit asked) {
    struct map_edit *edit = task_new_state(task, sizeof *edit, drop_draft);
    if (!edit)
        return false;
    *edit = asked;
    return task_add(task, ON_FRAME_THREAD, take_draft, edit);
}

static bool check_room(const struct block_tree *tree, size_t room, struct fault *fault) {
    return tree->new_bytes <= room ||
           FAIL(fault, ISOBAKE_TOO_LARGE, "the edit takes more than the %zu MiB left for this map",
                room >> 20);
}

static bool check_tile(const struct map_def *def, int32_t x, int32_t y, struct fault *fault) {
    if (map_def_contains(def, x, y))
        return true;
    fault_set(fault, ISOBAKE_BAD_REQUEST,
              "(%d, %d) is outside the map, which is %" PRId64 " by %" PRId64, x, y,
              def->cells.x1 - def->cells.x0, def->cells.y1 - def->cells.y0);
    if (def->stagger != STAGGER_NONE) {
        isobake_tile cell = map_def_tile_to_cell(def, x, y);
        fault_prefix(fault, "edits use the grid, and this tile is Tiled's cell (%d, %d)", cell.x,
                     cell.y);
    }
    return false;
}

static bool write_tiles(const void *context, struct map *draft, size_t room, struct fault *fault) {
    const struct set_tiles_request *request = context;
    size_t layer;
    if (!find_tile_layer(draft->def, request->layer, &layer, fault))
        return false;
    for (size_t i = 0; i < request->count; i++) {
        struct tile_write write = request->writes[i];
        if (!check_tile(draft->def, write.x, write.y, fault) ||
            !map_set_cell(draft, layer, write.x, write.y, write.cell, fault) ||
            !check_room(&draft->trees[layer], room, fault)) {
            fault_prefix(fault, "tiles[%zu]", i);
            return false;
        }
    }
    return true;
}

/* The first use of a tile paints its art, which may be millions of pixels. */
static bool has_few_known_tiles(const void *context, const struct map_def *def) {
    const struct set_tiles_request *request = context;
    if (request->count > WRITES_AT_ONCE)
        return false;
    for (size_t i = 0; i < request->count; i++) {
        uint32_t cell = request->writes[i].cell;
        if (tileset_find(&def->tileset, cell) && !tileset_animation(&def->tileset, cell))
            return false;
    }
    return true;
}

bool engine_set_tiles(struct task *task, const struct set_tiles_request *request,
                      int64_t *revision) {
    static const struct edit_kind kind = {has_few_known_tiles, write_tiles};
    return add_edit(task,
                    (struct map_edit){&kind, request, &request->target, .revision = revision});
}

static bool check_corner(const struct map_def *def, int32_t x, int32_t y, struct fault *fault) {
    for (int i = 0; i < 4; i++)
        if (map_def_contains(def, (int64_t)x - i % 2, (int64_t)y - i / 2))
            return true;
    return FAIL(fault, ISOBAKE_BAD_REQUEST,
                "(%d, %d) is outside the map, whose last corner is (%" PRId64 ", %" PRId64 ")", x,
                y, def->cells.x1, def->cells.y1);
}

static bool write_heights(const void *context, struct map *draft, size_t room,
                          struct fault *fault) {
    const struct set_heights_request *request = context;
    if (!draft->def->has_palette)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "a Tiled map is flat: it cannot have heights");
    for (size_t i = 0; i < request->count; i++) {
        struct height_write write = request->writes[i];
        if (!check_corner(draft->def, write.x, write.y, fault) ||
            !map_set_height(draft, write.x, write.y, write.pixels, fault) ||
            !check_room(&draft->trees[0], room, fault)) {
            fault_prefix(fault, "heights[%zu]", i);
            return false;
        }
    }
    return true;
}

static bool has_few_heights(const void *context, const struct map_def *def) {
    const struct set_heights_request *request = context;
    (void)def;
    return request->count <= WRITES_AT_ONCE / BLOCKS_AT_A_CORNER;
}

bool engine_set_heights(struct task *task, const struct set_heights_request *request,
                        int64_t *revision) {
    static const struct edit_kind kind = {has_few_heights, write_heights};
    return add_edit(task,
                    (struct map_edit){&kind, request, &request->target, .revision = revision});
}
