#include "engine/tiled/loader.h"

#include "engine/tiled/canvas.h"
#include "engine/tiled/map_picture.h"
#include "util/log.h"

/* Tiled uses the render order only on orthogonal maps. */
static bool check_render_order(const struct element *map, struct fault *fault) {
    const char *order = element_string(map, "renderorder", "");
    return !*order || !strcmp(order, "right-down") ||
           FAIL_AT(element_child(map, "renderorder"), fault, ISOBAKE_BAD_MAP,
                   "the render order is %.40s; an orthogonal map as an image must have right-down",
                   order);
}

static bool read_stagger(const struct element *map, bool is_image, enum stagger *stagger,
                         struct fault *fault) {
    static const char *const axes[] = {"x", "y", NULL}, *const indices[] = {"odd", "even", NULL};
    static const enum stagger staggers[2][2] = {{STAGGER_X_ODD, STAGGER_X_EVEN},
                                                {STAGGER_Y_ODD, STAGGER_Y_EVEN}};
    const char *orientation = element_string(map, "orientation", "");
    int axis = 1, index = 0;
    *stagger = STAGGER_NONE;
    if (!element_require(map, "orientation", fault))
        return false;
    if (!strcmp(orientation, "isometric"))
        return true;
    if (is_image && !strcmp(orientation, "orthogonal")) {
        *stagger = STAGGER_ORTHOGONAL;
        return check_render_order(map, fault);
    }
    if (strcmp(orientation, "staggered"))
        return FAIL_AT(element_child(map, "orientation"), fault, ISOBAKE_BAD_MAP,
                       "the map is %.40s; only isometric and staggered maps can be drawn",
                       orientation);
    if (!element_word(map, "staggeraxis", axes, &axis, fault) ||
        !element_word(map, "staggerindex", indices, &index, fault))
        return false;
    *stagger = staggers[axis][index];
    return true;
}

static bool read_grid(const struct element *map, int32_t least, isobake_grid *grid,
                      struct fault *fault) {
    return element_require(map, "tilewidth", fault) && element_require(map, "tileheight", fault) &&
           element_int(map, "tilewidth", least, MAP_MAX_TILE_SIZE, &grid->tile_w, fault) &&
           element_int(map, "tileheight", least, MAP_MAX_TILE_SIZE, &grid->tile_h, fault);
}

static bool read_size(const struct element *map, struct map_def *def, struct fault *fault) {
    const int32_t most = TILED_MAX_SIDE;
    int32_t w = 0, h = 0;
    if (!element_bool(map, "infinite", &def->infinite, fault))
        return false;
    int32_t least = def->infinite ? 0 : 1;
    if ((least &&
         !(element_require(map, "width", fault) && element_require(map, "height", fault))) ||
        !element_int(map, "width", least, most, &w, fault) ||
        !element_int(map, "height", least, most, &h, fault))
        return false;
    def->cells = (struct box){0, 0, w, h};
    def->editor_width = w;
    def->editor_height = h;
    return def->infinite || (int64_t)w * h <= MAP_MAX_CELLS ||
           FAIL_AT(map, fault, ISOBAKE_TOO_LARGE, "the map is %dx%d; the limit is %d cells", w, h,
                   MAP_MAX_CELLS);
}

static bool read_shape(struct loader *loader, const struct element *map) {
    enum stagger stagger;
    isobake_grid editor_grid;
    if (!read_stagger(map, loader->parent != NULL, &stagger, loader->fault))
        return false;
    bool is_staggered = stagger != STAGGER_NONE && stagger != STAGGER_ORTHOGONAL;
    if (!read_grid(map, is_staggered ? 2 : 1, &editor_grid, loader->fault))
        return false;
    isobake_grid grid = editor_grid;
    if (is_staggered)
        grid = (isobake_grid){grid.tile_w & ~1, grid.tile_h & ~1};
    struct map_def *def = loader->def = map_def_create(grid);
    if (!def)
        return fail_no_memory(loader->fault);
    def->tileset.shared = shared_set_ref(loader->options->shared);
    def->stagger = stagger;
    def->editor_grid = editor_grid;
    if (!read_size(map, def, loader->fault))
        return false;
    def->editor_origin =
        stagger ? -map_def_stagger_shift(def) : (int32_t)(def->cells.y1 * grid.tile_w / 2);
    return element_color(map, "backgroundcolor", &def->background, loader->fault) &&
           read_name(loader, map, "class", &def->class_name) &&
           read_properties(loader, map, &def->properties);
}

static void frame_map(struct loader *loader) {
    struct map_def *def = loader->def;
    if (def->infinite)
        def->cells =
            box_is_empty(loader->used_cells) ? (struct box){0, 0, 1, 1} : loader->used_cells;
    def->canvas = canvas_of_tiled_1_8(def);
}

