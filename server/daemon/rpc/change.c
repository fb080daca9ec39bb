#include "daemon/rpc/change.h"

#include "engine/jobs/deferred_free.h"

#include <malloc.h>

enum { TRIM_AFTER_BYTES = 1 << 20 };

struct replacement {
    map_builder *build;
    struct map *map;
};

static void finish_replacement(struct call *call) {
    map_unref(((struct replacement *)call->state)->map);
}

static bool build_map(struct call *call) {
    struct replacement *replacement = call->state;
    replacement->map = replacement->build(call);
    if (replacement->map && map_bytes(replacement->map) > TRIM_AFTER_BYTES)
        malloc_trim(0); /* what the building took and freed would otherwise stay resident */
    return replacement->map != NULL;
}

static bool may_replace(struct call *call, size_t bytes, struct text *name) {
    const struct map_registry *maps = &call->service->maps;
    return call_map_name(call, name) && map_registry_has_room(maps, *name, bytes, &call->fault) &&
           call_check_revision(call, map_registry_find(maps, *name));
}

bool change_may_replace(struct call *call) {
    struct text name;
    return may_replace(call, 0, &name);
}

const struct map_entry *change_install(struct call *call, struct map *map,
                                       struct sorted_layers *sorted_layers) {
    struct text name;
    if (!may_replace(call, map_bytes(map), &name))
        return NULL;
    struct map_registry *maps = &call->service->maps;
    struct remains former = remains_of(map_registry_find(maps, name));
    const struct map_entry *entry =
        map_registry_put_with(maps, name, map, sorted_layers, &call->fault);
    remains_dispose(call->service, former);
    if (entry)
        wire_put_int(&call->reply, "revision", entry->revision);
    return entry;
}

static bool install_map(struct call *call) {
    return change_install(call, ((struct replacement *)call->state)->map, NULL) != NULL;
}

bool change_replace(struct call *call, map_builder *build) {
    if (!change_may_replace(call))
        return false;
    struct replacement *replacement =
        call_make_state(call, sizeof *replacement, finish_replacement);
    if (!replacement)
        return false;
    replacement->build = build;
    return call_chore(call, build_map, install_map);
}

struct edit {
    map_editor *edit;
    call_step *again;
    struct map *draft;
    int64_t revision; /* that the draft was taken from */
    size_t room;
};

static void finish_edit(struct call *call) {
    struct service *service = call->service;
    map_unref(((struct edit *)call->state)->draft);
    list_for_each (link, &service->maps.maps) {
        struct map_entry *entry = container_of(link, struct map_entry, link);
        if (entry->busy_editor == call)
            entry->busy_editor = NULL;
    }
    call_unpark_all(service);
}

static bool write_draft(struct call *call) {
    struct edit *edit = call->state;
    if (!edit->edit(call, edit->draft, edit->room))
        return false;
    map_seal(edit->draft);
    return true;
}

static bool commit_draft(struct call *call) {
    struct edit *edit = call->state;
    struct map_entry *entry = call_map(call);
    if (!entry)
        return false;
    if (entry->revision != edit->revision) /* the map was replaced meanwhile */
        return edit->again(call);
    if (!map_registry_update(&call->service->maps, entry, edit->draft, &call->fault))
        return false;
    wire_put_int(&call->reply, "revision", entry->revision);
    return true;
}

bool change_edit(struct call *call, size_t writes, map_editor *editor, call_step *again) {
    call_drop_state(call); /* of an earlier try; this may let other edits in */
    struct map_entry *entry = call_map(call);
    if (!entry)
        return false;
    if (entry->busy_editor)
        return call_park(call, again);
    /* On a generated map, any edit may have to generate a block. */
    bool is_quick = writes <= CHANGE_WRITES_AT_ONCE && !map_is_generated(entry->map);
    if (!is_quick && !call_take_turn(call))
        return call_await_turn(call, again);
    if (!call_check_revision(call, entry))
        return false;
    struct edit *edit = call_make_state(call, sizeof *edit, finish_edit);
    if (!edit)
        return false;
    const struct map_registry *maps = &call->service->maps;
    *edit = (struct edit){editor, again, map_draft(entry->map, &call->fault), entry->revision,
                          maps->max_bytes - maps->bytes + entry->bytes};
    if (!edit->draft)
        return false;
    if (is_quick)
        return write_draft(call) && commit_draft(call);
    entry->busy_editor = call;
    return call_chore(call, write_draft, commit_draft);
}

bool change_fits(const struct block_tree *tree, size_t room, struct fault *fault) {
    return tree->new_bytes <= room ||
           FAIL(fault, ISOBAKE_TOO_LARGE, "the edit takes more than the %zu MiB left for this map",
                room >> 20);
}
