#include "engine/registry/map_builder.h"

#include "engine/map/biome.h"
#include "engine/map/demo.h"
#include "engine/map/object_edit.h"
#include "engine/worldgen/world.h"
#include "platform/memory.h"

#include <unistd.h>

enum { LARGE_MAP_BYTES = 1 << 20 };

struct map_spec map_spec_of_path(const char *path) {
    bool is_demo = !strcmp(path, DEMO_MAP_NAME) && access(path, F_OK) != 0;
    return (struct map_spec){.origin = is_demo ? MAP_FROM_DEMO : MAP_FROM_FILE, .path = path};
}

/* Nobody else has the new map yet, so it serves as its own draft. */
static struct map *load_documents(const struct map_spec *spec, const struct tiled_options *options,
                                  struct fault *fault) {
    struct map *map = tiled_load_documents(&spec->documents, options, fault);
    if (!map || map_put_objects(map, spec->objects, spec->object_count,
                                options->max_bytes ? options->max_bytes : SIZE_MAX, fault))
        return map;
    map_unref(map);
    return NULL;
}

static struct map *create_map(const struct map_spec *spec, struct file_list *files,
                              struct fault *fault) {
    struct palette meadow;
    biome_palette(BIOME_MEADOW, &meadow);
    const struct palette *palette = spec->palette ? spec->palette : &meadow;
    struct tiled_options tiled = {.root = spec->root,
                                  .files = spec->lists_files ? files : NULL,
                                  .served_files = spec->served_files,
                                  .allows_missing = spec->allows_missing,
                                  .shared = spec->shared_art,
                                  .max_bytes = spec->max_bytes,
                                  .warn = tiled_log_warning};

    switch (spec->origin) {
    case MAP_FROM_GRID:
        return palette_map_create(&spec->grid, palette, fault);
    case MAP_FROM_FILE:
        return tiled_load(spec->path, &tiled, fault);
    case MAP_FROM_DOCUMENTS:
        return load_documents(spec, &tiled, fault);
    case MAP_FROM_GENERATOR:
        return generated_map_create(&spec->worldgen, palette, spec->blocks, fault);
    default:
        return demo_map_create(fault);
    }
}

static bool name_sorted_layers(const struct map_spec *spec, const struct map_def *def,
                               struct shared_string **names, struct fault *fault) {
    for (size_t i = 0; i < spec->sorted.count; i++) {
        struct text name = spec->sorted.items[i];
        if (spec->sorted_layers_needed && !map_def_has_layer(def, name))
            return FAIL(fault, ISOBAKE_BAD_REQUEST, "sorted: the map has no layer '%.*s'",
                        TEXT_ARG(name));
        if (!layer_names_add(names, name, fault))
            return false;
    }
    return true;
}

size_t map_spec_least_bytes(const struct map_spec *spec) {
    if (spec->origin == MAP_FROM_DOCUMENTS)
        return tiled_least_bytes(&spec->documents);
    return spec->origin == MAP_FROM_GRID ? palette_grid_least_bytes(&spec->grid) : 0;
}

bool map_build(struct built_map *built, const struct map_spec *spec, struct fault *fault) {
    struct map *map = built->map = create_map(spec, &built->files, fault);
    if (spec->origin == MAP_FROM_FILE || (map && map_bytes(map) > LARGE_MAP_BYTES))
        release_free_memory();

    struct shared_string *names = NULL;
    bool ok = map && name_sorted_layers(spec, map->def, &names, fault) &&
              sorted_layers_build(&built->sorted_layers, map, names, fault);
    shared_string_unref(names);
    return ok;
}

void built_map_finish(struct built_map *built) {
    sorted_layers_finish(&built->sorted_layers);
    file_list_finish(&built->files);
    sprite_set_unref(built->former_sprites);
    sprite_set_unref(built->sprites);
    map_unref(built->map);
    *built = (struct built_map){0};
}
