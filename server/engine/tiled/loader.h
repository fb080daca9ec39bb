/* The state of one load, and the readers that turn a document's elements into a map. */
#pragma once

#include "engine/tiled/document.h"
#include "engine/tiled/limits.h"
#include "engine/tiled/tiled.h"

/* One of Tiled's tilesets. Its tiles are in the map's own tileset, from `first_id` on. */
struct tiled_tileset {
    const struct element *element;
    uint32_t first_id, end_id;
    size_t order; /* in the file */
    int32_t offset_x, offset_y;
    double align_x, align_y; /* the point of an object that its position names, from 0 to 1 */
    bool fits_grid, keeps_aspect;
};

enum warning {
    WARNING_PARALLAX,
    WARNING_BLEND_MODE,
    WARNING_TEXT,
    WARNING_SHEET_SIZE,
    WARNING_ANIMATION,
    WARNING_COST,
    WARNING_SNAPPED_OBJECTS,
};

struct loader {
    const struct tiled_options *options;
    struct fault *fault;
    struct sources sources;
    unsigned warnings_given;

    struct map_def *def;
    struct map *map; /* made once `def` has all its layers */
    isobake_grid editor_grid;
    int32_t editor_origin; /* the editor's x of the world's origin */
    struct box used_cells; /* in whole blocks */

    struct tiled_tileset *tilesets; /* by rising id */
    size_t tileset_count, tileset_capacity;
    void *documents, *images, *animations; /* search trees of what is shared */

    /* How much of each limit is used. */
    size_t document_bytes, property_bytes, pixels, tile_pixels, art_pixels, cells;
};

/* Reports only the first warning of each kind in a load. */
void loader_warn(struct loader *loader, enum warning kind, const struct element *where,
                 const char *format, ...) __attribute__((format(printf, 4, 5)));

/* Counts art that is about to be made for `where` against the limit. */
bool loader_charge_art(struct loader *loader, const struct element *where, int64_t w, int64_t h);

/* Counts names and properties against their limit. A template's count once for each object. */
bool loader_charge_text(struct loader *loader, const struct element *where, size_t bytes);

/* The root of the "map", "tileset" or "template" in the file that `reference` names. Each file is
 * parsed once, and lasts as long as the loader. Null on failure. */
const struct element *loader_follow(struct loader *loader, const struct element *reference,
                                    const char *kind);
const struct element *loader_open(struct loader *loader, const char *path, const char *kind);
void loader_finish(struct loader *loader);

/* Adds the properties of `owner`, in place of any of the same name. */
bool read_properties(struct loader *loader, const struct element *owner, struct properties *out);

/* The same for the list or the object that holds them. Either element may be null. */
bool read_property_list(struct loader *loader, const struct element *list,
                        const struct element *types, struct properties *out);

/* The picture of a tileset, a tile or an image layer; 0 by 0 if it has none. `def` owns it. */
bool read_image(struct loader *loader, const struct element *owner, struct image *image);

bool read_tilesets(struct loader *loader, const struct element *map);

/* The map's id for a cell of a template, whose tileset is loaded if the map lacks it. */
bool adopt_template_cell(struct loader *loader, const struct element *template, uint32_t *cell);

/* The tileset of a cell whose tile exists. */
const struct tiled_tileset *tileset_of(const struct loader *loader, uint32_t cell);

/* Adds every layer to `def`, and notes the element of each. */
bool read_layers(struct loader *loader, const struct element *map,
                 const struct element *elements[MAP_MAX_LAYERS]);

bool read_objects(struct loader *loader, const struct element *element, struct layer *layer);
bool read_cells(struct loader *loader, const struct element *element, size_t layer);

/* Where a tile object stands, in the editor's pixels, and how it is stretched and turned. */
struct object_transform {
    uint32_t cell;
    double x, y, w, h, degrees;
};

/* Gives the decal its art and its position. */
bool place_object(struct loader *loader, const struct element *object,
                  struct object_transform transform, struct decal *decal);
