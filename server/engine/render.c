#include "engine/render.h"

#include "base/array.h"
#include "engine/frame/view_actors.h"
#include "engine/frame/view_composition.h"
#include "engine/frame_state.h"
#include "engine/raster/compose.h"

#include <stdlib.h>

/* Up to this many pixels, a picture is about as much work as a few bakes. */
enum { WORKER_PIXELS = 4 << 20, WORKER_PNG_PIXELS = 1 << 19, WORKER_SPRITE_PIXELS = 8 << 20 };

/* Lights whose reach adds up to this many tiles take about as long. */
enum { WORKER_LIT_TILES = 1 << 15 };

enum { KEPT_LIGHT_BYTES = 4 << 20 };

struct render_query {
    const struct render_request *request;
    struct view_request view;
    struct render_result *result;
    struct frame_state *frame;
    struct render_memory memory;
    bool has_memory; /* `memory` was taken from the session */
    bool uses_store; /* paints through the backing store of `memory` */

    const uint32_t **chunk_pixels; /* of the range, row by row */
    uint64_t *chunk_stamps;
    struct blob *fresh_chunks; /* baked for this picture alone */
    uint32_t *canvas;          /* with room for the whole screen */
    uint8_t *encoded;
    size_t encoded_capacity;
};

static size_t raw_size(const struct view *view) {
    return (size_t)view->w * (size_t)view->h * sizeof(uint32_t);
}

static bool bake_fresh_chunks(struct task *task, const struct render_query *query) {
    const struct view *view = &query->frame->view;
    struct box range = query->frame->chunks.range;
    size_t i = 0;
    for (int64_t cy = range.y0; cy < range.y1; cy++) {
        for (int64_t cx = range.x0; cx < range.x1; cx++, i++) {
            uint32_t *pixels = (uint32_t *)(query->fresh_chunks->bytes + i * CHUNK_BYTES);
            struct chunk_key key = {cx, cy, view->viewport.level};
            query->chunk_pixels[i] = pixels;
            if (!task_is_wanted(task) || !bake_chunk(task->worker->baker, view->map, &view->params,
                                                     key, NULL, pixels, &task->fault))
                return false;
        }
    }
    return true;
}

static bool list_patches(struct task *task, struct render_query *query,
                         const struct composition *composition) {
    const struct render_request *request = query->request;
    const struct view *view = &query->frame->view;
    struct render_result *result = query->result;
    struct box screen = {0, 0, view->w, view->h};
    const struct box *boxes = &screen;
    result->patch_count = 1;
    if (request->only_changes && !request->fresh && view->viewport.w) {
        struct damage *damage = task_new_array(task, 1, sizeof *damage);
        if (!damage || !damage_find(&query->memory.history, composition, request->since, damage))
            return fail_no_memory(&task->fault);
        boxes = damage->rects;
        result->patch_count = damage->count;
        result->stamp = damage->stamp;
    }
    result->patches = task_new_array(task, result->patch_count, sizeof *result->patches);
    for (size_t i = 0; result->patches && i < result->patch_count; i++)
        result->patches[i] = (struct render_patch){boxes[i], box_area(boxes[i]) * sizeof(uint32_t)};
    return result->patches != NULL;
}

/* Appends it to those before it, which take `result->size` bytes. */
static bool encode_patch(struct task *task, struct render_query *query, const struct image *image,
                         struct render_patch *patch) {
    struct encoding encoding = query->request->encoding;
    size_t before = query->result->size;
    uint8_t *bytes;
    if (!encode_image(image, encoding.format, encoding.quality, &bytes, &patch->size, &task->fault))
        return false;
    if (!query->encoded) {
        query->encoded = bytes;
        query->encoded_capacity = patch->size;
        return true;
    }
    bool has_room = ARRAY_RESERVE(query->encoded, query->encoded_capacity, before + patch->size);
    if (has_room)
        memcpy(query->encoded + before, bytes, patch->size);
    free(bytes);
    return has_room || fail_no_memory(&task->fault);
}

static bool paint_patches(struct task *task, struct render_query *query,
                          const struct composition *composition) {
    struct render_result *result = query->result;
    bool is_raw = query->request->encoding.format == FORMAT_RGBA;
    for (struct render_patch *patch = result->patches;
         patch < result->patches + result->patch_count; patch++) {
        struct box box = patch->box;
        struct image image = {query->canvas + (is_raw ? result->size / sizeof(uint32_t) : 0),
                              (int32_t)(box.x1 - box.x0), (int32_t)(box.y1 - box.y0),
                              (size_t)(box.x1 - box.x0)};
        compose(task->worker->composer, composition, &image, (int32_t)box.x0, (int32_t)box.y0);
        if (!task_is_wanted(task) || (!is_raw && !encode_patch(task, query, &image, patch)))
            return false;
        result->size += patch->size;
    }
    return true;
}

