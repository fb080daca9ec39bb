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
    const struct atlas *atlas = &call->service->atlas;
    return call_map_name(call, name) && atlas_has_room(atlas, *name, bytes, &call->fault) &&
           call_check_revision(call, atlas_find(atlas, *name));
}

bool change_may_replace(struct call *call) {
    struct text name;
    return may_replace(call, 0, &name);
}

const struct served_map *change_install(struct call *call, struct map *map,
                                        struct scenery *scenery) {
    struct text name;
    if (!may_replace(call, map_bytes(map), &name))
        return NULL;
    struct atlas *atlas = &call->service->atlas;
    struct remains former = remains_of(atlas_find(atlas, name));
    const struct served_map *served = atlas_put_with(atlas, name, map, scenery, &call->fault);
    remains_dispose(call->service, former);
    if (served)
        wire_put_int(&call->reply, "revision", served->revision);
    return served;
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
    list_for_each (link, &service->atlas.maps) {
        struct served_map *served = container_of(link, struct served_map, link);
        if (served->busy_editor == call)
            served->busy_editor = NULL;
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
    struct served_map *served = call_map(call);
    if (!served)
        return false;
    if (served->revision != edit->revision) /* the map was replaced meanwhile */
        return edit->again(call);
    if (!atlas_update(&call->service->atlas, served, edit->draft, &call->fault))
        return false;
    wire_put_int(&call->reply, "revision", served->revision);
    return true;
}

bool change_edit(struct call *call, size_t writes, map_editor *editor, call_step *again) {
    call_drop_state(call); /* of an earlier try; this may let other edits in */
    struct served_map *served = call_map(call);
    if (!served)
        return false;
    if (served->busy_editor)
        return call_park(call, again);
    /* On a generated map, any edit may have to generate a block. */
    bool is_quick = writes <= CHANGE_WRITES_AT_ONCE && !served->map->world;
    if (!is_quick && !call_take_turn(call))
        return call_await_turn(call, again);
    if (!call_check_revision(call, served))
        return false;
    struct edit *edit = call_make_state(call, sizeof *edit, finish_edit);
    if (!edit)
        return false;
    const struct atlas *atlas = &call->service->atlas;
    *edit = (struct edit){editor, again, map_draft(served->map, &call->fault), served->revision,
                          atlas->max_bytes - atlas->bytes + served->bytes};
    if (!edit->draft)
        return false;
    if (is_quick)
        return write_draft(call) && commit_draft(call);
    served->busy_editor = call;
    return call_chore(call, write_draft, commit_draft);
}

bool change_fits(const struct tree *tree, size_t room, struct fault *fault) {
    return tree->new_bytes <= room ||
           FAIL(fault, ISOBAKE_TOO_LARGE, "the edit takes more than the %zu MiB left for this map",
                room >> 20);
}
