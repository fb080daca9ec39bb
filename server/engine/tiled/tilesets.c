#include "engine/tiled/loader.h"

#include "base/array.h"
#include "engine/codecs/decode.h"
#include "engine/map/palette.h"

#include <math.h>
#include <stdlib.h>

static struct tile *tile_in(struct loader *loader, const struct tiled_tileset *tileset,
                            int32_t local_id) {
    uint32_t id = tileset->first_id + (uint32_t)local_id;
    return id < tileset->end_id ? tileset_find(&loader->def->tileset, id) : NULL;
}

/* Scales the tile to the grid. What an unstretched tile leaves over is shared by both sides. */
static void fit_to_grid(struct tile *tile, const struct tiled_tileset *tileset, isobake_grid grid) {
    double scale_x = (double)grid.tile_w / tile->image.w;
    double scale_y = (double)grid.tile_h / tile->image.h;
    if (tileset->keeps_aspect)
        scale_x = scale_y = fmin(scale_x, scale_y);
    tile->draw_w = (int32_t)max64(1, lround(tile->image.w * scale_x));
    tile->draw_h = (int32_t)max64(1, lround(tile->image.h * scale_y));
    double x = floor(tileset->offset_x * scale_x + (grid.tile_w - tile->draw_w) / 2.0 + 0.5);
    double y = floor(tileset->offset_y * scale_y - (grid.tile_h - tile->draw_h) / 2.0 + 0.5);
    tile->offset_x = (int32_t)clamp64((int64_t)x, -MAP_MAX_OFFSET, MAP_MAX_OFFSET);
    tile->offset_y = (int32_t)clamp64((int64_t)y, -MAP_MAX_OFFSET, MAP_MAX_OFFSET);
}

/* Small files can ask for much art, by scaling tiles up or by showing one image many times. */
static bool charge_tile(struct loader *loader, const struct element *where,
                        const struct tile *tile) {
    loader->tile_pixels += tile->draw_w ? budget_pixels(tile->draw_w, tile->draw_h)
                                        : budget_pixels(tile->image.w, tile->image.h);
    return loader->tile_pixels <= TILED_MAX_TILE_PIXELS ||
           FAIL_AT(where, loader->fault, ISOBAKE_TOO_LARGE,
                   "the tiles and their frames cover more than %d pixels", TILED_MAX_TILE_PIXELS);
}

/* An image that grew after the map was saved has tiles whose ids belong to the next tileset. */
static bool add_tile(struct loader *loader, const struct tiled_tileset *tileset, int32_t local_id,
                     struct image image) {
    uint32_t id = tileset->first_id + (uint32_t)local_id;
    if (id >= tileset->end_id)
        return true;
    struct tile *tile = tileset_add(&loader->def->tileset, id, loader->fault);
    if (!tile)
        return element_blame(tileset->element, loader->fault);
    tile->image = image;
    tile->offset_x = tileset->offset_x;
    tile->offset_y = tileset->offset_y;
    if (tileset->fits_grid)
        fit_to_grid(tile, tileset, loader->editor_grid);
    return charge_tile(loader, tileset->element, tile);
}

