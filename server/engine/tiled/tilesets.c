#include "engine/tiled/loader.h"

#include "base/array.h"
#include "engine/map/palette.h"

#include <math.h>
#include <stdlib.h>

static struct loaded_tileset *loaded_of(const struct loader *loader,
                                        const struct editor_tileset *tileset) {
    return &loader->tilesets[tileset - loader->def->editor_tilesets];
}

static const struct element *element_of(const struct loader *loader,
                                        const struct editor_tileset *tileset) {
    return loaded_of(loader, tileset)->element;
}

static struct tile *tile_in(struct loader *loader, const struct editor_tileset *tileset,
                            int32_t local_id) {
    uint32_t id = tileset->first_id + (uint32_t)local_id;
    return id < tileset->end_id ? tileset_find(&loader->def->tileset, id) : NULL;
}

/* An image that grew after the map was saved has tiles whose ids belong to the next tileset. */
static bool add_tile(struct loader *loader, const struct editor_tileset *tileset, int32_t local_id,
                     struct source_image *source, struct box part, bool is_from_sheet) {
    uint32_t id = tileset->first_id + (uint32_t)local_id;
    if (id >= tileset->end_id)
        return true;
    struct tile *tile = tileset_add(&loader->def->tileset, id, loader->fault);
    if (!tile || !charge_tile(loader))
        return element_blame(element_of(loader, tileset), loader->fault);
    tile->source = source;
    tile->source_x = (int32_t)part.x0;
    tile->source_y = (int32_t)part.y0;
    tile->image =
        (struct image){.w = (int32_t)(part.x1 - part.x0), .h = (int32_t)(part.y1 - part.y0)};
    tile->is_from_sheet = is_from_sheet;
    tile->offset_x = tileset->offset_x;
    tile->offset_y = tileset->offset_y;
    tile->keeps_aspect = tileset->keeps_aspect;
    tile->draw_w = tileset->fits_grid ? loader->def->editor_grid.tile_w : 0;
    tile->draw_h = tileset->fits_grid ? loader->def->editor_grid.tile_h : 0;
    int32_t *longest = &loaded_of(loader, tileset)->longest_side;
    *longest = (int32_t)max64(*longest, tileset->fits_grid ? max64(tile->draw_w, tile->draw_h)
                                                           : max64(tile->image.w, tile->image.h));
    return true;
}

static bool add_missing(struct loader *loader, const struct editor_tileset *tileset,
                        int32_t local_id, struct problem *problem) {
    uint32_t id = tileset->first_id + (uint32_t)local_id;
    return id >= tileset->end_id || add_missing_tile(loader, id, problem) ||
           element_blame(element_of(loader, tileset), loader->fault);
}

