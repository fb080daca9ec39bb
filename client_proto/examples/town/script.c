/* Plays through SDL's own queue of events, and judges by the frames that come back. */
#include "game.h"

#include <math.h>
#include <stdio.h>

enum { PATIENCE_MS = 60000 };

struct script {
    struct game *game;
    isobake_tile goal;
    double goal_x, zoom; /* as the camera should come to show them */
    int64_t revision;
    uint64_t epoch, pictures;
};

typedef bool condition(const struct script *script);

static bool await(const struct script *script, condition *holds, const char *what) {
    struct game *game = script->game;
    for (Uint64 deadline = SDL_GetTicks64() + PATIENCE_MS;
         !game->over && SDL_GetTicks64() < deadline; SDL_Delay(2)) {
        SDL_RenderPresent(game->renderer);
        game_step(game, 0.05);
        if (game->frame_is_new && game->frame->complete && holds(script)) {
            printf("ok: %s\n", what);
            return true;
        }
    }
    fprintf(stderr, "failed: %s (%s)\n", what, isobake_message(game->client));
    return false;
}

static isobake_point on_screen(const struct game *game, isobake_tile tile) {
    return isobake_grid_to_screen(&game->camera, (isobake_point){tile.x + 0.5, tile.y + 0.5}, 0);
}

static bool player_is_at_goal(const struct script *script) {
    isobake_point goal = on_screen(script->game, script->goal);
    for (const isobake_sprite_blit *it = script->game->frame->sprites; it; it = it->next)
        if (it->id.number == PLAYER)
            return fabs(it->target.x + it->target.w / 2.0 - goal.x) < 3 &&
                   fabs(it->target.y + it->target.h - goal.y) < 9;
    return false;
}

/* Equal stamps mean equal pixels, whichever daemon baked them. */
static uint64_t sum_of_stamps(const isobake_frame *frame) {
    uint64_t sum = 0;
    for (const isobake_blit *blit = frame->blits; blit; blit = blit->next)
        sum += blit->picture->stamp;
    return sum;
}

static bool ground_changed(const struct script *script) {
    const isobake_frame *frame = script->game->frame;
    return frame->revision > script->revision && sum_of_stamps(frame) != script->pictures;
}

static bool carried_on(const struct script *script) {
    return isobake_epoch(script->game->client) != script->epoch && player_is_at_goal(script) &&
           sum_of_stamps(script->game->frame) == script->pictures;
}

static void push(SDL_Event event) {
    SDL_PushEvent(&event);
}

static void push_click(const struct game *game, isobake_tile tile, Uint8 button) {
    isobake_point at = on_screen(game, tile);
    push((SDL_Event){.button = {SDL_MOUSEBUTTONDOWN, .button = button}});
    push((SDL_Event){
        .button = {SDL_MOUSEBUTTONUP, .button = button, .x = (int)at.x, .y = (int)at.y}});
}

static bool camera_arrived(const struct script *script) {
    return fabs(on_screen(script->game, script->goal).x - script->goal_x) < 1 &&
           player_is_at_goal(script);
}

static bool zoom_arrived(const struct script *script) {
    return fabs(script->game->frame->zoom - script->zoom) < 1e-9 && player_is_at_goal(script);
}

static bool drag(struct script *script, int pixels) {
    script->goal_x = on_screen(script->game, script->goal).x + pixels;
    push((SDL_Event){.motion = {SDL_MOUSEMOTION, .state = SDL_BUTTON_LMASK, .xrel = pixels}});
    return await(script, camera_arrived, "a drag pans");
}

static bool turn_wheel(struct script *script, int notches, double zoom) {
    script->zoom = zoom;
    push((SDL_Event){.wheel = {SDL_MOUSEWHEEL, .y = notches}});
    return await(script, zoom_arrived, "the wheel zooms");
}

static bool walk(struct script *script, int x, int y) {
    script->goal = (isobake_tile){x, y};
    push_click(script->game, script->goal, SDL_BUTTON_LEFT);
    return await(script, player_is_at_goal, "a click sends the player along a path");
}

static bool edit_and_restart(struct script *script) {
    struct game *game = script->game;
    isobake_tile lawn = {SIDE / 2 + 1, SIDE / 2 + 4};
    while (game->town->tiles[lawn.y * SIDE + lawn.x] != GRASS)
        lawn.x++;
    script->revision = game->frame->revision;
    script->pictures = sum_of_stamps(game->frame);
    push_click(game, lawn, SDL_BUTTON_RIGHT);
    if (!await(script, ground_changed, "a right click digs a pond"))
        return false;
    script->pictures = sum_of_stamps(game->frame);
    script->epoch = isobake_epoch(game->client);
    push((SDL_Event){.key = {SDL_KEYDOWN, .keysym.sym = SDLK_k}});
    return await(script, carried_on, "a new daemon shows the same pond and player");
}

bool script_run(struct game *game, const char *screenshot) {
    struct script script = {game, .goal = walker_tile(&game->town->walkers[PLAYER])};
    return await(&script, player_is_at_goal, "the town appears") && drag(&script, 40) &&
           turn_wheel(&script, -2, sqrt(0.5)) && turn_wheel(&script, 2, 1) &&
           walk(&script, SIDE / 2 + 5, SIDE / 2) && edit_and_restart(&script) &&
           walk(&script, SIDE / 2, SIDE / 2 + 2) &&
           (!screenshot || save_screenshot(game->renderer, screenshot));
}
