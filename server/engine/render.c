#include "engine/render.h"

#include "engine/frame_state.h"

#include <stdlib.h>

/* Up to this many pixels, a picture is about as much work as a few bakes. */
enum { WORKER_PIXELS = 4 << 20, WORKER_PNG_PIXELS = 1 << 19, WORKER_SPRITE_PIXELS = 8 << 20 };

struct render_query {
    const struct render_request *request;
    struct render_result *result;
    struct frame_state *frame;

    const uint32_t **chunk_pixels; /* of the range, row by row */
    struct blob *fresh_chunks;     /* baked for this picture alone */
    struct image image;
    uint8_t *encoded;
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

static bool paint_sprites(struct task *task, const struct render_query *query) {
    struct draw_list *list = &query->frame->sprites;
    struct render_target target = {kernels_select(), query->image,
                                   .smooth = !query->request->nearest};
    draw_list_sort(list);
    for (size_t place = 0; place < list->count; place++) {
        if (!task_is_wanted(task))
            return false;
        screen_sprite_paint(&draw_list_at(list, place)->sprite, &target);
    }
    return true;
}

static bool paint(struct task *task, void *state) {
    struct render_query *query = state;
    const struct render_request *request = query->request;
    if (query->fresh_chunks && !bake_fresh_chunks(task, query))
        return false;
    struct composition composition = {.viewport = query->frame->view.viewport,
                                      .smooth = !request->nearest,
                                      .background = pixel_premultiply(request->background),
                                      .range = query->frame->chunks.range,
                                      .chunks = query->chunk_pixels};
    compose(task->worker->composer, &composition, &query->image);
    return paint_sprites(task, query) &&
           (request->encoding.format == FORMAT_RGBA ||
            encode_image(&query->image, request->encoding.format, request->encoding.quality,
                         &query->encoded, &query->result->size, &task->fault));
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
           sprite_pixels <= WORKER_SPRITE_PIXELS;
}

static bool find_canvas(struct task *task, struct render_query *query) {
    const struct render_request *request = query->request;
    const struct view *view = &query->frame->view;
    struct render_result *result = query->result;
    result->size = raw_size(view);
    uint8_t *bytes = request->lend_memory && request->encoding.format == FORMAT_RGBA
                         ? request->lend_memory(task, result->size)
                         : NULL;
    if (!bytes) {
        result->blob = take_required_buffer(&engine_of(task)->bakes, result->size, &task->fault);
        if (!result->blob)
            return false;
        bytes = result->blob->bytes;
    }
    result->bytes = bytes;
    query->image = (struct image){(uint32_t *)bytes, view->w, view->h, (size_t)view->w};
    return true;
}

static bool start_painting(struct task *task, void *state) {
    struct render_query *query = state;
    const struct view_chunks *chunks = &query->frame->chunks;
    if (!query->frame->view.w)
        return true;
    query->chunk_pixels =
        task_new_array(task, chunk_range_count(chunks->range), sizeof *query->chunk_pixels);
    if (!query->chunk_pixels)
        return false;
    for (size_t i = 0; i < chunks->count; i++) {
        const struct cached_chunk *cached = chunks->items[i].cached;
        query->chunk_pixels[i] = cached ? (const uint32_t *)cached->pixels->bytes : NULL;
    }
    return find_canvas(task, query) &&
           task_add(task, is_short(query) ? ON_WORKER : ON_BACKGROUND, paint, query);
}

static bool fill_result(struct task *task, void *state) {
    struct render_query *query = state;
    struct render_result *result = query->result;
    struct engine *engine = engine_of(task);
    engine->counters.renders++;
    result->view = &query->frame->view;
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
           frame_state_take_sprites(frame, entry);
}

static void clean_up(struct task *task, void *state) {
    struct render_query *query = state;
    (void)task;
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
    *query = (struct render_query){request, result, .frame = frame};
    *result = (struct render_result){0};
    frame->request = &request->view;
    frame->moves = &request->moves;
    return task_add(task, ON_FRAME_THREAD, begin, query) &&
           task_add(task, ON_FRAME_THREAD, await_chunks, frame) &&
           task_add(task, ON_FRAME_THREAD, start_painting, query) &&
           task_add(task, ON_FRAME_THREAD, fill_result, query);
}