static bool cut_sheet(struct loader *loader, struct editor_tileset *tileset) {
    const struct source_image *image = tileset->sheet;
    const struct element *element = element_of(loader, tileset);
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
    tileset->tile_w = w;
    tileset->tile_h = h;
    tileset->margin = margin;
    tileset->spacing = spacing;
    int32_t columns = (int32_t)max64(0, (image->w - margin + spacing) / (w + spacing));
    int32_t count = columns * (int32_t)max64(0, (image->h - margin + spacing) / (h + spacing));
    if (count > TILESET_MAX_ID)
        return FAIL_AT(element, fault, ISOBAKE_TOO_LARGE, "the tileset has more than %d tiles",
                       TILESET_MAX_ID);
    if (!count && loader->in_memory)
        return FAIL_AT(element, fault, ISOBAKE_BAD_MAP,
                       "image is %dx%d, which holds no tile of %dx%d within a margin of %d",
                       image->w, image->h, w, h, margin);
    if (saved_columns > 0 && saved_columns != columns)
        loader_warn(loader, WARNING_SHEET_SIZE, element,
                    "the tileset was saved with %d columns, but its image now has %d",
                    saved_columns, columns);
    for (int32_t i = 0; i < min64(count, tileset->end_id - tileset->first_id); i++)
        if (!add_tile(loader, tileset, i, tileset->sheet,
                      box_moved((struct box){0, 0, w, h}, margin + i % columns * (w + spacing),
                                margin + i / columns * (h + spacing)),
                      true))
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

static bool read_rectangle(const struct element *element, const struct source_image *image,
                           struct box *part, struct fault *fault) {
    int32_t x = 0, y = 0, w = 0, h = 0;
    if (!element_int(element, "x", 0, image->w - 1, &x, fault) ||
        !element_int(element, "y", 0, image->h - 1, &y, fault) ||
        !element_int(element, "width", 0, image->w - x, &w, fault) ||
        !element_int(element, "height", 0, image->h - y, &h, fault))
        return false;
    *part = (struct box){x, y, w ? x + w : image->w, h ? y + h : image->h};
    return true;
}

/* A tile whose image is missing still has its class, properties and shapes. */
static bool read_own_image(struct loader *loader, const struct editor_tileset *tileset,
                           const struct element *element, int32_t id) {
    struct source_image *image;
    struct problem *problem;
    struct box part;
    if (!read_image(loader, element, &image, &problem))
        return false;
    if (image && read_rectangle(element, image, &part, loader->fault))
        return add_tile(loader, tileset, id, image, part, false);
    if (image) {
        problem = note_problem(loader, WARNING_TILE, NULL);
        if (!problem)
            return false;
    }
    problem = problem ? problem : loaded_of(loader, tileset)->problem;
    return !problem || add_missing(loader, tileset, id, problem);
}

/* In a file such an id is stale, but from a game it is a mistake. */
static bool refuse_tile(const struct element *where, int32_t id, struct fault *fault) {
    return FAIL_AT(where, fault, ISOBAKE_BAD_MAP, "tiles: the tileset has no tile with the id %d",
                   id);
}

static bool read_animation(struct loader *loader, const struct editor_tileset *tileset,
                           const struct element *animation, struct tile *tile) {
    uint32_t ids[MAP_MAX_FRAMES], durations[MAP_MAX_FRAMES], count = 0;
    /* Tiled does not animate the tiles of a map that is used as an image. */
    if (loader->parent || loaded_of(loader, tileset)->problem)
        return true;
    element_for_each (frame, animation, NULL, "frame") {
        int32_t id = 0, duration = 0;
        if (!element_int(frame, "tileid", 0, TILESET_MAX_ID, &id, loader->fault) ||
            !element_int(frame, "duration", 0, INT32_MAX, &duration, loader->fault))
            return false;
        if (count == MAP_MAX_FRAMES)
            return FAIL_AT(frame, loader->fault, ISOBAKE_TOO_LARGE,
                           "the animation has more than %d frames", MAP_MAX_FRAMES);
        if (!tile_in(loader, tileset, id) && loader->in_memory)
            return refuse_tile(frame, id, loader->fault);
        if (!tile_in(loader, tileset, id)) {
            loader_warn(loader, WARNING_ANIMATION, frame,
                        "an animation is not played: its tileset has no tile %d", id);
            return true;
        }
        if (!charge_tile(loader))
            return element_blame(frame, loader->fault);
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

/* A game may mean something else by "cost", so a value that is no valid cost is only a warning. */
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

static bool read_collision_shapes(struct loader *loader, const struct element *group,
                                  struct tile *tile) {
    element_for_each (element, group, "objects", "object") {
        struct map_object *shape = object_create();
        bool usable = false;
        bool ok = shape && ARRAY_RESERVE(tile->shapes, tile->shape_capacity, tile->shape_count + 1)
                      ? read_object(loader, NULL, element, shape, &usable)
                      : fail_no_memory(loader->fault);
        if (ok && usable)
            tile->shapes[tile->shape_count++] = object_ref(shape);
        object_unref(shape);
        if (!ok)
            return false;
    }
    return true;
}

/* This comes after all images, since an animation may show a tile that is listed later. */
static bool read_details(struct loader *loader, const struct editor_tileset *tileset) {
    int32_t id = 0;
    element_for_each (element, element_of(loader, tileset), "tiles", "tile") {
        if (!read_tile_id(element, &id, loader->fault))
            return false;
        struct tile *tile = tile_in(loader, tileset, id);
        if (!tile && loader->in_memory)
            return refuse_tile(element, id, loader->fault);
        if (!tile)
            continue;
        if (!read_class(loader, element, &tile->class_name) ||
            !read_properties(loader, element, &tile->properties) ||
            !read_collision_shapes(loader, element_child(element, "objectgroup"), tile) ||
            !read_animation(loader, tileset, element_child(element, "animation"), tile))
            return false;
        read_cost(loader, element, tile);
    }
    const struct element *old_types =
        element_child(element_of(loader, tileset), "tilepropertytypes");
    element_for_each (list, element_child(element_of(loader, tileset), "tileproperties"), NULL,
                      NULL) {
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

static bool read_style(struct loader *loader, struct editor_tileset *tileset) {
    static const char *const alignments[] = {"topleft",     "top",         "topright",   "left",
                                             "center",      "right",       "bottomleft", "bottom",
                                             "bottomright", "unspecified", NULL};
    static const char *const sizes[] = {"tile", "grid", NULL};
    static const char *const fills[] = {"stretch", "preserve-aspect-fit", NULL};
    enum { BOTTOM_LEFT = 6, BOTTOM = 7, UNSPECIFIED = 9 };
    const struct element *element = element_of(loader, tileset),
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

/* A tileset's grid changes no pixel, so an invalid one is ignored. */
static isobake_grid shape_grid_of(const struct element *element) {
    isobake_grid grid = {0};
    struct fault ignored;
    bool ok = !strcmp(element_string(element, "orientation", ""), "isometric") &&
              element_int(element, "width", 1, IMAGE_MAX_SIDE, &grid.tile_w, &ignored) &&
              element_int(element, "height", 1, IMAGE_MAX_SIDE, &grid.tile_h, &ignored);
    return ok && grid.tile_w && grid.tile_h ? grid : (isobake_grid){0};
}

static bool read_contents(struct loader *loader, struct editor_tileset *tileset) {
    const struct element *own = element_of(loader, tileset);
    tileset->shape_grid = shape_grid_of(element_child(own, "grid"));
    if (!read_name(loader, own, "name", &tileset->name) ||
        !read_name(loader, own, "class", &tileset->class_name) ||
        !read_properties(loader, own, &tileset->properties) || !read_style(loader, tileset) ||
        !read_image(loader, own, &tileset->sheet, &loaded_of(loader, tileset)->problem) ||
        (tileset->sheet && !cut_sheet(loader, tileset)))
        return false;
    /* A game hears at once of a broken sheet, whether or not its map uses that yet. */
    if (loader->in_memory && tileset->sheet &&
        !read_pixels(loader, tileset->sheet, &loaded_of(loader, tileset)->problem))
        return false;
    element_for_each (element, element_of(loader, tileset), "tiles", "tile") {
        int32_t id = 0;
        if (!read_tile_id(element, &id, loader->fault) ||
            !read_own_image(loader, tileset, element, id))
            return false;
    }
    return read_details(loader, tileset);
}

static bool read_tileset(struct loader *loader, struct editor_tileset *tileset) {
    struct loaded_tileset *loaded = loaded_of(loader, tileset);
    if (!loaded->element || read_contents(loader, tileset))
        return true;
    if (loader->fault->status != ISOBAKE_BAD_MAP)
        return false;
    loaded->problem = note_problem(loader, WARNING_TILESET, NULL);
    return loaded->problem != NULL;
}

struct tileset_entry {
    struct loaded_tileset loaded;
    uint32_t first_id;
    size_t order; /* in the file */
};

/* A map's entry for a tileset holds either the tileset or the name of its file. */
static bool read_entry(struct loader *loader, const struct element *element,
                       struct tileset_entry *entry) {
    const struct element *source = element_child(element, "source");
    int32_t first_id = 1;
    if (!element_int(element, "firstgid", 1, TILESET_MAX_ID, &first_id, loader->fault))
        return false;
    entry->loaded = (struct loaded_tileset){.element = element};
    entry->first_id = (uint32_t)first_id;
    return !source ||
           loader_follow(loader, source, "tileset", &entry->loaded.element, &entry->loaded.problem);
}

/* The ids of the tileset before it end where its own begin. */
static bool append_tileset(struct loader *loader, const struct tileset_entry *entry) {
    struct map_def *def = loader->def;
    size_t count = def->editor_tileset_count;
    if (!ARRAY_RESERVE(loader->tilesets, loader->tileset_capacity, count + 1) ||
        !ARRAY_RESERVE(def->editor_tilesets, def->editor_tileset_capacity, count + 1))
        return fail_no_memory(loader->fault);
    if (count)
        def->editor_tilesets[count - 1].end_id = entry->first_id;
    loader->tilesets[count] = entry->loaded;
    def->editor_tilesets[def->editor_tileset_count++] = (struct editor_tileset){
        .first_id = entry->first_id, .end_id = CELL_ID_MASK, .align_x = 0.5, .align_y = 1};
    return true;
}

/* Of two with the same first id, the later one has the tiles. */
static int compare_entries(const void *left, const void *right) {
    const struct tileset_entry *a = left, *b = right;
    if (a->first_id != b->first_id)
        return a->first_id < b->first_id ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

bool read_tilesets(struct loader *loader, const struct element *map) {
    struct tileset_entry *entries = NULL;
    size_t count = 0, capacity = 0;
    bool ok = true;
    element_for_each (element, map, "tilesets", "tileset") {
        struct tileset_entry entry = {.order = count};
        ok = read_entry(loader, element, &entry) &&
             (ARRAY_RESERVE(entries, capacity, count + 1) || fail_no_memory(loader->fault));
        if (!ok)
            break;
        entries[count++] = entry;
    }
    if (count)
        qsort(entries, count, sizeof *entries, compare_entries);
    for (size_t i = 0; ok && i < count; i++)
        ok = append_tileset(loader, &entries[i]);
    free(entries);
    for (size_t i = 0; ok && i < count; i++)
        ok = read_tileset(loader, &loader->def->editor_tilesets[i]);
    return ok;
}

static uint32_t first_unused_id(const struct map_def *def) {
    uint32_t id = (uint32_t)def->tileset.capacity;
    while (id > 0 && !def->tileset.tiles[id - 1])
        id--;
    size_t count = def->editor_tileset_count;
    return (uint32_t)max64(id, count ? def->editor_tilesets[count - 1].first_id + 1 : 1);
}

static bool is_same_file(const struct loaded_tileset *a, const struct loaded_tileset *b) {
    return a->element == b->element && (a->element || a->problem == b->problem);
}

bool adopt_template_cell(struct loader *loader, const struct element *template, uint32_t *cell) {
    struct map_def *def = loader->def;
    struct tileset_entry own;
    if (!element_require(template, "tileset", loader->fault) ||
        !read_entry(loader, element_child(template, "tileset"), &own))
        return false;
    int32_t local_id = (int32_t)(*cell & CELL_ID_MASK) - (int32_t)own.first_id;
    size_t i = 0;
    while (i < def->editor_tileset_count && !is_same_file(&loader->tilesets[i], &own.loaded))
        i++;
    if (i == def->editor_tileset_count) {
        own.first_id = first_unused_id(def);
        if (!append_tileset(loader, &own) || !read_tileset(loader, &def->editor_tilesets[i]))
            return false;
    }
    uint32_t id = def->editor_tilesets[i].first_id + (uint32_t)local_id;
    if (local_id < 0 || id >= def->editor_tilesets[i].end_id)
        return FAIL_AT(template, loader->fault, ISOBAKE_BAD_MAP,
                       "tile id %u is outside the template's tileset", *cell & CELL_ID_MASK);
    *cell = (*cell & ~CELL_ID_MASK) | id;
    return true;
}
