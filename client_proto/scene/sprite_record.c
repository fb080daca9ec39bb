#include "scene/sprite_record.h"

#include "geometry/grid.h"
#include "geometry/sprite_place.h"
#include "scene/little_endian.h"

enum { FLAG_FLIP = 1, FLAG_HIDDEN = 2, FLAG_SCENERY = 4 };

static void put_text(uint8_t **out, struct text text) {
    if (text.size)
        memcpy(*out, text.bytes, text.size);
    *out += text.size;
}

void sprite_record_write(const struct sprite_record *record, uint8_t **cursor) {
    const struct sprite_style *style = &record->style;
    put_i64(cursor, record->number);
    put_f64(cursor, record->footprint.x);
    put_f64(cursor, record->footprint.y);
    put_f64(cursor, record->footprint.w);
    put_f64(cursor, record->footprint.d);
    put_i32(cursor, record->z);
    put_i32(cursor, record->height);
    put_i32(cursor, record->ground);
    put_u32(cursor, record->value);
    put_i64(cursor, style->start_ms);
    put_u16(cursor, style->source.x);
    put_u16(cursor, style->source.y);
    put_u16(cursor, style->source.w);
    put_u16(cursor, style->source.h);
    put_u32(cursor, style->animation);
    put_u32(cursor, style->tint);
    put_u8(cursor, style->opacity);
    put_u8(cursor, style->facing);
    put_u8(cursor, (style->flip ? FLAG_FLIP : 0) | (style->hidden ? FLAG_HIDDEN : 0) |
                       (style->is_scenery ? FLAG_SCENERY : 0));
    put_u8(cursor, (uint8_t)record->shown_as);
    put_u8(cursor, (uint8_t)record->name.size);
    put_u8(cursor, (uint8_t)record->image.size);
    put_text(cursor, record->name);
    put_text(cursor, record->image);
}

static bool check_range(double value, const char *name, double low, double high,
                        struct fault *fault) {
    return (value >= low && value <= high) ||
           FAIL(fault, ISOBAKE_BAD_REQUEST, "%s is %g, but must be from %.0f to %.0f", name, value,
                low, high);
}

bool sprite_measures_check(isobake_footprint footprint, double z, double height,
                           struct fault *fault) {
    return check_range(footprint.x, "x", -GRID_LIMIT, GRID_LIMIT, fault) &&
           check_range(footprint.y, "y", -GRID_LIMIT, GRID_LIMIT, fault) &&
           check_range(footprint.w, "w", 0, SPRITE_MAX_SIDE, fault) &&
           check_range(footprint.d, "d", 0, SPRITE_MAX_SIDE, fault) &&
           check_range(z, "z", -SPRITE_MAX_HEIGHT, SPRITE_MAX_HEIGHT, fault) &&
           check_range(height, "height", 0, SPRITE_MAX_HEIGHT, fault);
}

static void take_style(const uint8_t **in, struct sprite_style *style) {
    style->start_ms = take_i64(in);
    style->source.x = take_u16(in);
    style->source.y = take_u16(in);
    style->source.w = take_u16(in);
    style->source.h = take_u16(in);
    style->animation = take_u32(in);
    style->tint = take_u32(in);
    style->opacity = take_u8(in);
    style->facing = take_u8(in);
    uint8_t flags = take_u8(in);
    style->flip = flags & FLAG_FLIP;
    style->hidden = flags & FLAG_HIDDEN;
    style->is_scenery = flags & FLAG_SCENERY;
}

static bool is_in_range(const struct sprite_record *record) {
    const struct sprite_style *style = &record->style;
    return record->shown_as >= SHOWN_AS_BOX && record->shown_as <= SHOWN_AS_TILE &&
           style->facing < ISOBAKE_FACINGS && style->start_ms >= -MAX_SAFE_INTEGER - 1 &&
           style->start_ms <= MAX_SAFE_INTEGER + 1;
}

bool sprite_record_read(struct sprite_record *record, struct text *bytes, struct fault *fault) {
    const uint8_t *in = (const uint8_t *)bytes->bytes;
    if (bytes->size < SPRITE_RECORD_BYTES)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "a sprite is cut short");
    record->number = take_i64(&in);
    record->footprint.x = take_f64(&in);
    record->footprint.y = take_f64(&in);
    record->footprint.w = take_f64(&in);
    record->footprint.d = take_f64(&in);
    record->z = take_i32(&in);
    record->height = take_i32(&in);
    record->ground = take_i32(&in);
    record->value = take_u32(&in);
    take_style(&in, &record->style);
    record->shown_as = take_u8(&in);
    record->name.size = take_u8(&in);
    record->image.size = take_u8(&in);

    size_t size = sprite_record_size(record);
    if (bytes->size < size || !is_in_range(record))
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "a sprite is cut short or out of range");
    record->name.bytes = (const char *)in;
    record->image.bytes = (const char *)in + record->name.size;
    *bytes = (struct text){bytes->bytes + size, bytes->size - size};
    return sprite_measures_check(record->footprint, record->z, record->height, fault);
}