static bool cut_sheet(struct loader *loader, const struct tiled_tileset *tileset,
                      const struct image *image) {
    const struct element *element = tileset->element;
    struct fault *fault = loader->fault;
    int32_t w = 1, h = 1, margin = 0, spacing = 0, saved_columns = 0;
    if (!element_require(element, "tilewidth", fault) ||
        !element_require(element, "tileheight", fault) ||
        !element_int(element, "tilewidth", 1, IMAGE_MAX_SIDE, &w, fault) ||
        !element_int(element, "tileheight", 1, IMAGE_MAX_SIDE, &h, fault) ||
        !element_int(element, "margin", 0, IMAGE_MAX_SIDE, &margin, fault) ||
        !element_int(element, "spacing", 0, IMAGE_MAX_SIDE, &spacing, fault) ||
        !element_int(element, "columns", INT32_MIN, INT32_MAX, &saved_columns, fault))
        return false;
    int32_t columns = (int32_t)max64(0, (image->w - margin + spacing) / (w + spacing));
    int32_t count = columns * (int32_t)max64(0, (image->h - margin + spacing) / (h + spacing));
    if (count > TILESET_MAX_ID)
        return FAIL_AT(element, fault, ISOBAKE_TOO_LARGE, "the tileset has more than %d tiles",
                       TILESET_MAX_ID);
    if (saved_columns > 0 && saved_columns != columns)
        loader_warn(loader, WARNING_SHEET_SIZE, element,
                    "the tileset was saved with %d columns, but its image now has %d",
                    saved_columns, columns);
    for (int32_t i = 0; i < min64(count, tileset->end_id - tileset->first_id); i++)
        if (!add_tile(loader, tileset, i,
                      image_crop(image, margin + i % columns * (w + spacing),
                                 margin + i / columns * (h + spacing), w, h)))
            return false;
    return true;
}

/* Old JSON keeps tiles in an object, by id. */
static bool read_tile_id(const struct element *element, int32_t *id, struct fault *fault) {
    double number;
    if (element->kind == ELEMENT_OBJECT && text_to_number(element->name, &number)) {
        *id = (int32_t)fmax(0, fmin(number, TILESET_MAX_ID));
        return true;
    }
    return element_require(element, "id", fault) &&
           element_int(element, "id", 0, TILESET_MAX_ID, id, fault);
}

static bool read_own_image(struct loader *loader, const struct tiled_tileset *tileset,
                           const struct element *element, int32_t id) {
    struct image image;
    if (!read_image(loader, element, &image))
        return false;
    if (!image.w)
        return true;
    int32_t x = 0, y = 0, w = 0, h = 0;
    if (!element_int(element, "x", 0, image.w - 1, &x, loader->fault) ||
        !element_int(element, "y", 0, image.h - 1, &y, loader->fault) ||
        !element_int(element, "width", 0, image.w - x, &w, loader->fault) ||
        !element_int(element, "height", 0, image.h - y, &h, loader->fault))
        return false;
    return add_tile(loader, tileset, id,
                    image_crop(&image, x, y, w ? w : image.w - x, h ? h : image.h - y));
}

static bool read_animation(struct loader *loader, const struct tiled_tileset *tileset,
                           const struct element *animation, struct tile *tile) {
    uint32_t ids[TILED_MAX_FRAMES], durations[TILED_MAX_FRAMES], count = 0;
    element_for_each (frame, animation, NULL, "frame") {
        int32_t id = 0, duration = 0;
        if (!element_int(frame, "tileid", 0, TILESET_MAX_ID, &id, loader->fault) ||
            !element_int(frame, "duration", 0, INT32_MAX, &duration, loader->fault))
            return false;
        if (count == TILED_MAX_FRAMES)
            return FAIL_AT(frame, loader->fault, ISOBAKE_TOO_LARGE,
                           "the animation has more than %d frames", TILED_MAX_FRAMES);
        if (!tile_in(loader, tileset, id)) {
            loader_warn(loader, WARNING_ANIMATION, frame,
                        "an animation is not played: its tileset has no tile %d", id);
            return true;
        }
        if (!charge_tile(loader, frame, tile_in(loader, tileset, id)))
            return false;
        ids[count] = tileset->first_id + (uint32_t)id;
        durations[count++] = (uint32_t)duration;
        /* Tiled stops for good on a frame that has no duration. */
        if (!duration) {
            durations[count - 1] = INT32_MAX;
            break;
        }
    }
    if (!count || tile->clock)
        return true;
    tile->frame_ids = malloc(count * sizeof *ids);
    if (!tile->frame_ids)
        return fail_no_memory(loader->fault);
    memcpy(tile->frame_ids, ids, count * sizeof *ids);
    tile->clock = tileset_clock(&loader->def->tileset, durations, count);
    return tile->clock || fail_no_memory(loader->fault);
}