static bool paint(struct task *task, void *state) {
    struct render_query *query = state;
    struct frame_state *frame = query->frame;
    struct composition composition = {.viewport = frame->view.viewport,
                                      .smooth = !query->request->nearest,
                                      .background = pixel_premultiply(query->request->background),
                                      .range = frame->chunks.range,
                                      .chunks = query->chunk_pixels,
                                      .chunk_stamps = query->chunk_stamps,
                                      .store = query->uses_store ? &query->memory.store : NULL,
                                      .is_cancelled = &task->group->is_cancelled};
    return (!query->fresh_chunks || bake_fresh_chunks(task, query)) &&
           view_compose(task, &frame->view, &frame->sprites, &query->memory.light, &composition) &&
           list_patches(task, query, &composition) && paint_patches(task, query, &composition);
}

static bool effects_are_short(const struct view *view, size_t sprite_count) {
    const struct view_effects *effects = view->effects;
    double tiles = 0;
    for (size_t i = 0; i < effects->lighting.source_count; i++)
        tiles += M_PI * pow(effects->lighting.sources[i].radius, 2);
    return tiles <= WORKER_LIT_TILES && effects->tint_count * sprite_count <= WORKER_PIXELS;
}

static bool is_short(const struct render_query *query) {
    const struct view *view = &query->frame->view;
    const struct draw_list *list = &query->frame->sprites;
    int64_t limit =
        query->request->encoding.format == FORMAT_PNG ? WORKER_PNG_PIXELS : WORKER_PIXELS;
    int64_t sprite_pixels = 0;
    for (size_t i = 0; i < list->count && sprite_pixels <= WORKER_SPRITE_PIXELS; i++) {
        struct box part =
            box_intersection(list->items[i].sprite.box, (struct box){0, 0, view->w, view->h});
        sprite_pixels += (part.x1 - part.x0) * (part.y1 - part.y0);
    }
    return !query->fresh_chunks && (int64_t)view->w * view->h <= limit &&
           sprite_pixels <= WORKER_SPRITE_PIXELS && effects_are_short(view, list->count);
}

static bool find_canvas(struct task *task, struct render_query *query) {
    const struct render_request *request = query->request;
    const struct view *view = &query->frame->view;
    struct render_result *result = query->result;
    size_t size = raw_size(view);
    uint8_t *bytes = request->lend_memory && request->encoding.format == FORMAT_RGBA
                         ? request->lend_memory(task, size)
                         : NULL;
    if (!bytes) {
        result->blob = take_required_buffer(&engine_of(task)->bakes, size, &task->fault);
        if (!result->blob)
            return false;
        bytes = result->blob->bytes;
    }
    result->bytes = bytes;
    query->canvas = (uint32_t *)bytes;
    return true;
}

/* A backing store pays where there is scenery to paint, and most of it was in the last picture.
 * Light would change most of its squares in every frame. */
static bool gains_from_store(const struct render_query *query, struct box seen) {
    const struct view *view = &query->frame->view;
    const struct draw_list *list = &query->frame->sprites;
    return view->has_sorted_layers && list->count && !list->baked && !query->request->fresh &&
           !query->request->only_changes && !lighting_is_on(&view->effects->lighting) &&
           2 * box_area(box_intersection(seen, query->memory.seen)) > box_area(seen);
}

static void take_memory(struct engine_session *session, struct render_query *query) {
    const struct viewport *viewport = &query->frame->view.viewport;
    struct box seen = viewport_world(viewport);
    query->memory = session->render_memory;
    query->has_memory = true;
    session->render_memory = (struct render_memory){0};
    query->uses_store =
        gains_from_store(query, seen) &&
        backing_store_fit(&query->memory.store, viewport, &session->engine->backing_store_room);
    query->memory.seen = seen;
}

static bool start_painting(struct task *task, void *state) {
    struct render_query *query = state;
    const struct view_chunks *chunks = &query->frame->chunks;
    if (!query->frame->view.w)
        return true;
    size_t count = chunk_range_count(chunks->range);
    query->chunk_pixels = task_new_array(task, count, sizeof *query->chunk_pixels);
    query->chunk_stamps = task_new_array(task, count, sizeof *query->chunk_stamps);
    if (!query->chunk_pixels || !query->chunk_stamps)
        return false;
    for (size_t i = 0; i < chunks->count; i++) {
        const struct cached_chunk *cached = chunks->items[i].cached;
        query->chunk_pixels[i] = cached ? (const uint32_t *)cached->pixels->bytes : NULL;
        query->chunk_stamps[i] = chunks->items[i].stamp.value;
    }
    take_memory(session_of(task), query);
    return find_canvas(task, query) &&
           task_add(task, is_short(query) ? ON_WORKER : ON_BACKGROUND, paint, query);
}

