#include "daemon/rpc/cast_reply.h"

#include "base/array.h"
#include "base/hash.h"
#include "daemon/rpc/call.h"
#include "daemon/rpc/describe.h"

#include <stdlib.h>

enum {
    MAX_IMAGE_PIXELS = 16 << 20, /* in one reply */
    PIXELS_AT_ONCE = 1 << 16,
    SHORT_JOB_PIXELS = 1 << 19,
};

static uint64_t stamp_of(const struct screen_sprite *on_screen) {
    return hash_with(on_screen->art->hash, on_screen->color) >> 11 | 1;
}

/* False if the stamp was there already. */
static bool note_stamp(uint64_t *seen, size_t size, uint64_t stamp) {
    size_t at = (size_t)(stamp >> 1) & (size - 1);
    while (seen[at] && seen[at] != stamp)
        at = (at + 1) & (size - 1);
    bool is_new = !seen[at];
    seen[at] = stamp;
    return is_new;
}

static bool want_image(struct cast *cast, const struct screen_sprite *on_screen, uint64_t stamp) {
    if (!ARRAY_RESERVE(cast->images, cast->image_capacity, cast->image_count + 1))
        return false;
    size_t pixels = (size_t)on_screen->art->image.w * (size_t)on_screen->art->image.h;
    bool pending = cast->image_count && cast->image_pixels + pixels > MAX_IMAGE_PIXELS;
    cast->images[cast->image_count++] = (struct wanted_image){stamp, on_screen, pending};
    cast->image_pixels += pending ? 0 : pixels;
    cast->images_pending |= pending;
    return true;
}

bool cast_choose_images(struct call *call) {
    struct cast *cast = &call->gather.cast;
    size_t size = 0;
    cast->image_count = cast->image_pixels = 0;
    cast->images_pending = false;
    for (size_t i = 0; i < cast->list.count; i++) {
        const struct screen_sprite *on_screen = &cast->list.items[i].on_screen;
        if (!on_screen->art || stamp_set_has(&call->gather.have, stamp_of(on_screen)))
            continue;
        if (!size) {
            for (size = 16; size < 2 * cast->list.count;)
                size *= 2;
            if (!ARRAY_RESERVE(cast->seen, cast->seen_capacity, size))
                return fail_no_memory(&call->fault);
            memset(cast->seen, 0, size * sizeof *cast->seen);
        }
        if (note_stamp(cast->seen, size, stamp_of(on_screen)) &&
            !want_image(cast, on_screen, stamp_of(on_screen)))
            return fail_no_memory(&call->fault);
    }
    return !cast->image_pixels || call_reserve(call, cast->image_pixels * sizeof(uint32_t));
}

/* Writes backwards from `end`, several times faster than snprintf(). */
static char *prepend_number(char *end, int64_t number) {
    int64_t rest = llabs(number);
    do
        *--end = (char)('0' + rest % 10);
    while (rest /= 10);
    if (number < 0)
        *--end = '-';
    return end;
}

/* A tile of a sorted layer is "LAYER:X,Y", and an object "LAYER#N". */
static void write_id(struct wire_writer *reply, const char *key, const struct map_def *def,
                     const struct draw_item *item) {
    if (item->layer == NO_LAYER) {
        if (item->name)
            wire_put_text(reply, key, shared_string_text(item->name));
        else
            wire_put_int(reply, key, item->number);
        return;
    }
    char text[48], *end = text + sizeof text, *start;
    if (def->layers[item->layer].kind == LAYER_TILES) {
        start = prepend_number(end, item->tile.y);
        *--start = ',';
        start = prepend_number(start, item->tile.x);
        *--start = ':';
    } else {
        start = prepend_number(end, item->decal);
        *--start = '#';
    }
    start = prepend_number(start, item->layer);
    wire_put_text(reply, key, (struct text){start, (size_t)(end - start)});
}