/* A game may mean something else by "cost", so a value that is none does not spoil the map. */
static void read_cost(struct loader *loader, const struct element *element, struct tile *tile) {
    const struct property *property = properties_find(&tile->properties, "cost");
    if (!property)
        return;
    double cost = -1;
    if (property->type == PROPERTY_INT)
        cost = (double)property->integer;
    else if (property->type == PROPERTY_FLOAT)
        cost = property->number;
    else if (property->type == PROPERTY_STRING && !text_to_number(property->string, &cost))
        cost = -1;
    if (cost >= 0 && cost <= PALETTE_MAX_COST)
        tile->cost = (uint32_t)ceil(cost);
    else
        loader_warn(loader, WARNING_COST, element,
                    "a tile's cost is not a number from 0 to %d, so paths take it as 1",
                    PALETTE_MAX_COST);
}

/* This comes after all images, since an animation may show a tile that is listed later. */
static bool read_details(struct loader *loader, const struct tiled_tileset *tileset) {
    int32_t id = 0;
    element_for_each (element, tileset->element, "tiles", "tile") {
        if (!read_tile_id(element, &id, loader->fault))
            return false;
        struct tile *tile = tile_in(loader, tileset, id);
        if (!tile)
            continue;
        if (!read_properties(loader, element, &tile->properties) ||
            !read_animation(loader, tileset, element_child(element, "animation"), tile))
            return false;
        read_cost(loader, element, tile);
    }
    const struct element *old_types = element_child(tileset->element, "tilepropertytypes");
    element_for_each (list, element_child(tileset->element, "tileproperties"), NULL, NULL) {
        if (!read_tile_id(list, &id, loader->fault))
            return false;
        struct tile *tile = tile_in(loader, tileset, id);
        if (!tile)
            continue;
        if (!read_property_list(loader, list, element_child(old_types, list->name),
                                &tile->properties))
            return false;
        read_cost(loader, list, tile);
    }
    return true;
}

static bool read_style(struct loader *loader, struct tiled_tileset *tileset) {
    static const char *const alignments[] = {"topleft",     "top",         "topright",   "left",
                                             "center",      "right",       "bottomleft", "bottom",
                                             "bottomright", "unspecified", NULL};
    static const char *const sizes[] = {"tile", "grid", NULL};
    static const char *const fills[] = {"stretch", "preserve-aspect-fit", NULL};
    enum { BOTTOM_LEFT = 6, BOTTOM = 7, UNSPECIFIED = 9 };
    const struct element *element = tileset->element,
                         *offset = element_child(element, "tileoffset");
    struct fault *fault = loader->fault;
    int alignment = UNSPECIFIED, size = 0, fill = 0;
    if (!element_word(element, "objectalignment", alignments, &alignment, fault) ||
        !element_word(element, "tilerendersize", sizes, &size, fault) ||
        !element_word(element, "fillmode", fills, &fill, fault) ||
        !element_int(offset, "x", -MAP_MAX_OFFSET, MAP_MAX_OFFSET, &tileset->offset_x, fault) ||
        !element_int(offset, "y", -MAP_MAX_OFFSET, MAP_MAX_OFFSET, &tileset->offset_y, fault))
        return false;
    if (alignment == UNSPECIFIED)
        alignment = loader->def->stagger == STAGGER_NONE ? BOTTOM : BOTTOM_LEFT;
    div_t place = div(alignment, 3);
    tileset->align_x = place.rem / 2.0;
    tileset->align_y = place.quot / 2.0;
    tileset->fits_grid = size;
    tileset->keeps_aspect = fill;
    return true;
}

static bool read_tileset(struct loader *loader, struct tiled_tileset *tileset) {
    struct image image;
    if (!read_style(loader, tileset) || !read_image(loader, tileset->element, &image) ||
        (image.w && !cut_sheet(loader, tileset, &image)))
        return false;
    element_for_each (element, tileset->element, "tiles", "tile") {
        int32_t id = 0;
        if (!read_tile_id(element, &id, loader->fault) ||
            !read_own_image(loader, tileset, element, id))
            return false;
    }
    return read_details(loader, tileset);
}

