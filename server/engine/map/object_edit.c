#include "engine/map/object_edit.h"

#include "engine/map/object_art.h"

#include <stdlib.h>

/* An id of the request, and where the map has it. */
struct id_entry {
    uint32_t id;
    bool exists;
    size_t layer, slot;
};

struct object_editor {
    struct map *draft;
    struct fault *fault;
    struct id_entry *entries; /* by rising id */
    size_t entry_count, object_count;
    /* Unsealed copies of the lists that change. An object that leaves one leaves a null there. */
    struct object_list *lists[MAP_MAX_LAYERS];
    struct object_art_set art;
    bool knows_art;
    struct object_list *added; /* by a put */
    size_t new_bytes;
};

static int compare_ids(const void *left, const void *right) {
    uint32_t a = ((const struct id_entry *)left)->id, b = ((const struct id_entry *)right)->id;
    return (a > b) - (a < b);
}

static struct id_entry *find_entry(const struct object_editor *editor, uint32_t id) {
    return bsearch(&(struct id_entry){.id = id}, editor->entries, editor->entry_count,
                   sizeof *editor->entries, compare_ids);
}

static bool editor_init(struct object_editor *editor, size_t count) {
    editor->entries = calloc(count + 1, sizeof *editor->entries);
    return editor->entries || fail_no_memory(editor->fault);
}

static void editor_finish(struct object_editor *editor) {
    for (size_t layer = 0; layer < editor->draft->def->layer_count; layer++)
        object_list_unref(editor->lists[layer]);
    object_art_set_finish(&editor->art);
    free(editor->entries);
}

/* A file may give several objects one id. It then means the first. */
static void locate_ids(struct object_editor *editor) {
    qsort(editor->entries, editor->entry_count, sizeof *editor->entries, compare_ids);
    for (size_t layer = 0; layer < editor->draft->def->layer_count; layer++) {
        const struct object_list *list = map_objects(editor->draft, layer);
        editor->object_count += list->count;
        for (size_t slot = 0; slot < list->count; slot++) {
            struct id_entry *entry = find_entry(editor, list->objects[slot]->id);
            if (entry && !entry->exists)
                *entry = (struct id_entry){entry->id, true, layer, slot};
        }
    }
}

/* Null without memory. */
static struct object_list *open_list(struct object_editor *editor, size_t layer) {
    if (editor->lists[layer])
        return editor->lists[layer];
    const struct object_list *sealed = map_objects(editor->draft, layer);
    struct object_list *list = editor->lists[layer] = object_list_create();
    for (size_t i = 0; list && i < sealed->count; i++)
        if (!object_list_add(list, sealed->objects[i]))
            return NULL;
    return list;
}

static void note_change(struct map *draft, const struct map_object *object) {
    draft->differs = true;
    if (object && object->art)
        change_list_add(&draft->changed, box_moved(object->art->animation->extent.box,
                                                   object->art_x, object->art_y));
}

/* `object` is null to remove the one that is there. */
static bool replace(struct object_editor *editor, size_t layer, size_t slot,
                    struct map_object *object) {
    struct object_list *list = open_list(editor, layer);
    if (!list)
        return fail_no_memory(editor->fault);
    note_change(editor->draft, list->objects[slot]);
    object_unref(list->objects[slot]);
    list->objects[slot] = object ? object_ref(object) : NULL;
    return true;
}

static bool append(struct object_editor *editor, size_t layer, struct map_object *object) {
    struct object_list *list = open_list(editor, layer);
    return (list && object_list_add(list, object)) || fail_no_memory(editor->fault);
}

/* Only once all are counted, so that too much art is refused before the work. */
static bool paint_objects(struct object_editor *editor) {
    for (size_t i = 0; i < editor->added->count; i++) {
        const struct map_object *object = editor->added->objects[i];
        if (object->art && !object_art_paint(object->art, editor->draft->def, editor->fault))
            return false;
        note_change(editor->draft, object);
    }
    return true;
}

static bool seal_lists(struct object_editor *editor) {
    for (size_t layer = 0; layer < editor->draft->def->layer_count; layer++) {
        struct object_list *list = editor->lists[layer];
        if (!list)
            continue;
        size_t kept = 0;
        for (size_t i = 0; i < list->count; i++)
            if (list->objects[i])
                list->objects[kept++] = list->objects[i];
        list->count = kept;
        editor->lists[layer] = NULL;
        if (!map_set_objects(editor->draft, layer, list, editor->fault))
            return false;
    }
    return true;
}

static bool collect_art(struct object_editor *editor) {
    for (size_t layer = 0; !editor->knows_art && layer < editor->draft->def->layer_count; layer++) {
        const struct object_list *list = map_objects(editor->draft, layer);
        for (size_t i = 0; i < list->count; i++)
            if (list->objects[i]->art && !object_art_set_add(&editor->art, list->objects[i]->art))
                return fail_no_memory(editor->fault);
    }
    editor->knows_art = true;
    return true;
}

static bool give_art(struct object_editor *editor, size_t layer, struct map_object *object) {
    struct map_def *def = editor->draft->def;
    if (!object->cell || !object->visible)
        return true;
    if (!collect_art(editor))
        return false;
    size_t before = editor->art.pixels;
    bool ok = plan_object(&editor->art, def, &def->layers[layer], object, editor->fault);
    editor->new_bytes += (editor->art.pixels - before) * sizeof(uint32_t);
    return ok;
}

