#include "enemies.h"

#include "dice.h"
#include "errors.h"

#include <string.h>

enum { CHASE_COST = 70, PAUSE_MS = 1300, STAGGER_MS = 600, MERCY_MS = 400, TRIES = 1000 };

static const double CHASE_SPEED = 2.4, WANDER_SPEED = 1.1; /* tiles a second */

static bool is_free(const struct level *level, isobake_tile cell) {
    for (const struct enemy *it = level->enemies; it < level->enemies + level->enemy_count; it++)
        if (it->actor.health && same_cell(it->actor.cell, cell))
            return false;
    return isobake_terrain_ground(level->hunting, cell).cost > 0;
}

static bool spawn(struct level *level, const isobake_object *lair, uint32_t *dice) {
    bool slime = !strcmp(isobake_property_string(lair->properties, "enemy", ""), "slime");
    isobake_area area = object_cells(lair);
    for (int try = 0; try < TRIES && area.w && area.h && level->enemy_count < MAX_ENEMIES; try++) {
        isobake_tile cell = lair->cell;
        cell.x += roll(dice, area.w);
        cell.y += roll(dice, area.h);
        if (is_free(level, cell)) {
            level->enemies[level->enemy_count++].actor =
                actor_make(slime ? "slime" : "skeleton", cell, 0, slime ? 1 : MAX_ENEMY_HEALTH);
            return true;
        }
    }
    return FAIL("the %s has no room for the enemies of object %d", level->name, (int)lair->id);
}

bool enemies_spawn(struct level *level, uint32_t *dice) {
    object_for_each (lair, level, "lair") {
        for (int i = 0; i < isobake_property_number(lair->properties, "count", 1); i++)
            if (!spawn(level, lair, dice))
                return false;
    }
    return true;
}

/* One that finds the field's next cell taken steps aside, so a crowd closes round the hero. */
static void choose_step(struct level *level, struct enemy *enemy, const isobake_flow_step *chase,
                        uint32_t *dice) {
    static const isobake_tile sides[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    isobake_tile side = sides[roll(dice, 4)], *cell = &enemy->actor.cell;
    isobake_tile aside = {cell->x + side.x, cell->y + side.y};
    if (chase && is_free(level, chase->next))
        *cell = chase->next;
    else if (is_free(level, aside))
        *cell = aside;
}

static void advance(struct level *level, struct enemy *enemy, struct actor *hero, bool hunted,
                    uint32_t *dice, int64_t now_ms, int step_ms) {
    struct actor *actor = &enemy->actor;
    if (actor->action == ATTACK) {
        bool spared = now_ms < hero->flash_ms + MERCY_MS; /* or a crowd would kill at once */
        if (actor_strike(actor, now_ms) && actor_reaches(actor, hero) && !spared)
            actor_wound(hero, now_ms);
        return;
    }
    isobake_flow_step step;
    bool chasing =
        hunted && isobake_flow_at(level->flow, actor->cell, &step) && step.cost <= CHASE_COST;
    bool arrived = actor_way_left(actor) == 0, rested = now_ms >= enemy->rest_ms;
    if (arrived && chasing && actor_reaches(actor, hero)) {
        actor_face(actor, hero);
        actor_act(actor, rested ? ATTACK : STAND, now_ms);
        enemy->rest_ms = rested ? now_ms + PAUSE_MS : enemy->rest_ms;
        return;
    }
    if (arrived && (chasing || rested)) {
        choose_step(level, enemy, chasing ? &step : NULL, dice);
        enemy->rest_ms = now_ms + (chasing ? STAGGER_MS : roll(dice, 3 * PAUSE_MS));
    }
    actor_act(actor, actor_way_left(actor) > 0 ? WALK : STAND, now_ms);
    actor_walk(actor, (chasing ? CHASE_SPEED : WANDER_SPEED) * step_ms / 1000);
}

/* Where enemies may not walk, no field leads to the hero. */
static bool aim_flow(struct level *level, isobake_tile goal) {
    isobake_flow_step step;
    return (isobake_flow_at(level->flow, goal, &step) && step.cost == 0) ||
           !isobake_flow_build(level->flow, level->hunting, (isobake_tile){0, 0}, &goal, 1);
}

void enemies_advance(struct level *level, struct actor *hero, uint32_t *dice, int64_t now_ms,
                     int step_ms) {
    bool hunted = hero->health && aim_flow(level, hero->cell);
    for (struct enemy *it = level->enemies; it < level->enemies + level->enemy_count; it++)
        if (it->actor.health)
            advance(level, it, hero, hunted, dice, now_ms, step_ms);
}

const struct actor *enemy_in_reach(const struct level *level, const struct actor *hero) {
    for (const struct enemy *it = level->enemies; it < level->enemies + level->enemy_count; it++)
        if (actor_reaches(hero, &it->actor))
            return &it->actor;
    return NULL;
}

static bool is_behind(const struct actor *hero, const struct actor *other) {
    struct actor turned = *hero;
    actor_face(&turned, other);
    int turn = (int)(turned.facing + ISOBAKE_FACINGS - hero->facing) % ISOBAKE_FACINGS;
    return turn >= 3 && turn <= 5;
}

int enemies_take_blow(struct level *level, const struct actor *hero, int64_t now_ms) {
    int fallen = 0;
    for (struct enemy *it = level->enemies; it < level->enemies + level->enemy_count; it++) {
        if (actor_reaches(hero, &it->actor) && !is_behind(hero, &it->actor)) {
            actor_act(&it->actor, STAND, now_ms);
            actor_wound(&it->actor, now_ms);
            it->rest_ms = now_ms + STAGGER_MS;
            fallen += !it->actor.health;
        }
    }
    return fallen;
}
