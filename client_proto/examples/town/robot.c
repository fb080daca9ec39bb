#include "robot.h"

#include "enemies.h"
#include "errors.h"

enum { STEP_MS = 50, LONGEST_WALK_MS = 120000 };

static void step(struct robot *robot) {
    struct world *world = &robot->game->world;
    input_handle(&robot->input, robot->game);
    route_receive(&world->route, world->client, true);
    game_step(robot->game, STEP_MS);
    if (world->hero.action == WALK)
        robot->facings |= 1u << world->hero.facing;
    robot->highest = SDL_max(robot->highest, world->hero.z);
}

static void push(SDL_Event event) {
    SDL_PushEvent(&event);
}

static void push_key(Uint32 type, SDL_Keycode key) {
    push((SDL_Event){.key = {type, .keysym = {SDL_GetScancodeFromKey(key), .sym = key}}});
}

void robot_idle(struct robot *robot, int ms) {
    for (; ms > 0; ms -= STEP_MS)
        step(robot);
}

void robot_hold(struct robot *robot, SDL_Keycode key, int ms) {
    push_key(SDL_KEYDOWN, key);
    robot_idle(robot, ms);
    push_key(SDL_KEYUP, key);
    step(robot);
}

void robot_press(struct robot *robot, SDL_Keycode key) {
    robot_hold(robot, key, 0);
}

void robot_turn_wheel(struct robot *robot, int notches) {
    push((SDL_Event){.wheel = {SDL_MOUSEWHEEL, .y = notches}});
    step(robot);
}

/* Operations keep their order, so once `describe` is answered, every earlier edit is made. */
bool robot_look(struct robot *robot) {
    struct game *game = robot->game;
    isobake_client *client = game->client;
    isobake_map_info info = {.size = sizeof info};
    isobake_view view = game->scene.view;
    view.wait_ms = 5000;
    return succeeded(client, isobake_describe(client, view.map, &info, NULL)) &&
           succeeded(client, isobake_get_frame(client, &view, &game->frame, NULL)) &&
           (game->frame->complete || FAIL("the frame is not complete"));
}

static isobake_point on_screen(const struct game *game, isobake_tile cell, double z) {
    isobake_point at = isobake_grid_to_world(game->world.level->map->grid, center_of(cell), z);
    const isobake_frame *frame = game->frame;
    return (isobake_point){at.x * frame->zoom - (double)frame->left,
                           at.y * frame->zoom - (double)frame->top};
}

bool robot_click(struct robot *robot, isobake_tile cell, double z) {
    struct world *world = &robot->game->world;
    if (!robot_look(robot))
        return false;
    isobake_point at = on_screen(robot->game, cell, z);
    SDL_MouseButtonEvent click = {.button = SDL_BUTTON_LEFT, .x = (int)at.x, .y = (int)at.y};
    for (click.type = SDL_MOUSEBUTTONDOWN; click.type <= SDL_MOUSEBUTTONUP; click.type++)
        push((SDL_Event){.button = click});
    for (int64_t end = world->now_ms + LONGEST_WALK_MS; world->now_ms < end;) {
        if (enemy_in_reach(world->level, &world->hero))
            robot_press(robot, SDLK_SPACE);
        else
            step(robot);
        if (world->hero.action == STAND && route_is_over(&world->route) &&
            actor_way_left(&world->hero) == 0)
            return true;
    }
    return FAIL("the hero never got to %d,%d", cell.x, cell.y);
}

SDL_Surface *robot_screenshot(struct robot *robot) {
    const isobake_view *view = &robot->game->scene.view;
    if (!robot_look(robot) || !game_draw(robot->game))
        return NULL;
    SDL_Surface *shot =
        SDL_CreateRGBSurfaceWithFormat(0, view->width, view->height, 24, SDL_PIXELFORMAT_RGB24);
    if (shot && SDL_RenderReadPixels(robot->game->sdl.renderer, NULL, SDL_PIXELFORMAT_RGB24,
                                     shot->pixels, shot->pitch)) {
        SDL_FreeSurface(shot);
        return NULL;
    }
    SDL_RenderPresent(robot->game->sdl.renderer);
    return shot;
}

int robot_brightness(struct robot *robot, isobake_tile cell) {
    enum { SIDE = 24 };
    if (!robot_look(robot) || !game_draw(robot->game))
        return -1;
    isobake_point at = on_screen(robot->game, cell, 0);
    SDL_Rect area = {(int)at.x - SIDE / 2, (int)at.y - SIDE / 2, SIDE, SIDE};
    uint8_t pixels[SIDE * SIDE * 3] = {0};
    if (SDL_RenderReadPixels(robot->game->sdl.renderer, &area, SDL_PIXELFORMAT_RGB24, pixels,
                             SIDE * 3))
        return -1;
    int sum = 0;
    for (size_t i = 0; i < sizeof pixels; i++)
        sum += pixels[i];
    return sum;
}
