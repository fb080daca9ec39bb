#include "world.h"

#include "dungeon.h"
#include "enemies.h"
#include "errors.h"

#include <string.h>

enum { DUNGEON_SEED = 7, HEAL_MS = 2500, REVIVE_MS = 2000, BOUNTY = 2 };

static const double HERO_SPEED = 4.4; /* tiles a second */

bool world_init(struct world *world, isobake_client *client) {
    static const char *const names[LEVELS] = {"town", "dungeon"};
    *world = (struct world){.client = client, .night = true};
    isobake_map_file town = {sizeof town, names[TOWN], .file = "town.tmx"};
    if (!actor_send_sheets(client) ||
        !succeeded(client, isobake_load_map(client, &town, NULL, NULL)) ||
        !dungeon_send(client, DUNGEON_SEED))
        return false;
    for (int i = 0; i < LEVELS; i++)
        if (!level_init(&world->levels[i], client, names[i]) ||
            !enemies_spawn(&world->levels[i], &world->dice))
            return false;
    world->hero.health = HERO_HEALTH;
    world_enter(world, &world->levels[TOWN], world->levels[TOWN].spawn, 0);
    world_say(world, "Find all %d chests", world_chests(world, false));
    return true;
}

void world_finish(struct world *world) {
    route_cancel(&world->route, world->client);
    for (int i = 0; i < LEVELS; i++)
        level_finish(&world->levels[i]);
}

void world_say(struct world *world, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    SDL_vsnprintf(world->message, sizeof world->message, format, arguments);
    va_end(arguments);
    world->message_ms = world->now_ms;
}

int world_chests(const struct world *world, bool open) {
    int count = 0;
    for (const struct level *level = world->levels; level < world->levels + LEVELS; level++)
        for (int i = 0; i < level->chest_count; i++)
            count += level->chests[i].open == open;
    return count;
}

static void look_around(struct world *world) {
    struct level *level = world->level;
    int32_t radius = (int32_t)isobake_property_number(level->map->properties, "sight", 10);
    isobake_explored_fade(level->explored);
    isobake_explored_look(level->explored, level->sight, world->hero.cell, radius);
    world->looks++;
}

void world_enter(struct world *world, struct level *level, isobake_tile cell, int32_t z) {
    route_cancel(&world->route, world->client);
    world->level = level;
    world->hero = actor_make("hero", cell, z, world->hero.health);
    look_around(world);
}

void world_walk(struct world *world, struct goal goal) {
    route_ask(&world->route, world->client, world->level->name, &world->hero, goal);
}

void world_attack(struct world *world) {
    struct actor *hero = &world->hero;
    if (hero->action == ATTACK || hero->action == FALL)
        return;
    const struct actor *enemy = enemy_in_reach(world->level, hero);
    if (enemy)
        actor_face(hero, enemy);
    actor_act(hero, ATTACK, world->now_ms);
}

static void open_chests(struct world *world) {
    struct level *level = world->level;
    for (struct chest *it = level->chests; it < level->chests + level->chest_count; it++) {
        if (it->open || !cells_touch(it->object->cell, world->hero.cell))
            continue;
        int gold = (int)isobake_property_number(it->object->properties, "gold", 0);
        it->open = true;
        world->gold += gold;
        world->hero.health = HERO_HEALTH;
        level_show_chests(level, world->client);
        if (world_chests(world, false))
            world_say(world, "You find %d gold", gold);
        else
            world_say(world, "That was the last chest. You win, with %d gold!", world->gold);
    }
}

static bool leads_to(const isobake_object *portal, const struct level *level) {
    return !strcmp(isobake_property_string(portal->properties, "to", ""), level->name);
}

/* The hero comes out in front of the portal that leads back, or else at the spawn point. */
static void travel(struct world *world, struct level *level) {
    isobake_tile cell = level->spawn;
    object_for_each (portal, level, "portal") {
        if (leads_to(portal, world->level))
            cell = (isobake_tile){portal->cell.x, portal->cell.y + 1};
    }
    world_enter(world, level, cell, 0);
    world_say(world, "The %s", level->name);
}

static void cross_portals(struct world *world) {
    object_for_each (portal, world->level, "portal") {
        for (struct level *level = world->levels; level < world->levels + LEVELS; level++) {
            if (same_cell(portal->cell, world->hero.cell) && leads_to(portal, level)) {
                travel(world, level);
                return;
            }
        }
    }
}

static void revive(struct world *world) {
    world->gold /= 2;
    world->hero.health = HERO_HEALTH;
    world_enter(world, &world->levels[TOWN], world->levels[TOWN].spawn, 0);
    world_say(world, "You wake in town, with half your gold");
}

static void walk(struct world *world, int step_ms) {
    struct actor *hero = &world->hero;
    isobake_tile before = hero->cell;
    bool moved = route_follow(&world->route, hero, HERO_SPEED * step_ms / 1000);
    actor_act(hero, moved ? WALK : STAND, world->now_ms);
    if (!same_cell(before, hero->cell))
        look_around(world);
    if (actor_way_left(hero) < 0.5) {
        open_chests(world);
        cross_portals(world);
    }
}

void world_advance(struct world *world, int step_ms) {
    struct actor *hero = &world->hero;
    world->now_ms += step_ms;
    route_receive(&world->route, world->client, false);
    if (hero->action == FALL) {
        if (world->now_ms - hero->action_ms >= REVIVE_MS)
            revive(world);
    } else if (hero->action == ATTACK) {
        if (actor_strike(hero, world->now_ms))
            world->gold += BOUNTY * enemies_take_blow(world->level, hero, world->now_ms);
    } else {
        walk(world, step_ms);
    }
    if (hero->health && hero->health < HERO_HEALTH && world->now_ms % HEAL_MS < step_ms)
        hero->health++;
    enemies_advance(world->level, hero, &world->dice, world->now_ms, step_ms);
}
