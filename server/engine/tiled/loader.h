/* The state of one load, and the readers that turn a document's elements into a map. */
#pragma once

#include "engine/map/object_art.h"
#include "engine/tiled/document.h"
#include "engine/tiled/limits.h"
#include "engine/tiled/problems.h"
#include "engine/tiled/tiled.h"

struct loader;

/* Gives the picture of the map in a file, or only its size. */
typedef bool map_image_reader(struct loader *outer, const char *path, bool only_measures,
                              struct image *image);

/* What the loader knows about one of the definition's `editor_tilesets`. */
struct loaded_tileset {
    const struct element *element; /* null if its file cannot be read */
    struct problem *problem;       /* null, or what is wrong with its file or its image */
    int32_t longest_side;          /* of any of its tiles */
};

/* An image in a file or inside the map, which is read when a tile first needs it: during the load,
 * or long after. */
struct image_file {
    struct source_image source;
    const char *path;           /* null if it is inside the map */
    size_t root_length;         /* of the prefix of `path` that files must lie under */
    uint32_t color_key;         /* the colour that stands for transparent; 0 for none */
    map_image_reader *read_map; /* if the file is a map */

    /* These are of use only while `loader` is not null. */
    struct loader *loader;
    struct image_file *next;
    const struct element *reference; /* the first element that names this file */
    struct problem *problem;
    char path_bytes[];
};

struct loader {
    const struct tiled_options *options;
    struct fault *fault;
    struct sources sources;
    const char *path; /* of the map, unless it is `in_memory` */
    const struct map_documents *in_memory;

    /* For a map that another map uses as an image. `read_map_as_image` is a function pointer
     * because it calls the whole loader, which would otherwise be a circle of calls. */
    const struct loader *parent;
    bool only_measures; /* its size is all that is wanted */
    map_image_reader *read_map_as_image;

    struct map_def *def;
    struct map *map;       /* made once `def` has all its layers */
    struct box used_cells; /* in whole blocks */

    struct loaded_tileset *tilesets;
    size_t tileset_capacity;
    void *documents, *images, *unreadable; /* search trees, by path */
    struct image_file *first_image, *last_image;
    struct object_art_set art;

    unsigned warnings_given;
    struct problem *first_problem, *last_problem;
    const struct problem *fatal_problem;
    bool has_broken_file; /* one of the options' `served_files` is now broken */

    /* How much of each limit is used. */
    struct {
        size_t document_bytes, property_bytes, tiles, cells, map_pixels, object_art_bytes;
    } used;
};

/* Counts names and properties against their limit. Those of a template count once for each object
 * that uses it. */
bool loader_charge_text(struct loader *loader, const struct element *where, size_t bytes);

/* The root of the "map", "tileset" or "template" in a file. Each file is parsed once, and lasts as
 * long as the loader. Null on failure. */
const struct element *loader_open(struct loader *loader, const char *path, const char *kind);

/* The same for the file that `reference` names. Unless it fails, it sets either `*root` or
 * `*problem`, and the other to null. */
bool loader_follow(struct loader *loader, const struct element *reference, const char *kind,
                   const struct element **root, struct problem **problem);
void loader_finish(struct loader *loader);

/* Keeps the text of the child `key`, unless it is absent or empty. */
bool read_name(struct loader *loader, const struct element *owner, const char *key, char **name);

/* Reads the class of an object or a tile, which Tiled has called both "type" and "class". */
bool read_class(struct loader *loader, const struct element *owner, char **name);

/* Adds the properties of `owner`, in place of any of the same name. */
bool read_properties(struct loader *loader, const struct element *owner, struct properties *out);

/* The same, given the element that holds the properties. `types` has their types where `list` is a
 * JSON object of plain values. Either may be null. */
bool read_property_list(struct loader *loader, const struct element *list,
                        const struct element *types, struct properties *out);

/* Adds one property. Its `type` is Tiled's, or null to go by the value. `item` is the element that
 * holds the name, the type and the value, or null if there is only the value. */
bool read_property(struct loader *loader, const char *name, const char *type,
                   const struct element *item, const struct element *value, struct properties *out);

/* Finds the image of a tileset, a tile or an image layer, which `def` owns. It sets `*image` or
 * `*problem`, or neither if the owner has none. */
bool read_image(struct loader *loader, const struct element *owner, struct source_image **image,
                struct problem **problem);

/* Reads an image's pixels. `*problem` is null if that succeeded. */
bool read_pixels(struct loader *loader, struct source_image *image, struct problem **problem);

/* Reads and keeps the images that nothing uses, if they are small. With the option `report_error`,
 * it reads larger ones too, only to check them. */
bool read_spare_images(struct loader *loader);

/* The tile with that id, made if need be, whose image is missing for this reason. */
struct tile *add_missing_tile(struct loader *loader, uint32_t id, struct problem *problem);

/* Counts a tile or a frame against the limit. */
bool charge_tile(struct loader *loader);

/* Whether a cell's tile exists, or would if its tileset could be read. */
bool knows_tile(const struct loader *loader, uint32_t cell);

/* Reads the images that a known tile shows, or puts markers in their place. */
bool use_tile(struct loader *loader, uint32_t cell, enum use use);

/* Makes a marker for a tile that no tileset has. The loader's fault must already say where it is
 * used. */
bool use_unknown_tile(struct loader *loader, uint32_t cell, enum use use);

/* USE_DRAWN, unless the layer or a group hides what it holds. */
enum use use_of_layer(const struct map_def *def, const struct layer *layer);

bool read_tilesets(struct loader *loader, const struct element *map);

/* The map's id for a cell of a template, whose tileset is loaded if the map lacks it. */
bool adopt_template_cell(struct loader *loader, const struct element *template, uint32_t *cell);

/* Adds every layer to `def`, and notes the element of each. */
bool read_layers(struct loader *loader, const struct element *map,
                 const struct element *elements[MAP_MAX_LAYERS]);

/* Fills one tile layer of `map`. */
bool read_cells(struct loader *loader, const struct element *element, size_t layer);

/* Fills all of its object and image layers. */
bool read_objects(struct loader *loader, const struct element *map,
                  const struct element *const *layers);

/* Fills a new object from its element. `model` is its template's element, which gives the defaults,
 * or null. Its `cell` is set already. If it shows no tile and cannot be read, that is a warning and
 * `*usable` is false. */
bool read_object(struct loader *loader, const struct element *model, const struct element *element,
                 struct map_object *object, bool *usable);