/* Where several layers have the name, an object that is on one of them stays there. */
static bool choose_layer(const struct object_editor *editor, const struct object_write *write,
                         const struct id_entry *entry, size_t *layer) {
    const struct map_def *def = editor->draft->def;
    struct text name = write->layer;
    *layer = write->has_layer_index ? write->layer_index : entry->layer;
    if (write->has_layer_index ||
        (entry->exists && (!name.bytes || text_is(name, def->layers[*layer].name))))
        return true;
    for (*layer = 0; *layer < def->layer_count; ++*layer)
        if (def->layers[*layer].kind == LAYER_OBJECTS &&
            (!name.bytes || text_is(name, def->layers[*layer].name)))
            return true;
    if (!name.bytes)
        return FAIL(editor->fault, ISOBAKE_BAD_REQUEST, "the map has no object layer");
    return FAIL(editor->fault, ISOBAKE_BAD_REQUEST, "layer: the map has no object layer '%.*s'",
                TEXT_ARG(name));
}

static bool install(struct object_editor *editor, const struct id_entry *entry, size_t layer,
                    struct map_object *object) {
    editor->new_bytes += object_bytes(object);
    if (!give_art(editor, layer, object))
        return false;
    if (!object_list_add(editor->added, object))
        return fail_no_memory(editor->fault);
    if (entry->exists && layer == entry->layer)
        return replace(editor, layer, entry->slot, object);
    return (!entry->exists || replace(editor, entry->layer, entry->slot, NULL)) &&
           append(editor, layer, object);
}

static bool put_object(struct object_editor *editor, const struct object_write *write) {
    static const struct id_entry no_id;
    struct map *draft = editor->draft;
    const struct id_entry *entry = write->id ? find_entry(editor, write->id) : &no_id;
    struct layer_object old = {0};
    size_t layer;
    if (entry->exists)
        old = (struct layer_object){&draft->def->layers[entry->layer],
                                    map_objects(draft, entry->layer)->objects[entry->slot]};
    if (!write->id && draft->next_object_id > INT32_MAX)
        return FAIL(editor->fault, ISOBAKE_BAD_REQUEST, "it needs an id: the last one is taken");
    if (!choose_layer(editor, write, entry, &layer))
        return false;
    struct map_object *object =
        object_from_write(draft->def, &draft->def->layers[layer], old, write, editor->fault);
    if (!object)
        return false;
    object->id = write->id ? write->id : draft->next_object_id++;
    bool ok = (old.object && layer == entry->layer && objects_equal(object, old.object)) ||
              install(editor, entry, layer, object);
    object_unref(object);
    return ok;
}

static bool check_ids(const struct object_editor *editor, size_t count) {
    size_t added = count;
    for (size_t i = 0; i < editor->entry_count; i++) {
        const struct id_entry *entry = &editor->entries[i];
        if (i && entry->id == entry[-1].id)
            return FAIL(editor->fault, ISOBAKE_BAD_REQUEST, "objects has the id %u twice",
                        entry->id);
        added -= entry->exists;
    }
    return !added || editor->object_count + added <= MAP_MAX_OBJECTS ||
           FAIL(editor->fault, ISOBAKE_TOO_LARGE, "the map would have more than %d objects",
                MAP_MAX_OBJECTS);
}

static void blame(const struct object_write *writes, size_t index, struct fault *fault) {
    const struct object_write *write = &writes[index];
    size_t first = write->has_layer_index ? index : 0;
    while (first && writes[first - 1].layer_index == write->layer_index)
        first--;
    fault_prefix(fault, "objects[%zu]", index - first);
    if (write->has_layer_index)
        fault_prefix(fault, "layer '%.*s'", TEXT_ARG(write->layer));
}

bool map_put_objects(struct map *draft, const struct object_write *writes, size_t count,
                     size_t room, struct fault *fault) {
    struct object_editor editor = {.draft = draft, .fault = fault};
    if (!editor_init(&editor, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (writes[i].id)
            editor.entries[editor.entry_count++] = (struct id_entry){.id = writes[i].id};
        if (writes[i].id >= draft->next_object_id)
            draft->next_object_id = writes[i].id + 1;
    }
    locate_ids(&editor);
    editor.added = object_list_create();
    bool ok = editor.added ? check_ids(&editor, count) : fail_no_memory(fault);
    for (size_t i = 0; ok && i < count; i++) {
        ok = put_object(&editor, &writes[i]) &&
             (editor.new_bytes <= room ||
              FAIL(fault, ISOBAKE_TOO_LARGE,
                   "the objects take more than the %zu MiB left for this map", room >> 20));
        if (!ok)
            blame(writes, i, fault);
    }
    ok = ok && paint_objects(&editor) && seal_lists(&editor);
    object_list_unref(editor.added);
    editor_finish(&editor);
    return ok;
}

static bool remove_listed(struct object_editor *editor) {
    for (size_t layer = 0; layer < editor->draft->def->layer_count; layer++) {
        const struct object_list *list = map_objects(editor->draft, layer);
        for (size_t slot = 0; slot < list->count; slot++)
            if (find_entry(editor, list->objects[slot]->id) && !replace(editor, layer, slot, NULL))
                return false;
    }
    return true;
}

bool map_drop_objects(struct map *draft, const uint32_t *ids, size_t count, struct fault *fault) {
    for (size_t i = 0; i < count; i++)
        if (ids[i] >= draft->next_object_id)
            return FAIL(fault, ISOBAKE_BAD_REQUEST, "ids[%zu]: the map has no object %u", i,
                        ids[i]);
    struct object_editor editor = {.draft = draft, .fault = fault};
    if (!editor_init(&editor, count))
        return false;
    for (; editor.entry_count < count; editor.entry_count++)
        editor.entries[editor.entry_count].id = ids[editor.entry_count];
    qsort(editor.entries, count, sizeof *editor.entries, compare_ids);
    bool ok = remove_listed(&editor) && seal_lists(&editor);
    editor_finish(&editor);
    return ok;
}
