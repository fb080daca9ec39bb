/* The operations that change a map's sprites and images. */
#include "client/sprite_moves.h"

#include "base/sized_struct.h"
#include "client/change_request.h"
#include "geometry/sprite_style.h"

void sprite_id_put(struct wire_writer *out, const char *key, isobake_sprite_id id) {
    if (id.name)
        wire_put_string(out, key, id.name);
    else
        wire_put_int(out, key, id.number);
}

static void put_unless_zero(struct wire_writer *out, const char *key, double value) {
    if (value != 0)
        wire_put_double(out, key, value);
}

static void put_switch(struct wire_writer *out, const char *key, int32_t value, bool inverted) {
    if (value)
        wire_put_bool(out, key, (value != ISOBAKE_ZERO) != inverted);
}

/* An invalid facing is sent as "?", so that the daemon refuses it with its own message. */
static void put_facing(struct wire_writer *out, const char *key, isobake_facing facing) {
    const char *name = facing_name((int)facing);
    wire_put_string(out, key, name ? name : "?");
}

static void put_style(struct wire_writer *out, const isobake_move *fields) {
    if (fields->opacity != 0)
        wire_put_double(out, "opacity", fields->opacity == ISOBAKE_ZERO ? 0 : fields->opacity);
    request_put_string(out, "tint", fields->tint);
    put_switch(out, "flip", fields->flip, false);
    put_switch(out, "visible", fields->hidden, true);
    if (fields->has_facing)
        put_facing(out, "facing", fields->facing);
    if (fields->animation) {
        wire_put_string(out, "animation", fields->animation);
        wire_put_double(out, "start_ms", fields->start_ms);
    }
    if (!fields->source.w && !fields->source.h)
        return;
    isobake_area source = fields->source.w == ISOBAKE_ZERO ? (isobake_area){0} : fields->source;
    wire_open_array(out, "source");
    wire_put_int(out, NULL, source.x);
    wire_put_int(out, NULL, source.y);
    wire_put_int(out, NULL, source.w);
    wire_put_int(out, NULL, source.h);
    wire_close(out);
}

static void open_sprite(struct wire_writer *out, const isobake_move *fields) {
    wire_open_map(out, NULL);
    sprite_id_put(out, "id", fields->id);
    wire_put_double(out, "x", fields->x);
    wire_put_double(out, "y", fields->y);
    wire_put_double(out, "z", fields->z);
    request_put_string(out, "image", fields->image);
    if (fields->tile)
        wire_put_int(out, "tile", fields->tile);
    put_style(out, fields);
}

static struct wire_writer *begin(isobake_client *client, const char *op, const char *map) {
    struct wire_writer *out = request_begin(client, op);
    request_put_string(out, "map", map);
    return out;
}

static isobake_status submit(isobake_client *client, isobake_ticket *ticket) {
    return request_submit_change(client, 0, NULL, ticket);
}

/* The members that a sprite shares with a move. */
static isobake_move move_of(const isobake_sprite *sprite) {
    return (isobake_move){.id = sprite->id,
                          .x = sprite->x,
                          .y = sprite->y,
                          .z = sprite->z,
                          .image = sprite->image,
                          .tile = sprite->tile,
                          .opacity = sprite->opacity,
                          .tint = sprite->tint,
                          .flip = sprite->flip,
                          .hidden = sprite->hidden,
                          .animation = sprite->animation,
                          .start_ms = sprite->start_ms,
                          .source = sprite->source,
                          .has_facing = sprite->facing != ISOBAKE_NORTH,
                          .facing = sprite->facing};
}

void sprites_put(struct wire_writer *out, const char *key, const isobake_sprite *sprites,
                 size_t count) {
    wire_open_array(out, key);
    for (size_t i = 0; i < count; i++) {
        isobake_sprite known;
        sized_array_read(&known, sizeof known, sprites, i);
        isobake_move shared = move_of(&known);
        open_sprite(out, &shared);
        put_unless_zero(out, "w", known.w);
        put_unless_zero(out, "d", known.d);
        put_unless_zero(out, "height", known.height);
        put_switch(out, "scenery", known.scenery, false);
        if (!known.animation)
            put_unless_zero(out, "start_ms", known.start_ms);
        request_put_string(out, "color", known.color);
        wire_close(out);
    }
    wire_close(out);
}

isobake_status isobake_put_sprites(isobake_client *client, const char *map,
                                   const isobake_sprite *sprites, size_t count,
                                   isobake_ticket *ticket) {
    if (!sized_array_check(sprites, count, "sprites", &client->fault))
        return client->fault.status;
    sprites_put(begin(client, "put_sprites", map), "sprites", sprites, count);
    return submit(client, ticket);
}

