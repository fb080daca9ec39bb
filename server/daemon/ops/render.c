#include "daemon/ops/operations.h"

#include "base/array.h"

/* Up to this many pixels, a frame is about as much work as a few bakes. PNG costs more. */
enum { SHORT_JOB_PIXELS = 4 << 20, SHORT_PNG_PIXELS = 1 << 19 };

static bool read_style(struct call *call, struct composition *composition) {
    const wire_value *filter = wire_find(call->request, "filter");
    const wire_value *background = wire_find(call->request, "background");
    struct text name = text_of("smooth");
    uint32_t color = 0;
    if ((filter && !wire_as_text(filter, "filter", &name, &call->fault)) ||
        (background && !wire_as_color(background, "background", &color, &call->fault)))
        return false;
    composition->smooth = text_is(name, "smooth");
    composition->background = pixel_premultiply(color);
    return composition->smooth || text_is(name, "nearest") ||
           FAIL(&call->fault, ISOBAKE_BAD_REQUEST, "filter is '%.*s', not smooth or nearest",
                TEXT_ARG(name));
}

static size_t range_count(struct box range) {
    return (size_t)((range.x1 - range.x0) * (range.y1 - range.y0));
}

static size_t frame_bytes(const struct view *view) {
    return (size_t)view->w * (size_t)view->h * sizeof(uint32_t);
}

static bool bake_afresh(struct call *call) {
    const struct view *view = &call->gather.view;
    struct finished_frame *frame = &call->gather.frame;
    struct box range = frame->composition.range;
    size_t i = 0;
    for (int64_t cy = range.y0; cy < range.y1; cy++) {
        for (int64_t cx = range.x0; cx < range.x1; cx++, i++) {
            uint32_t *pixels = (uint32_t *)(frame->fresh_chunks->bytes + i * CHUNK_BYTES);
            frame->chunks[i] = pixels;
            if (!call_is_wanted(call) ||
                !bake_chunk(call->worker->baker, view->map, &view->params,
                            (struct chunk_key){cx, cy, view->viewport.level}, NULL, pixels,
                            &call->fault))
                return false;
        }
    }
    return true;
}

/* On a worker. */
static bool paint_frame(struct call *call) {
    struct finished_frame *frame = &call->gather.frame;
    struct encoding encoding = call->gather.encoding;
    if (frame->fresh_chunks && !bake_afresh(call))
        return false;
    compose(call->worker->composer, &frame->composition, &frame->image);
    if (!cast_paint(call))
        return false;
    return encoding.format == FORMAT_RGBA ||
           encode_image(&frame->image, encoding.format, encoding.quality, &frame->encoded,
                        &frame->encoded_size, &call->fault);
}

static void write_header(struct call *call) {
    const struct gather *gather = &call->gather;
    call->service->counters.renders++;
    view_to_reply(&gather->view, &call->reply);
    wire_put_int(&call->reply, "w", gather->view.w);
    wire_put_int(&call->reply, "h", gather->view.h);
    wire_put_string(&call->reply, "format", pixel_format_name(gather->encoding.format));
    if (gather->shares_memory)
        shm_write_region(call->client->shm, &call->reply);
}

static bool write_frame(struct call *call) {
    struct finished_frame *frame = &call->gather.frame;
    write_header(call);
    if (frame->encoded) {
        struct blob *encoded = buffer_pool_adopt(&call->service->bakes.buffers, frame->encoded,
                                                 frame->encoded_size, &call->fault);
        frame->encoded = NULL;
        if (!encoded)
            return false;
        shm_or_attach(call, encoded);
        blob_unref(encoded);
    } else if (frame->canvas) {
        call_attach(call, "pixels", frame->canvas);
    } else {
        shm_write_lease(call->client->shm, frame->image.pixels, frame_bytes(&call->gather.view),
                        &call->reply);
    }
    return true;
}

/* Raw pixels are composed right where the client will read them. */
static bool find_canvas(struct call *call) {
    struct gather *gather = &call->gather;
    size_t size = frame_bytes(&gather->view);
    uint8_t *bytes = gather->shares_memory && gather->encoding.format == FORMAT_RGBA
                         ? shm_lease(call->client->shm, call, size)
                         : NULL;
    if (!bytes) {
        gather->frame.canvas = gather_take_buffer(call, size);
        if (!gather->frame.canvas)
            return false;
        bytes = gather->frame.canvas->bytes;
    }
    gather->frame.image =
        (struct image){(uint32_t *)bytes, gather->view.w, gather->view.h, (size_t)gather->view.w};
    return true;
}

static bool start_painting(struct call *call) {
    struct gather *gather = &call->gather;
    struct finished_frame *frame = &gather->frame;
    if (!ARRAY_RESERVE(frame->chunks, frame->chunk_capacity, range_count(frame->composition.range)))
        return fail_no_memory(&call->fault);
    for (size_t i = 0; i < gather->count; i++) {
        const struct cached_chunk *picture = gather->slots[i].picture;
        frame->chunks[i] = picture ? (const uint32_t *)picture->pixels->bytes : NULL;
    }
    frame->composition.chunks = frame->chunks;
    if (!find_canvas(call))
        return false;
    int64_t short_job = gather->encoding.format == FORMAT_PNG ? SHORT_PNG_PIXELS : SHORT_JOB_PIXELS;
    if (frame->fresh_chunks || (int64_t)gather->view.w * gather->view.h > short_job ||
        !cast_is_light(call))
        return call_chore(call, paint_frame, write_frame);
    return call_job(call, paint_frame, write_frame);
}

static bool reserve(struct call *call, size_t bytes) {
    return call_reserve(call, bytes) && gather_check_room(call, bytes);
}

static bool start_afresh(struct call *call) {
    struct finished_frame *frame = &call->gather.frame;
    size_t bytes = range_count(frame->composition.range) * CHUNK_BYTES;
    if (!reserve(call, bytes))
        return false;
    frame->fresh_chunks = gather_take_buffer(call, bytes);
    return frame->fresh_chunks && cast_enter(call) && start_painting(call);
}

bool op_render(struct call *call) {
    struct gather *gather = &call->gather;
    struct composition *composition = &gather->frame.composition;
    bool fresh = false;
    if (cast_must_wait(call))
        return cast_wait(call, op_render);
    if (!gather_open(call) || !read_style(call, composition) ||
        !wire_optional_bool(call->request, "fresh", &fresh, &call->fault))
        return false;
    if (!gather->view.w) {
        write_header(call);
        wire_put_bin(&call->reply, "pixels", "", 0);
        return cast_enter(call);
    }
    composition->viewport = gather->view.viewport;
    composition->range = compose_range(&composition->viewport, composition->smooth);
    if (!fresh && !gather_survey(call, composition->range))
        return gather_later(call, op_render);
    if (!reserve(call, frame_bytes(&gather->view)))
        return false;
    if (fresh && !box_is_empty(composition->range))
        return start_afresh(call);
    return gather_order(call, composition->range, (struct encoding){FORMAT_RGBA, 0}) &&
           cast_enter(call) && gather_wait(call, GATHER_NO_DEADLINE, start_painting);
}
