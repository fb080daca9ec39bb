#include "engine/scenery.h"

#include "base/array.h"
#include "engine/frame/scenery_lister.h"
#include "engine/frame_state.h"
#include "engine/map/content_hash.h"
#include "scene/terrain_block.h"

enum {
    MAX_SORTED = 2 * VIEW_MAX_SORTED, /* since whole chunks cover more than the view */
    CHUNKS_ON_WORKER = 128,
    BLOCKS_ON_WORKER = 1024,
};

#define NOT_HELD UINT64_MAX

struct scenery_query {
    const struct scenery_request *request;
    struct scenery_result *result;
    struct frame_state *frame;
    struct scenery_lister lister;
    uint64_t deadline_ms;
    uint64_t *held_edits; /* for each chunk of the range */
    bool *is_unchanged;
    struct stamp_set listed_blocks;
    struct image_list named;
};

static uint64_t version_of(uint64_t hash) {
    return hash >> 11 | 1;
}

static struct box range_in_world(const struct frame_state *frame) {
    struct box range = frame->chunks.range;
    int64_t side = (int64_t)CHUNK_SIZE << frame->view.viewport.level;
    return (struct box){range.x0 * side, range.y0 * side, range.x1 * side, range.y1 * side};
}

/* Takes the sorted layers out of the ground, unless they hold too much. */
static void divide_layers(struct scenery_query *query) {
    struct view *view = &query->frame->view;
    struct layer_set *ground = &view->params.layers, *sorted = &query->lister.sorted;
    for (size_t word = 0; word < COUNT_OF(sorted->words); word++)
        sorted->words[word] = ground->words[word] & query->result->sorted.words[word];
    query->result->sorted_baked =
        estimate_scenery(view->map, sorted, range_in_world(query->frame)) > MAX_SORTED;
    if (query->result->sorted_baked)
        *sorted = (struct layer_set){0};
    for (size_t word = 0; word < COUNT_OF(sorted->words); word++)
        ground->words[word] &= ~sorted->words[word];
}

static bool take_view(struct task *task, struct scenery_query *query,
                      const struct map_entry *entry) {
    struct frame_state *frame = query->frame;
    struct view view;
    if (!view_resolve(&view, frame->request, entry, &task->fault))
        return false;
    map_unref(frame->view.map);
    map_ref(view.map);
    frame->view = view;
    frame->chunks.range = viewport_chunks(&view.viewport, 0);
    query->result->shown = view.params;
    query->result->sorted =
        view.shows_sprites ? entry->sorted_layers.layers : (struct layer_set){0};
    struct text blocked_by = view.effects->blocked_by;
    query->lister.blocking_layer =
        blocked_by.size ? find_blocking_layer(view.map->def, blocked_by) : MAP_MAX_LAYERS;
    divide_layers(query);
    struct draw_params *params = &frame->view.params;
    params->time_ms = 0;
    params->has_overlay = view.viewport.level <= MAX_OVERLAY_LEVEL && view.map->def->tileset.clocks;
    frame->chunks.source = stamp_source_of(view.map, params, &entry->history);
    return true;
}

/* A move that is refused holds up neither the others nor the picture. */
static bool check_moves(struct task *task, struct scenery_query *query,
                        const struct map_entry *entry) {
    const struct sprite_updates *moves = &query->request->moves;
    struct sprite_batch *moved = &query->frame->moved;
    struct fault *refusal = &query->result->refusal;
    moved->sprites = task_new_array(task, moves->count, sizeof *moved->sprites);
    for (size_t i = 0; moved->sprites && i < moves->count; i++) {
        struct sprite_updates one = {&moves->items[i], 1, .are_moves = true};
        sprite_batch_fill(moved, &one, entry->sprites, entry->map->def, 0,
                          refusal->status ? &task->fault : refusal);
    }
    return moved->sprites != NULL;
}

static uint64_t sprites_version(const struct scenery_query *query, const struct map_entry *entry) {
    struct box box = range_in_world(query->frame);
    const int64_t numbers[] = {entry->revision, box.x0, box.y0, box.x1, box.y1};
    uint64_t hash = hash_with(query->result->version, entry->sprite_changes);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        hash = hash_with(hash, (uint64_t)numbers[i]);
    return version_of(hash);
}

