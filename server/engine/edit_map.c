#include "engine/edit_map.h"

#include "engine/jobs/deferred_free.h"

#include <inttypes.h>

enum {
    WRITES_AT_ONCE = 128,         /* each may copy and sum up a block: about a millisecond in all */
    GENERATED_WRITES_AT_ONCE = 4, /* each may also have to generate its block */
    BLOCKS_AT_A_CORNER = 4,
};

/* What differs between the kinds of edit. */
struct edit_kind {
    bool (*is_short)(const void *request, const struct map_def *def, int64_t most_writes);
    /* Any thread. It stops with `too_large` once the draft has taken more than `room` bytes. */
    bool (*write)(const void *request, struct map *draft, size_t room, struct fault *fault);
    bool changes_objects; /* if so, the objects of sorted layers are indexed again */
};

struct map_edit {
    const struct edit_kind *kind;
    const void *request;
    const struct map_target *target;
    int64_t *revision;

    struct map *draft;
    struct shared_string *sorted_names;
    struct sorted_layers sorted_layers; /* of the draft, if its objects changed */
    int64_t base_revision;              /* that the draft was taken from */
    size_t room;
    bool holds_lock;
};

static void unref_map(void *map) {
    map_unref(map);
}

static void drop_draft(struct task *task, void *state) {
    struct map_edit *edit = state;
    struct map_registry *maps = &engine_of(task)->maps;
    map_registry_release_sorted(maps, &edit->sorted_layers);
    shared_string_unref(edit->sorted_names);
    /* A refused draft may be unsealed and so of unknown size: free it in the background. */
    deferred_free(task->failed && edit->holds_lock ? maps->runner->background : NULL, unref_map,
                  edit->draft);
    if (edit->holds_lock)
        map_registry_unlock(maps, task);
    edit->sorted_names = NULL;
    edit->draft = NULL;
    edit->holds_lock = false;
}

