#include "engine/put_tileset.h"

#include "base/array.h"
#include "engine/tiled/builder.h"

/* A map of one empty cell, whose only tileset is the first of its documents. */
static bool build_trial_map(struct builder *builder, struct fault *fault) {
    static const char *const fields[][2] = {{"orientation", "isometric"},
                                            {"width", "1"},
                                            {"height", "1"},
                                            {"tilewidth", "64"},
                                            {"tileheight", "32"}};
    bool ok = builder_start(builder, "", fault);
    for (size_t i = 0; ok && i < COUNT_OF(fields); i++)
        ok = builder_add(builder, ELEMENT_STRING, fields[i][0], text_of(fields[i][1]));
    return ok && builder_open(builder, ELEMENT_ARRAY, "tilesets") &&
           builder_open(builder, ELEMENT_OBJECT, "") &&
           builder_add(builder, ELEMENT_STRING, "source", text_of("0"));
}

static bool try_tileset(struct task *task, void *state) {
    const struct document *tileset = ((const struct put_tileset_request *)state)->document;
    struct builder builder = {0};
    struct map *map = NULL;
    if (build_trial_map(&builder, &task->fault))
        map =
            tiled_load_documents(&(struct map_documents){builder.document, &tileset},
                                 &(struct tiled_options){.checks_every_image = true}, &task->fault);
    bool ok = map != NULL;
    map_unref(map);
    document_destroy(builder.document);
    return ok;
}

static bool install(struct task *task, void *state) {
    struct put_tileset_request *request = state;
    struct engine *engine = engine_of(task);
    size_t before = engine->tilesets.bytes, most = engine->maps.max_bytes;
    size_t of_maps = map_registry_bytes(&engine->maps) - before;
    if (!tileset_registry_put(&engine->tilesets, request->name, request->document,
                              of_maps < most ? most - of_maps : 0, &task->fault))
        return false;
    engine->maps.bytes += engine->tilesets.bytes - before;
    request->document = NULL;
    return true;
}

bool engine_put_tileset(struct task *task, struct put_tileset_request *request) {
    return task_add(task, ON_BACKGROUND, try_tileset, request) &&
           task_add(task, ON_FRAME_THREAD, install, request);
}

void engine_drop_tileset(struct engine *engine, struct text name) {
    engine->maps.bytes -= engine->tilesets.bytes;
    tileset_registry_drop(&engine->tilesets, name);
    engine->maps.bytes += engine->tilesets.bytes;
}
