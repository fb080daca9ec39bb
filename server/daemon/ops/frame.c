#include "daemon/ops/operations.h"

#include "daemon/fields/chunk_fields.h"
#include "daemon/fields/pixel_fields.h"
#include "daemon/fields/sprite_fields.h"
#include "daemon/fields/view_fields.h"
#include "engine/frame.h"

#include <stdlib.h>

struct frame_op {
    struct frame_request request;
    bool lists_blocks;
    struct frame_result result;
};

static bool decode_request(struct call *call, struct frame_op *op) {
    struct frame_request *request = &op->request;
    struct fault *fault = &call->task.fault;
    const struct map_entry *entry = decode_view(call, &request->view);
    request->wait_ms = FRAME_WAIT_MS;
    request->stand_ins = STAND_INS_NEVER; /* a client of release 0.1 would take one for exact */
    return entry && decode_encoding(call->request, &request->encoding, fault) &&
           decode_chunk_shm(call, request->encoding.format) &&
           decode_view_moves(call, entry, &request->moves) && decode_have(call, &request->have) &&
           wire_optional_bool(call->request, "blocks", &op->lists_blocks, fault) &&
           decode_wait(call->request, &request->wait_ms, fault) &&
           decode_stand_ins(call->request, &request->stand_ins, fault);
}

static void encode_place(struct wire_writer *reply, struct box box) {
    wire_put_int(reply, "x", box.x0);
    wire_put_int(reply, "y", box.y0);
    wire_put_int(reply, "w", box.x1 - box.x0);
    wire_put_int(reply, "h", box.y1 - box.y0);
}

static void encode_fallback(struct wire_writer *reply, struct drawn_chunk cover,
                            struct chunk_key key) {
    int finer = cover.key.level - key.level, size = CHUNK_SIZE >> finer;
    wire_open_map(reply, "fallback");
    wire_put_int(reply, "stamp", (int64_t)cover.stamp);
    wire_put_int(reply, "sx", (key.cx & ((1 << finer) - 1)) * size);
    wire_put_int(reply, "sy", (key.cy & ((1 << finer) - 1)) * size);
    wire_put_int(reply, "sw", size);
    wire_put_int(reply, "sh", size);
    wire_close(reply);
}

static void encode_chunk(struct call *call, const struct frame_chunk *chunk) {
    struct wire_writer *reply = &call->reply;
    wire_open_map(reply, NULL);
    wire_put_int(reply, "cx", chunk->key.cx);
    wire_put_int(reply, "cy", chunk->key.cy);
    wire_put_int(reply, "level", chunk->key.level);
    encode_place(reply, chunk->box);
    wire_put_int(reply, "stamp", (int64_t)chunk->stamp);
    if (chunk->pending)
        wire_put_bool(reply, "pending", true);
    if (chunk->is_stand_in)
        wire_put_bool(reply, "stand_in", true);
    if (chunk->fallback.stamp)
        encode_fallback(reply, chunk->fallback, chunk->key);
    if (chunk->pixels)
        encode_pixels(call, chunk->pixels);
    wire_close(reply);
}

static void encode_face(struct wire_writer *reply, const struct face *face) {
    char color[] = "#rrggbbaa";
    for (int digit = 0; digit < 8; digit++)
        color[1 + digit] = "0123456789abcdef"[face->color >> 4 * (digit ^ 1) & 15];
    wire_open_map(reply, NULL);
    wire_put_string(reply, "color", color);
    wire_open_array(reply, "points");
    for (int i = 0; i < FACE_CORNERS; i++) {
        wire_put_int(reply, NULL, face->corners[i].x);
        wire_put_int(reply, NULL, face->corners[i].y);
    }
    wire_close(reply);
    wire_close(reply);
}

static void encode_sprite(struct wire_writer *reply, const struct map_def *def,
                          const struct draw_item *item) {
    struct box world = item->world;
    wire_open_map(reply, NULL);
    encode_sprite_id(reply, "id", def, item);
    encode_place(reply, item->sprite.box);
    wire_open_array(reply, "world");
    wire_put_int(reply, NULL, world.x0);
    wire_put_int(reply, NULL, world.y0);
    wire_put_int(reply, NULL, world.x1 - world.x0);
    wire_put_int(reply, NULL, world.y1 - world.y0);
    wire_close(reply);
    if (item->layer != NO_LAYER)
        wire_put_string(reply, "layer", def->layers[item->layer].name);
    if (item->sprite.art) {
        wire_put_int(reply, "stamp", (int64_t)sprite_image_stamp(&item->sprite));
    } else {
        struct face faces[CUBOID_FACES];
        screen_sprite_faces(&item->sprite, faces);
        wire_open_array(reply, "faces");
        for (int i = 0; i < CUBOID_FACES; i++)
            encode_face(reply, &faces[i]);
        wire_close(reply);
    }
    wire_close(reply);
}

static bool encode_frame_image(struct call *call, const struct frame_image *image,
                               enum pixel_format format) {
    struct wire_writer *reply = &call->reply;
    uint8_t *bytes = NULL;
    size_t size = 0;
    if (!image->pending &&
        !sprite_image_encode(image->sprite, format, &bytes, &size, &call->task.fault))
        return false;
    wire_open_map(reply, NULL);
    wire_put_int(reply, "stamp", (int64_t)image->stamp);
    wire_put_int(reply, "w", screen_sprite_image(image->sprite).w);
    wire_put_int(reply, "h", screen_sprite_image(image->sprite).h);
    wire_put_string(reply, "format", pixel_format_name(format));
    if (image->pending)
        wire_put_bool(reply, "pending", true);
    else
        wire_put_bin(reply, "pixels", bytes, size);
    wire_close(reply);
    free(bytes);
    return true;
}

static bool encode_sprites(struct task *task, void *state) {
    const struct frame_result *frame = state;
    struct wire_writer *reply = &call_of(task)->reply;
    draw_list_sort(frame->sprites);
    if (frame->sprites->baked)
        wire_put_bool(reply, "sorted_baked", true);
    if (frame->sprites->thinned)
        wire_put_bool(reply, "sprites_thinned", true);
    wire_open_array(reply, "sprites");
    for (size_t place = 0; place < frame->sprites->count; place++)
        encode_sprite(reply, frame->view->map->def, draw_list_at(frame->sprites, place));
    wire_close(reply);
    if (!frame->image_count)
        return true;

    wire_open_array(reply, "images");
    for (size_t i = 0; i < frame->image_count; i++)
        if (!encode_frame_image(call_of(task), &frame->images[i], frame->image_format))
            return false;
    wire_close(reply);
    return true;
}

static bool encode_result(struct task *task, void *state) {
    struct frame_op *op = state;
    const struct frame_result *frame = &op->result;
    struct call *call = call_of(task);
    encode_view(&call->reply, frame->view);
    wire_put_bool(&call->reply, "complete", frame->complete);
    encode_format(call, op->request.encoding.format);
    wire_open_array(&call->reply, "chunks");
    for (size_t i = 0; i < frame->chunk_count; i++)
        encode_chunk(call, &frame->chunks[i]);
    wire_close(&call->reply);
    return (!op->lists_blocks || encode_blocks(call, frame->view, &frame->shown)) &&
           task_add(task, frame->sprite_thread, encode_sprites, &op->result);
}

bool op_frame(struct call *call) {
    struct task *task = &call->task;
    struct frame_op *op = task_new_state(task, sizeof *op, NULL);
    return op && decode_request(call, op) && engine_frame(task, &op->request, &op->result) &&
           task_add(task, ON_FRAME_THREAD, encode_result, op);
}
