/* It judges by the frames that come back, and not only by the game's own state. */
#include "script.h"

#include "assets.h"
#include "errors.h"
#include "robot.h"
#include "save.h"
#include "script_saves.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Places in town.tmx. */
static const isobake_tile INN_DOOR = {18, 21}, BRIDGE_FOOT = {21, 26}, TOWPATH_NORTH = {25, 22},
                          TOWPATH_SOUTH = {25, 30}, DECK = {26, 26}, RIVER = {28, 22},
                          FAR_BANK = {35, 26};

static bool expect(bool holds, const char *what) {
    if (holds)
        printf("ok: %s\n", what);
    return holds || FAIL("failed: %s", what);
}

static const isobake_sprite_blit *find_actor(const isobake_frame *frame, int64_t id) {
    const isobake_sprite_blit *it = frame->sprites;
    while (it && (it->id.name || it->id.number != id))
        it = it->next;
    return it;
}

static int count_opaque(const isobake_frame *frame, const char *layer) {
    int count = 0;
    for (const isobake_sprite_blit *it = frame->sprites; it; it = it->next)
        count += it->layer && !strcmp(it->layer, layer) && it->rgba[3] == 255;
    return count;
}

static int count_living(const struct level *level) {
    int count = 0;
    for (int i = 0; i < level->enemy_count; i++)
        count += level->enemies[i].actor.health > 0;
    return count;
}

/* Whether the daemon's map shows the chest as open, or as shut. */
static bool shows_chest(const struct world *world, const struct level *level, int index,
                        bool open) {
    const isobake_object *chest = level->chests[index].object;
    isobake_object_query query = {
        sizeof query, level->name, .class_name = "chest", .x = chest->cell.x, .y = chest->cell.y,
        .w = 1,       .d = 1};
    const isobake_objects *found = NULL;
    bool shown = !isobake_get_objects(world->client, &query, &found, NULL) && found->count == 1 &&
                 found->first->tile == chest->tile + open;
    isobake_free(found);
    return shown && level->chests[index].open == open;
}

static bool can_reach_chests(isobake_client *client, const struct level *level) {
    isobake_path_options options = {sizeof options, .nearest = true, .heights = true};
    for (const struct chest *it = level->chests; it < level->chests + level->chest_count; it++) {
        isobake_tile cells[MAX_ROUTE], goal = it->object->cell;
        isobake_path path = {sizeof path, cells, .capacity = MAX_ROUTE};
        isobake_path_query query = {
            sizeof query,       level->name, level->spawn, goal, .collision = &level_collision,
            .options = &options};
        if (isobake_get_path(client, &query, &path, NULL) || !path.found ||
            !cells_touch(cells[path.count - 1], goal))
            return false;
    }
    return level->chest_count > 0;
}

static bool arrive(struct robot *robot) {
    struct game *game = robot->game;
    const struct level *levels = game->world.levels;
    robot_idle(robot, 1);
    return robot_look(robot) &&
           expect(find_actor(game->frame, HERO_ID) &&
                      same_cell(game->world.hero.cell, levels[TOWN].spawn),
                  "the hero stands at the spawn point") &&
           expect(count_living(&levels[TOWN]) == 100 && count_living(&levels[DUNGEON]) == 100,
                  "each level has 100 enemies") &&
           expect(can_reach_chests(game->client, &levels[TOWN]) &&
                      can_reach_chests(game->client, &levels[DUNGEON]),
                  "every chest can be reached");
}

static bool zoom(struct robot *robot, int notches, double expected) {
    robot_turn_wheel(robot, notches);
    return robot_look(robot) && expect(robot->game->frame->zoom == expected, "the wheel zooms");
}

static bool walk_every_way(struct robot *robot) {
    static const SDL_Keycode keys[] = {SDLK_UP, SDLK_LEFT, SDLK_DOWN, SDLK_RIGHT};
    static const isobake_tile square[] = {{19, 26}, {19, 27}, {20, 27}, {20, 26}};
    for (size_t i = 0; i < SDL_arraysize(square); i++)
        if (!robot_click(robot, square[i], 0))
            return false;
    for (size_t i = 0; i < SDL_arraysize(keys); i++) {
        robot_hold(robot, keys[i], 1);
        robot_idle(robot, 400);
    }
    return expect(robot->facings == 0xff, "clicks and keys walk in eight directions");
}

/* The same view without its fades has one more whole roof. */
static bool visit_inn(struct robot *robot) {
    struct game *game = robot->game;
    struct world *world = &game->world;
    if (!robot_click(robot, (isobake_tile){INN_DOOR.x, INN_DOOR.y - 1}, 0) || !robot_look(robot))
        return false;
    int roofs = count_opaque(game->frame, "roofs");
    game->scene.view.tint_count = 0;
    game->scene.view.reveal_count = 0;
    return robot_look(robot) &&
           expect(count_opaque(game->frame, "roofs") == roofs + 1, "the inn's roof fades") &&
           expect(shows_chest(world, world->level, 0, true) && world->gold == 25,
                  "a chest opens, and gives its gold");
}

static bool pass_under_bridge(struct robot *robot) {
    robot->highest = 0;
    if (!robot_click(robot, TOWPATH_NORTH, 0))
        return false;
    int64_t start_ms = robot->game->world.now_ms;
    return robot_click(robot, TOWPATH_SOUTH, 0) &&
           expect(same_cell(robot->game->world.hero.cell, TOWPATH_SOUTH) && robot->highest == 0 &&
                      robot->game->world.now_ms - start_ms < 2500,
                  "the hero walks under the bridge");
}