/* A client that had the sprites before its moves has made those moves itself. */
static bool take_sprites(struct task *task, struct scenery_query *query, struct map_entry *entry) {
    const struct scenery_request *request = query->request;
    struct scenery_result *result = query->result;
    bool has_them =
        !result->refusal.status && request->sprites_version == sprites_version(query, entry);
    frame_state_make_moves(query->frame, entry);
    result->sprite_revision = entry->sprite_changes;
    result->sprites_version = sprites_version(query, entry);
    result->images_version = has_them ? request->images_version : images_version(entry->sprites);
    if (!query->frame->view.shows_sprites)
        return true;
    return (has_them || list_sprite_records(task, entry, range_in_world(query->frame),
                                            &query->frame->moved, &result->sprites)) &&
           (result->images_version == request->images_version ||
            image_list_take_all(&result->images, entry->sprites, task)) &&
           image_list_take_named(&query->named, entry->sprites, request->images, task);
}

/* A hash of all that decides a chunk's parts, apart from edits. */
static uint64_t scenery_version(const struct scenery_query *query, const struct map_entry *entry) {
    uint64_t hash = hash_with(query->request->epoch, query->frame->chunks.source.identity);
    for (size_t word = 0; word * 64 < entry->map->def->layer_count; word++)
        hash = hash_with(hash, query->lister.sorted.words[word]);
    hash = hash_with(hash, query->lister.blocking_layer << 1 | query->lister.lists_baked);
    return version_of(hash_with(hash, query->frame->view.shows_sprites));
}

static bool find_held(struct task *task, struct scenery_query *query,
                      const struct map_entry *entry) {
    const struct scenery_request *request = query->request;
    const struct view_chunks *chunks = &query->frame->chunks;
    struct box range = chunks->range;
    query->held_edits = task_new_array(task, chunks->count, sizeof *query->held_edits);
    query->is_unchanged = task_new_state(task, chunks->count, NULL);
    if (!query->held_edits || !query->is_unchanged)
        return false;
    for (size_t i = 0; i < chunks->count; i++)
        query->held_edits[i] = NOT_HELD;
    for (size_t i = 0; i < request->held_count && request->version == query->result->version; i++) {
        struct held_chunk held = request->held[i];
        if (box_contains(range, held.cx, held.cy) && held.edits <= entry->history.edits)
            query->held_edits[(held.cy - range.y0) * (range.x1 - range.x0) + held.cx - range.x0] =
                held.edits;
    }
    for (size_t i = 0; i < chunks->count; i++)
        query->is_unchanged[i] =
            query->held_edits[i] != NOT_HELD &&
            !chunk_is_touched_since(&chunks->source, query->held_edits[i], chunks->items[i].key);
    return true;
}

static bool begin(struct task *task, void *state) {
    struct scenery_query *query = state;
    struct frame_state *frame = query->frame;
    struct map_entry *entry = require_map(task, frame->request->map);
    if (!entry)
        return false;
    if (frame_state_must_wait(frame, entry))
        return frame_state_wait(frame, entry, begin, query);
    if (!take_view(task, query, entry))
        return false;
    if (!view_chunks_hash(&frame->chunks))
        return task_yield(task);

    query->deadline_ms = uv_now(engine_of(task)->runner.loop) + query->request->wait_ms;
    query->result->version = scenery_version(query, entry);
    query->result->edits = entry->history.edits;
    query->lister.map = frame->view.map;
    return check_moves(task, query, entry) && frame_state_order_chunks(frame) &&
           find_held(task, query, entry) && take_sprites(task, query, entry);
}

static bool add_block(int32_t bx, int32_t by, void *context) {
    struct scenery_query *query = context;
    struct scenery_result *result = query->result;
    if (result->block_count == SCENERY_MAX_BLOCKS)
        return false;
    if (stamp_set_add(&query->listed_blocks, hash_with(hash_mix((uint32_t)bx), (uint32_t)by) | 1))
        result->blocks[result->block_count++].block = (isobake_tile){bx, by};
    return true;
}

static bool choose_blocks(struct task *task, struct scenery_query *query) {
    const struct scenery_request *request = query->request;
    struct scenery_result *result = query->result;
    result->blocks = task_new_array(task, SCENERY_MAX_BLOCKS, sizeof *result->blocks);
    if (!result->blocks || !stamp_set_init(&query->listed_blocks, SCENERY_MAX_BLOCKS, task))
        return false;
    for (size_t i = 0; i < request->block_count; i++)
        add_block(request->blocks[i].x, request->blocks[i].y, query);
    for (size_t i = 0; i < result->chunk_count; i++)
        if (result->chunks[i].key.level <= MAX_TERRAIN_LEVEL)
            find_blocks_in_box(result->view->map, &result->shown, chunk_box(result->chunks[i].key),
                               add_block, query);
    return true;
}

