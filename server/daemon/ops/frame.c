#include "daemon/ops/operations.h"

#include "daemon/rpc/cast_reply.h"
#include "engine/map/content_hash.h"

#include <math.h>

enum { DEFAULT_WAIT_MS = 1000 };

static void write_fallback(struct wire_writer *reply, struct drawn cover, struct chunk_key key) {
    int finer = cover.key.level - key.level, size = CHUNK_SIZE >> finer;
    wire_open_map(reply, "fallback");
    wire_put_int(reply, "stamp", (int64_t)cover.stamp);
    wire_put_int(reply, "sx", (key.cx & ((1 << finer) - 1)) * size);
    wire_put_int(reply, "sy", (key.cy & ((1 << finer) - 1)) * size);
    wire_put_int(reply, "sw", size);
    wire_put_int(reply, "sh", size);
    wire_close(reply);
}

static void write_chunk(struct call *call, const struct slot *slot, uint64_t serial) {
    struct wire_writer *reply = &call->reply;
    struct screen *screen = &call->client->screen;
    struct cached_chunk *picture = slot->picture;
    struct drawn drawn = {slot->key, slot->stamp.value};
    struct box box =
        viewport_chunk_on_screen(&call->gather.view.viewport, slot->key.cx, slot->key.cy);
    wire_open_map(reply, NULL);
    wire_put_int(reply, "cx", slot->key.cx);
    wire_put_int(reply, "cy", slot->key.cy);
    wire_put_int(reply, "level", slot->key.level);
    wire_put_int(reply, "x", box.x0);
    wire_put_int(reply, "y", box.y0);
    wire_put_int(reply, "w", box.x1 - box.x0);
    wire_put_int(reply, "h", box.y1 - box.y0);
    wire_put_int(reply, "stamp", (int64_t)slot->stamp.value);
    if (picture && !picture->pixels) {
        wire_put_bool(reply, "pending", true);
        drawn = screen_fallback(screen, call->service->bakes.stamps, &call->gather, slot->key);
        if (drawn.stamp)
            write_fallback(reply, drawn, slot->key);
    } else if (picture && picture->last_sent != serial) {
        picture->last_sent = serial;
        shm_or_attach(call, picture->pixels);
    }
    wire_close(reply);
    if (drawn.stamp)
        screen_draw(screen, drawn);
}

struct block_list {
    struct wire_writer *reply;
    size_t count;
};

static bool write_block(int32_t bx, int32_t by, void *context) {
    struct block_list *list = context;
    wire_put_pair(list->reply, NULL, bx, by);
    return ++list->count <= FRAME_MAX_BLOCKS;
}

static bool write_blocks(struct call *call) {
    const struct view *view = &call->gather.view;
    struct block_list list = {&call->reply, 0};
    struct draw_params shown = {call->gather.cast.shown, view->params.time_ms};
    wire_open_array(&call->reply, "blocks");
    find_blocks_in_box(view->map, &shown, viewport_world(&view->viewport), write_block, &list);
    wire_close(&call->reply);
    return list.count <= FRAME_MAX_BLOCKS ||
           FAIL(&call->fault, ISOBAKE_TOO_LARGE, "blocks: the view holds more than %d",
                FRAME_MAX_BLOCKS);
}

static bool write_frame(struct call *call) {
    const struct gather *gather = &call->gather;
    struct counters *counters = &call->service->counters;
    struct wire_writer *reply = &call->reply;
    if (!cast_choose_images(call))
        return false;
    bool complete = !gather->missing && !gather->cast.images_pending;
    uint64_t serial = ++counters->frames;
    counters->incomplete_frames += !complete;

    view_to_reply(&gather->view, reply);
    wire_put_bool(reply, "complete", complete);
    wire_put_string(reply, "format", pixel_format_name(gather->encoding.format));
    if (gather->shares_memory)
        shm_write_region(call->client->shm, reply);
    wire_open_array(reply, "chunks");
    for (size_t i = 0; i < gather->count; i++)
        if (gather->slots[i].stamp.value)
            write_chunk(call, &gather->slots[i], serial);
    wire_close(reply);
    screen_present(&call->client->screen, gather);
    return (!gather->lists_blocks || write_blocks(call)) && cast_reply(call);
}

bool op_frame(struct call *call) {
    struct gather *gather = &call->gather;
    double wait_ms = DEFAULT_WAIT_MS;
    gather->lists_blocks = false;
    if (cast_must_wait(call))
        return cast_wait(call, op_frame);
    if (!gather_open(call) ||
        !stamp_set_read(&gather->have, wire_find(call->request, "have"), &call->fault) ||
        !wire_optional_bool(call->request, "blocks", &gather->lists_blocks, &call->fault) ||
        !wire_optional_finite(call->request, "wait_ms", &wait_ms, &call->fault))
        return false;
    if (wait_ms < 0)
        return FAIL(&call->fault, ISOBAKE_BAD_REQUEST, "wait_ms must be 0 or more");
    struct box range = viewport_chunks(&gather->view.viewport, 0);
    if (!gather_survey(call, range))
        return gather_later(call, op_frame);
    return gather_order(call, range, gather->encoding) && cast_enter(call) &&
           gather_wait(call,
                       wait_ms < FRAME_MAX_WAIT_MS ? (uint64_t)ceil(wait_ms) : FRAME_MAX_WAIT_MS,
                       write_frame);
}
