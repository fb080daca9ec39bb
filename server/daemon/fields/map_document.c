#include "daemon/fields/map_document.h"

#include "daemon/fields/document_fields.h"
#include "daemon/fields/property_fields.h"
#include "daemon/fields/tileset_document.h"
#include "engine/jobs/deferred_free.h"

#include <inttypes.h>
#include <stdio.h>

struct map_copy {
    struct task *task;
    struct sent_map *fields;
    int64_t width, height;
    size_t tilesets, layers; /* how many have been copied */
    int64_t first_tiles[MAX_TILESETS_OF_MAP];
};

static bool hold_shared_tileset(struct task *task, const wire_value *item,
                                struct shared_tileset **shared) {
    struct text name = {0};
    if (!decode_plain_text(item, "tileset", &name, &task->fault))
        return false;
    if (!name.bytes)
        return true;
    *shared = shared_tileset_ref(tileset_registry_find(&engine_of(task)->tilesets, name));
    return *shared || FAIL(&task->fault, ISOBAKE_BAD_REQUEST,
                           "there is no tileset '%.*s': send it with put_tileset", TEXT_ARG(name));
}

bool decode_shared_tilesets(struct call *call, struct sent_map *fields) {
    struct task *task = &call->task;
    const wire_value *field = wire_find(call->request, "tilesets");
    struct wire_list list = {0};
    if (field && !wire_as_list(field, "tilesets", &list, &task->fault))
        return false;
    if (list.count > MAX_TILESETS_OF_MAP)
        return FAIL(&task->fault, ISOBAKE_TOO_LARGE, "tilesets may have %d at most",
                    MAX_TILESETS_OF_MAP);
    fields->tilesets = task_new_state(task, list.count * sizeof(struct document *), NULL);
    fields->shared = task_new_state(task, list.count * sizeof(struct shared_tileset *), NULL);
    if (!fields->tilesets || !fields->shared)
        return false;
    fields->tileset_count = list.count;
    for (size_t i = 0; i < list.count; i++) {
        if (!hold_shared_tileset(task, &list.items[i], &fields->shared[i])) {
            fault_prefix(&task->fault, "tilesets[%zu]", i);
            return false;
        }
    }
    return true;
}

/* The loader lets the later of two such tilesets hide the other, which a game never means. */
static bool claim_first_tile(struct map_copy *copy, size_t index, const wire_value *item,
                             struct fault *fault) {
    int64_t *first = &copy->first_tiles[index];
    *first = 1;
    if (!wire_optional_int(item, "first_tile", 1, TILESET_MAX_ID, first, fault))
        return false;
    for (size_t i = 0; i < index; i++)
        if (copy->first_tiles[i] == *first)
            return FAIL(fault, ISOBAKE_BAD_REQUEST,
                        "first_tile is %" PRId64 ", as is that of tilesets[%zu]", *first, i);
    return true;
}

static bool copy_tileset_entry(struct builder *builder, const wire_value *item, void *context) {
    struct map_copy *copy = context;
    size_t index = copy->tilesets++;
    const struct document_field fields[] = {
        {"first_tile", "firstgid", FIELD_INT, 1, TILESET_MAX_ID, .is_required = index > 0}, {0}};
    if (!copy_fields(builder, item, fields) ||
        !claim_first_tile(copy, index, item, builder->fault) ||
        !add_number(builder, "source", (double)index))
        return false;
    char name[32];
    snprintf(name, sizeof name, "tilesets[%zu]", index);
    const struct shared_tileset *shared = copy->fields->shared[index];
    copy->fields->tilesets[index] =
        shared ? shared->document : decode_tileset(item, name, builder->fault);
    return copy->fields->tilesets[index] != NULL;
}

static bool copy_cells(struct builder *builder, const wire_value *field,
                       const struct map_copy *copy) {
    struct text cells;
    int64_t size = copy->width * copy->height * (int64_t)sizeof(uint32_t);
    if (!wire_as_bin(field, "tiles", &cells, builder->fault))
        return false;
    if (cells.size != (size_t)size)
        return FAIL(builder->fault, ISOBAKE_BAD_REQUEST,
                    "tiles has %zu bytes, but width %" PRId64 " times height %" PRId64
                    " times 4 is %" PRId64,
                    cells.size, copy->width, copy->height, size);
    return builder_add_data(builder, cells);
}

static item_copier copy_layer;

/* Objects are on the grid, so they are put on the map once it is built, as an edit would be. */
static bool copy_content(struct builder *builder, const wire_value *item, struct text name,
                         struct map_copy *copy) {
    static const struct document_field picture_fields[] = {
        {"repeat_x", "repeatx", .kind = FIELD_BOOL},
        {"repeat_y", "repeaty", .kind = FIELD_BOOL},
        {0}};
    static const struct document_field object_fields[] = {
        {"draw_order", "draworder", FIELD_WORD, .words = "topdown, index"}, {0}};
    const wire_value *tiles = wire_find(item, "tiles"), *objects = wire_find(item, "objects");
    const wire_value *image = wire_find(item, "image"), *layers = wire_find(item, "layers");
    struct object_write model = {
        .layer = name, .has_layer_index = true, .layer_index = copy->layers++};
    struct wire_list list;
    if ((tiles != NULL) + (objects != NULL) + (image != NULL) + (layers != NULL) > 1)
        return FAIL(builder->fault, ISOBAKE_BAD_REQUEST,
                    "it may have only one of tiles, objects, image and layers");
    if (objects)
        return add_string(builder, "type", "objectgroup") &&
               copy_fields(builder, item, object_fields) &&
               wire_as_list(objects, "objects", &list, builder->fault) &&
               decode_object_writes(copy->task, list, &model, &copy->fields->objects);
    if (image)
        return add_string(builder, "type", "imagelayer") && copy_image(builder, item) &&
               copy_fields(builder, item, picture_fields);
    if (layers)
        return add_string(builder, "type", "group") &&
               copy_list(builder, item, "layers", "layers", copy_layer, copy);
    return add_string(builder, "type", "tilelayer") && copy_cells(builder, tiles, copy);
}

