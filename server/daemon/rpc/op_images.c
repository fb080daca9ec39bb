/* The images that clients upload for their sprites. */
#include "daemon/ops/operations.h"

#include "daemon/rpc/sprite_change.h"
#include "engine/codecs/decode.h"
#include "engine/codecs/encode.h"

#include <inttypes.h>

enum { MAX_SIDE = SPRITE_MAX_IMAGE_SIDE };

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

static bool read_raw(const wire_value *request, struct text bytes, bool packed, struct image *image,
                     struct fault *fault) {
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

static bool read_pixels(const wire_value *request, struct image *image, struct fault *fault) {
    struct encoding encoding;
    struct text bytes;
    if (!encoding_from_request(request, &encoding, fault) ||
        !wire_as_bin(wire_find(request, "pixels"), "pixels", &bytes, fault))
        return false;
    if (encoding.format == FORMAT_RGBA || encoding.format == FORMAT_LZ4)
        return read_raw(request, bytes, encoding.format == FORMAT_LZ4, image, fault);
    return decode_image_within(bytes.bytes, bytes.size, (size_t)MAX_SIDE * MAX_SIDE, image,
                               fault) &&
           check_size(image->w, image->h, fault);
}

static bool read_anchor(const wire_value *value, isobake_tile *anchor, struct fault *fault) {
    struct wire_list pair;
    int64_t x, y, most = SPRITE_MAX_HEIGHT;
    if (!wire_as_list(value, "anchor", &pair, fault) || pair.count != 2)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "anchor must be [x, y]");
    if (!wire_as_int(&pair.items[0], "anchor's x", -most, most, &x, fault) ||
        !wire_as_int(&pair.items[1], "anchor's y", -most, most, &y, fault))
        return false;
    *anchor = (isobake_tile){(int32_t)x, (int32_t)y};
    return true;
}

/* On another thread, and before other changes are made to wait. */
static bool make_image(struct call *call) {
    struct sprite_change *change = call->state;
    const wire_value *field = wire_find(call->request, "anchor");
    struct image pixels = {0};
    isobake_tile anchor;
    if ((!field || read_anchor(field, &anchor, &call->fault)) &&
        read_pixels(call->request, &pixels, &call->fault)) {
        change->image = sprite_image_create(change->image_name, &pixels, field ? &anchor : NULL);
        if (!change->image)
            fail_no_memory(&call->fault);
    }
    image_finish(&pixels);
    return change->image != NULL;
}

static bool is_held(const struct sprite_set *set, const struct sprite_image *image) {
    const struct sprite_image *held = sprite_set_image(set, shared_string_text(image->name));
    return held && held->art->hash == image->art->hash && held->centred == image->centred;
}

static bool read_put(struct call *call, struct sprite_change *change) {
    const struct sprite_set *set = change->target.set;
    const struct sprite_image *former = sprite_set_image(set, change->image_name);
    size_t bytes = change->image->art->bytes, freed = former ? former->art->bytes : 0;
    if (set && !former && set->image_count >= SPRITE_MAX_IMAGES)
        return FAIL(&call->fault, ISOBAKE_TOO_LARGE, "the map holds its limit of %d images",
                    SPRITE_MAX_IMAGES);
    change->added_bytes = bytes > freed ? bytes - freed : 0;
    change->writes = former && !is_held(set, change->image) ? sprite_set_count(set) : 0;
    return true;
}

static bool write_put(const struct sprite_change *change, struct sprite_set *set) {
    return is_held(set, change->image) ||
           sprite_set_put_image(set, change->image, change->target.def);
}

static struct sprite_change *begin(struct call *call, const struct sprite_editor *editor) {
    struct sprite_change *change = call_map(call) ? sprite_change_begin(call, editor) : NULL;
    return change && image_name_read(wire_find(call->request, "image"), &change->image_name,
                                     &call->fault)
               ? change
               : NULL;
}

bool op_put_image(struct call *call) {
    static const struct sprite_editor editor = {read_put, write_put};
    return begin(call, &editor) && call_chore(call, make_image, sprite_change_run);
}

static bool read_drop(struct call *call, struct sprite_change *change) {
    const struct sprite_image *image = sprite_set_image(change->target.set, change->image_name);
    const struct sprite *wearer = image ? sprite_set_find_user(change->target.set, image) : NULL;
    if (!wearer)
        return true;
    fault_set(&call->fault, ISOBAKE_BAD_REQUEST, "it still shows image '%.*s'",
              TEXT_ARG(change->image_name));
    return sprite_blame(sprite_id(wearer), &call->fault);
}

static bool write_drop(const struct sprite_change *change, struct sprite_set *set) {
    sprite_set_drop_image(set, change->image_name);
    return true;
}

bool op_drop_image(struct call *call) {
    static const struct sprite_editor editor = {read_drop, write_drop};
    struct sprite_change *change = begin(call, &editor);
    if (!change)
        return false;
    change->scans = true;
    return sprite_change_run(call);
}
