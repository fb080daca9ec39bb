/* What the game knows of a map. It asks the daemon for all of it, so a map from Tiled and one from
 * code are alike. docs/tutorial.md lists the layers, classes and properties that it looks for. */
#pragma once

#include "actor.h"

enum { MAX_CHESTS = 32, MAX_ENEMIES = 256 };
enum { DECK_Z = 60 }; /* the pixels by which the layer "deck" is raised */

struct chest {
    const isobake_object *object;
    bool open;
};

struct enemy {
    struct actor actor;
    int64_t rest_ms; /* until when it neither strikes nor wanders */
};

struct level {
    const char *name;
    const isobake_map_details *map;
    const isobake_objects *objects;
    isobake_tile spawn;
    isobake_terrain *sight;   /* only walls block */
    isobake_terrain *hunting; /* where enemies may walk */
    isobake_flow *flow;       /* over that, towards the hero */
    isobake_explored *explored;

    struct chest chests[MAX_CHESTS];
    int chest_count;
    struct enemy enemies[MAX_ENEMIES];
    int enemy_count;
};

/* What blocks a walker, besides tiles of cost 0. */
extern const isobake_collision level_collision;

/* The map must be on the daemon. Call level_finish() even if this fails. */
bool level_init(struct level *level, isobake_client *client, const char *name);
void level_finish(struct level *level);

/* The first object of a class, from `object` on. */
const isobake_object *first_of_class(const isobake_object *object, const char *class_name);

#define object_for_each(it, level, class_name)                                                     \
    for (const isobake_object *(it) = first_of_class((level)->objects->first, class_name); (it);   \
         (it) = first_of_class((it)->next, class_name))

/* The cells of a rectangle. */
isobake_area object_cells(const isobake_object *object);

/* Has the daemon draw each chest as it is now. */
void level_show_chests(const struct level *level, isobake_client *client);
