#include "geometry/sprite_style.h"

#include "geometry/sprite_place.h"

uint32_t animation_key(struct text name) {
    uint32_t hash = 0x811c9dc5;
    for (size_t i = 0; i < name.size; i++)
        hash = (hash ^ (uint8_t)name.bytes[i]) * 0x01000193;
    return name.size ? hash + !hash : 0;
}

bool opacity_read(double value, const char *name, uint8_t *opacity, struct fault *fault) {
    if (!(value >= 0 && value <= 1))
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "%s is %g, but must be from 0 to 1", name, value);
    *opacity = (uint8_t)nearest_pixel(value * 255);
    return true;
}

bool start_time_read(double value, int64_t *start_ms, struct fault *fault) {
    if (!(fabs(value) <= (double)MAX_SAFE_INTEGER))
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "start_ms must be within 2^53 of 0");
    *start_ms = (int64_t)floor(value);
    return true;
}

bool image_part_read(int64_t x, int64_t y, int64_t w, int64_t h, struct image_part *source,
                     struct fault *fault) {
    if (min64(min64(x, y), min64(w, h)) < 0 || !w != !h ||
        max64(x + w, y + h) > SPRITE_MAX_IMAGE_SIDE)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "source must be a rectangle inside the image");
    *source = (struct image_part){(uint16_t)x, (uint16_t)y, (uint16_t)w, (uint16_t)h};
    return true;
}

const char *facing_name(int facing) {
    static const char *const names[] = {"n", "ne", "e", "se", "s", "sw", "w", "nw"};
    return facing >= 0 && facing < ISOBAKE_FACINGS ? names[facing] : NULL;
}

bool facing_read(struct text name, uint8_t *facing, struct fault *fault) {
    for (int each = 0; each < ISOBAKE_FACINGS; each++) {
        if (text_is(name, facing_name(each))) {
            *facing = (uint8_t)each;
            return true;
        }
    }
    return FAIL(fault, ISOBAKE_BAD_REQUEST,
                "facing '%.*s' is none of n, ne, e, se, s, sw, w and nw", TEXT_ARG(name));
}
