#include "engine/frame.h"

#include "base/hash.h"
#include "engine/frame_state.h"

/* Of sprites' images. */
enum {
    MAX_PIXELS = 16 << 20, /* in one frame */
    RAW_PIXELS_AT_ONCE = 1 << 16,
    ENCODED_PIXELS_ON_WORKER = 1 << 19,
};

struct frame_query {
    const struct frame_request *request;
    struct frame_result *result;
    struct frame_state *frame;
    uint64_t deadline_ms;
};

uint64_t sprite_image_stamp(const struct screen_sprite *sprite) {
    uint64_t hash = hash_with(sprite->art->hash, sprite->color), source;
    memcpy(&source, &sprite->source, sizeof source);
    if (source || sprite->dimming || sprite->flip)
        hash = hash_with(hash_with(hash, source), (uint64_t)sprite->flip << 32 | sprite->dimming);
    return hash >> 11 | 1;
}

bool sprite_image_encode(const struct screen_sprite *sprite, enum pixel_format format,
                         uint8_t **bytes, size_t *size, struct fault *fault) {
    struct image plain = screen_sprite_image(sprite), styled;
    if (sprite->color == PIXEL_WHITE && !sprite->dimming && !sprite->flip)
        return encode_image(&plain, format, 0, bytes, size, fault);

    const struct kernels *kernels = kernels_select();
    if (!image_init(&styled, plain.w, plain.h))
        return fail_no_memory(fault);
    for (int32_t y = 0; y < plain.h; y++)
        screen_sprite_style_row(sprite, kernels, image_row(&styled, y), image_row(&plain, y),
                                (size_t)plain.w);
    bool ok = encode_image(&styled, format, 0, bytes, size, fault);
    image_finish(&styled);
    return ok;
}

static enum task_thread thread_for_sprites(size_t count, size_t pixels, enum pixel_format format) {
    bool is_raw = format == FORMAT_RGBA;
    if (count <= SPRITES_SORTED_AT_ONCE && pixels <= (is_raw ? RAW_PIXELS_AT_ONCE : 0))
        return ON_FRAME_THREAD;
    return pixels <= (is_raw ? MAX_PIXELS : ENCODED_PIXELS_ON_WORKER) ? ON_WORKER : ON_BACKGROUND;
}

static bool list_images(struct task *task, const struct frame_request *request,
                        struct frame_result *result) {
    const struct draw_list *list = result->sprites;
    struct stamp_set listed = {0};
    size_t total = 0;
    for (size_t i = 0; i < list->count; i++) {
        const struct screen_sprite *sprite = &list->items[i].sprite;
        uint64_t stamp = sprite->art ? sprite_image_stamp(sprite) : 0;
        if (!stamp || stamp_set_has(&request->have, stamp))
            continue;
        if (!result->images) {
            result->images = task_new_array(task, list->count - i, sizeof *result->images);
            if (!result->images || !stamp_set_init(&listed, list->count - i, task))
                return false;
        }
        if (!stamp_set_add(&listed, stamp))
            continue;
        struct image image = screen_sprite_image(sprite);
        size_t pixels = (size_t)image.w * (size_t)image.h;
        bool pending = result->image_count && total + pixels > MAX_PIXELS;
        result->images[result->image_count++] = (struct frame_image){stamp, sprite, pending};
        result->complete &= !pending;
        total += pending ? 0 : pixels;
    }

    enum pixel_format asked = request->encoding.format;
    result->image_format = asked == FORMAT_JPEG ? FORMAT_PNG : asked; /* JPEG has no alpha */
    result->sprite_thread = thread_for_sprites(list->count, total, asked);
    return !total || reserve_pixels(task, &engine_of(task)->bakes, total * sizeof(uint32_t));
}

static struct frame_chunk list_chunk(const struct view_chunks *chunks,
                                     const struct view_chunk *item, struct drawn_chunks *drawn,
                                     uint64_t serial) {
    struct chunk_picture picture = view_chunk_picture(chunks, item, serial);
    struct frame_chunk chunk = {
        .key = item->key,
        .box = viewport_chunk_on_screen(&chunks->view->viewport, item->key.cx, item->key.cy),
        .stamp = picture.stamp,
        .pixels = picture.pixels,
        .is_stand_in = picture.is_stand_in,
        .pending = picture.pending};
    if (chunk.pending)
        chunk.fallback = find_fallback(drawn, chunks, item->key);

    struct drawn_chunk shown =
        chunk.pending ? chunk.fallback : (struct drawn_chunk){chunk.key, chunk.stamp};
    if (shown.stamp)
        drawn_chunks_add(drawn, shown);
    return chunk;
}

static bool fill_result(struct task *task, void *state) {
    const struct frame_query *query = state;
    struct frame_state *frame = query->frame;
    struct frame_result *result = query->result;
    const struct view_chunks *chunks = &frame->chunks;
    struct engine_session *session = session_of(task);

    *result = (struct frame_result){
        .view = &frame->view,
        .shown = {.layers = frame->shown, .time_ms = frame->view.params.time_ms},
        .complete = !chunks->missing,
        .chunks = task_new_array(task, chunks->count, sizeof *result->chunks),
        .sprites = &frame->sprites};
    if (!result->chunks || !list_images(task, query->request, result))
        return false;

    uint64_t serial = ++session->engine->counters.frames;
    session->engine->counters.incomplete_frames += !result->complete;
    for (size_t i = 0; i < chunks->count; i++)
        if (chunks->items[i].stamp.value)
            result->chunks[result->chunk_count++] =
                list_chunk(chunks, &chunks->items[i], &session->drawn, serial);
    drawn_chunks_end_frame(&session->drawn, frame->view.map_id);
    return true;
}

static bool await_chunks(struct task *task, void *state) {
    const struct frame_query *query = state;
    (void)task;
    return view_chunks_await(&query->frame->chunks, query->deadline_ms);
}

static bool begin(struct task *task, void *state) {
    struct frame_query *query = state;
    struct frame_state *frame = query->frame;
    struct map_entry *entry = require_map(task, frame->request->map);
    if (!entry)
        return false;
    if (frame_state_must_wait(frame, entry))
        return frame_state_wait(frame, entry, begin, query);
    if (!frame_state_take_view(frame, entry))
        return false;

    frame->chunks.range = viewport_chunks(&frame->view.viewport, 0);
    frame->chunks.encoding = query->request->encoding;
    frame->chunks.have = query->request->have;
    frame->chunks.stand_ins = query->request->stand_ins;
    if (!view_chunks_hash(&frame->chunks))
        return task_yield(task);

    query->deadline_ms = uv_now(engine_of(task)->runner.loop) + query->request->wait_ms;
    return frame_state_check_moves(frame, entry) && frame_state_order_chunks(frame) &&
           frame_state_take_sprites(frame, entry);
}

bool engine_frame(struct task *task, const struct frame_request *request,
                  struct frame_result *result) {
    struct frame_query *query = task_new_state(task, sizeof *query, NULL);
    struct frame_state *frame = query ? frame_state_create(task) : NULL;
    if (!frame)
        return false;
    *query = (struct frame_query){request, result, .frame = frame};
    frame->request = &request->view;
    frame->moves = &request->moves;
    return task_add(task, ON_FRAME_THREAD, begin, query) &&
           task_add(task, ON_FRAME_THREAD, await_chunks, query) &&
           task_add(task, ON_FRAME_THREAD, fill_result, query);
}
