/* Succeeds once the daemon at argv[1] has given it something of the demo map to draw. */
#include <isobake/client.h>

#include <stdio.h>
#include <threads.h>

int main(int argc, char **argv) {
    isobake_options options = {.size = sizeof options, .url = argc > 1 ? argv[1] : NULL};
    isobake_client *client = isobake_client_create(&options, NULL);
    isobake_camera camera = isobake_camera_make((isobake_grid){64, 32}, 640, 480);
    isobake_view view = {.size = sizeof view, .map = "demo"};
    isobake_camera_center_on_tile(&camera, (isobake_tile){60, 45});
    isobake_view_follow(&view, &camera);

    bool drawn = false;
    for (int tick = 0; client && !drawn && tick < 6000; tick++) {
        const isobake_frame *frame;
        isobake_update(client, &view, &frame);
        drawn = frame->blits != NULL;
        thrd_sleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
    }
    puts(drawn ? "drawn" : "nothing came");
    isobake_client_destroy(client);
    return !drawn;
}