/* A map's entry for a tileset holds either the tileset or the name of its file. */
static bool read_entry(struct loader *loader, const struct element *entry,
                       struct tiled_tileset *tileset) {
    const struct element *source = element_child(entry, "source");
    int32_t first_id = 1;
    if (!element_int(entry, "firstgid", 1, TILESET_MAX_ID, &first_id, loader->fault))
        return false;
    *tileset = (struct tiled_tileset){source ? loader_follow(loader, source, "tileset") : entry,
                                      (uint32_t)first_id, .end_id = CELL_ID_MASK};
    return tileset->element != NULL;
}

static bool append_tileset(struct loader *loader, struct tiled_tileset tileset) {
    if (!ARRAY_RESERVE(loader->tilesets, loader->tileset_capacity, loader->tileset_count + 1))
        return fail_no_memory(loader->fault);
    loader->tilesets[loader->tileset_count++] = tileset;
    return true;
}

/* Of two with the same first id, the later one has the tiles. */
static int compare_tilesets(const void *left, const void *right) {
    const struct tiled_tileset *a = left, *b = right;
    if (a->first_id != b->first_id)
        return a->first_id < b->first_id ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

bool read_tilesets(struct loader *loader, const struct element *map) {
    element_for_each (entry, map, "tilesets", "tileset") {
        struct tiled_tileset tileset;
        if (!read_entry(loader, entry, &tileset))
            return false;
        tileset.order = loader->tileset_count;
        if (!append_tileset(loader, tileset))
            return false;
    }
    if (loader->tileset_count)
        qsort(loader->tilesets, loader->tileset_count, sizeof *loader->tilesets, compare_tilesets);
    for (size_t i = 0; i < loader->tileset_count; i++) {
        if (i + 1 < loader->tileset_count)
            loader->tilesets[i].end_id = loader->tilesets[i + 1].first_id;
        if (!read_tileset(loader, &loader->tilesets[i]))
            return false;
    }
    return true;
}

static uint32_t first_unused_id(const struct loader *loader) {
    const struct tileset *set = &loader->def->tileset;
    uint32_t id = (uint32_t)set->capacity;
    while (id > 0 && !set->tiles[id - 1])
        id--;
    return (uint32_t)max64(
        id, loader->tileset_count ? loader->tilesets[loader->tileset_count - 1].first_id + 1 : 1);
}

bool adopt_template_cell(struct loader *loader, const struct element *template, uint32_t *cell) {
    struct tiled_tileset own;
    if (!element_require(template, "tileset", loader->fault) ||
        !read_entry(loader, element_child(template, "tileset"), &own))
        return false;
    int32_t local_id = (int32_t)(*cell & CELL_ID_MASK) - (int32_t)own.first_id;
    size_t i = 0;
    while (i < loader->tileset_count && loader->tilesets[i].element != own.element)
        i++;
    if (i == loader->tileset_count) {
        own.first_id = first_unused_id(loader);
        if (i)
            loader->tilesets[i - 1].end_id = own.first_id;
        if (!append_tileset(loader, own) || !read_tileset(loader, &loader->tilesets[i]))
            return false;
    }
    if (local_id < 0 || !tile_in(loader, &loader->tilesets[i], local_id))
        return FAIL_AT(template, loader->fault, ISOBAKE_BAD_MAP,
                       "tile id %u is outside the template's tileset", *cell & CELL_ID_MASK);
    *cell = (*cell & ~CELL_ID_MASK) | (loader->tilesets[i].first_id + (uint32_t)local_id);
    return true;
}

const struct tiled_tileset *tileset_of(const struct loader *loader, uint32_t cell) {
    const struct tiled_tileset *tileset = loader->tilesets;
    while ((cell & CELL_ID_MASK) >= tileset->end_id)
        tileset++;
    return tileset;
}
