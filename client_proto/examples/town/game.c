#include "game.h"

#include <math.h>
#include <signal.h>

enum { CLICK_SLOP = 4 };

/* Whether a request has just succeeded. */
static bool succeeded(struct game *game, isobake_ticket *ticket) {
    isobake_status status = ticket->id ? isobake_poll(game->client, *ticket) : ISOBAKE_PENDING;
    if (status != ISOBAKE_PENDING)
        ticket->id = 0;
    return status == ISOBAKE_OK;
}

static void forget(struct game *game, isobake_ticket *ticket) {
    if (ticket->id)
        isobake_forget(game->client, *ticket);
    ticket->id = 0;
}

static void click(struct game *game, const SDL_MouseButtonEvent *event) {
    forget(game, &game->picking);
    game->picked = (isobake_picked){.size = sizeof game->picked};
    game->pick_digs = event->button == SDL_BUTTON_RIGHT;
    isobake_pick(game->client, &game->view, (isobake_point){event->x, event->y}, &game->picked,
                 &game->picking);
}

/* As a crash would. The client starts another. */
static void kill_daemon(const struct game *game) {
    pid_t daemon = (pid_t)isobake_sidecar_pid(game->client);
    if (daemon)
        kill(daemon, SIGKILL);
}

static void handle(struct game *game, const SDL_Event *event) {
    isobake_camera *camera = &game->camera;
    int x, y;
    switch (event->type) {
    case SDL_QUIT:
        game->over = true;
        break;
    case SDL_KEYDOWN:
        game->over |= event->key.keysym.sym == SDLK_ESCAPE;
        if (event->key.keysym.sym == SDLK_k)
            kill_daemon(game);
        break;
    case SDL_MOUSEBUTTONDOWN:
        game->dragged = 0;
        break;
    case SDL_MOUSEMOTION:
        game->dragged += abs(event->motion.xrel) + abs(event->motion.yrel);
        if (event->motion.state & SDL_BUTTON_LMASK)
            isobake_camera_pan(camera, -event->motion.xrel, -event->motion.yrel);
        break;
    case SDL_MOUSEBUTTONUP:
        if (game->dragged <= CLICK_SLOP)
            click(game, &event->button);
        break;
    case SDL_MOUSEWHEEL:
        SDL_GetMouseState(&x, &y);
        isobake_camera_zoom_at(camera, (isobake_point){x, y},
                               isobake_camera_zoom(camera) * pow(2, event->wheel.y / 4.0));
        break;
    default:
        break;
    }
}

static void dig(struct game *game, isobake_tile tile) {
    if (!town_dig(game->town, tile))
        return;
    isobake_tile_change change = {tile.x, tile.y, game->town->tiles[tile.y * SIDE + tile.x]};
    isobake_edit edit = {sizeof edit, TOWN_MAP, .changes = &change, .change_count = 1};
    isobake_ticket ticket = {0};
    isobake_set_tiles(game->client, &edit, NULL, &ticket);
    forget(game, &ticket);
}

static void ask_the_way(struct game *game, isobake_tile goal) {
    isobake_path_query query = {sizeof query, TOWN_MAP, walker_tile(&game->town->walkers[PLAYER]),
                                .to = goal};
    forget(game, &game->routing);
    game->path = (isobake_path){sizeof game->path, game->route, .capacity = MAX_ROUTE};
    isobake_get_path(game->client, &query, &game->path, &game->routing);
}

static void take_answers(struct game *game) {
    succeeded(game, &game->sending);
    if (succeeded(game, &game->picking) && game->picked.has_tile)
        (game->pick_digs ? dig : ask_the_way)(game, game->picked.tile);
    if (succeeded(game, &game->routing) && game->path.found)
        walker_follow(&game->town->walkers[PLAYER], game->route, game->path.count);
}

/* The walkers' moves travel with the request for the frame. While the daemon is away, the last
 * frame stays, and still follows the camera. */
static void update(struct game *game) {
    int w = 0, h = 0;
    SDL_GetRendererOutputSize(game->renderer, &w, &h);
    isobake_camera_resize(&game->camera, w, h);
    game->view = (isobake_view){sizeof game->view, TOWN_MAP, .moves = game->town->moves,
                                .move_count = WALKERS + 1};
    isobake_view_follow(&game->view, &game->camera);
    isobake_status status = isobake_update(game->client, &game->view, &game->frame);
    game->frame_is_new = status == ISOBAKE_OK;
    if (isobake_restarted(game->client) || (status == ISOBAKE_UNKNOWN_MAP && !game->sending.id)) {
        forget(game, &game->sending);
        if (town_send(game->town, game->client, &game->sending) != ISOBAKE_PENDING)
            game->sending.id = 0;
    }
}

void game_step(struct game *game, double seconds) {
    for (SDL_Event event; SDL_PollEvent(&event);)
        handle(game, &event);
    take_answers(game);
    town_advance(game->town, seconds);
    update(game);
    draw_frame(game->renderer, game->frame);
}
