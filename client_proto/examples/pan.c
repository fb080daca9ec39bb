/* A game loop without a window: it gives the daemon a map, pans across it for two seconds and digs
 * as it goes. A real game would make textures in upload() and draw each blit.
 *
 *     isobake serve &
 *     build/examples/pan [URL]
 */
#include <isobake/client.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { SIDE = 64, GRASS = 1, PIT = 2 };

static uint8_t tiles[SIDE * SIDE];

static const isobake_palette_entry palette[] = {
    {.tile = GRASS, .color = "#5a9e4b"},
    {.tile = PIT, .color = "#6b4a2f", .elevation = -6, .cost = ISOBAKE_BLOCKED},
};

static const isobake_map field = {sizeof field, "field",           SIDE, SIDE, tiles,
                                  palette,      .palette_count = 2};

static bool upload(void *context, isobake_picture *picture) {
    unsigned *uploads = context;
    picture->texture.id = ++*uploads;
    return true;
}

static void send_map(isobake_client *client) {
    isobake_ticket ticket;
    if (isobake_put_map(client, &field, NULL, &ticket) == ISOBAKE_PENDING)
        isobake_forget(client, ticket);
}

/* The game owns its map, so it changes its own copy too. */
static void dig(isobake_client *client, isobake_tile tile) {
    isobake_tile_change change = {tile.x, tile.y, PIT};
    isobake_edit edit = {sizeof edit, field.name, .changes = &change, .change_count = 1};
    isobake_ticket ticket;
    tiles[tile.y * SIDE + tile.x] = PIT;
    if (isobake_set_tiles(client, &edit, NULL, &ticket) == ISOBAKE_PENDING)
        isobake_forget(client, ticket);
}

int main(int argc, char **argv) {
    unsigned uploads = 0, blits = 0;
    isobake_error error;
    isobake_options options = {sizeof options, argc > 1 ? argv[1] : NULL, .upload = upload,
                               .context = &uploads};
    isobake_client *client = isobake_client_create(&options, &error);
    for (int i = 0; i < SIDE * SIDE; i++)
        tiles[i] = GRASS;
    if (!client || isobake_put_map(client, &field, NULL, NULL) != ISOBAKE_OK) {
        fprintf(stderr, "%s\n", client ? isobake_message(client) : error.message);
        isobake_client_destroy(client);
        return EXIT_FAILURE;
    }

    isobake_camera camera = isobake_camera_make((isobake_grid){64, 32}, 960, 540);
    isobake_view view = {sizeof view, .map = field.name};
    isobake_camera_center_on_tile(&camera, (isobake_tile){8, 8});
    for (int tick = 0; tick < 120; tick++) {
        isobake_camera_pan(&camera, 4, 8);
        if (tick % 20 == 0)
            dig(client, isobake_screen_to_tile(&camera, (isobake_point){480, 270}));

        const isobake_frame *frame;
        isobake_view_follow(&view, &camera);
        isobake_update(client, &view, &frame);
        if (isobake_restarted(client))
            send_map(client);
        for (const isobake_blit *blit = frame->blits; blit; blit = blit->next)
            blits++; /* draw blit->source of blit->picture->texture into blit->target */

        nanosleep(&(struct timespec){.tv_nsec = 1000000000 / 60}, NULL);
    }
    printf("120 frames: %u blits of %u textures\n", blits, uploads);
    isobake_client_destroy(client);
    return EXIT_SUCCESS;
}