static bool write_draft(struct task *task, void *state) {
    struct map_edit *edit = state;
    if (!edit->kind->write(edit->request, edit->draft, edit->room, &task->fault))
        return false;
    map_seal(edit->draft);
    return !edit->kind->changes_objects ||
           sorted_layers_build(&edit->sorted_layers, edit->draft, edit->sorted_names, &task->fault);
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
    struct map_registry *maps = &engine_of(task)->maps;
    if (!map_registry_update(maps, entry, edit->draft, &task->fault))
        return false;
    if (edit->kind->changes_objects) {
        struct sorted_layers former = entry->sorted_layers;
        entry->sorted_layers = edit->sorted_layers;
        edit->sorted_layers = former;
        map_registry_put_sprites(maps, entry, entry->sprites); /* recounts their memory */
    }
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

    bool is_short = edit->kind->is_short(edit->request, entry->map->def,
                                         map_is_generated(entry->map) ? GENERATED_WRITES_AT_ONCE
                                                                      : WRITES_AT_ONCE);
    if (!is_short && !task_try_turn(task))
        return task_await_turn(task);
    if (!map_target_check(edit->target, entry, &task->fault))
        return false;

    edit->draft = map_draft(entry->map, &task->fault);
    edit->sorted_names = shared_string_ref(entry->sorted_layers.names);
    edit->base_revision = entry->revision;
    edit->room = maps->max_bytes + entry->bytes;
    edit->room -= (size_t)min64((int64_t)map_registry_bytes(maps), (int64_t)maps->max_bytes);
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

static bool check_room(size_t bytes, size_t room, struct fault *fault) {
    return bytes <= room ||
           FAIL(fault, ISOBAKE_TOO_LARGE, "the edit takes more than the %zu MiB left for this map",
                room >> 20);
}

struct tile_writer {
    const struct set_tiles_request *request;
    struct map *draft;
    size_t layer, default_layer;
    struct text layer_name; /* as the latest write gave it */
    size_t room, bytes;
};

static bool refuse_outside(const struct tile_writer *writer, int32_t x, int32_t y,
                           struct fault *fault) {
    const struct map_def *def = writer->draft->def;
    fault_set(fault, ISOBAKE_BAD_REQUEST,
              "(%d, %d) is outside the map, which is %" PRId64 " by %" PRId64, x, y,
              def->cells.x1 - def->cells.x0, def->cells.y1 - def->cells.y0);
    if (def->stagger != STAGGER_NONE && !writer->request->in_editor_cells) {
        isobake_tile cell = map_def_tile_to_cell(def, x, y);
        fault_prefix(fault, "edits use the grid, and this tile is Tiled's cell (%d, %d)", cell.x,
                     cell.y);
    }
    return false;
}

static bool write_cell(struct tile_writer *writer, int32_t x, int32_t y, uint32_t cell,
                       struct fault *fault) {
    struct map *draft = writer->draft;
    isobake_tile tile = writer->request->in_editor_cells ? map_def_cell_to_tile(draft->def, x, y)
                                                         : (isobake_tile){x, y};
    if (!map_def_contains(draft->def, tile.x, tile.y))
        return refuse_outside(writer, x, y, fault);
    size_t before = draft->trees[writer->layer].new_bytes;
    if (!map_set_cell(draft, writer->layer, tile.x, tile.y, cell, fault))
        return false;
    writer->bytes += draft->trees[writer->layer].new_bytes - before;
    return check_room(writer->bytes, writer->room, fault);
}

static bool choose_layer(struct tile_writer *writer, struct text name, struct fault *fault) {
    struct text latest = writer->layer_name;
    writer->layer_name = name;
    if (!name.bytes) {
        writer->layer = writer->default_layer;
        return true;
    }
    return (latest.bytes && name.size == latest.size &&
            !memcmp(name.bytes, latest.bytes, name.size)) ||
           find_tile_layer(writer->draft->def, (struct layer_choice){.name = name}, &writer->layer,
                           fault);
}

static bool write_rectangle(struct tile_writer *writer, const struct tile_write *write,
                            struct fault *fault) {
    if (!choose_layer(writer, write->layer, fault))
        return false;
    for (int32_t y = 0; y < max64(write->h, 1); y++)
        for (int32_t x = 0; x < max64(write->w, 1); x++)
            if (!write_cell(writer, write->x + x, write->y + y, write->cell, fault))
                return false;
    return true;
}

/* It stops counting beyond the limit. */
static int64_t count_cells(const struct set_tiles_request *request, int64_t limit) {
    int64_t count = 0;
    for (size_t i = 0; i < request->count && count <= limit; i++)
        count += max64(request->writes[i].w, 1) * max64(request->writes[i].h, 1);
    return count;
}

static bool write_tiles(const void *context, struct map *draft, size_t room, struct fault *fault) {
    const struct set_tiles_request *request = context;
    struct tile_writer writer = {request, draft, .room = room};
    if (!find_tile_layer(draft->def, request->layer, &writer.default_layer, fault))
        return false;
    if (count_cells(request, EDIT_MAX_CELLS) > EDIT_MAX_CELLS)
        return FAIL(fault, ISOBAKE_TOO_LARGE, "tiles may cover %d cells at most", EDIT_MAX_CELLS);
    for (size_t i = 0; i < request->count; i++) {
        if (!write_rectangle(&writer, &request->writes[i], fault)) {
            fault_prefix(fault, "tiles[%zu]", i);
            return false;
        }
    }
    return true;
}

/* The first use of a tile paints its art, which may be millions of pixels. */
static bool has_few_known_tiles(const void *context, const struct map_def *def, int64_t most) {
    const struct set_tiles_request *request = context;
    if (count_cells(request, most) > most)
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
    static const struct edit_kind kind = {has_few_known_tiles, .write = write_tiles};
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
            !check_room(draft->trees[0].new_bytes, room, fault)) {
            fault_prefix(fault, "heights[%zu]", i);
            return false;
        }
    }
    return true;
}

static bool has_few_heights(const void *context, const struct map_def *def, int64_t most) {
    const struct set_heights_request *request = context;
    (void)def;
    return (int64_t)request->count <= most / BLOCKS_AT_A_CORNER;
}

bool engine_set_heights(struct task *task, const struct set_heights_request *request,
                        int64_t *revision) {
    static const struct edit_kind kind = {has_few_heights, .write = write_heights};
    return add_edit(task,
                    (struct map_edit){&kind, request, &request->target, .revision = revision});
}

static bool write_objects(const void *context, struct map *draft, size_t room,
                          struct fault *fault) {
    const struct edit_objects_request *request = context;
    return request->writes ? map_put_objects(draft, request->writes, request->count, room, fault)
                           : map_drop_objects(draft, request->dropped_ids, request->count, fault);
}

/* Even one object may need new art, and its whole layer is sorted again. */
static bool is_never_short(const void *request, const struct map_def *def, int64_t most) {
    (void)request, (void)def, (void)most;
    return false;
}

bool engine_edit_objects(struct task *task, const struct edit_objects_request *request,
                         int64_t *revision) {
    static const struct edit_kind kind = {is_never_short, write_objects, .changes_objects = true};
    return add_edit(task,
                    (struct map_edit){&kind, request, &request->target, .revision = revision});
}