bool sprite_moves_check(const isobake_move *moves, size_t count, struct fault *fault) {
    return sized_array_check(moves, count, "moves", fault);
}

void sprite_moves_put(struct wire_writer *out, const isobake_move *moves, size_t count) {
    wire_open_array(out, "moves");
    for (size_t i = 0; i < count; i++) {
        isobake_move known;
        sized_array_read(&known, sizeof known, moves, i);
        open_sprite(out, &known);
        wire_close(out);
    }
    wire_close(out);
}

isobake_status isobake_move_sprites(isobake_client *client, const char *map,
                                    const isobake_move *moves, size_t count,
                                    isobake_ticket *ticket) {
    if (!sprite_moves_check(moves, count, &client->fault))
        return client->fault.status;
    sprite_moves_put(begin(client, "move_sprites", map), moves, count);
    return submit(client, ticket);
}

isobake_status isobake_drop_sprites(isobake_client *client, const char *map,
                                    const isobake_sprite_id *ids, size_t count,
                                    isobake_ticket *ticket) {
    if (!request_check_array(ids, count, "ids", &client->fault))
        return client->fault.status;
    struct wire_writer *out = begin(client, "drop_sprites", map);
    wire_open_array(out, "ids");
    for (size_t i = 0; i < count; i++)
        sprite_id_put(out, NULL, ids[i]);
    wire_close(out);
    return submit(client, ticket);
}

isobake_status isobake_drop_all_sprites(isobake_client *client, const char *map,
                                        isobake_ticket *ticket) {
    wire_put_bool(begin(client, "drop_sprites", map), "all", true);
    return submit(client, ticket);
}

static bool read_image(isobake_image *known, const isobake_image *image, struct fault *fault) {
    return sized_read(known, sizeof *known, image, "image", fault) &&
           request_check_array(known->pixels.data, known->pixels.size, "image.pixels", fault) &&
           request_check_array(known->facings, known->facing_count, "image.facings", fault) &&
           sized_array_check(known->animations, known->animation_count, "image.animations",
                             fault) &&
           (format_word(known->format) ||
            FAIL(fault, ISOBAKE_BAD_REQUEST, "image.format %d is no format", (int)known->format));
}

static void put_count(struct wire_writer *out, const char *key, int32_t value) {
    if (value)
        wire_put_int(out, key, value);
}

static void put_sheet(struct wire_writer *out, const isobake_image *image) {
    put_count(out, "frame_width", image->frame_w);
    put_count(out, "frame_height", image->frame_h);
    if (image->facing_count) {
        wire_open_array(out, "facings");
        for (size_t i = 0; i < image->facing_count; i++)
            put_facing(out, NULL, image->facings[i]);
        wire_close(out);
    }
    if (!image->animation_count)
        return;
    wire_open_array(out, "animations");
    for (size_t i = 0; i < image->animation_count; i++) {
        isobake_animation known;
        sized_array_read(&known, sizeof known, image->animations, i);
        wire_open_map(out, NULL);
        request_put_string(out, "name", known.name);
        put_count(out, "first", known.first);
        put_count(out, "count", known.count);
        put_count(out, "frame_ms", known.frame_ms);
        put_count(out, "facing_step", known.facing_step);
        wire_put_bool(out, "once", known.once);
        wire_close(out);
    }
    wire_close(out);
}

isobake_status isobake_put_image(isobake_client *client, const isobake_image *image,
                                 isobake_ticket *ticket) {
    isobake_image known;
    if (!read_image(&known, image, &client->fault))
        return client->fault.status;
    struct wire_writer *out = begin(client, "put_image", known.map);
    request_put_string(out, "image", known.name);
    wire_put_string(out, "format", format_word(known.format));
    wire_put_int(out, "w", known.w);
    wire_put_int(out, "h", known.h);
    wire_put_bin(out, "pixels", known.pixels.data, known.pixels.size);
    if (known.has_anchor)
        wire_put_pair(out, "anchor", known.anchor_x, known.anchor_y);
    if (known.shared)
        wire_put_bool(out, "shared", true);
    put_sheet(out, &known);
    return submit(client, ticket);
}

isobake_status isobake_drop_image(isobake_client *client, const char *map, const char *name,
                                  isobake_ticket *ticket) {
    request_put_string(begin(client, "drop_image", map), "image", name);
    return submit(client, ticket);
}

isobake_status isobake_drop_shared_image(isobake_client *client, const char *name,
                                         isobake_ticket *ticket) {
    struct wire_writer *out = begin(client, "drop_image", NULL);
    request_put_string(out, "image", name);
    wire_put_bool(out, "shared", true);
    return submit(client, ticket);
}
