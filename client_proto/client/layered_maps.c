/* Maps of tilesets and layers that the game sends, and tilesets that such maps share. */
#include "base/sized_struct.h"
#include "client/change_request.h"
#include "client/object_fields.h"
#include "client/property_fields.h"

/* Each group takes two levels of a request, and an object's properties need some more. */
enum { MAX_GROUP_DEPTH = (PROTOCOL_MAX_DEPTH - 8) / 2 };

static void put_unless_zero(struct wire_writer *out, const char *key, int64_t value) {
    if (value)
        wire_put_int(out, key, value);
}

static bool put_image(struct wire_writer *out, isobake_bytes image, struct fault *fault) {
    if (!request_check_array(image.data, image.size, "image", fault))
        return false;
    if (image.data)
        wire_put_bin(out, "image", image.data, image.size);
    return true;
}

static bool fail_at(const char *array, size_t index, struct fault *fault) {
    fault_prefix(fault, "%s[%zu]", array, index);
    return false;
}

/* Tilesets */

static bool put_tile(struct wire_writer *out, const isobake_tile_def *tile, struct fault *fault) {
    if (!request_check_array(tile->animation, tile->frame_count, "animation", fault))
        return false;
    wire_put_int(out, "id", tile->id);
    request_put_string(out, "class", tile->class_name);
    if (tile->frame_count) {
        wire_open_array(out, "animation");
        for (size_t i = 0; i < tile->frame_count; i++) {
            wire_open_map(out, NULL);
            wire_put_int(out, "id", tile->animation[i].id);
            wire_put_int(out, "duration_ms", tile->animation[i].duration_ms);
            wire_close(out);
        }
        wire_close(out);
    }
    return put_image(out, tile->image, fault) && put_properties(out, tile->properties, fault) &&
           put_objects(out, TILE_SHAPES, tile->shapes, tile->shape_count, fault);
}

static bool put_tiles(struct wire_writer *out, const isobake_tileset *tileset,
                      struct fault *fault) {
    if (!sized_array_check(tileset->tiles, tileset->tile_count, "tiles", fault))
        return false;
    wire_open_array(out, "tiles");
    for (size_t i = 0; i < tileset->tile_count; i++) {
        isobake_tile_def known;
        sized_array_read(&known, sizeof known, tileset->tiles, i);
        wire_open_map(out, NULL);
        if (!put_tile(out, &known, fault))
            return fail_at("tiles", i, fault);
        wire_close(out);
    }
    wire_close(out);
    return true;
}

static bool put_tileset(struct wire_writer *out, const isobake_tileset *tileset,
                        struct fault *fault) {
    request_put_string(out, "name", tileset->name);
    request_put_string(out, "class", tileset->class_name);
    put_unless_zero(out, "tile_width", tileset->tile_w);
    put_unless_zero(out, "tile_height", tileset->tile_h);
    put_unless_zero(out, "margin", tileset->margin);
    put_unless_zero(out, "spacing", tileset->spacing);
    wire_put_pair(out, "offset", tileset->offset_x, tileset->offset_y);
    request_put_string(out, "transparent_color", tileset->transparent_color);
    request_put_string(out, "object_alignment", tileset->object_alignment);
    request_put_string(out, "render_size", tileset->scale_to_grid ? "grid" : NULL);
    request_put_string(out, "fill_mode", tileset->keep_aspect ? "preserve-aspect-fit" : NULL);
    return put_image(out, tileset->image, fault) &&
           put_properties(out, tileset->properties, fault) && put_tiles(out, tileset, fault);
}

isobake_status isobake_put_tileset(isobake_client *client, const isobake_tileset *tileset,
                                   isobake_ticket *ticket) {
    isobake_tileset known;
    if (!sized_read(&known, sizeof known, tileset, "tileset", &client->fault))
        return client->fault.status;
    struct wire_writer *out = request_begin(client, "put_tileset");
    request_put_string(out, "tileset", known.name);
    if (!put_tileset(out, &known, &client->fault))
        return client->fault.status;
    return request_submit_change(client, 0, NULL, ticket);
}

isobake_status isobake_drop_tileset(isobake_client *client, const char *name,
                                    isobake_ticket *ticket) {
    request_put_string(request_begin(client, "drop_tileset"), "tileset", name);
    return request_submit_change(client, 0, NULL, ticket);
}

static bool put_tilesets(struct wire_writer *out, const isobake_layered_map *map,
                         struct fault *fault) {
    if (!sized_array_check(map->tilesets, map->tileset_count, "tilesets", fault))
        return false;
    wire_open_array(out, "tilesets");
    for (size_t i = 0; i < map->tileset_count; i++) {
        isobake_tileset known;
        sized_array_read(&known, sizeof known, map->tilesets, i);
        wire_open_map(out, NULL);
        put_unless_zero(out, "first_tile", known.first_tile);
        if (known.shared)
            wire_put_string(out, "tileset", known.name ? known.name : "");
        else if (!put_tileset(out, &known, fault))
            return fail_at("tilesets", i, fault);
        wire_close(out);
    }
    wire_close(out);
    return true;
}

/* Layers */

struct layer_writer {
    struct wire_writer *out;
    uint64_t cell_count;
    int depth;
    struct fault *fault;
};

