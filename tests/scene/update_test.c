/* What isobake_update() promises a game: its own things on time, silence at rest, and honesty. */
#include "support/daemon.h"
#include "support/plain_frame.h"
#include "support/random_scenes.h"
#include "support/waiting.h"

#include "base/array.h"
#include "client/client_state.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>

enum { WIDTH = 800, HEIGHT = 600, WALKERS = 100 };

static struct daemon served;
static struct random_scene marsh, hills;
static size_t uploads, held_bytes;

static const isobake_view middle = {sizeof middle,  "marsh",         14, 14,
                                    .width = WIDTH, .height = HEIGHT};

static bool upload(void *context, isobake_picture *picture) {
    (void)context;
    uploads++;
    held_bytes += (size_t)picture->w * picture->h * 4;
    return true;
}

static bool upload_part(void *context, isobake_picture *page, isobake_area area,
                        const void *pixels) {
    (void)context;
    uploads++;
    return pixels && area.x + area.w <= page->w && area.y + area.h <= page->h;
}

static void release(void *context, isobake_picture *picture) {
    (void)context;
    held_bytes -= (size_t)picture->w * picture->h * 4;
}

static isobake_client *join(bool quads, size_t cache_bytes) {
    isobake_options options = {sizeof options,
                               served.url,
                               .upload = upload,
                               .release = release,
                               .cache_bytes = cache_bytes,
                               .timeout_ms = 60000,
                               .quads = quads,
                               .page_side = 1100,
                               .upload_part = upload_part};
    isobake_client *client = isobake_client_create(&options, NULL);
    assert_non_null(client);
    return client;
}

static void put_scenes(void) {
    isobake_client *client = join(false, 0);
    struct wire_writer request = {0};
    for (int i = 0; i < 2 * SCENE_SETUP_STEPS; i++) {
        struct random_scene scene = i % 2 ? hills : marsh;
        scene_put_setup(&scene, i / 2, &request);
        assert_int_equal(
            isobake_call(client, (isobake_bytes){request.bytes, request.size}, NULL, NULL),
            ISOBAKE_OK);
    }
    wire_writer_finish(&request);
    isobake_client_destroy(client);
}

static int start(void **state) {
    (void)state;
    daemon_start(&served, ARGUMENTS("--maps", scratch_folder()));
    put_scenes();
    held_bytes = 0;
    return 0;
}

static int stop(void **state) {
    (void)state;
    daemon_stop(&served);
    return held_bytes != 0;
}

static int64_t counter(isobake_client *client, const char *name) {
    static const char stats[] = "\x81\xa2op\xa5stats";
    struct wire_parser parser = {0};
    struct fault fault;
    isobake_bytes reply;
    int64_t value;
    assert_int_equal(isobake_call(client, (isobake_bytes){stats, sizeof stats - 1}, &reply, NULL),
                     ISOBAKE_OK);
    assert_ok(reply_int(wire_parse(&parser, reply.data, reply.size, &fault), name, 0, INT64_MAX,
                        &value, &fault),
              fault);
    wire_parser_finish(&parser);
    return value;
}

static bool is_at_rest(isobake_client *game, const isobake_view *view) {
    const isobake_frame *frame;
    isobake_update(game, view, &frame);
    return frame->complete && !game->frame_ticket.id && game->updates.watch.id;
}

static const isobake_sprite_blit *find(const isobake_frame *frame, int64_t number) {
    for (const isobake_sprite_blit *sprite = frame->sprites; sprite; sprite = sprite->next)
        if (!sprite->id.name && sprite->id.number == number)
            return sprite;
    return NULL;
}

/* The hero goes by whole pixels, so any lag shows as another place on the screen. */
static void assert_hero_keeps_his_place(isobake_client *game, isobake_view *view, int frames) {
    static isobake_area first, pets_first;
    for (int i = 0; i < frames; i++) {
        const isobake_frame *frame;
        view->x += 1.0 / 16;
        isobake_sprite hero = {sizeof hero, {500, NULL}, view->x, view->y, .image = "crate"};
        isobake_move pet = {sizeof pet, {3, NULL}, view->x + 1, .y = view->y};
        isobake_view now = *view;
        now.actors = &hero;
        now.moves = &pet;
        now.actor_count = now.move_count = 1;
        isobake_update(game, &now, &frame);
        assert_true(find(frame, 500) && find(frame, 3) && frame->blits);
        first = first.w ? first : find(frame, 500)->target;
        assert_memory_equal(&find(frame, 500)->target, &first, sizeof first);
        pets_first = pets_first.w ? pets_first : find(frame, 3)->target;
        assert_memory_equal(&find(frame, 3)->target, &pets_first, sizeof first);
    }
}

