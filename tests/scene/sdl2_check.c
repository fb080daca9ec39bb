/* The SDL2 helper against `render`. It uses SDL's software renderer, which needs no display.
 *
 * `xvfb-run sdl2_check opengl [FOLDER]` tries another, and saves what each side drew. */
#include "support/daemon.h"
#include "support/map_files.h"
#include "support/plain_frame.h"
#include "support/random_scenes.h"
#include "support/testing.h"

#include <isobake/sdl2.h>

#include <stdlib.h>

enum { WIDTH = 640, HEIGHT = 400 };

_Static_assert(sizeof(isobake_vertex) == sizeof(SDL_Vertex) &&
                   offsetof(isobake_vertex, rgba) == offsetof(SDL_Vertex, color) &&
                   offsetof(isobake_vertex, u) == offsetof(SDL_Vertex, tex_coord),
               "vertices go to SDL as they are");

static isobake_sdl2 sdl;
static isobake_client *game;
static struct random_scene scene = {{1}, SCENE_TILED, .map = "marsh"};
static uint32_t pixels[HEIGHT][WIDTH];
static const char *saves;

static void save(const char *name, const void *bytes) {
    static int number;
    char path[1024];
    snprintf(path, sizeof path, "%s/%02d-%s.png", saves, number++ / 2, name);
    write_png(path, &(struct image){memcpy(pixels, bytes, sizeof pixels), WIDTH, HEIGHT, WIDTH});
}

static void draw(isobake_view *view, uint8_t red) {
    view->width = WIDTH;
    view->height = HEIGHT;
    const isobake_frame *frame = update_until_complete(game, view, 0);
    SDL_SetRenderDrawColor(sdl.renderer, red, 0, 0, 255);
    SDL_RenderClear(sdl.renderer);
    if (isobake_sdl2_draw(&sdl, frame) ||
        SDL_RenderReadPixels(sdl.renderer, NULL, SDL_PIXELFORMAT_RGBA32, pixels, WIDTH * 4))
        fail_msg("%s", SDL_GetError());
}

/* Renderers differ on which pixels the edge of a polygon covers, so a few may be far off. */
static void assert_near_render(isobake_view view, int tolerance) {
    static uint8_t ours[sizeof pixels];
    const isobake_picture *rendered;
    size_t far_off = 0, total = 0;
    draw(&view, 0);
    memcpy(ours, pixels, sizeof ours);
    view.background = "#000000";
    assert_int_equal(isobake_render(game, &view, &rendered, NULL), ISOBAKE_OK);
    for (size_t i = 0; i < sizeof ours; i++) {
        int difference = i % 4 == 3 ? 0 : abs(ours[i] - ((const uint8_t *)rendered->pixels)[i]);
        far_off += difference > tolerance;
        total += (size_t)difference;
    }
    if (saves) {
        printf("zoom %g: mean difference %.2f; %.3f%% beyond %d\n", view.zoom,
               (double)total / (WIDTH * HEIGHT * 3), 100.0 * (double)far_off / (WIDTH * HEIGHT * 3),
               tolerance);
        save("sdl", ours);
        save("render", rendered->pixels);
    }
    assert_in_range(far_off, 0, WIDTH * HEIGHT * 3 / 100);
}

static void a_lit_and_fogged_frame_is_near_the_render(void **state) {
    (void)state;
    for (int i = 0; i < 6; i++) {
        isobake_view view = scene_next_view(&scene);
        view.x = 10 + i;
        view.y = 18 - i;
        if (i % 2)
            scene_add_tints(&scene, &view);
        if (i > 1)
            scene_add_light_and_fog(&scene, &view);
        assert_near_render(view, 4);
    }
}

static void moving_a_torch_bakes_nothing_and_asks_for_nothing(void **state) {
    (void)state;
    isobake_view view = {sizeof view, scene.map, 14, .y = 14};
    isobake_stats before = {.size = sizeof before}, after = before;
    scene_add_light_and_fog(&scene, &view);
    draw(&view, 0);
    assert_int_equal(isobake_get_stats(game, &before, NULL), ISOBAKE_OK);
    for (int i = 0; i < 40; i++) {
        const isobake_frame *frame = update_until_complete(game, &view, 0);
        uint64_t stamp = frame->light->stamp;
        void *texture = frame->light->texture.pointer;
        scene.sources[0].x = 10 + i * 0.2;
        scene.sources[0].y = 14;
        assert_int_equal(isobake_update(game, &view, &frame), ISOBAKE_OK);
        assert_true(frame->complete && frame->light->stamp != stamp);
        assert_ptr_equal(frame->light->texture.pointer, texture);
    }
    assert_int_equal(isobake_get_stats(game, &after, NULL), ISOBAKE_OK);
    assert_int_equal(after.hits + after.misses, before.hits + before.misses);
}

