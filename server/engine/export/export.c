#include "engine/export/exporter.h"

#include "base/array.h"
#include "engine/export/palette_tiles.h"

#include <stdio.h>
#include <stdlib.h>

static void write_layer_settings(struct markup *out, const struct layer *layer) {
    const struct layer_settings *own = &layer->own;
    if (out->json || !layer->visible)
        markup_bool(out, "visible", layer->visible);
    if (out->json || own->opacity != 1)
        markup_number(out, "opacity", fmax(0, fmin(own->opacity, 1)));
    if (own->tint != PIXEL_WHITE)
        markup_color(out, "tintcolor", own->tint);
    if (own->offset_x != 0 || own->offset_y != 0) {
        markup_number(out, "offsetx", own->offset_x);
        markup_number(out, "offsety", own->offset_y);
    }
    if (own->parallax_x != 1 || own->parallax_y != 1) {
        markup_number(out, "parallaxx", own->parallax_x);
        markup_number(out, "parallaxy", own->parallax_y);
    }
    markup_name(out, "mode", own->blend_mode);
    if (layer->kind == LAYER_OBJECTS)
        markup_string(out, "draworder", layer->draws_in_file_order ? "index" : "topdown");
    if (layer->repeat_w)
        markup_bool(out, "repeatx", true);
    if (layer->repeat_h)
        markup_bool(out, "repeaty", true);
}

static void write_layer_properties(struct exporter *exporter, size_t index) {
    const struct properties *own = &exporter->map->def->layers[index].properties;
    struct markup *out = &exporter->out;
    struct properties all = {0};
    if (!layer_set_has(&exporter->options->sorted_layers, index))
        write_properties(out, own);
    else if (properties_merge(&all, own) && properties_put_bool(&all, "sorted", true))
        write_properties(out, &all);
    else
        out->failed = !fail_no_memory(out->fault);
    properties_finish(&all);
}

static void write_layers(struct exporter *exporter, int parent);

static void write_layer(struct exporter *exporter, size_t index) {
    static const char *const tags[] = {[LAYER_TILES] = "layer",
                                       [LAYER_OBJECTS] = "objectgroup",
                                       [LAYER_IMAGE] = "imagelayer",
                                       [LAYER_GROUP] = "group"};
    const struct map_def *def = exporter->map->def;
    const struct layer *layer = &def->layers[index];
    const struct object_list *list = map_objects(exporter->map, index);
    struct markup *out = &exporter->out;
    markup_open(out, tags[layer->kind]);
    if (out->json)
        markup_string(out, "type", layer->kind == LAYER_TILES ? "tilelayer" : tags[layer->kind]);
    markup_int(out, "id", (int64_t)index + 1);
    markup_string(out, "name", layer->name);
    markup_name(out, "class", layer->class_name);
    if (layer->kind == LAYER_TILES) {
        markup_int(out, "width", def->editor_width);
        markup_int(out, "height", def->editor_height);
    }
    write_layer_settings(out, layer);
    write_layer_properties(exporter, index);

    if (layer->kind == LAYER_TILES)
        write_layer_data(exporter, index);
    else if (layer->kind == LAYER_OBJECTS)
        write_objects(exporter, list->objects, list->count);
    else if (layer->kind == LAYER_GROUP)
        write_layers(exporter, (int)index);
    else if (layer->picture.animation)
        write_image(exporter, layer->name, &layer->picture.image);
    markup_close(out);
}

static void write_layers(struct exporter *exporter, int parent) {
    const struct map_def *def = exporter->map->def;
    markup_open_list(&exporter->out, "layers");
    for (size_t i = 0; i < def->layer_count && !exporter->out.failed; i++)
        if (def->layers[i].parent == parent)
            write_layer(exporter, i);
    markup_close_list(&exporter->out);
}

static void write_orientation(struct markup *out, enum stagger stagger) {
    markup_string(out, "orientation", stagger == STAGGER_NONE ? "isometric" : "staggered");
    markup_string(out, "renderorder", "right-down");
    if (stagger == STAGGER_NONE)
        return;
    markup_string(out, "staggeraxis",
                  stagger == STAGGER_X_ODD || stagger == STAGGER_X_EVEN ? "x" : "y");
    markup_string(out, "staggerindex",
                  stagger == STAGGER_X_ODD || stagger == STAGGER_Y_ODD ? "odd" : "even");
}

static void write_map(struct exporter *exporter) {
    const struct map_def *def = exporter->map->def;
    struct markup *out = &exporter->out;
    markup_open(out, "map");
    if (out->json)
        markup_string(out, "type", "map");
    markup_string(out, "version", "1.10");
    markup_name(out, "class", def->class_name);
    write_orientation(out, def->stagger);
    markup_int(out, "width", def->editor_width);
    markup_int(out, "height", def->editor_height);
    markup_int(out, "tilewidth", def->editor_grid.tile_w);
    markup_int(out, "tileheight", def->editor_grid.tile_h);
    markup_bool(out, "infinite", def->infinite);
    if (def->background)
        markup_color(out, "backgroundcolor", def->background);
    markup_int(out, "nextlayerid", (int64_t)def->layer_count + 1);
    markup_int(out, "nextobjectid", min64(exporter->map->next_object_id, INT32_MAX));
    write_properties(out, &def->properties);
    write_tilesets(exporter);
    write_layers(exporter, LAYER_NO_PARENT);
    markup_close(out);
}

static bool write_files(const struct map *map, const struct export_options *options,
                        struct exported_files *files, struct fault *fault) {
    struct exporter exporter = {map, options, .files = files};
    if (max64(map->def->editor_width, map->def->editor_height) > TILED_MAX_SIDE)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "a map in a file is %d cells a side at most",
                    TILED_MAX_SIDE);
    if (!ARRAY_RESERVE(files->items, files->capacity, 1))
        return fail_no_memory(fault);
    files->count = 1;
    bool ok = markup_init(&exporter.out, options->is_json, options->max_bytes, fault);
    if (ok)
        write_map(&exporter);
    ok = ok && !exporter.out.failed;

    struct exported_file *file = files->items;
    name_map_file(options->name, options->is_json ? "tmj" : "tmx", file->name);
    file->bytes = (uint8_t *)exporter.out.bytes;
    file->size = exporter.out.size;
    exporter.out.bytes = NULL;
    markup_finish(&exporter.out);
    finish_images(&exporter);
    return ok;
}

bool export_map(const struct map *map, const struct export_options *options,
                struct exported_files *files, struct fault *fault) {
    if (map_is_generated(map))
        return FAIL(fault, ISOBAKE_BAD_REQUEST,
                    "the map is an endless generated world, and Tiled's files cannot hold one");
    if (!map->def->has_palette)
        return write_files(map, options, files, fault);
    struct map *drawn = map_with_drawn_tiles(map, fault);
    bool ok = drawn && write_files(drawn, options, files, fault);
    map_unref(drawn);
    return ok;
}

void exported_files_finish(struct exported_files *files) {
    for (size_t i = 0; i < files->count; i++)
        free(files->items[i].bytes);
    free(files->items);
    *files = (struct exported_files){0};
}
