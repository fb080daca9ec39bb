#include "daemon/rpc/sprite_fields.h"

#include "base/array.h"
#include "geometry/grid.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static bool read_name(const wire_value *value, const char *field, struct text *name,
                      struct fault *fault) {
    if (!wire_as_text(value, field, name, fault))
        return false;
    return (name->size >= 1 && name->size <= MAX_NAME_BYTES &&
            text_valid_prefix(*name) == name->size) ||
           FAIL(fault, ISOBAKE_BAD_REQUEST, "%s must be 1 to %d bytes of UTF-8", field,
                MAX_NAME_BYTES);
}

bool image_name_read(const wire_value *value, struct text *name, struct fault *fault) {
    return read_name(value, "image", name, fault);
}

bool sprite_id_read(const wire_value *value, struct sprite_id *id, struct fault *fault) {
    *id = (struct sprite_id){0};
    if (value && value->type == MSGPACK_OBJECT_STR)
        return read_name(value, "id", &id->name, fault);
    return wire_as_int(value, "id", -MAX_SAFE_INTEGER, MAX_SAFE_INTEGER, &id->number, fault) ||
           FAIL(fault, ISOBAKE_BAD_REQUEST, "id must be a string, or a whole number below 2^53");
}

bool sprite_blame(struct sprite_id id, struct fault *fault) {
    if (id.name.size)
        fault_prefix(fault, "sprite '%.*s'", (int)id.name.size, id.name.bytes);
    else
        fault_prefix(fault, "sprite %" PRId64, id.number);
    return false;
}

static bool read_within(const wire_value *value, const char *name, double low, double high,
                        double *out, struct fault *fault) {
    return wire_as_finite(value, name, out, fault) &&
           ((*out >= low && *out <= high) ||
            FAIL(fault, ISOBAKE_BAD_REQUEST, "%s is %g, but must be from %.0f to %.0f", name, *out,
                 low, high));
}

static bool read_position(const wire_value *value, const char *name, double *out,
                          struct fault *fault) {
    return read_within(value, name, -GRID_LIMIT, GRID_LIMIT, out, fault);
}

static bool read_side(const wire_value *item, const char *name, double *out, struct fault *fault) {
    const wire_value *value = wire_find(item, name);
    return !value || read_within(value, name, 0, SPRITE_MAX_SIDE, out, fault);
}

static bool read_pixels(const wire_value *item, const char *name, double low, int32_t *out,
                        struct fault *fault) {
    const wire_value *value = wire_find(item, name);
    double pixels = *out;
    if (value && !read_within(value, name, low, SPRITE_MAX_HEIGHT, &pixels, fault))
        return false;
    *out = (int32_t)floor(pixels + 0.5);
    return true;
}

static bool read_image(const wire_value *value, const struct sprite_set *set, struct sprite *sprite,
                       struct fault *fault) {
    struct text name;
    if (!image_name_read(value, &name, fault))
        return false;
    sprite->image = sprite_set_image(set, name);
    return sprite->image ||
           FAIL(fault, ISOBAKE_BAD_REQUEST, "the map has no image '%.*s'", TEXT_ARG(name));
}

static bool read_tile(const wire_value *value, struct map_def *def, struct sprite *sprite,
                      struct fault *fault) {
    int64_t cell;
    if (!wire_as_int(value, "tile", 1, def->has_palette ? UINT8_MAX : UINT32_MAX, &cell, fault))
        return false;
    sprite->cell = (uint32_t)cell;
    return tileset_prepare(&def->tileset, sprite->cell, fault) != NULL;
}

static bool read_appearance(const wire_value *item, const struct sprite_target *target,
                            struct sprite *sprite, struct fault *fault) {
    const wire_value *color = wire_find(item, "color"), *image = wire_find(item, "image");
    const wire_value *tile = wire_find(item, "tile");
    int given = (color != NULL) + (image != NULL) + (tile != NULL);
    if (!given && sprite->kind != SPRITE_NONE)
        return true;
    if (given != 1)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "it needs exactly one of color, image and tile");
    sprite->kind = color ? SPRITE_BOX : image ? SPRITE_IMAGE : SPRITE_TILE;
    sprite->image = NULL;
    if (color)
        return wire_as_color(color, "color", &sprite->color, fault);
    return image ? read_image(image, target->set, sprite, fault)
                 : read_tile(tile, target->def, sprite, fault);
}

/* Over what the sprite has. One that is new must be given a position. */
static bool read_fields(const wire_value *item, const struct sprite_target *target,
                        struct sprite *sprite, struct fault *fault) {
    const wire_value *x = wire_find(item, "x"), *y = wire_find(item, "y");
    bool placed = sprite->kind != SPRITE_NONE;
    return ((placed && !x) || read_position(x, "x", &sprite->x, fault)) &&
           ((placed && !y) || read_position(y, "y", &sprite->y, fault)) &&
           read_side(item, "w", &sprite->w, fault) && read_side(item, "d", &sprite->d, fault) &&
           read_pixels(item, "height", 0, &sprite->height, fault) &&
           read_pixels(item, "z", -SPRITE_MAX_HEIGHT, &sprite->z, fault) &&
           read_appearance(item, target, sprite, fault);
}

