/* The game's state and its rules. It knows nothing of windows, and moves only by the steps of time
 * that it is given. */
#pragma once

#include "level.h"
#include "route.h"

enum { TOWN, DUNGEON, LEVELS };
enum { HERO_HEALTH = 16 };

struct world {
    isobake_client *client;
    struct level levels[LEVELS];
    struct level *level; /* where the hero is */
    struct actor hero;
    struct route route;
    int gold;
    bool night;
    int64_t now_ms;
    uint32_t dice;
    uint64_t looks; /* rises whenever the fog changes */

    char message[512];  /* for the player */
    int64_t message_ms; /* when it was said */
};

/* Gives the daemon both maps and all art. Call world_finish() even if this fails. */
bool world_init(struct world *world, isobake_client *client);
void world_finish(struct world *world);

void world_advance(struct world *world, int step_ms);

/* Puts the hero on a level. */
void world_enter(struct world *world, struct level *level, isobake_tile cell, int32_t z);

void world_walk(struct world *world, struct goal goal);
void world_attack(struct world *world);

__attribute__((format(printf, 2, 3))) void world_say(struct world *world, const char *format, ...);

int world_chests(const struct world *world, bool open);