static void write_face(struct wire_writer *reply, const struct face *face) {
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

static void write_sprite(struct wire_writer *reply, const struct map_def *def,
                         const struct draw_item *item) {
    struct box box = item->on_screen.box, world = item->world;
    wire_open_map(reply, NULL);
    write_id(reply, "id", def, item);
    wire_put_int(reply, "x", box.x0);
    wire_put_int(reply, "y", box.y0);
    wire_put_int(reply, "w", box.x1 - box.x0);
    wire_put_int(reply, "h", box.y1 - box.y0);
    wire_open_array(reply, "world");
    wire_put_int(reply, NULL, world.x0);
    wire_put_int(reply, NULL, world.y0);
    wire_put_int(reply, NULL, world.x1 - world.x0);
    wire_put_int(reply, NULL, world.y1 - world.y0);
    wire_close(reply);
    if (item->layer != NO_LAYER)
        wire_put_string(reply, "layer", def->layers[item->layer].name);
    if (item->on_screen.art) {
        wire_put_int(reply, "stamp", (int64_t)stamp_of(&item->on_screen));
    } else {
        struct face faces[CUBOID_FACES];
        screen_sprite_faces(&item->on_screen, faces);
        wire_open_array(reply, "faces");
        for (int i = 0; i < CUBOID_FACES; i++)
            write_face(reply, &faces[i]);
        wire_close(reply);
    }
    wire_close(reply);
}

static bool write_pixels(struct call *call, const struct screen_sprite *on_screen,
                         enum pixel_format format) {
    struct image image = on_screen->art->image, tinted = {0};
    if (on_screen->color != PIXEL_WHITE) {
        if (!image_init(&tinted, image.w, image.h))
            return fail_no_memory(&call->fault);
        for (int32_t y = 0; y < image.h; y++)
            for (int32_t x = 0; x < image.w; x++)
                image_row(&tinted, y)[x] = pixel_tint(image_row(&image, y)[x], on_screen->color);
        image = tinted;
    }
    uint8_t *bytes;
    size_t size;
    bool encoded = encode_image(&image, format, 0, &bytes, &size, &call->fault);
    if (encoded)
        wire_put_bin(&call->reply, "pixels", bytes, size);
    free(bytes);
    image_finish(&tinted);
    return encoded;
}

static bool write_image(struct call *call, const struct wanted_image *image) {
    enum pixel_format asked = call->gather.encoding.format;
    enum pixel_format format = asked == FORMAT_JPEG ? FORMAT_PNG : asked; /* JPEG has no alpha */
    struct wire_writer *reply = &call->reply;
    wire_open_map(reply, NULL);
    wire_put_int(reply, "stamp", (int64_t)image->stamp);
    wire_put_int(reply, "w", image->on_screen->art->image.w);
    wire_put_int(reply, "h", image->on_screen->art->image.h);
    wire_put_string(reply, "format", pixel_format_name(format));
    if (image->pending)
        wire_put_bool(reply, "pending", true);
    else if (!write_pixels(call, image->on_screen, format))
        return false;
    wire_close(reply);
    return true;
}

static bool write_cast(struct call *call) {
    struct cast *cast = &call->gather.cast;
    struct wire_writer *reply = &call->reply;
    draw_list_sort(&cast->list);
    if (cast->list.baked)
        wire_put_bool(reply, "sorted_baked", true);
    if (cast->list.thinned)
        wire_put_bool(reply, "sprites_thinned", true);
    wire_open_array(reply, "sprites");
    for (size_t place = 0; place < cast->list.count; place++)
        write_sprite(reply, call->gather.view.map->def, draw_list_at(&cast->list, place));
    wire_close(reply);
    if (!cast->image_count)
        return true;
    wire_open_array(reply, "images");
    for (size_t i = 0; i < cast->image_count; i++)
        if (!write_image(call, &cast->images[i]))
            return false;
    wire_close(reply);
    return true;
}

bool cast_reply(struct call *call) {
    struct gather *gather = &call->gather;
    size_t pixels = gather->cast.image_pixels;
    bool raw = gather->encoding.format == FORMAT_RGBA;
    if (gather->cast.list.count <= CAST_AT_ONCE && pixels <= (raw ? PIXELS_AT_ONCE : 0))
        return write_cast(call);
    gather_stop_listening(gather);
    return pixels <= (raw ? MAX_IMAGE_PIXELS : SHORT_JOB_PIXELS)
               ? call_job(call, write_cast, NULL)
               : call_chore(call, write_cast, NULL);
}

/* An object's own properties, and those of its tile that it does not override. */
static void write_merged_properties(struct wire_writer *reply, const struct tile *tile,
                                    const struct decal *decal) {
    wire_open_map(reply, "properties");
    for (size_t i = 0; tile && i < tile->properties.count; i++)
        if (!decal || !properties_find(&decal->properties, tile->properties.items[i].name))
            write_property(reply, &tile->properties.items[i]);
    for (size_t i = 0; decal && i < decal->properties.count; i++)
        write_property(reply, &decal->properties.items[i]);
    wire_close(reply);
}

void cast_write_pick(struct wire_writer *reply, const struct map_def *def,
                     const struct draw_item *item) {
    if (!item) {
        wire_put_nil(reply, "sprite");
        return;
    }
    write_id(reply, "sprite", def, item);
    const struct layer *layer = item->layer == NO_LAYER ? NULL : &def->layers[item->layer];
    const struct decal *decal =
        layer && layer->kind == LAYER_OBJECTS ? &layer->decals[item->decal] : NULL;
    if (layer)
        wire_put_string(reply, "layer", layer->name);
    else
        wire_put_nil(reply, "layer");
    write_merged_properties(reply, tileset_find(&def->tileset, item->cell), decal);
    if (item->cell)
        wire_put_int(reply, "sprite_tile", item->cell);
    if (layer && !decal)
        wire_put_pair(reply, "sprite_cell", item->tile.x, item->tile.y);
    if (decal) {
        wire_open_map(reply, "object");
        wire_put_int(reply, "id", decal->id);
        wire_put_string(reply, "name", decal->name ? decal->name : "");
        wire_close(reply);
    }
}