static void the_hero_is_on_time_while_the_daemon_stalls_and_restarts(void **state) {
    (void)state;
    isobake_client *game = join(false, 0);
    isobake_view view = middle;
    isobake_move pet = {sizeof pet, {3, NULL}, 14, .y = 14};
    assert_int_equal(isobake_move_sprites(game, "marsh", &pet, 1, NULL), ISOBAKE_OK);
    update_until_complete(game, &view, 0);
    assert_hero_keeps_his_place(game, &view, 30);
    kill(served.pid, SIGSTOP);
    waitpid(served.pid, NULL, WUNTRACED);
    assert_hero_keeps_his_place(game, &view, 30);
    daemon_signal(&served, SIGKILL);
    assert_hero_keeps_his_place(game, &view, 30);
    daemon_start(&served, ARGUMENTS("--listen", game->url, "--maps", scratch_folder()));
    assert_eventually(isobake_update(game, &view, NULL) == ISOBAKE_UNKNOWN_MAP);
    assert_hero_keeps_his_place(game, &view, 30);
    assert_false(game->builder.shown.frame.complete);
    isobake_client_destroy(game);
}

static void a_client_at_rest_among_walkers_and_water_is_silent(void **state) {
    (void)state;
    for (int quads = 0; quads < 2; quads++) {
        isobake_client *game = join(quads, 0), *observer = join(false, 0);
        isobake_sprite walkers[WALKERS];
        isobake_view view = middle;
        assert_eventually(is_at_rest(game, &view));
        uint64_t requests = game->last_ticket, bytes = game->traffic.bytes_received, pictures = 0;
        assert_eventually(!counter(observer, "queued"));
        int64_t bakes = counter(observer, "bakes"), changes = 0;
        view.actors = walkers;
        view.actor_count = WALKERS;
        uploads = 0;
        for (int tick = 0; tick < 300; tick++) {
            const isobake_frame *frame;
            view.time_ms = tick * 17;
            for (int i = 0; i < WALKERS; i++)
                walkers[i] =
                    (isobake_sprite){sizeof *walkers,
                                     {100 + i, NULL},
                                     14 + 5 * sin(i + tick / 50.0),
                                     14 + 5 * cos(3 * i),
                                     .image = "knight",
                                     .animation = "walk",
                                     .facing = (isobake_facing)((i + tick / 30) % ISOBAKE_FACINGS)};
            assert_int_equal(isobake_update(game, &view, &frame), ISOBAKE_OK);
            assert_true(frame->complete && find(frame, 100 + tick % WALKERS));
            assert_true(quads ? frame->batch_count && frame->batch_count <= 8
                              : frame->blit_count > 100);
            uint64_t sum = 0;
            for (const isobake_blit *blit = frame->blits; blit; blit = blit->next)
                sum += blit->picture->stamp;
            changes += sum != pictures;
            pictures = sum;
        }
        assert_true(quads || changes > 50); /* the water does move */
        assert_int_equal(uploads, 0);
        assert_int_equal(game->last_ticket, requests);
        assert_int_equal(game->traffic.bytes_received, bytes);
        assert_int_equal(counter(observer, "bakes"), bakes);
        isobake_client_destroy(game);
        isobake_client_destroy(observer);
    }
}

/* Its view and moves end where they did in release 0.1. */
static void a_released_program_gets_timely_moves_and_quiet_water(void **state) {
    (void)state;
    isobake_client *game = join(false, 0);
    isobake_move pet = {offsetof(isobake_move, opacity), {3, NULL}, 14, .y = 14};
    isobake_view view = middle;
    const isobake_frame *frame;
    view.size = offsetof(isobake_view, actors);
    view.moves = &pet;
    view.move_count = 1;
    assert_eventually(is_at_rest(game, &view));
    uint64_t requests = game->last_ticket;
    uploads = 0;
    for (int tick = 0; tick < 100; tick++) {
        view.time_ms = tick * 17;
        assert_int_equal(isobake_update(game, &view, &frame), ISOBAKE_OK);
    }
    assert_true(!uploads && game->last_ticket == requests);
    int32_t x = find(frame, 3)->target.x;
    pet.x += 1;
    isobake_update(game, &view, &frame);
    assert_int_equal(find(frame, 3)->target.x - x, game->updates.shown->held.grid.tile_w / 2);
    view.map = "hills";
    isobake_update(game, &view, &frame);
    assert_false(frame->complete);
    isobake_client_destroy(game);
}