/* Cells come before objects, whose templates may add tilesets after the last id that is in use. */
static bool read_contents(struct loader *loader, const struct element *map) {
    const struct element *layers[MAP_MAX_LAYERS];
    if (!read_shape(loader, map) || (!loader->only_measures && !read_tilesets(loader, map)) ||
        !read_layers(loader, map, layers))
        return false;
    loader->map = map_create(map_def_ref(loader->def), loader->fault);
    if (!loader->map)
        return false;
    for (size_t i = 0; i < loader->def->layer_count; i++)
        if (loader->def->layers[i].kind == LAYER_TILES && !read_cells(loader, layers[i], i) &&
            !loader_carry_on(loader))
            return false;
    frame_map(loader);
    if (loader->only_measures)
        return true;
    if (!read_objects(loader, map, layers))
        return false;
    map_def_count_data(loader->def);
    map_seal(loader->map);
    return loader->parent || read_spare_images(loader);
}

static struct map *read_map(struct loader *loader, const struct element *root) {
    bool ok = root && read_contents(loader, root);
    report_problems(loader, ok);
    struct map *map = ok ? map_ref(loader->map) : NULL;
    loader_finish(loader);
    return map;
}

static bool check_nesting(const struct loader *loader) {
    const char *name = source_name(&loader->sources, loader->path);
    int depth = 0;
    for (const struct loader *outer = loader->parent; outer; outer = outer->parent, depth++)
        if (outer->path && !strcmp(outer->path, loader->path))
            return FAIL(loader->fault, ISOBAKE_BAD_MAP,
                        "a cycle: the map %s is used as an image inside itself", name);
    return depth <= TILED_MAX_NESTING ||
           FAIL(loader->fault, ISOBAKE_BAD_MAP,
                "%s: maps that are used as images nest more than %d deep", name, TILED_MAX_NESTING);
}

static bool frame_picture(struct loader *outer, const struct map *map, bool only_measures,
                          struct image *image) {
    struct box box = canvas_of_tiled_1_9(map->def);
    int64_t w = box.x1 - box.x0, h = box.y1 - box.y0;
    if (max64(w, h) > IMAGE_MAX_SIDE || w * h > IMAGE_MAX_PIXELS || box_is_empty(box))
        return FAIL(outer->fault, ISOBAKE_BAD_MAP,
                    "as an image, a map may have 1 to %d pixels a side and %d in all",
                    IMAGE_MAX_SIDE, IMAGE_MAX_PIXELS);
    *image = (struct image){.w = (int32_t)w, .h = (int32_t)h};
    if (only_measures)
        return true;
    outer->used.map_pixels += budget_pixels(w, h);
    if (outer->used.map_pixels > TILED_MAX_MAP_PIXELS)
        return FAIL(outer->fault, ISOBAKE_TOO_LARGE,
                    "the maps that are used as images have more than %d pixels in all",
                    TILED_MAX_MAP_PIXELS);
    return paint_map_picture(map, box, image, outer->fault);
}

/* The inner map counts against the outer one's limits, or nesting would multiply them. */
static bool read_map_as_image(struct loader *outer, const char *path, bool only_measures,
                              struct image *image) {
    struct tiled_options options = {.served_files = outer->options->served_files,
                                    .shared = outer->options->shared};
    struct loader loader = {.options = &options,
                            .fault = outer->fault,
                            .sources = outer->sources,
                            .path = path,
                            .parent = outer,
                            .only_measures = only_measures,
                            .read_map_as_image = read_map_as_image,
                            .used = outer->used};
    *image = (struct image){0};
    if (!check_nesting(&loader))
        return false;
    struct map *map = read_map(&loader, loader_open(&loader, path, "map"));
    outer->used = loader.used;
    outer->has_broken_file |= loader.has_broken_file;
    bool ok = map && frame_picture(outer, map, only_measures, image);
    map_unref(map);
    if (!ok)
        image_finish(image);
    return ok;
}

struct map *tiled_load(const char *path, const struct tiled_options *options, struct fault *fault) {
    static const struct tiled_options defaults;
    char located[PATH_MAX];
    struct loader loader = {.options = options ? options : &defaults,
                            .fault = fault,
                            .path = located,
                            .read_map_as_image = read_map_as_image};
    if (!sources_init(&loader.sources, loader.options->root, loader.options->files, fault) ||
        !source_locate(&loader.sources, NULL, path, located, fault))
        return NULL;
    return read_map(&loader, loader_open(&loader, located, "map"));
}

struct map *tiled_load_documents(const struct map_documents *documents,
                                 const struct tiled_options *options, struct fault *fault) {
    struct loader loader = {
        .options = options, .fault = fault, .sources.has_no_files = true, .in_memory = documents};
    struct map *map = read_map(&loader, documents->map->root);
    if (!map && fault->status == ISOBAKE_BAD_MAP)
        fault->status = ISOBAKE_BAD_REQUEST;
    return map;
}

void tiled_log_warning(void *context, const char *message) {
    (void)context;
    log_warning("%s", message);
}