static bool fill_result(struct task *task, void *state) {
    struct render_query *query = state;
    struct render_result *result = query->result;
    struct engine *engine = engine_of(task);
    engine->counters.renders++;
    result->view = &query->frame->view;
    if (result->blob)
        result->blob->size = result->size;
    if (!query->encoded)
        return true;
    blob_unref(result->blob);
    result->bytes = query->encoded;
    result->blob =
        buffer_pool_adopt(&engine->bakes.buffers, query->encoded, result->size, &task->fault);
    query->encoded = NULL;
    return result->blob != NULL;
}

static bool await_chunks(struct task *task, void *frame) {
    (void)task;
    return view_chunks_await(&((struct frame_state *)frame)->chunks, NO_DEADLINE);
}

static bool reserve(struct task *task, size_t bytes) {
    struct bake_scheduler *bakes = &engine_of(task)->bakes;
    return reserve_pixels(task, bakes, bytes) && check_room_for_view(bakes, bytes, &task->fault);
}

static bool get_chunks(struct task *task, struct render_query *query) {
    size_t bytes = chunk_range_count(query->frame->chunks.range) * CHUNK_BYTES;
    if (!query->request->fresh || !bytes)
        return frame_state_order_chunks(query->frame);
    if (!reserve(task, bytes))
        return false;
    query->fresh_chunks = take_required_buffer(&engine_of(task)->bakes, bytes, &task->fault);
    return query->fresh_chunks != NULL;
}

static bool prepare(struct task *task, void *state) {
    struct render_query *query = state;
    const struct map_entry *entry = require_map(task, query->request->view.map);
    query->view = query->request->view;
    query->view.is_painted = true;
    return entry && view_actors_prepare(task, &query->view.actors, entry->map->def);
}

static bool begin(struct task *task, void *state) {
    struct render_query *query = state;
    struct frame_state *frame = query->frame;
    const struct view *view = &frame->view;
    struct map_entry *entry = require_map(task, frame->request->map);
    if (!entry)
        return false;
    if (frame_state_must_wait(frame, entry))
        return frame_state_wait(frame, entry, begin, query);
    if (!frame_state_take_view(frame, entry))
        return false;

    frame->chunks.range = compose_range(&view->viewport, !query->request->nearest);
    if (!query->request->fresh && !view_chunks_hash(&frame->chunks))
        return task_yield(task);

    return frame_state_check_moves(frame, entry) &&
           (!view->w || (reserve(task, raw_size(view)) && get_chunks(task, query))) &&
           frame_state_take_sprites(frame, entry) &&
           view_list_actors(view, entry, &query->view.actors, &frame->sprites, &task->fault);
}

static void return_memory(struct engine_session *session, struct render_memory *memory) {
    if (session->tasks.is_cancelled) {
        render_memory_finish(memory);
        return;
    }
    if (light_map_bytes(&memory->light) > KEPT_LIGHT_BYTES)
        light_map_finish(&memory->light);
    render_memory_finish(&session->render_memory);
    session->render_memory = *memory;
}

static void clean_up(struct task *task, void *state) {
    struct render_query *query = state;
    if (query->has_memory)
        return_memory(session_of(task), &query->memory);
    blob_unref(query->result->blob);
    blob_unref(query->fresh_chunks);
    free(query->encoded);
}

bool engine_render(struct task *task, const struct render_request *request,
                   struct render_result *result) {
    struct frame_state *frame = frame_state_create(task);
    struct render_query *query = frame ? task_new_state(task, sizeof *query, clean_up) : NULL;
    if (!query)
        return false;
    *query = (struct render_query){request, .result = result, .frame = frame};
    *result = (struct render_result){0};
    frame->request = &query->view;
    frame->moves = &request->moves;
    return task_add(task, ON_FRAME_THREAD, prepare, query) &&
           task_add(task, ON_FRAME_THREAD, begin, query) &&
           task_add(task, ON_FRAME_THREAD, await_chunks, frame) &&
           task_add(task, ON_FRAME_THREAD, start_painting, query) &&
           task_add(task, ON_FRAME_THREAD, fill_result, query);
}
