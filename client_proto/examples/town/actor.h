/* The hero or an enemy: somebody who walks from cell to cell, strikes and falls. */
#pragma once

#include <isobake/client.h>

#include <stdlib.h>

enum action { STAND, WALK, ATTACK, FALL };

enum { ATTACK_MS = 420, BLOW_MS = 180 }; /* an attack's length, and when its blow lands */

struct actor {
    const char *sheet;
    isobake_point at;  /* on the grid */
    double z;          /* in pixels above the ground */
    isobake_tile cell; /* where it stands, or is stepping to */
    int32_t cell_z;    /* the height of that cell's floor */
    isobake_facing facing;
    enum action action;
    int64_t action_ms; /* when that began */
    int64_t flash_ms;  /* until when it shows a wound */
    bool striking;     /* its attack's blow has yet to land */
    int health;
};

static inline isobake_point center_of(isobake_tile cell) {
    return (isobake_point){cell.x + 0.5, cell.y + 0.5};
}

static inline bool same_cell(isobake_tile a, isobake_tile b) {
    return a.x == b.x && a.y == b.y;
}

static inline bool cells_touch(isobake_tile a, isobake_tile b) {
    return abs(a.x - b.x) <= 1 && abs(a.y - b.y) <= 1;
}

/* Gives the daemon the sheets of all characters, for every map. */
bool actor_send_sheets(isobake_client *client);

/* One without health has lain there for a long time. */
struct actor actor_make(const char *sheet, isobake_tile cell, int32_t z, int health);

/* Starts the action, unless it is under way. */
void actor_act(struct actor *actor, enum action action, int64_t now_ms);

/* Tiles to the middle of its cell. */
double actor_way_left(const struct actor *actor);

/* Walks up to that many tiles towards its cell, and gives those that are left over. */
double actor_walk(struct actor *actor, double tiles);

bool actor_reaches(const struct actor *actor, const struct actor *other);
void actor_face(struct actor *actor, const struct actor *other);

/* Carries on an attack. True at the one moment when its blow lands. */
bool actor_strike(struct actor *actor, int64_t now_ms);
void actor_wound(struct actor *actor, int64_t now_ms);

isobake_sprite actor_sprite(const struct actor *actor, int64_t id, int64_t now_ms);