static bool shows(isobake_client *game, int64_t number) {
    const isobake_frame *frame;
    isobake_update(game, &middle, &frame);
    return find(frame, number) != NULL;
}

static void a_client_at_rest_sees_what_others_do(void **state) {
    (void)state;
    isobake_client *game = join(false, 0), *other = join(false, 0);
    isobake_tile_change change = {14, 14, 9};
    isobake_edit edit = {sizeof edit, "marsh", "walls", &change, .change_count = 1};
    isobake_sprite guest = {sizeof guest, {77, NULL}, 14, 14, .color = "#ff0000"};
    isobake_map_file file = {sizeof file, "marsh", .file = "marsh.tmx"};
    int64_t revision;
    assert_eventually(is_at_rest(game, &middle));
    uint64_t requests = game->last_ticket;
    uploads = 0;
    assert_int_equal(isobake_set_tiles(other, &edit, &revision, NULL), ISOBAKE_OK);
    update_until_complete(game, &middle, revision);
    assert_eventually(is_at_rest(game, &middle));
    assert_int_equal(game->last_ticket - requests, 2); /* one for the scenery, and the next watch */
    assert_int_equal(uploads, 0);

    assert_int_equal(isobake_put_sprites(other, "marsh", &guest, 1, NULL), ISOBAKE_OK);
    assert_eventually(shows(game, 77));
    assert_int_equal(isobake_drop_sprites(other, "marsh", &guest.id, 1, NULL), ISOBAKE_OK);
    assert_eventually(!shows(game, 77));
    assert_int_equal(isobake_load_map(other, &file, &revision, NULL), ISOBAKE_OK);
    update_until_complete(game, &middle, revision);
    assert_eventually(is_at_rest(game, &middle));
    assert_int_equal(isobake_drop_map(other, "marsh", NULL), ISOBAKE_OK);
    assert_eventually(isobake_update(game, &middle, NULL) == ISOBAKE_UNKNOWN_MAP);
    isobake_client_destroy(game);
    isobake_client_destroy(other);
}

static void a_jump_shows_what_is_held_and_says_what_is_not(void **state) {
    (void)state;
    isobake_client *game = join(false, 0);
    isobake_view near = middle, far = middle, other = middle, coarse = middle;
    const isobake_frame *frame;
    near.width = near.height = far.width = far.height = 100;
    near.x = near.y = 2;
    far.x = far.y = 26;
    other.map = "hills";
    coarse.zoom = 0.5;
    assert_eventually(is_at_rest(game, &near));
    size_t blit_count = game->builder.shown.frame.blit_count;
    isobake_update(game, &far, &frame);
    assert_false(frame->complete);
    assert_eventually(is_at_rest(game, &far));
    isobake_update(game, &near, &frame);
    assert_true(frame->blit_count == blit_count && !frame->blits->stand_in);
    assert_eventually(is_at_rest(game, &near));

    isobake_update(game, &coarse, &frame);
    assert_true(!frame->complete && frame->blits && frame->blits->stand_in);
    isobake_update(game, &other, &frame);
    assert_true(!frame->complete && !frame->blits && !frame->sprites);
    /* More visits than a client may have requests in flight, each of which leaves a watch. */
    for (int i = 0; i < 12; i++) {
        assert_eventually(is_at_rest(game, &other));
        isobake_update(game, &near, &frame);
        assert_true(!frame->complete && frame->blit_count == blit_count);
        assert_eventually(is_at_rest(game, &near));
    }
    isobake_client_destroy(game);
}

