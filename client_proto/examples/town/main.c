/* A small town on SDL2, with isobake as its sidecar. docs/sprites.md describes it. */
#include "game.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { WIDTH = 1120, HEIGHT = 680, FRAME_MS = 16, LONGEST_STEP_MS = 100 };

static const char usage[] =
    "Usage: town [--script [SCREENSHOT.bmp]]\n\n"
    "Drag to pan, turn the wheel to zoom, click to walk, and right-click to dig or fill a pond.\n"
    "K kills the daemon, and Escape quits. With --script it plays and checks itself.\n";

static bool fail(const char *what, const char *why) {
    fprintf(stderr, "town: %s: %s\n", what, why);
    return false;
}

/* With the daemon that was built beside the game, or else the one on the PATH. */
static isobake_client *spawn_client(const isobake_options *options, isobake_error *error) {
    char program[4096], *base = SDL_GetBasePath();
    snprintf(program, sizeof program, "%s../isobake", base ? base : "/");
    SDL_free(base);
    isobake_sidecar sidecar = {sizeof sidecar, .program = access(program, X_OK) ? NULL : program};
    return isobake_client_spawn(options, &sidecar, error);
}

static bool open_game(struct game *game, SDL_Window *window) {
    game->renderer = window ? SDL_CreateRenderer(window, -1, SDL_RENDERER_PRESENTVSYNC) : NULL;
    if (!game->renderer)
        return fail("cannot open a window", SDL_GetError());
    isobake_options options = {sizeof options, .upload = upload_texture, .release = release_texture,
                               .context = game->renderer, .shared_memory = true};
    isobake_error error;
    game->client = spawn_client(&options, &error);
    if (!game->client)
        return fail("cannot start isobake", error.message);
    game->town = town_create();
    if (!game->town)
        return fail("cannot build the town", "out of memory");

    isobake_grid grid = isobake_terrain_grid(game->town->terrain);
    game->camera = isobake_camera_make(grid, WIDTH, HEIGHT);
    isobake_camera_set_bounds(&game->camera, isobake_map_bounds(grid, SIDE, SIDE, 100));
    isobake_camera_set_zoom_limits(&game->camera, 0.25, 4);
    isobake_camera_center_on_tile(&game->camera, walker_tile(&game->town->walkers[PLAYER]));
    return true;
}

static bool play(struct game *game) {
    for (Uint64 last = SDL_GetTicks64(); !game->over;) {
        Uint64 now = SDL_GetTicks64();
        game_step(game, (double)SDL_min(now - last, LONGEST_STEP_MS) / 1000);
        SDL_RenderPresent(game->renderer);
        last = now;
        Uint64 spent = SDL_GetTicks64() - now;
        if (spent < FRAME_MS) /* for displays that do not pace it */
            SDL_Delay((Uint32)(FRAME_MS - spent));
    }
    return true;
}

int main(int argc, char **argv) {
    bool scripted = argc > 1 && argc <= 3 && !strcmp(argv[1], "--script");
    if (argc > 1 && !scripted) {
        bool asked = !strcmp(argv[1], "--help");
        fputs(usage, asked ? stdout : stderr);
        return asked ? EXIT_SUCCESS : 2;
    }
    SDL_Window *window =
        SDL_Init(SDL_INIT_VIDEO)
            ? NULL
            : SDL_CreateWindow("isobake town", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                               WIDTH, HEIGHT, SDL_WINDOW_RESIZABLE);
    struct game game = {0};
    bool ok = open_game(&game, window) && (scripted ? script_run(&game, argv[2]) : play(&game));
    isobake_client_destroy(game.client);
    town_destroy(game.town);
    if (game.renderer)
        SDL_DestroyRenderer(game.renderer);
    if (window)
        SDL_DestroyWindow(window);
    SDL_Quit();
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
