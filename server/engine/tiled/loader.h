/* The state of one load, and the readers that turn a document's elements into a map. */
#pragma once

#include "engine/map/object_art.h"
#include "engine/tiled/document.h"
#include "engine/tiled/limits.h"
#include "engine/tiled/tiled.h"

enum warning {
    WARNING_PARALLAX,
    WARNING_BLEND_MODE,
    WARNING_TEXT,
    WARNING_SHEET_SIZE,
    WARNING_ANIMATION,
    WARNING_COST,
    WARNING_SNAPPED_OBJECTS,
    WARNING_SHAPE,
};

struct loader {
    const struct tiled_options *options;
    struct fault *fault;
    struct sources sources;
    const struct map_documents *in_memory; /* null for a file */
    unsigned warnings_given;

    struct map_def *def;
    struct map *map;       /* made once `def` has all its layers */
    struct box used_cells; /* in whole blocks */

    const struct element **tilesets; /* one for each of the definition's `editor_tilesets` */
    size_t tileset_capacity;
    void *documents, *images; /* search trees of what is shared */
    struct object_art_set art;

    /* How much of each limit is used. */
    size_t document_bytes, property_bytes, pixels, tile_pixels, cells;
};

/* Reports only the first warning of each kind in a load. */
void loader_warn(struct loader *loader, enum warning kind, const struct element *where,
                 const char *format, ...) __attribute__((format(printf, 4, 5)));

/* Counts names and properties against their limit. A template's count once for each object. */
bool loader_charge_text(struct loader *loader, const struct element *where, size_t bytes);

/* The root of the "map", "tileset" or "template" in the file that `reference` names. Each file is
 * parsed once, and lasts as long as the loader. Null on failure. */
const struct element *loader_follow(struct loader *loader, const struct element *reference,
                                    const char *kind);
const struct element *loader_open(struct loader *loader, const char *path, const char *kind);
void loader_finish(struct loader *loader);

/* Keeps the text of the child `key`, unless it is absent or empty. */
bool read_name(struct loader *loader, const struct element *owner, const char *key, char **name);

/* That of an object or a tile, which Tiled has called both "type" and "class". */
bool read_class(struct loader *loader, const struct element *owner, char **name);

/* Adds the properties of `owner`, in place of any of the same name. */
bool read_properties(struct loader *loader, const struct element *owner, struct properties *out);

/* The same for the list or the object that holds them. Either element may be null. */
bool read_property_list(struct loader *loader, const struct element *list,
                        const struct element *types, struct properties *out);

/* Adds one. Its `type` is Tiled's, or null to go by the value. `item` is the element that holds the
 * name, the type and the value, or null if there is only the value. */
bool read_property(struct loader *loader, const char *name, const char *type,
                   const struct element *item, const struct element *value, struct properties *out);

/* The picture of a tileset, a tile or an image layer; 0 by 0 if it has none. `def` owns it. */
bool read_image(struct loader *loader, const struct element *owner, struct image *image);

bool read_tilesets(struct loader *loader, const struct element *map);

/* The map's id for a cell of a template, whose tileset is loaded if the map lacks it. */
bool adopt_template_cell(struct loader *loader, const struct element *template, uint32_t *cell);

/* Adds every layer to `def`, and notes the element of each. */
bool read_layers(struct loader *loader, const struct element *map,
                 const struct element *elements[MAP_MAX_LAYERS]);

/* Each fills one layer of `map`: an object or an image layer, and a tile layer. */
bool read_objects(struct loader *loader, const struct element *element, size_t layer);
bool read_cells(struct loader *loader, const struct element *element, size_t layer);

/* Once all objects are read: gives an id to each that has none, as Tiled does. */
void number_objects(struct loader *loader, const struct element *map);

/* Fills a new object from its element, over that of its template if `model` is not null. Its `cell`
 * is set already. If it shows no tile and cannot be read, that is a warning and `*usable` is false.
 */
bool read_object(struct loader *loader, const struct element *model, const struct element *element,
                 struct map_object *object, bool *usable);
