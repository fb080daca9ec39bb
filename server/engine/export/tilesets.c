/* Every tileset goes into the map's own file, under the ids that it has now. */
#include "engine/export/exporter.h"

static void write_animation(struct markup *out, const struct editor_tileset *tileset,
                            const struct tile *tile) {
    const struct animation_clock *clock = tile->clock;
    (out->json ? markup_open_list : markup_open)(out, "animation");
    for (uint32_t i = 0; i < clock->frame_count; i++) {
        int64_t duration = clock->ends_ms[i] - (i ? clock->ends_ms[i - 1] : 0);
        bool stops = duration == INT32_MAX && i == clock->frame_count - 1;
        markup_open(out, "frame");
        markup_int(out, "tileid", tile->frame_ids[i] - tileset->first_id);
        markup_int(out, "duration", stops ? 0 : duration);
        markup_close(out);
    }
    (out->json ? markup_close_list : markup_close)(out);
}

static void write_collision_shapes(struct exporter *exporter, const struct tile *tile) {
    struct markup *out = &exporter->out;
    markup_open_child(out, "objectgroup");
    markup_string(out, "draworder", "index");
    if (out->json) {
        markup_string(out, "type", "objectgroup");
        markup_bool(out, "visible", true);
        markup_int(out, "opacity", 1);
    }
    write_objects(exporter, tile->shapes, tile->shape_count);
    markup_close(out);
}

/* A tile that was cut from a larger image gets a file of its own, which Tiled 1.8 can read too. One
 * whose image was missing stays so. */
static void write_tile(struct exporter *exporter, const struct editor_tileset *tileset, uint32_t id,
                       const struct tile *tile) {
    struct markup *out = &exporter->out;
    if (tile->is_from_sheet && !tile->class_name && !tile->properties.count && !tile->shape_count &&
        !tile->clock)
        return;
    markup_open(out, "tile");
    markup_int(out, "id", id - tileset->first_id);
    markup_name(out, "type", tile->class_name);
    write_properties(out, &tile->properties);
    if (tile->is_missing)
        write_missing_image(out);
    else if (!tile->is_from_sheet)
        write_source_image(exporter, tileset->name, tile->source,
                           box_moved((struct box){0, 0, tile->image.w, tile->image.h},
                                     tile->source_x, tile->source_y));
    if (tile->shape_count)
        write_collision_shapes(exporter, tile);
    if (tile->clock)
        write_animation(out, tileset, tile);
    markup_close(out);
}

static uint32_t end_of_ids(const struct tileset *tiles, const struct editor_tileset *tileset) {
    return (uint32_t)min64(tileset->end_id, (int64_t)tiles->capacity);
}

static void write_layout(struct markup *out, const struct tileset *tiles,
                         const struct editor_tileset *tileset) {
    const struct source_image *sheet = tileset->sheet;
    int64_t w = max64(tileset->tile_w, 1), h = max64(tileset->tile_h, 1), count = 0, columns = 0;
    if (sheet) {
        int64_t spare = tileset->spacing - tileset->margin;
        columns = max64(0, (sheet->w + spare) / (w + tileset->spacing));
        count = columns * max64(0, (sheet->h + spare) / (h + tileset->spacing));
    }
    for (uint32_t id = tileset->first_id; !sheet && id < end_of_ids(tiles, tileset); id++) {
        const struct tile *tile = tileset_find(tiles, id);
        count += tile != NULL;
        w = max64(w, tile ? tile->image.w : 0);
        h = max64(h, tile ? tile->image.h : 0);
    }
    markup_int(out, "tilewidth", w);
    markup_int(out, "tileheight", h);
    markup_int(out, "spacing", tileset->spacing);
    markup_int(out, "margin", tileset->margin);
    markup_int(out, "tilecount", count);
    markup_int(out, "columns", columns);
}

static void write_style(struct markup *out, const struct editor_tileset *tileset) {
    static const char *const alignments[3][3] = {{"topleft", "top", "topright"},
                                                 {"left", "center", "right"},
                                                 {"bottomleft", "bottom", "bottomright"}};
    markup_string(out, "objectalignment",
                  alignments[(int)(tileset->align_y * 2)][(int)(tileset->align_x * 2)]);
    if (tileset->fits_grid)
        markup_string(out, "tilerendersize", "grid");
    if (tileset->keeps_aspect)
        markup_string(out, "fillmode", "preserve-aspect-fit");
    if (tileset->offset_x || tileset->offset_y) {
        markup_open_child(out, "tileoffset");
        markup_int(out, "x", tileset->offset_x);
        markup_int(out, "y", tileset->offset_y);
        markup_close(out);
    }
    if (tileset->shape_grid.tile_w) {
        markup_open_child(out, "grid");
        markup_string(out, "orientation", "isometric");
        markup_int(out, "width", tileset->shape_grid.tile_w);
        markup_int(out, "height", tileset->shape_grid.tile_h);
        markup_close(out);
    }
}

static void write_tileset(struct exporter *exporter, const struct editor_tileset *tileset) {
    const struct tileset *tiles = &exporter->map->def->tileset;
    const struct source_image *sheet = tileset->sheet;
    struct markup *out = &exporter->out;
    markup_open(out, "tileset");
    markup_int(out, "firstgid", tileset->first_id);
    markup_string(out, "name", name_or_empty(tileset->name));
    markup_name(out, "class", tileset->class_name);
    write_layout(out, tiles, tileset);
    write_style(out, tileset);
    write_properties(out, &tileset->properties);
    if (sheet)
        write_source_image(exporter, tileset->name, sheet, (struct box){0, 0, sheet->w, sheet->h});
    markup_open_list(out, "tiles");
    for (uint32_t id = tileset->first_id; id < end_of_ids(tiles, tileset) && !out->failed; id++)
        if (tileset_find(tiles, id))
            write_tile(exporter, tileset, id, tileset_find(tiles, id));
    markup_close_list(out);
    markup_close(out);
}

void write_tilesets(struct exporter *exporter) {
    const struct map_def *def = exporter->map->def;
    markup_open_list(&exporter->out, "tilesets");
    for (size_t i = 0; i < def->editor_tileset_count && !exporter->out.failed; i++)
        write_tileset(exporter, &def->editor_tilesets[i]);
    markup_close_list(&exporter->out);
}