static bool read_put(struct sprite_batch *batch, const wire_value *item, struct sprite_id id,
                     const struct sprite_target *target, struct fault *fault) {
    const struct sprite *known = sprite_set_find(target->set, id);
    struct sprite sprite = {.number = id.number, .w = 1, .d = 1};
    if (!read_fields(item, target, &sprite, fault))
        return false;
    if (!known && sprite_set_count(target->set) + ++batch->added > target->limit)
        return FAIL(fault, ISOBAKE_TOO_LARGE, "the map would pass its limit of %zu sprites",
                    target->limit);
    if (id.name.size) {
        sprite.name = known ? shared_string_ref(known->name) : shared_string_create(id.name);
        if (!sprite.name)
            return fail_no_memory(fault);
        batch->added_bytes += known ? 0 : sizeof(struct shared_string) + id.name.size;
    }
    batch->sprites[batch->count++] = sprite;
    return true;
}

static bool is_triple(const wire_value *item) {
    return item->type == MSGPACK_OBJECT_ARRAY && item->via.array.size == 3;
}

static bool read_move(struct sprite_batch *batch, const wire_value *item, struct sprite_id id,
                      const struct sprite_target *target, struct fault *fault) {
    const struct sprite *known = sprite_set_find(target->set, id);
    if (!known)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "the map has no such sprite");
    struct sprite sprite = *known;
    if (is_triple(item) ? !read_position(&item->via.array.ptr[1], "x", &sprite.x, fault) ||
                              !read_position(&item->via.array.ptr[2], "y", &sprite.y, fault)
                        : !read_fields(item, target, &sprite, fault))
        return false;
    shared_string_ref(sprite.name);
    batch->sprites[batch->count++] = sprite;
    return true;
}

static bool read_id(const wire_value *item, bool moves, struct sprite_id *id, struct fault *fault) {
    if (moves && is_triple(item))
        return sprite_id_read(&item->via.array.ptr[0], id, fault);
    if (item->type != MSGPACK_OBJECT_MAP)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "it must be a map%s",
                    moves ? " or [id, x, y]" : "");
    return sprite_id_read(wire_find(item, "id"), id, fault);
}

static bool read_batch(struct sprite_batch *batch, struct wire_list list, bool moves,
                       const struct sprite_target *target, struct fault *fault) {
    for (size_t i = 0; i < list.count; i++) {
        struct sprite_id id;
        if (!read_id(&list.items[i], moves, &id, fault)) {
            fault_prefix(fault, "%s[%zu]", moves ? "moves" : "sprites", i);
            return false;
        }
        if (!ARRAY_RESERVE(batch->sprites, batch->capacity, i + 1))
            return fail_no_memory(fault);
        if (!(moves ? read_move : read_put)(batch, &list.items[i], id, target, fault))
            return sprite_blame(id, fault);
    }
    return true;
}

bool sprite_batch_read_puts(struct sprite_batch *batch, struct wire_list list,
                            const struct sprite_target *target, struct fault *fault) {
    return read_batch(batch, list, false, target, fault);
}

bool sprite_batch_read_moves(struct sprite_batch *batch, struct wire_list list,
                             const struct sprite_target *target, struct fault *fault) {
    return read_batch(batch, list, true, target, fault);
}

/* The cell that an item shows, if its look is yet to be made. Otherwise 0. */
static uint32_t unprepared_cell(const wire_value *item, const struct tileset *tileset) {
    const wire_value *tile = wire_find(item, "tile");
    struct fault reported_later;
    int64_t cell;
    bool known = tile && wire_as_int(tile, "", 1, UINT32_MAX, &cell, &reported_later) &&
                 tileset_find(tileset, (uint32_t)cell);
    return known && !tileset_animation(tileset, (uint32_t)cell) ? (uint32_t)cell : 0;
}

bool sprites_need_art(struct wire_list list, const struct map_def *def) {
    for (size_t i = 0; i < list.count; i++)
        if (unprepared_cell(&list.items[i], &def->tileset))
            return true;
    return false;
}

bool sprites_prepare_art(struct wire_list list, struct map_def *def, struct fault *fault) {
    for (size_t i = 0; i < list.count; i++) {
        uint32_t cell = unprepared_cell(&list.items[i], &def->tileset);
        if (cell && !tileset_prepare(&def->tileset, cell, fault))
            return false;
    }
    return true;
}

void sprite_batch_apply(const struct sprite_batch *batch, struct sprite_set *set,
                        const struct map_def *def) {
    for (size_t i = 0; i < batch->count; i++)
        sprite_set_put(set, &batch->sprites[i], def);
}

void sprite_batch_clear(struct sprite_batch *batch) {
    for (size_t i = 0; i < batch->count; i++)
        shared_string_unref(batch->sprites[i].name);
    batch->count = batch->added = batch->added_bytes = 0;
}

void sprite_batch_finish(struct sprite_batch *batch) {
    sprite_batch_clear(batch);
    free(batch->sprites);
    *batch = (struct sprite_batch){0};
}
