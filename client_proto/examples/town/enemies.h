/* Enemies wander, chase the hero along one flow field, and strike. */
#pragma once

#include "level.h"

enum { MAX_ENEMY_HEALTH = 2 };

/* Fills the level's lairs. */
bool enemies_spawn(struct level *level, uint32_t *dice);

void enemies_advance(struct level *level, struct actor *hero, uint32_t *dice, int64_t now_ms,
                     int step_ms);

/* The first that the hero could strike, or null. */
const struct actor *enemy_in_reach(const struct level *level, const struct actor *hero);

/* Lands the hero's blow on all in reach, except those behind him. Gives the number that fell. */
int enemies_take_blow(struct level *level, const struct actor *hero, int64_t now_ms);
