#include "engine/tiled/loader.h"

#include "util/log.h"

#include <math.h>

static bool read_stagger(const struct element *map, enum stagger *stagger, struct fault *fault) {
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
    const int32_t most = 1 << 19; /* times any tile size, this still fits 32 bits */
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
    if (!read_stagger(map, &stagger, loader->fault) ||
        !read_grid(map, stagger ? 2 : 1, &editor_grid, loader->fault))
        return false;
    isobake_grid grid = editor_grid;
    if (stagger)
        grid = (isobake_grid){grid.tile_w & ~1, grid.tile_h & ~1};
    struct map_def *def = loader->def = map_def_create(grid);
    if (!def)
        return fail_no_memory(loader->fault);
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

/* Around the map's cells, in the editor's pixels. */
static struct box editor_canvas(const struct map_def *def) {
    int64_t tw = def->grid.tile_w, th = def->grid.tile_h;
    int64_t x = def->cells.x0, y = def->cells.y0, w = def->cells.x1 - x, h = def->cells.y1 - y;
    switch (def->stagger) {
    case STAGGER_NONE:
        return box_moved((struct box){0, 0, (w + h) * tw / 2, (w + h) * th / 2},
                         floor_div((x - y - h + def->editor_height) * tw, 2), (x + y) * th / 2);
    case STAGGER_Y_ODD:
    case STAGGER_Y_EVEN:
        return box_moved((struct box){0, 0, w * tw + (h > 1 ? tw / 2 : 0), (h + 1) * th / 2},
                         x * tw, y * th / 2);
    default:
        return box_moved((struct box){0, 0, (w + 1) * tw / 2, h * th + (w > 1 ? th / 2 : 0)},
                         x * tw / 2, y * th);
    }
}

static void frame_map(struct loader *loader) {
    struct map_def *def = loader->def;
    if (def->infinite)
        def->cells =
            box_is_empty(loader->used_cells) ? (struct box){0, 0, 1, 1} : loader->used_cells;
    struct box bare = box_moved(editor_canvas(def), -def->editor_origin, 0);
    def->canvas = bare;
    for (size_t i = 0; i < def->layer_count; i++) {
        const struct layer *layer = &def->layers[i];
        struct box moved = {
            bare.x0 + (int64_t)floor(layer->offset_x), bare.y0 + (int64_t)floor(layer->offset_y),
            bare.x1 + (int64_t)ceil(layer->offset_x), bare.y1 + (int64_t)ceil(layer->offset_y)};
        if (layer->kind != LAYER_GROUP)
            def->canvas = box_union(def->canvas, moved);
    }
}

static bool read_map(struct loader *loader, const struct element *map) {
    const struct element *layers[MAP_MAX_LAYERS];
    if (!read_shape(loader, map) || !read_tilesets(loader, map) ||
        !read_layers(loader, map, layers))
        return false;
    loader->map = map_create(map_def_ref(loader->def), loader->fault);
    if (!loader->map)
        return false;
    for (size_t i = 0; i < loader->def->layer_count; i++) {
        enum layer_kind kind = loader->def->layers[i].kind;
        if ((kind == LAYER_OBJECTS || kind == LAYER_IMAGE) && !read_objects(loader, layers[i], i))
            return false;
    }
    number_objects(loader, map);
    for (size_t i = 0; i < loader->def->layer_count; i++)
        if (loader->def->layers[i].kind == LAYER_TILES && !read_cells(loader, layers[i], i))
            return false;
    frame_map(loader);
    map_seal(loader->map);
    return true;
}

struct map *tiled_load(const char *path, const struct tiled_options *options, struct fault *fault) {
    static const struct tiled_options defaults;
    struct loader loader = {.options = options ? options : &defaults, .fault = fault};
    char located[PATH_MAX];
    if (!sources_init(&loader.sources, loader.options->root, loader.options->files, fault) ||
        !source_locate(&loader.sources, NULL, path, located, fault))
        return NULL;
    const struct element *root = loader_open(&loader, located, "map");
    struct map *map = root && read_map(&loader, root) ? map_ref(loader.map) : NULL;
    loader_finish(&loader);
    return map;
}

struct map *tiled_load_documents(const struct map_documents *documents,
                                 const struct tiled_options *options, struct fault *fault) {
    struct loader loader = {
        .options = options, .fault = fault, .sources.has_no_files = true, .in_memory = documents};
    struct map *map = read_map(&loader, documents->map->root) ? map_ref(loader.map) : NULL;
    loader_finish(&loader);
    if (!map && fault->status == ISOBAKE_BAD_MAP)
        fault->status = ISOBAKE_BAD_REQUEST;
    return map;
}

void tiled_log_warning(void *context, const char *message) {
    (void)context;
    log_warning("%s", message);
}
