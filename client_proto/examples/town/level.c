#include "level.h"

#include "errors.h"

#include <string.h>

const isobake_collision level_collision = {sizeof level_collision, .layer = "things"};

const isobake_object *first_of_class(const isobake_object *object, const char *class_name) {
    while (object && strcmp(object->class_name, class_name))
        object = object->next;
    return object;
}

isobake_area object_cells(const isobake_object *object) {
    return (isobake_area){object->cell.x, object->cell.y, (int32_t)SDL_ceil(object->w),
                          (int32_t)SDL_ceil(object->d)};
}

static bool ask_daemon(struct level *level, isobake_client *client) {
    const char *name = level->name;
    isobake_object_query all = {sizeof all, .map = name};
    isobake_collision walls = {sizeof walls, .layer = "walls", .only = true};
    return succeeded(client, isobake_describe_map(client, name, &level->map, NULL)) &&
           succeeded(client, isobake_get_objects(client, &all, &level->objects, NULL)) &&
           succeeded(client,
                     isobake_get_terrain(client, name, NULL, &walls, &level->sight, NULL)) &&
           succeeded(client, isobake_get_terrain(client, name, NULL, &level_collision,
                                                 &level->hunting, NULL));
}

static void mark_areas(struct level *level) {
    object_for_each (known, level, "known") {
        isobake_area area = object_cells(known);
        isobake_tile last = {area.x + area.w - 1, area.y + area.h - 1};
        isobake_explored_set(level->explored, known->cell, last, ISOBAKE_REMEMBERED);
    }
    object_for_each (safe, level, "safe") {
        isobake_area area = object_cells(safe);
        for (int y = area.y; y < area.y + area.h; y++)
            for (int x = area.x; x < area.x + area.w; x++)
                isobake_terrain_set_ground(level->hunting, (isobake_tile){x, y},
                                           (isobake_ground){0});
    }
}

bool level_init(struct level *level, isobake_client *client, const char *name) {
    *level = (struct level){.name = name};
    if (!ask_daemon(level, client))
        return false;
    int32_t columns = level->map->width, rows = level->map->height;
    if (isobake_explored_create((isobake_tile){0, 0}, columns, rows, &level->explored) ||
        isobake_flow_create(columns, rows, &level->flow))
        return FAIL("out of memory");
    mark_areas(level);

    const isobake_object *spawn = first_of_class(level->objects->first, "spawn");
    if (!spawn)
        return FAIL("the %s has no object of the class spawn", name);
    level->spawn = spawn->cell;
    object_for_each (chest, level, "chest") {
        if (level->chest_count == MAX_CHESTS)
            return FAIL("the %s has more than %d chests", name, MAX_CHESTS);
        level->chests[level->chest_count++].object = chest;
    }
    return true;
}

void level_finish(struct level *level) {
    isobake_flow_destroy(level->flow);
    isobake_explored_destroy(level->explored);
    isobake_terrain_destroy(level->hunting);
    isobake_terrain_destroy(level->sight);
    isobake_free(level->objects);
    isobake_free(level->map);
}

/* A chest's tile is followed by that of the open chest. */
void level_show_chests(const struct level *level, isobake_client *client) {
    isobake_object_def looks[MAX_CHESTS];
    for (int i = 0; i < level->chest_count; i++) {
        const struct chest *chest = &level->chests[i];
        looks[i] = (isobake_object_def){sizeof *looks, chest->object->id,
                                        .tile = chest->object->tile + chest->open};
    }
    isobake_object_edit edit = {sizeof edit, level->name, looks,
                                .object_count = level->chest_count};
    isobake_ticket ticket;
    if (isobake_put_objects(client, &edit, NULL, &ticket) == ISOBAKE_PENDING)
        isobake_forget(client, ticket);
}
