#include "scene/scenery_list.h"

#include "base/limits.h"
#include "scene/little_endian.h"

#include <math.h>

enum {
    HEADER_BYTES = 20,
    ANIMATION_BYTES = 4,
    FRAME_BYTES = 32,
    ITEM_BYTES = 36,
    BOX_BYTES = 48,
    MAX_OFFSET = 1 << 28,
    MAX_SIDE = 1 << 16,
};

#define MAX_MEASURE 4e9 /* of a box, in tiles or pixels */

size_t scenery_list_size(const struct scenery_list *list) {
    return HEADER_BYTES + list->animation_count * ANIMATION_BYTES +
           list->frame_count * FRAME_BYTES + scenery_list_items(list) * ITEM_BYTES +
           list->item_counts[SECTION_SORTED] * BOX_BYTES;
}

static bool is_sorted(const struct scenery_list *list, size_t item) {
    return item - list->item_counts[SECTION_OVERLAY] < list->item_counts[SECTION_SORTED];
}

static void put_frame(uint8_t **out, const struct scenery_frame *frame) {
    put_i64(out, (int64_t)frame->stamp);
    put_i64(out, frame->end_ms);
    put_i32(out, frame->x);
    put_i32(out, frame->y);
    put_i32(out, frame->w);
    put_i32(out, frame->h);
}

static void put_item(uint8_t **out, const struct scenery_item *item, bool has_box) {
    put_i32(out, item->x);
    put_i32(out, item->y);
    put_u32(out, item->animation);
    put_u32(out, item->tile);
    put_i32(out, item->cell.x);
    put_i32(out, item->cell.y);
    put_u32(out, item->object);
    put_u32(out, item->object_id);
    put_u16(out, item->layer);
    put_u8(out, item->is_object);
    put_u8(out, item->square);
    if (!has_box)
        return;
    put_f64(out, item->box.footprint.x);
    put_f64(out, item->box.footprint.y);
    put_f64(out, item->box.footprint.w);
    put_f64(out, item->box.footprint.d);
    put_f64(out, item->box.base);
    put_f64(out, item->box.height);
}

void scenery_list_write(const struct scenery_list *list, uint8_t *bytes) {
    put_u32(&bytes, (uint32_t)list->animation_count);
    put_u32(&bytes, (uint32_t)list->frame_count);
    for (int section = 0; section < SECTIONS; section++)
        put_u32(&bytes, (uint32_t)list->item_counts[section]);
    for (size_t i = 0; i < list->animation_count; i++)
        put_u32(&bytes, list->frame_counts[i]);
    for (size_t i = 0; i < list->frame_count; i++)
        put_frame(&bytes, &list->frames[i]);
    for (size_t i = 0; i < scenery_list_items(list); i++)
        put_item(&bytes, &list->items[i], is_sorted(list, i));
}

bool scenery_list_read_counts(struct scenery_list *list, struct text bytes, struct fault *fault) {
    const uint8_t *in = (const uint8_t *)bytes.bytes;
    uint32_t counts[2 + SECTIONS];
    if (bytes.size < HEADER_BYTES)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "a list of scenery has no header");
    for (int i = 0; i < 2 + SECTIONS; i++) {
        counts[i] = take_u32(&in);
        if (counts[i] > SCENERY_MAX_ITEMS)
            return FAIL(fault, ISOBAKE_BAD_REQUEST, "a list of scenery is too long");
    }
    *list = (struct scenery_list){.animation_count = counts[0],
                                  .frame_count = counts[1],
                                  .item_counts = {counts[2], counts[3], counts[4]}};
    return scenery_list_size(list) == bytes.size ||
           FAIL(fault, ISOBAKE_BAD_REQUEST, "a list of scenery has %zu bytes instead of %zu",
                bytes.size, scenery_list_size(list));
}

static bool is_offset(int32_t value) {
    return value >= -MAX_OFFSET && value <= MAX_OFFSET;
}

static bool take_frame(const uint8_t **in, struct scenery_frame *frame, int64_t start_ms) {
    frame->stamp = (uint64_t)take_i64(in);
    frame->end_ms = take_i64(in);
    frame->x = take_i32(in);
    frame->y = take_i32(in);
    frame->w = take_i32(in);
    frame->h = take_i32(in);
    return frame->stamp <= MAX_SAFE_INTEGER && frame->end_ms >= start_ms &&
           frame->end_ms <= MAX_SAFE_INTEGER && is_offset(frame->x) && is_offset(frame->y) &&
           min64(frame->w, frame->h) >= (frame->stamp != 0) &&
           max64(frame->w, frame->h) <= MAX_SIDE;
}

static bool take_measure(const uint8_t **in, double low, double *out) {
    *out = take_f64(in);
    return *out >= low && *out <= MAX_MEASURE;
}

static bool take_item(const uint8_t **in, struct scenery_item *item, bool has_box) {
    isobake_box *box = &item->box;
    item->x = take_i32(in);
    item->y = take_i32(in);
    item->animation = take_u32(in);
    item->tile = take_u32(in);
    item->cell.x = take_i32(in);
    item->cell.y = take_i32(in);
    item->object = take_u32(in);
    item->object_id = take_u32(in);
    item->layer = take_u16(in);
    item->is_object = take_u8(in) != 0;
    item->square = take_u8(in);
    *box = (isobake_box){0};
    return is_offset(item->x) && is_offset(item->y) && item->square < 4 &&
           (!has_box ||
            (take_measure(in, -MAX_MEASURE, &box->footprint.x) &&
             take_measure(in, -MAX_MEASURE, &box->footprint.y) &&
             take_measure(in, 0, &box->footprint.w) && take_measure(in, 0, &box->footprint.d) &&
             take_measure(in, -MAX_MEASURE, &box->base) && take_measure(in, 0, &box->height)));
}

static bool take_animations(const uint8_t **in, struct scenery_list *list) {
    uint64_t total = 0;
    for (size_t i = 0; i < list->animation_count; i++) {
        total += list->frame_counts[i] = take_u32(in);
        if (!list->frame_counts[i])
            return false;
    }
    if (total != list->frame_count)
        return false;
    struct scenery_frame *frame = list->frames;
    for (size_t i = 0; i < list->animation_count; i++)
        for (uint32_t j = 0; j < list->frame_counts[i]; j++, frame++)
            if (!take_frame(in, frame, j ? frame[-1].end_ms : 0))
                return false;
    return true;
}

bool scenery_list_read(struct scenery_list *list, struct text bytes, struct fault *fault) {
    const uint8_t *in = (const uint8_t *)bytes.bytes + HEADER_BYTES;
    if (!take_animations(&in, list))
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "an animation of the scenery is out of range");
    for (size_t i = 0; i < scenery_list_items(list); i++)
        if (!take_item(&in, &list->items[i], is_sorted(list, i)) ||
            list->items[i].animation >= list->animation_count)
            return FAIL(fault, ISOBAKE_BAD_REQUEST, "item %zu of the scenery is out of range", i);
    return true;
}

uint32_t scenery_frame_at(const struct scenery_frame *frames, uint32_t count, int64_t time_ms) {
    int64_t period = frames[count - 1].end_ms;
    if (count == 1 || !period)
        return 0;
    /* As in Tiled, a frame still shows at the moment at which its duration is up. */
    time_ms -= time_ms > 0;
    int64_t phase = time_ms - floor_div(time_ms, period) * period;
    uint32_t frame = 0;
    while (frames[frame].end_ms <= phase)
        frame++;
    return frame;
}