static bool list_terrain(struct task *task, void *state) {
    struct scenery_query *query = state;
    for (size_t i = 0; i < query->result->block_count; i++) {
        struct terrain_part *part = &query->result->blocks[i];
        if (!task_is_wanted(task) || !list_terrain_block(&query->lister, part->block, &part->stamp))
            return false;
    }
    return true;
}

static bool list_parts(struct task *task, void *state) {
    struct scenery_query *query = state;
    const struct scenery_request *request = query->request;
    struct scenery_result *result = query->result;
    result->tiles = task_new_array(task, request->tile_count, sizeof *result->tiles);
    if (!result->tiles || !image_list_add_pixels(&query->named, SIZE_MAX, &result->parts))
        return false;
    for (; result->tile_count < request->tile_count; result->tile_count++) {
        struct tile_part *part = &result->tiles[result->tile_count];
        part->cell = request->tiles[result->tile_count];
        if (!list_tile_art(&query->lister, part->cell, &part->stamp))
            return false;
    }
    for (size_t i = 0; i < result->chunk_count; i++) {
        struct scenery_chunk *chunk = &result->chunks[i];
        if (!task_is_wanted(task) ||
            (!chunk->unchanged &&
             !list_chunk_scenery(&query->lister, chunk->key, &chunk->list_stamp)))
            return false;
    }
    return image_list_add_pixels(&result->images, request->preload_bytes, &result->parts) &&
           choose_blocks(task, query) &&
           task_add(task, result->block_count <= BLOCKS_ON_WORKER ? ON_SAME_THREAD : ON_BACKGROUND,
                    list_terrain, query);
}

static bool reserve_images(struct task *task, void *state) {
    const struct scenery_query *query = state;
    return reserve_pixels(task, &engine_of(task)->bakes,
                          query->result->parts.pixels * sizeof(uint32_t));
}

static bool await_chunks(struct task *task, void *state) {
    const struct scenery_query *query = state;
    (void)task;
    return view_chunks_await(&query->frame->chunks, query->deadline_ms);
}

static bool list_chunks(struct task *task, void *state) {
    struct scenery_query *query = state;
    const struct scenery_request *request = query->request;
    struct scenery_result *result = query->result;
    const struct view_chunks *chunks = &query->frame->chunks;
    struct engine_counters *counters = &engine_of(task)->counters;
    uint64_t serial = ++counters->frames;
    counters->incomplete_frames += chunks->missing > 0;
    result->chunks = task_new_array(task, chunks->count, sizeof *result->chunks);
    if (!result->chunks)
        return false;
    for (size_t i = 0; i < chunks->count; i++) {
        const struct view_chunk *item = &chunks->items[i];
        if (query->held_edits[i] != result->edits)
            result->chunks[result->chunk_count++] =
                query->is_unchanged[i]
                    ? (struct scenery_chunk){item->key, .unchanged = true}
                    : (struct scenery_chunk){item->key,
                                             .ground = view_chunk_picture(chunks, item, serial)};
    }
    if (!result->chunk_count && !result->images.count && !query->named.count &&
        !request->tile_count && !request->block_count)
        return true;
    bool is_short = result->chunk_count + request->tile_count <= CHUNKS_ON_WORKER;
    return task_add(task, is_short ? ON_WORKER : ON_BACKGROUND, list_parts, query) &&
           task_add(task, ON_FRAME_THREAD, reserve_images, query);
}

static void clean_up(struct task *task, void *state) {
    struct scenery_query *query = state;
    (void)task;
    scenery_lister_finish(&query->lister);
    image_list_finish(&query->named);
    image_list_finish(&query->result->images);
}

bool engine_scenery(struct task *task, const struct scenery_request *request,
                    struct scenery_result *result) {
    struct frame_state *frame = frame_state_create(task);
    struct scenery_query *query = frame ? task_new_state(task, sizeof *query, clean_up) : NULL;
    if (!query)
        return false;
    *result = (struct scenery_result){&frame->view, .parts = {task, .have = &request->have}};
    *query = (struct scenery_query){request, result, frame,
                                    .lister = {.parts = &result->parts,
                                               .ground = &frame->view.params,
                                               .lists_baked = request->lists_baked}};
    frame->request = &request->view;
    frame->moves = &request->moves;
    frame->chunks.encoding = request->encoding;
    frame->chunks.have = request->have;
    frame->chunks.stand_ins = request->stand_ins;
    return task_add(task, ON_FRAME_THREAD, begin, query) &&
           task_add(task, ON_FRAME_THREAD, await_chunks, query) &&
           task_add(task, ON_FRAME_THREAD, list_chunks, query);
}