/* The ground of both places is held, but the daemon lists sprites and blocks for only one. */
static void a_jump_back_is_complete_only_with_that_places_sprites_and_blocks(void **state) {
    (void)state;
    isobake_client *game = join(false, 0);
    isobake_world world = {sizeof world, "world", .seed = 5};
    isobake_sprite carts[] = {{sizeof *carts, {7, NULL}, .color = "#ff0000"},
                              {sizeof *carts, {8, NULL}, 500, .color = "#ff0000"}};
    isobake_view home = {sizeof home, "world", .width = 200, .height = 1000}, away = home;
    const isobake_frame *frame;
    away.x = 500;
    assert_int_equal(isobake_generate_map(game, &world, NULL, NULL), ISOBAKE_OK);
    assert_eventually(is_at_rest(game, &home));
    assert_eventually(is_at_rest(game, &away));
    assert_true(is_at_rest(game, &home)); /* the map has no sprites to miss */

    assert_int_equal(isobake_put_sprites(game, "world", carts, 2, NULL), ISOBAKE_OK);
    assert_eventually(is_at_rest(game, &home));
    isobake_update(game, &away, &frame);
    assert_true(frame->blits && !frame->complete);
    assert_non_null(find(update_until_complete(game, &away, 0), 8));
    assert_non_null(find(update_until_complete(game, &home, 0), 7));

    home.blocks = away.blocks = home.without_sprites = away.without_sprites = true;
    assert_eventually(is_at_rest(game, &home));
    assert_eventually(is_at_rest(game, &away));
    frame = update_until_complete(game, &home, 0);
    assert_true(frame->block_count && frame->blocks[0].x < 5);
    isobake_client_destroy(game);
}

static int count_shown(const isobake_frame *frame, int numbers) {
    int count = 0;
    for (const isobake_sprite_blit *sprite = frame->sprites; sprite; sprite = sprite->next)
        count += sprite->id.number < numbers;
    return count;
}

/* The zoom keeps the level, so no chunk is missing. A crowd to one side thins the whole list. */
static void a_thinned_list_of_sprites_is_fetched_again_after_zooming_in(void **state) {
    (void)state;
    enum { NEAR = 100, ALL = 40000 };
    isobake_client *game = join(false, 0);
    isobake_world world = {sizeof world, "world", .seed = 5};
    isobake_view view = {sizeof view, "world", .zoom = 1, .width = 3000, .height = 600};
    isobake_sprite *sprites = test_calloc(ALL, sizeof *sprites);
    for (int i = 0; i < ALL; i++) {
        double aside = i < NEAR ? 0 : 20;
        sprites[i] =
            (isobake_sprite){sizeof *sprites, {i, NULL}, aside, -aside, .color = "#ff0000"};
    }
    assert_int_equal(isobake_generate_map(game, &world, NULL, NULL), ISOBAKE_OK);
    assert_int_equal(isobake_put_sprites(game, "world", sprites, ALL, NULL), ISOBAKE_OK);
    test_free(sprites);
    assert_eventually(is_at_rest(game, &view));
    assert_in_range(count_shown(update_until_complete(game, &view, 0), NEAR), 1, NEAR - 1);

    view.zoom = 4;
    assert_int_equal(count_shown(update_until_complete(game, &view, 0), NEAR), NEAR);
    isobake_client_destroy(game);
}

static void a_bad_actor_is_left_out_and_reported(void **state) {
    (void)state;
    static const struct {
        isobake_sprite actor;
        const char *message;
    } cases[] = {
        {{.x = NAN, .image = "crate"}, "actor 51: x is"},
        {{.z = INFINITY, .image = "crate"}, "actor 51: z is"},
        {{.id.name = "orc", .image = "orc"}, "actor 'orc': the map has no image 'orc'"},
        {{.image = "knight", .animation = "fly"}, "no animation 'fly'"},
        {{.image = "crate", .source = {0, 0, 99, 9}}, "source reaches beyond"},
        {{.color = "red"}, "color"},
        {{.tile = 999}, "the map has no tile 999"},
        {{.image = "crate", .facing = (isobake_facing)8}, "facing 8"},
        {{.image = "crate", .tile = 1}, "exactly one"},
    };
    isobake_client *game = join(true, 0);
    isobake_view view = middle;
    update_until_complete(game, &view, 0);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        isobake_sprite actors[] = {cases[i].actor,
                                   {sizeof *actors, {50, NULL}, 14, 14, .image = "crate"}};
        const isobake_frame *frame;
        actors[0].size = sizeof *actors;
        actors[0].id.number = 51;
        view.actors = actors;
        view.actor_count = 2;
        assert_eventually(isobake_update(game, &view, &frame) == ISOBAKE_BAD_REQUEST);
        assert_contains(isobake_message(game), cases[i].message);
        assert_true(frame->actors_left_out == 1 && find(frame, 50) && frame->batches);
    }
    isobake_client_destroy(game);
}

