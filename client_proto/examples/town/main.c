/* A small action game on SDL2, with isobake as its sidecar. docs/tutorial.md walks through it. */
#include "errors.h"
#include "input.h"
#include "script.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FRAME_MS = 16, LONGEST_STEP_MS = 100 };

static const char usage[] =
    "Usage: town [--saves FOLDER]\n"
    "       town --script [SCREENSHOT.bmp]\n\n"
    "Find all the chests. Click or use the arrows to walk, strike with Space or the right button,\n"
    "and turn the wheel to zoom. N changes between night and day, F5 saves and F9 loads.\n"
    "K kills the daemon, and Escape quits. With --script it plays and checks itself.\n";

/* SDL falls back on drivers that show nothing, which suits only the script. */
static bool has_display(void) {
    const char *driver = SDL_GetCurrentVideoDriver();
    return SDL_getenv("SDL_VIDEODRIVER") ||
           (strcmp(driver, "offscreen") && strcmp(driver, "dummy")) ||
           FAIL("there is no display to open a window on");
}

static bool play(struct game *game) {
    struct input input = {0};
    for (Uint64 last = SDL_GetTicks64(); !input.quit;) {
        Uint64 now = SDL_GetTicks64();
        input_handle(&input, game);
        game_step(game, (int)SDL_min(now - last, LONGEST_STEP_MS));
        if (!game_draw(game))
            return false;
        SDL_RenderPresent(game->sdl.renderer);
        last = now;
        Uint64 spent = SDL_GetTicks64() - now;
        if (spent < FRAME_MS) /* for displays that do not pace it */
            SDL_Delay((Uint32)(FRAME_MS - spent));
    }
    return true;
}

int main(int argc, char **argv) {
    bool scripted = argc > 1 && argc <= 3 && !strcmp(argv[1], "--script");
    bool has_saves = argc == 3 && !strcmp(argv[1], "--saves");
    if (argc > 1 && !scripted && !has_saves) {
        bool asked = !strcmp(argv[1], "--help");
        fputs(usage, asked ? stdout : stderr);
        return asked ? EXIT_SUCCESS : 2;
    }
    static struct game game;
    char *home = argc == 1 ? SDL_GetPrefPath("isobake", "town") : NULL;
    bool ok = game_open(&game, has_saves ? argv[2]
                               : home    ? home
                                         : ".") &&
              (scripted ? script_run(&game, argv[2]) : has_display() && play(&game));
    if (!ok)
        fprintf(stderr, "town: %s\n", SDL_GetError());
    game_close(&game);
    SDL_free(home);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