static bool put_cells(const struct layer_writer *writer, const uint32_t *cells) {
    struct wire_writer *out = writer->out;
    size_t size = writer->cell_count * sizeof *cells;
    if (!request_check_array(cells, size, "tiles", writer->fault))
        return false;
    wire_put_bin(out, "tiles", cells, size);
    /* The wire has the low byte first, whatever this machine has. */
    for (size_t at = 0; !out->failed && at < size; at++)
        out->bytes[out->size - size + at] = (uint8_t)(cells[at / 4] >> at % 4 * 8);
    return true;
}

static bool put_layers(struct layer_writer writer, const isobake_layer_def *layers, size_t count);

static bool put_contents(struct layer_writer writer, const isobake_layer_def *layer) {
    switch (layer->kind) {
    case ISOBAKE_TILE_LAYER:
        return put_cells(&writer, layer->tiles);
    case ISOBAKE_OBJECT_LAYER:
        request_put_string(writer.out, "draw_order", layer->in_index_order ? "index" : NULL);
        return put_objects(writer.out, NEW_OBJECTS, layer->objects, layer->object_count,
                           writer.fault);
    case ISOBAKE_IMAGE_LAYER:
        request_put_flag(writer.out, "repeat_x", layer->repeat_x);
        request_put_flag(writer.out, "repeat_y", layer->repeat_y);
        request_put_string(writer.out, "transparent_color", layer->transparent_color);
        return put_image(writer.out, layer->image, writer.fault);
    case ISOBAKE_GROUP_LAYER:
        if (++writer.depth > MAX_GROUP_DEPTH)
            return FAIL(writer.fault, ISOBAKE_TOO_LARGE, "groups lie more than %d deep",
                        MAX_GROUP_DEPTH);
        return put_layers(writer, layer->layers, layer->layer_count);
    default:
        return FAIL(writer.fault, ISOBAKE_BAD_REQUEST, "%d is no kind of layer", (int)layer->kind);
    }
}

static bool put_layer(struct layer_writer writer, const isobake_layer_def *layer) {
    struct wire_writer *out = writer.out;
    wire_put_string(out, "name", layer->name ? layer->name : "");
    request_put_string(out, "class", layer->class_name);
    wire_put_bool(out, "visible", !layer->hidden);
    request_put_flag(out, "sorted", layer->sorted);
    if (layer->opacity != 0)
        wire_put_double(out, "opacity", layer->opacity == ISOBAKE_ZERO ? 0 : layer->opacity);
    request_put_string(out, "tint", layer->tint);
    put_point(out, "offset", layer->offset_x, layer->offset_y);
    return put_properties(out, layer->properties, writer.fault) && put_contents(writer, layer);
}

static bool put_layers(struct layer_writer writer, const isobake_layer_def *layers, size_t count) {
    if (!sized_array_check(layers, count, "layers", writer.fault))
        return false;
    wire_open_array(writer.out, "layers");
    /* Stops early, so that a request which is far too large does not take its memory first. */
    for (size_t i = 0; i < count && writer.out->size <= PROTOCOL_MAX_REQUEST_BYTES; i++) {
        isobake_layer_def known;
        sized_array_read(&known, sizeof known, layers, i);
        wire_open_map(writer.out, NULL);
        if (!put_layer(writer, &known))
            return fail_at("layers", i, writer.fault);
        wire_close(writer.out);
    }
    wire_close(writer.out);
    return true;
}

/* Maps */

static bool put_stagger(struct wire_writer *out, isobake_stagger stagger, struct fault *fault) {
    if (stagger == ISOBAKE_NOT_STAGGERED)
        return true;
    if ((unsigned)stagger > ISOBAKE_STAGGER_Y_EVEN)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "%d is no way to stagger", (int)stagger);
    bool is_odd = stagger == ISOBAKE_STAGGER_X_ODD || stagger == ISOBAKE_STAGGER_Y_ODD;
    wire_put_string(out, "orientation", "staggered");
    wire_put_string(out, "stagger_axis", stagger <= ISOBAKE_STAGGER_X_EVEN ? "x" : "y");
    wire_put_string(out, "stagger_index", is_odd ? "odd" : "even");
    return true;
}

isobake_status isobake_put_layered_map(isobake_client *client, const isobake_layered_map *map,
                                       int64_t *revision, isobake_ticket *ticket) {
    isobake_layered_map known;
    struct fault *fault = &client->fault;
    if (!sized_read(&known, sizeof known, map, "map", fault))
        return fault->status;
    struct wire_writer *out = request_begin(client, "put_map");
    request_put_string(out, "map", known.name);
    wire_put_int(out, "width", known.width);
    wire_put_int(out, "height", known.height);
    put_unless_zero(out, "tile_width", known.grid.tile_w > 0 ? known.grid.tile_w : 0);
    put_unless_zero(out, "tile_height", known.grid.tile_h > 0 ? known.grid.tile_h : 0);
    request_put_flag(out, "infinite", known.infinite);
    request_put_string(out, "background", known.background);
    request_put_string(out, "class", known.class_name);
    struct layer_writer writer = {.out = out, .fault = fault};
    if (known.width > 0 && known.height > 0)
        writer.cell_count = (uint64_t)known.width * (uint64_t)known.height;
    if (!put_stagger(out, known.stagger, fault) || !put_properties(out, known.properties, fault) ||
        !put_tilesets(out, &known, fault) || !put_layers(writer, known.layers, known.layer_count))
        return fault->status;
    return request_submit_change(client, known.if_revision, revision, ticket);
}
