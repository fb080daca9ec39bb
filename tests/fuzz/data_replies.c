#include "fuzz/data_replies.h"

#include "base/array.h"
#include "fuzz/fuzz.h"

#include <math.h>

/* Reads to its end, for the sanitizer to judge. */
static void check_string(const char *string) {
    EXPECT(string && strlen(string) < INT32_MAX);
}

static void check_bytes(isobake_bytes bytes) {
    if (bytes.size)
        (void)((const volatile char *)bytes.data)[bytes.size - 1];
}

static void check_properties(isobake_properties properties) {
    for (size_t i = 0; i < properties.count; i++) {
        const isobake_property *property = &properties.items[i];
        EXPECT(isobake_find_property(properties, property->name));
        if (property->type == ISOBAKE_PROPERTY_STRING)
            check_string(property->string);
        check_properties(property->members);
    }
}

static size_t check_objects(const isobake_object *first) {
    size_t count = 0;
    for (const isobake_object *object = first; object; object = object->next, count++) {
        check_string(object->name);
        check_string(object->class_name);
        check_string(object->layer);
        check_string(object->text);
        check_properties(object->properties);
        EXPECT(object->shape <= ISOBAKE_SHAPE_TILE && isfinite(object->x) && isfinite(object->d));
        for (size_t i = 0; i < object->point_count; i++)
            EXPECT(isfinite(object->points[i].x) && isfinite(object->points[i].y));
    }
    return count;
}

/* A result is handed out on success, and only then. */
static isobake_status finish(isobake_status status, const void *result) {
    EXPECT((status == ISOBAKE_OK) == (result != NULL));
    isobake_free(result);
    return status;
}

static isobake_status call_hello(isobake_client *client) {
    const isobake_daemon_info *info = NULL;
    isobake_status status = isobake_hello(client, &info, NULL);
    for (size_t i = 0; info && i < info->map_count; i++)
        check_string(info->maps[i]);
    return finish(status, info);
}

static void check_details(const isobake_map_details *details) {
    size_t count = 0;
    for (const isobake_layer *layer = details->layers; layer; layer = layer->next, count++) {
        check_string(layer->name);
        check_properties(layer->properties);
        EXPECT(layer->kind <= ISOBAKE_OTHER_LAYER);
        EXPECT(!layer->parent || (layer->parent >= details->layers && layer->parent < layer));
    }
    EXPECT(count == details->layer_count && details->grid.tile_w > 0);
    for (size_t i = 0; i < details->palette_count; i++)
        check_string(details->palette[i].color);
    for (const isobake_map_warning *warning = details->warnings; warning; warning = warning->next)
        check_string(warning->message);
    check_string(details->reload_error);
    check_properties(details->properties);
}

static isobake_status call_details(isobake_client *client) {
    const isobake_map_details *details = NULL;
    isobake_status status = isobake_describe_map(client, "m", &details, NULL);
    if (details)
        check_details(details);
    return finish(status, details);
}

static isobake_status call_tiles(isobake_client *client) {
    uint32_t cells[4] = {0};
    isobake_tiles tiles = {sizeof tiles, .cells = {0, 0, 2, 2}, .tiles = cells, .revision = -1};
    isobake_status status = isobake_get_tiles(client, "m", &tiles, NULL);
    EXPECT(!status || (tiles.revision == -1 && !cells[0]));
    return status;
}

static isobake_status call_objects(isobake_client *client) {
    const isobake_objects *objects = NULL;
    isobake_object_query query = {.size = sizeof query, .map = "m"};
    isobake_status status = isobake_get_objects(client, &query, &objects, NULL);
    EXPECT(!objects || check_objects(objects->first) == objects->count);
    return finish(status, objects);
}

static isobake_status call_tile_infos(isobake_client *client) {
    const isobake_tile_infos *infos = NULL;
    isobake_status status = isobake_describe_tiles(client, "m", (uint32_t[]){1}, 1, &infos, NULL);
    for (const isobake_tile_info *info = infos ? infos->first : NULL; info; info = info->next) {
        check_string(info->class_name);
        check_properties(info->properties);
        check_objects(info->shapes);
    }
    return finish(status, infos);
}

static isobake_status call_thumbnails(isobake_client *client) {
    const isobake_thumbnails *all = NULL;
    isobake_status status = isobake_get_thumbnails(client, "m", 1, 2, &all, NULL);
    for (const isobake_thumbnail *one = all ? all->first : NULL; one; one = one->next)
        check_bytes(one->png);
    return finish(status, all);
}

static isobake_status call_inspect(isobake_client *client) {
    const isobake_inspection *found = NULL;
    isobake_view view = {.size = sizeof view, .map = "m"};
    isobake_status status = isobake_inspect(client, &view, (isobake_point){1, 2}, 0, &found, NULL);
    if (found && found->art)
        check_properties(found->art->properties);
    if (found && found->sprite)
        check_properties(found->sprite->properties);
    for (size_t i = 0; found && i < found->object_count; i++)
        EXPECT(found->objects[i] >= 0);
    return finish(status, found);
}

static isobake_status call_export(isobake_client *client) {
    const isobake_files *files = NULL;
    isobake_status status = isobake_export_map(client, "m", ISOBAKE_TMX, &files, NULL);
    EXPECT(!files || files->first);
    for (const isobake_file *file = files ? files->first : NULL; file; file = file->next) {
        EXPECT(*file->name && *file->name != '/' && !strstr(file->name, "/../"));
        EXPECT(strncmp(file->name, "../", 3) != 0);
        check_bytes(file->bytes);
    }
    return finish(status, files);
}

bool call_for_data(isobake_client *client, struct text word, isobake_status *status) {
    static const struct {
        const char *word;
        isobake_status (*run)(isobake_client *client);
    } calls[] = {{"hello", call_hello},      {"details", call_details},
                 {"tiles", call_tiles},      {"objects", call_objects},
                 {"kinds", call_tile_infos}, {"inspect", call_inspect},
                 {"export", call_export},    {"thumbnails", call_thumbnails}};
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        if (text_is(word, calls[i].word)) {
            *status = calls[i].run(client);
            return true;
        }
    }
    return false;
}