static bool copy_layer(struct builder *builder, const wire_value *item, void *context) {
    static const struct document_field fields[] = {
        {"name", "name", .kind = FIELD_TEXT},
        {"class", "class", .kind = FIELD_TEXT},
        {"visible", "visible", .kind = FIELD_BOOL},
        {"opacity", "opacity", FIELD_NUMBER, 0, .max = 1},
        {"tint", "tintcolor", .kind = FIELD_COLOR},
        {0}};
    struct map_copy *copy = context;
    struct fault *fault = builder->fault;
    const wire_value *offset_field = wire_find(item, "offset");
    isobake_point offset = {0};
    struct text name = text_of("");
    bool sorted = false;
    if (copy->layers == MAP_MAX_LAYERS)
        return FAIL(fault, ISOBAKE_TOO_LARGE, "the map has more than %d layers", MAP_MAX_LAYERS);
    if (!decode_plain_text(item, "name", &name, fault))
        return false;
    if (copy_fields(builder, item, fields) && wire_optional_bool(item, "sorted", &sorted, fault) &&
        copy_properties(builder, item, sorted) &&
        (!offset_field || decode_point(offset_field, "offset", &offset, fault)) &&
        add_number(builder, "offsetx", offset.x) && add_number(builder, "offsety", offset.y) &&
        copy_content(builder, item, name, copy))
        return true;
    fault_prefix(fault, "layer '%.*s'", TEXT_ARG(name));
    return false;
}

static bool copy_size(struct builder *builder, const wire_value *request, struct map_copy *copy) {
    struct fault *fault = builder->fault;
    if (!wire_as_int(wire_find(request, "width"), "width", 1, MAX_SAFE_INTEGER, &copy->width,
                     fault) ||
        !wire_as_int(wire_find(request, "height"), "height", 1, MAX_SAFE_INTEGER, &copy->height,
                     fault))
        return false;
    if (copy->width > TILED_MAX_SIDE || copy->height > TILED_MAX_SIDE ||
        copy->width * copy->height > MAP_MAX_CELLS)
        return FAIL(fault, ISOBAKE_TOO_LARGE,
                    "width and height may each be %d, and make %d tiles, at most", TILED_MAX_SIDE,
                    MAP_MAX_CELLS);
    return add_number(builder, "width", (double)copy->width) &&
           add_number(builder, "height", (double)copy->height);
}

static bool copy_map(struct builder *builder, const wire_value *request, struct map_copy *copy) {
    static const struct document_field fields[] = {
        {"tile_width", "tilewidth", FIELD_INT, 1, .max = MAP_MAX_TILE_SIZE},
        {"tile_height", "tileheight", FIELD_INT, 1, .max = MAP_MAX_TILE_SIZE},
        {"orientation", "orientation", FIELD_WORD, .words = "isometric, staggered"},
        {"stagger_axis", "staggeraxis", FIELD_WORD, .words = "x, y"},
        {"stagger_index", "staggerindex", FIELD_WORD, .words = "odd, even"},
        {"infinite", "infinite", .kind = FIELD_BOOL},
        {"background", "backgroundcolor", .kind = FIELD_COLOR},
        {"class", "class", .kind = FIELD_TEXT},
        {0}};
    struct wire_list layers;
    if (wire_find(request, "heights"))
        return FAIL(builder->fault, ISOBAKE_BAD_REQUEST,
                    "a map with tilesets is flat: it cannot have heights");

    /* The loader takes the first child of a name, so the defaults follow the fields. */
    return copy_size(builder, request, copy) && copy_fields(builder, request, fields) &&
           add_number(builder, "tilewidth", 64) && add_number(builder, "tileheight", 32) &&
           add_string(builder, "orientation", "isometric") &&
           copy_properties(builder, request, false) &&
           copy_list(builder, request, "tilesets", "tilesets", copy_tileset_entry, copy) &&
           wire_as_list(wire_find(request, "layers"), "layers", &layers, builder->fault) &&
           copy_list(builder, request, "layers", "layers", copy_layer, copy);
}

bool decode_map_documents(struct call *call, struct sent_map *fields, struct map_spec *spec) {
    struct builder builder = {0};
    struct map_copy copy = {&call->task, .fields = fields};
    bool ok =
        builder_start(&builder, "", &call->task.fault) && copy_map(&builder, call->request, &copy);
    fields->map = builder.document;
    spec->origin = MAP_FROM_DOCUMENTS;
    spec->documents = (struct map_documents){fields->map, fields->tilesets};
    spec->objects = fields->objects.items;
    spec->object_count = fields->objects.count;
    return ok;
}

static void destroy_document(void *document) {
    document_destroy(document);
}

static void release_document(struct task *task, const struct document *document) {
    size_t bytes = document ? document_bytes(document) : 0;
    deferred_free(pool_if_large(engine_of(task)->runner.background, bytes), destroy_document,
                  (struct document *)document);
}

void sent_map_finish(struct task *task, struct sent_map *fields) {
    for (size_t i = 0; i < fields->tileset_count; i++) {
        if (fields->shared[i])
            shared_tileset_unref(fields->shared[i]);
        else
            release_document(task, fields->tilesets[i]);
    }
    release_document(task, fields->map);
    object_writes_finish(task, &fields->objects);
}
