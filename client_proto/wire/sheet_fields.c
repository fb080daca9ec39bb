#include "wire/sheet_fields.h"

#include <stdlib.h>

static bool decode_number(const wire_value *map, const char *key, int64_t least, int32_t *out,
                          struct fault *fault) {
    int64_t value = *out;
    bool ok = wire_optional_int(map, key, least, INT32_MAX, &value, fault);
    *out = (int32_t)value;
    return ok;
}

static bool decode_anchor(const wire_value *value, struct sprite_sheet *sheet,
                          struct fault *fault) {
    struct wire_list pair;
    int64_t x, y, most = SPRITE_MAX_HEIGHT;
    if (!value)
        return true;
    if (!wire_as_list(value, "anchor", &pair, fault) || pair.count != 2)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "anchor must be [x, y]");
    if (!wire_as_int(&pair.items[0], "anchor's x", -most, most, &x, fault) ||
        !wire_as_int(&pair.items[1], "anchor's y", -most, most, &y, fault))
        return false;
    sheet->has_anchor = true;
    sheet->anchor = (isobake_tile){(int32_t)x, (int32_t)y};
    return true;
}

static bool decode_facings(const wire_value *value, struct sprite_sheet *sheet,
                           struct fault *fault) {
    struct wire_list list = {0};
    if (value && !wire_as_list(value, "facings", &list, fault))
        return false;
    for (size_t i = 0; i < list.count; i++) {
        struct text name;
        uint8_t facing;
        if (!wire_as_text(&list.items[i], "each of facings", &name, fault) ||
            !facing_read(name, &facing, fault))
            return false;
        /* A ninth is always a repeat. */
        if (memchr(sheet->facings, facing, i))
            return FAIL(fault, ISOBAKE_BAD_REQUEST, "facings has '%s' twice", facing_name(facing));
        sheet->facings[sheet->facing_count++] = facing;
    }
    return true;
}

static bool decode_animation(const wire_value *item, struct sheet_animation *animation,
                             struct fault *fault) {
    struct text name;
    if (!wire_expect_map(item, "it", fault) ||
        !wire_as_text(wire_find(item, "name"), "name", &name, fault))
        return false;
    if (name.size < 1 || name.size > ANIMATION_NAME_BYTES || text_valid_prefix(name) != name.size ||
        memchr(name.bytes, '\0', name.size))
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "name must be 1 to %d bytes of UTF-8",
                    ANIMATION_NAME_BYTES);
    *animation = (struct sheet_animation){.count = 1, .frame_ms = ANIMATION_FRAME_MS};
    memcpy(animation->name, name.bytes, name.size);
    return decode_number(item, "first", 0, &animation->first, fault) &&
           decode_number(item, "count", 1, &animation->count, fault) &&
           decode_number(item, "frame_ms", 1, &animation->frame_ms, fault) &&
           decode_number(item, "facing_step", 1, &animation->facing_step, fault) &&
           wire_optional_bool(item, "once", &animation->once, fault);
}

static bool decode_animations(const wire_value *value, struct sprite_sheet *sheet,
                              struct fault *fault) {
    struct wire_list list = {0};
    if (value && !wire_as_list(value, "animations", &list, fault))
        return false;
    if (list.count > SHEET_MAX_ANIMATIONS)
        return FAIL(fault, ISOBAKE_TOO_LARGE, "animations has %zu, and the limit is %d", list.count,
                    SHEET_MAX_ANIMATIONS);
    if (list.count && !(sheet->animations = calloc(list.count, sizeof *sheet->animations)))
        return fail_no_memory(fault);
    sheet->animation_count = list.count;
    for (size_t i = 0; i < list.count; i++) {
        if (!decode_animation(&list.items[i], &sheet->animations[i], fault)) {
            fault_prefix(fault, "animations[%zu]", i);
            return false;
        }
    }
    return true;
}

bool sheet_decode(const wire_value *map, int32_t w, int32_t h, struct sprite_sheet *sheet,
                  struct fault *fault) {
    sheet->w = w;
    sheet->h = h;
    return decode_anchor(wire_find(map, "anchor"), sheet, fault) &&
           decode_number(map, "frame_width", 1, &sheet->frame_w, fault) &&
           decode_number(map, "frame_height", 1, &sheet->frame_h, fault) &&
           decode_facings(wire_find(map, "facings"), sheet, fault) &&
           decode_animations(wire_find(map, "animations"), sheet, fault) &&
           sheet_prepare(sheet, fault);
}

void sheet_encode(struct wire_writer *out, const struct sprite_sheet *sheet) {
    if (sheet->has_anchor)
        wire_put_pair(out, "anchor", sheet->anchor.x, sheet->anchor.y);
    wire_put_int(out, "frame_width", sheet->frame_w);
    wire_put_int(out, "frame_height", sheet->frame_h);
    wire_open_array(out, "facings");
    for (int i = 0; i < sheet->facing_count; i++)
        wire_put_string(out, NULL, facing_name(sheet->facings[i]));
    wire_close(out);
    wire_open_array(out, "animations");
    for (size_t i = 0; i < sheet->animation_count; i++) {
        const struct sheet_animation *animation = &sheet->animations[i];
        wire_open_map(out, NULL);
        wire_put_string(out, "name", animation->name);
        wire_put_int(out, "first", animation->first);
        wire_put_int(out, "count", animation->count);
        wire_put_int(out, "frame_ms", animation->frame_ms);
        wire_put_int(out, "facing_step", animation->facing_step);
        wire_put_bool(out, "once", animation->once);
        wire_close(out);
    }
    wire_close(out);
}
