#include "game.h"

#include "assets.h"
#include "errors.h"
#include "hud.h"

#include <unistd.h>

enum { WIDTH = 1280, HEIGHT = 720 };

static bool open_window(struct game *game) {
    if (SDL_Init(SDL_INIT_VIDEO))
        return false;
    game->window = SDL_CreateWindow("isobake town", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                    WIDTH, HEIGHT, SDL_WINDOW_RESIZABLE);
    if (game->window)
        game->sdl.renderer = SDL_CreateRenderer(game->window, -1, SDL_RENDERER_PRESENTVSYNC);
    return game->sdl.renderer;
}

/* With the daemon that was built beside the game, or else the one on the PATH. */
static bool start_daemon(struct game *game) {
    char program[MAX_PATH_BYTES], data[MAX_PATH_BYTES];
    asset_path(program, "../isobake");
    asset_path(data, "town-data");
    isobake_sidecar sidecar = {sizeof sidecar, .program = access(program, X_OK) ? NULL : program,
                               .arguments = (const char *[]){"--maps", data, NULL}};
    isobake_options options = {sizeof options, .restore = true, .cache_bytes = 256 << 20};
    isobake_sdl2_configure(&game->sdl, &options);
    isobake_error error;
    game->client = isobake_client_spawn(&options, &sidecar, &error);
    return game->client || FAIL("%s", error.message);
}

bool game_open(struct game *game, const char *save_folder) {
    *game = (struct game){.save_folder = save_folder, .scene.zoom = 1};
    return open_window(game) && start_daemon(game) && world_init(&game->world, game->client) &&
           minimap_init(&game->minimap, &game->world, game->sdl.renderer);
}

void game_close(struct game *game) {
    minimap_finish(&game->minimap);
    world_finish(&game->world);
    isobake_client_destroy(game->client);
    isobake_sdl2_finish(&game->sdl);
    if (game->sdl.renderer)
        SDL_DestroyRenderer(game->sdl.renderer);
    if (game->window)
        SDL_DestroyWindow(game->window);
    SDL_Quit();
}

void game_step(struct game *game, int step_ms) {
    int width = 0, height = 0;
    SDL_GetRendererOutputSize(game->sdl.renderer, &width, &height);
    world_advance(&game->world, step_ms);
    scene_update(&game->scene, &game->world, width, height, step_ms);
    isobake_status status = isobake_update(game->client, &game->scene.view, &game->frame);
    if (status != ISOBAKE_OK && status != ISOBAKE_PENDING)
        world_say(&game->world, "%s", isobake_message(game->client));
}

bool game_draw(struct game *game) {
    SDL_Renderer *renderer = game->sdl.renderer;
    SDL_SetRenderDrawColor(renderer, 0, 0, 0, 255);
    if (SDL_RenderClear(renderer) || isobake_sdl2_draw(&game->sdl, game->frame))
        return false;
    hud_draw(renderer, &game->world, &game->minimap);
    return true;
}