/* A floor of sorted tiles, and animated water, over a red screen. */
static void no_zoom_shows_a_seam(void **state) {
    (void)state;
    static const char *const only_ground[] = {"mist",   "bushes", "walls", "deck",
                                              "litter", "props",  NULL};
    static const char *const only_deck[] = {"ground", "mist",  "bushes", "walls",
                                            "litter", "props", NULL};
    static const double zooms[] = {0.5, 0.61, 0.83, 1, 1.37, 3};
    static isobake_tile_change cells[SCENE_SIDE * SCENE_SIDE];
    static uint32_t over_black[HEIGHT][WIDTH];
    for (int i = 0; i < SCENE_SIDE * SCENE_SIDE; i++)
        cells[i] = (isobake_tile_change){i % SCENE_SIDE, i / SCENE_SIDE, 1 + (uint32_t)i % 5};
    assert_int_equal(isobake_drop_all_sprites(game, scene.map, NULL), ISOBAKE_OK);
    for (int i = 0; i < 2 * 6; i++) {
        isobake_edit edit = {sizeof edit, scene.map, i % 2 ? "deck" : "ground", cells,
                             .change_count = sizeof cells / sizeof *cells};
        isobake_view view = {sizeof view,
                             scene.map,
                             14.3,
                             14.1,
                             .zoom = zooms[i / 2],
                             .time_ms = 200,
                             .hide = i % 2 ? only_deck : only_ground};
        assert_int_equal(isobake_set_tiles(game, &edit, NULL, NULL), ISOBAKE_OK);
        draw(&view, 0);
        memcpy(over_black, pixels, sizeof pixels);
        draw(&view, 255);
        /* The deck lets a tenth through. */
        for (int y = HEIGHT / 2 - 60; y < HEIGHT / 2 + 40; y++)
            for (int x = WIDTH / 2 - 150; x < WIDTH / 2 + 150; x++)
                if (abs((int)(pixels[y][x] & 0xff) - (int)(over_black[y][x] & 0xff) - i % 2 * 25) >
                    4)
                    fail_msg("a seam at %d, %d at zoom %g in %s", x, y, view.zoom, edit.layer);
    }
}

static SDL_Renderer *open_renderer(const char *driver) {
    if (!driver)
        return SDL_CreateSoftwareRenderer(
            SDL_CreateRGBSurfaceWithFormat(0, WIDTH, HEIGHT, 32, SDL_PIXELFORMAT_RGBA32));
    SDL_SetHint(SDL_HINT_RENDER_DRIVER, driver);
    SDL_Init(SDL_INIT_VIDEO);
    return SDL_CreateRenderer(SDL_CreateWindow("check", 0, 0, WIDTH, HEIGHT, 0), -1,
                              SDL_RENDERER_ACCELERATED);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lit_and_fogged_frame_is_near_the_render),
        cmocka_unit_test(moving_a_torch_bakes_nothing_and_asks_for_nothing),
        cmocka_unit_test(no_zoom_shows_a_seam),
    };
    static SDL_Renderer *renderer; /* SDL's own memory stays until the end */
    struct daemon served;
    struct wire_writer request = {0};
    saves = argc > 2 ? argv[2] : NULL;
    sdl.renderer = renderer =
        open_renderer(argc > 1 && strcmp(argv[1], "software") != 0 ? argv[1] : NULL);
    if (!renderer) {
        fprintf(stderr, "%s\n", SDL_GetError());
        return EXIT_FAILURE;
    }
    daemon_start(&served, ARGUMENTS("--maps", scratch_folder()));
    isobake_options options = {sizeof options, served.url, .timeout_ms = 60000};
    isobake_sdl2_configure(&sdl, &options);
    game = isobake_client_create(&options, NULL);
    scene_write_files(&scene, scratch_folder());
    for (int step = 0; step < SCENE_SETUP_STEPS; step++) {
        scene_put_setup(&scene, step, &request);
        isobake_call(game, (isobake_bytes){request.bytes, request.size}, NULL, NULL);
    }
    wire_writer_finish(&request);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    isobake_client_destroy(game);
    isobake_sdl2_finish(&sdl);
    daemon_stop(&served);
    return failures;
}
