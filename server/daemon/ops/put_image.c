#include "daemon/ops/operations.h"

#include "daemon/fields/pixel_fields.h"
#include "daemon/fields/sprite_fields.h"
#include "engine/codecs/decode.h"
#include "wire/sheet_fields.h"

#include <inttypes.h>

enum { MAX_SIDE = SPRITE_MAX_IMAGE_SIDE };

struct put_image_op {
    struct image_request request;
    size_t count;
};

static bool check_size(int64_t w, int64_t h, struct fault *fault) {
    return (w <= MAX_SIDE && h <= MAX_SIDE) ||
           FAIL(fault, ISOBAKE_TOO_LARGE,
                "the image is %" PRId64 "x%" PRId64 ", and the limit is %d pixels a side", w, h,
                MAX_SIDE);
}

static bool check_premultiplied(const struct image *image, struct fault *fault) {
    for (int32_t y = 0; y < image->h; y++) {
        for (int32_t x = 0; x < image->w; x++) {
            uint32_t pixel = image_row(image, y)[x];
            if (max64(max64(pixel & 0xff, pixel >> 8 & 0xff), pixel >> 16 & 0xff) > pixel >> 24)
                return FAIL(fault, ISOBAKE_BAD_REQUEST,
                            "pixels must be premultiplied, but at (%d, %d) a colour is above alpha",
                            x, y);
        }
    }
    return true;
}

static bool decode_raw(const wire_value *request, struct text bytes, bool packed,
                       struct image *image, struct fault *fault) {
    int64_t w, h;
    if (!wire_as_int(wire_find(request, "w"), "w", 1, INT32_MAX, &w, fault) ||
        !wire_as_int(wire_find(request, "h"), "h", 1, INT32_MAX, &h, fault) ||
        !check_size(w, h, fault))
        return false;
    size_t size = (size_t)(w * h) * sizeof(uint32_t);
    if (!packed && bytes.size != size)
        return FAIL(fault, ISOBAKE_BAD_REQUEST,
                    "pixels has %zu bytes, but w times h times 4 is %zu", bytes.size, size);
    if (!image_init(image, (int32_t)w, (int32_t)h))
        return fail_no_memory(fault);
    if (!packed)
        memcpy(image->pixels, bytes.bytes, size);
    return (!packed || decode_lz4(bytes.bytes, bytes.size, image->pixels, size, fault)) &&
           check_premultiplied(image, fault);
}

static bool decode_pixels(const wire_value *request, struct image *image, struct fault *fault) {
    struct encoding encoding;
    struct text bytes;
    if (!decode_encoding(request, &encoding, fault) ||
        !wire_as_bin(wire_find(request, "pixels"), "pixels", &bytes, fault))
        return false;
    if (encoding.format == FORMAT_RGBA || encoding.format == FORMAT_LZ4)
        return decode_raw(request, bytes, encoding.format == FORMAT_LZ4, image, fault);
    wire_accept(request, "w");
    wire_accept(request, "h");
    return decode_image(bytes.bytes, bytes.size, (size_t)MAX_SIDE * MAX_SIDE, image, fault) &&
           check_size(image->w, image->h, fault);
}

static bool decode_sprite_image(struct task *task, void *state) {
    struct image_request *put = state;
    const wire_value *request = call_of(task)->request;
    struct image pixels = {0};
    struct sprite_sheet sheet = {0};
    if (decode_pixels(request, &pixels, &task->fault) &&
        sheet_decode(request, pixels.w, pixels.h, &sheet, &task->fault)) {
        put->image = sprite_image_create(put->name, &pixels, &sheet, put->is_shared);
        if (!put->image)
            fail_no_memory(&task->fault);
    }
    sheet_finish(&sheet);
    image_finish(&pixels);
    return put->image != NULL;
}

static void clean_up(struct task *task, void *state) {
    (void)task;
    sprite_image_unref(((struct put_image_op *)state)->request.image);
}

bool op_put_image(struct call *call) {
    struct task *task = &call->task;
    struct put_image_op *op = task_new_state(task, sizeof *op, clean_up);
    return op && decode_image_target(call, &op->request) &&
           task_add(task, ON_BACKGROUND, decode_sprite_image, &op->request) &&
           engine_put_image(task, &op->request, &op->count) &&
           task_add(task, ON_FRAME_THREAD, encode_sprite_count, &op->count);
}