static bool climb_bridge(struct robot *robot, const char *screenshot) {
    const struct actor *hero = &robot->game->world.hero;
    if (!robot_click(robot, BRIDGE_FOOT, 0) || !robot_click(robot, DECK, DECK_Z) ||
        !expect(hero->cell.y == DECK.y && hero->z == DECK_Z, "the hero walks onto the bridge"))
        return false;
    SDL_Surface *shot = screenshot ? robot_screenshot(robot) : NULL;
    bool saved = !screenshot || (shot && !SDL_SaveBMP(shot, screenshot));
    SDL_FreeSurface(shot);
    return saved;
}

static bool watch_river(struct robot *robot) {
    int night = robot_brightness(robot, RIVER);
    robot_press(robot, SDLK_n);
    robot_idle(robot, 1500);
    int day = robot_brightness(robot, RIVER);
    robot_idle(robot, 300);
    int later = robot_brightness(robot, RIVER);
    robot_press(robot, SDLK_n);
    return expect(night > 0 && day > night, "the day is brighter than the night") &&
           expect(later > 0 && later != day, "the water moves");
}

static bool cross_portal(struct robot *robot, int to) {
    struct world *world = &robot->game->world;
    const isobake_object *portal = first_of_class(world->level->objects->first, "portal");
    return robot_click(robot, portal->cell, 80) && robot_look(robot) &&
           expect(world->level == &world->levels[to] && find_actor(robot->game->frame, HERO_ID),
                  to == TOWN ? "a portal leads back to town" : "a portal leads to the dungeon");
}

static bool fight_to_portal(struct robot *robot) {
    return robot_click(robot, FAR_BANK, 0) && cross_portal(robot, DUNGEON) &&
           expect(count_living(&robot->game->world.levels[TOWN]) < 100, "enemies fall");
}

static int count_actors(const isobake_frame *frame) {
    int count = 0;
    for (const isobake_sprite_blit *it = frame->sprites; it; it = it->next)
        count += !it->layer;
    return count;
}

static bool peer_into_fog(struct robot *robot) {
    struct game *game = robot->game;
    int seen = count_actors(game->frame);
    game->scene.view.fog = NULL;
    return robot_look(robot) && expect(count_actors(game->frame) > seen, "fog hides enemies");
}

/* The first chest is in the next room. */
static bool loot_dungeon(struct robot *robot) {
    struct world *world = &robot->game->world;
    const struct level *dungeon = world->level;
    isobake_tile chest = dungeon->chests[0].object->cell;
    return robot_click(robot, (isobake_tile){chest.x + 1, dungeon->spawn.y - 1}, 0) &&
           robot_click(robot, chest, 10) &&
           expect(shows_chest(world, dungeon, 0, true), "a chest opens in the dungeon");
}

static bool kill_daemon(struct robot *robot) {
    struct world *world = &robot->game->world;
    uint64_t epoch = isobake_epoch(world->client);
    robot_press(robot, SDLK_k);
    return robot_look(robot) && expect(isobake_epoch(world->client) != epoch &&
                                           shows_chest(world, &world->levels[TOWN], 0, true) &&
                                           shows_chest(world, &world->levels[DUNGEON], 0, true),
                                       "a new daemon has both maps and their open chests");
}

static bool save_loot_and_load(struct robot *robot) {
    struct world *world = &robot->game->world;
    const struct level *dungeon = &world->levels[DUNGEON];
    isobake_tile cell = world->hero.cell, chest = dungeon->chests[0].object->cell;
    int gold = world->gold, living = count_living(dungeon);
    robot_press(robot, SDLK_F5);
    if (!expect(!strcmp(world->message, "Saved"), "F5 saves") || !loot_dungeon(robot) ||
        !kill_daemon(robot) || !script_bad_saves(world, robot->game->save_folder))
        return false;
    puts("ok: a save that is cut short, damaged or of another version changes nothing");
    robot_press(robot, SDLK_F9);
    return expect(same_cell(world->hero.cell, cell) && world->gold == gold &&
                      count_living(dungeon) == living && shows_chest(world, dungeon, 0, false) &&
                      isobake_explored_at(dungeon->explored, chest) == ISOBAKE_UNSEEN,
                  "F9 brings back the hero, gold, enemies, chests and fog");
}

static bool fall_in_battle(struct robot *robot) {
    struct world *world = &robot->game->world;
    if (!robot_click(robot, FAR_BANK, 0))
        return false;
    int gold = world->gold;
    for (int i = 0; i < 600 && !same_cell(world->hero.cell, world->level->spawn); i++)
        robot_idle(robot, 500);
    return expect(same_cell(world->hero.cell, world->level->spawn) && world->gold == gold / 2,
                  "a hero who does not fight falls, and wakes in town");
}

bool script_run(struct game *game, const char *screenshot) {
    char folder[MAX_PATH_BYTES], file[MAX_PATH_BYTES];
    SDL_snprintf(folder, sizeof folder, "%s/town-XXXXXX",
                 getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    if (!mkdtemp(folder))
        return FAIL("cannot make the folder %s", folder);
    const char *former = game->save_folder;
    game->save_folder = folder;
    struct robot *robot = &(struct robot){.game = game};
    bool ok = arrive(robot) && zoom(robot, -4, 0.5) && zoom(robot, 4, 1) && walk_every_way(robot) &&
              visit_inn(robot) && pass_under_bridge(robot) && climb_bridge(robot, screenshot) &&
              watch_river(robot) && fight_to_portal(robot) && peer_into_fog(robot) &&
              save_loot_and_load(robot) && cross_portal(robot, TOWN) && fall_in_battle(robot);
    game->save_folder = former;
    SDL_snprintf(file, sizeof file, "%s/%s", folder, SAVE_FILE);
    unlink(file);
    rmdir(folder);
    return ok;
}
