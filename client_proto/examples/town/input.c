#include "input.h"

#include "save.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

/* Each with its step on the grid. */
static const struct arrow {
    SDL_Scancode key, other_key;
    isobake_tile step;
} arrows[] = {{SDL_SCANCODE_UP, SDL_SCANCODE_W, {-1, -1}},
              {SDL_SCANCODE_LEFT, SDL_SCANCODE_A, {-1, 1}},
              {SDL_SCANCODE_DOWN, SDL_SCANCODE_S, {1, 1}},
              {SDL_SCANCODE_RIGHT, SDL_SCANCODE_D, {1, -1}}};

/* Art that stands above its cell means that cell, if it is something to go to. */
static struct goal goal_of(const struct level *level, const isobake_picked *picked) {
    if (picked->has_sprite && !picked->sprite_name[0] && picked->sprite_number != HERO_ID)
        return (struct goal){.cell = level->enemies[picked->sprite_number - 1].actor.cell};
    if (!strcmp(picked->layer, "deck"))
        return (struct goal){picked->art_cell, .has_z = true, .z = DECK_Z};
    if (!strcmp(picked->layer, "stairs"))
        return (struct goal){.cell = picked->art_cell};
    for (const isobake_object *it = level->objects->first; it; it = it->next)
        if (it->id == picked->art_object &&
            (!strcmp(it->class_name, "chest") || !strcmp(it->class_name, "portal")))
            return (struct goal){.cell = it->cell};
    return (struct goal){picked->tile, .has_z = true};
}

static void follow_pointer(struct input *input, struct game *game, bool clicked) {
    isobake_picked picked = {.size = sizeof picked};
    if (game->scene.view.map != game->world.level->name ||
        isobake_pick_frame(game->client, input->pointer, &picked) ||
        !(picked.has_tile || picked.has_sprite))
        return;
    struct goal goal = goal_of(game->world.level, &picked);
    if (clicked || !same_cell(goal.cell, input->goal.cell))
        world_walk(&game->world, goal);
    input->goal = goal;
}

/* It asks for the next step just before this one ends, so that the hero never halts. */
static void follow_arrows(const struct input *input, struct world *world) {
    isobake_tile sum = {0, 0}, here = world->hero.cell;
    for (size_t i = 0; i < SDL_arraysize(arrows); i++) {
        if (input->arrows >> i & 1) {
            sum.x += arrows[i].step.x;
            sum.y += arrows[i].step.y;
        }
    }
    isobake_tile next = {here.x + SDL_clamp(sum.x, -1, 1), here.y + SDL_clamp(sum.y, -1, 1)};
    if (!same_cell(next, here) && route_is_over(&world->route) &&
        actor_way_left(&world->hero) < 0.3)
        world_walk(world, (struct goal){next, .no_detour = true});
}

static void report(struct world *world, bool ok, const char *success, const char *failure) {
    if (ok) {
        world_say(world, "%s", success);
    } else {
        world_say(world, "%s: %s", failure, SDL_GetError());
        fprintf(stderr, "town: %s\n", world->message);
    }
}

/* As a crash would. The client starts another, and gives it the maps and their edits. */
static void kill_daemon(const struct game *game) {
    pid_t daemon = (pid_t)isobake_sidecar_pid(game->client);
    if (daemon)
        kill(daemon, SIGKILL);
}

static void press(struct input *input, struct game *game, SDL_Keycode key) {
    struct world *world = &game->world;
    switch (key) {
    case SDLK_ESCAPE:
        input->quit = true;
        break;
    case SDLK_SPACE:
        world_attack(world);
        break;
    case SDLK_n:
        world->night = !world->night;
        break;
    case SDLK_F5:
        report(world, save_write(world, game->save_folder), "Saved", "Cannot save");
        break;
    case SDLK_F9:
        report(world, save_read(world, game->save_folder), "Loaded", "Cannot load");
        break;
    case SDLK_k:
        kill_daemon(game);
        break;
    default:
        break;
    }
}

static void handle_key(struct input *input, struct game *game, const SDL_KeyboardEvent *event) {
    bool down = event->type == SDL_KEYDOWN;
    if (event->keysym.sym == SDLK_SPACE)
        input->striking = down;
    for (size_t i = 0; i < SDL_arraysize(arrows); i++) {
        if (event->keysym.scancode == arrows[i].key ||
            event->keysym.scancode == arrows[i].other_key) {
            input->arrows = (input->arrows & ~(1u << i)) | (unsigned)down << i;
            if (down)
                route_cancel(&game->world.route, game->client);
        }
    }
    if (down)
        press(input, game, event->keysym.sym);
}

static void handle_button(struct input *input, struct game *game,
                          const SDL_MouseButtonEvent *event) {
    bool down = event->type == SDL_MOUSEBUTTONDOWN, left = event->button == SDL_BUTTON_LEFT;
    input->pointer = (isobake_point){event->x, event->y};
    *(left ? &input->leading : &input->striking) = down;
    if (down && left)
        follow_pointer(input, game, true);
    else if (down)
        world_attack(&game->world);
}

void input_handle(struct input *input, struct game *game) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (event.type == SDL_QUIT)
            input->quit = true;
        else if ((event.type == SDL_KEYDOWN || event.type == SDL_KEYUP) && !event.key.repeat)
            handle_key(input, game, &event.key);
        else if (event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP)
            handle_button(input, game, &event.button);
        else if (event.type == SDL_MOUSEMOTION)
            input->pointer = (isobake_point){event.motion.x, event.motion.y};
        else if (event.type == SDL_MOUSEWHEEL)
            game->scene.zoom = fmin(fmax(game->scene.zoom * pow(2, event.wheel.y / 4.0), 0.5), 2);
    }
    if (input->striking)
        world_attack(&game->world);
    if (input->leading)
        follow_pointer(input, game, false);
    follow_arrows(input, &game->world);
}