static void an_unknown_move_is_reported_and_freezes_nothing(void **state) {
    (void)state;
    isobake_client *game = join(false, 0), *other = join(false, 0);
    isobake_move moves[] = {{sizeof *moves, {88, NULL}, 13, .y = 13},
                            {sizeof *moves, {1, NULL}, 15, .y = 15}};
    isobake_sprite late = {sizeof late, {88, NULL}, 0, 0, .color = "#ff0000"};
    isobake_view view = middle;
    const isobake_frame *frame;
    view.moves = moves;
    view.move_count = 2;
    assert_eventually(isobake_update(game, &view, &frame) == ISOBAKE_BAD_REQUEST &&
                      frame->complete);
    assert_contains(isobake_message(game), "sprite 88");
    isobake_area target = find(frame, 1)->target;
    assert_memory_equal(&find(update_until_complete(other, &middle, 0), 1)->target, &target,
                        sizeof target);

    assert_int_equal(isobake_put_sprites(other, "marsh", &late, 1, NULL), ISOBAKE_OK);
    assert_eventually(isobake_update(game, &view, &frame) == ISOBAKE_OK && find(frame, 88));
    assert_eventually(is_at_rest(game, &view));
    moves[0].x = NAN;
    assert_int_equal(isobake_update(game, &view, &frame), ISOBAKE_BAD_REQUEST);
    assert_contains(isobake_message(game), "sprite 88: x");
    isobake_client_destroy(game);
    isobake_client_destroy(other);
}

static void a_long_walk_stays_within_the_budget(void **state) {
    (void)state;
    enum { BUDGET = 24 << 20 };
    for (int quads = 0; quads < 2; quads++) {
        isobake_client *game = join(quads, BUDGET);
        isobake_world world = {sizeof world, "world", .seed = 5};
        isobake_sprite hero = {sizeof hero, .color = "#ff0000", .height = 40};
        isobake_view view = {sizeof view,   "world",         .width = 400,
                             .height = 300, .actors = &hero, .actor_count = 1};
        assert_int_equal(isobake_generate_map(game, &world, NULL, NULL), ISOBAKE_OK);
        for (int step = 0; step < 30; step++) {
            const isobake_frame *frame;
            isobake_surface surface;
            hero.x = view.x = step * 14;
            assert_int_equal(isobake_get_frame(game, &view, &frame, NULL), ISOBAKE_OK);
            isobake_terrain_surface(isobake_frame_terrain(game), (isobake_point){hero.x + 0.5, 0.5},
                                    &surface);
            view.z = floor(surface.elevation + 0.5);
            frame = update_until_complete(game, &view, 0);
            assert_int_equal(frame->sprites->target.y, 150 - 40);
            const struct picture_cache *cache = &game->builder.cache;
            assert_true(cache->bytes + cache->atlas.bytes <= BUDGET && held_bytes <= BUDGET);
        }
        assert_true(game->traffic.bytes_received > BUDGET);
        isobake_client_destroy(game);
    }
}

#define with_daemon(test) cmocka_unit_test_setup_teardown(test, start, stop)

int main(void) {
    const struct CMUnitTest tests[] = {
        with_daemon(the_hero_is_on_time_while_the_daemon_stalls_and_restarts),
        with_daemon(a_client_at_rest_among_walkers_and_water_is_silent),
        with_daemon(a_released_program_gets_timely_moves_and_quiet_water),
        with_daemon(a_client_at_rest_sees_what_others_do),
        with_daemon(a_jump_shows_what_is_held_and_says_what_is_not),
        with_daemon(a_jump_back_is_complete_only_with_that_places_sprites_and_blocks),
        with_daemon(a_thinned_list_of_sprites_is_fetched_again_after_zooming_in),
        with_daemon(a_bad_actor_is_left_out_and_reported),
        with_daemon(an_unknown_move_is_reported_and_freezes_nothing),
        with_daemon(a_long_walk_stays_within_the_budget),
    };
    marsh = (struct random_scene){{1}, SCENE_TILED, .map = "marsh"};
    hills = (struct random_scene){{2}, SCENE_HILLS, .map = "hills"};
    scene_write_files(&marsh, scratch_folder());
    return cmocka_run_group_tests(tests, NULL, NULL);
}
