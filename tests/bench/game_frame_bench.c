/* The processor time of a game's frame before any drawing: the client's and the daemon's together,
 * beside a game that does it all itself. */
#include "bench/harness.h"
#include "bench/plain_loop.h"
#include "support/daemon.h"
#include "support/plain_frame.h"

#include "base/array.h"
#include "client/client_state.h"
#include "engine/tiled/tiled.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { W = 1920, H = 1080, FRAMES = 60, ROUNDS = 21, ACTOR_W = 32, ACTOR_H = 56, LIGHTS = 32 };

struct game {
    isobake_client *client; /* or else `plain` */
    struct plain_loop *plain;
    clockid_t daemon_clock;
    double zoom, spread;
    size_t actor_count;
    bool is_lit;
    int moving_lights;

    int tick;
    size_t chunks_uploaded;
    isobake_view views[FRAMES];
    isobake_sprite *actors;
    isobake_light lights[FRAMES];
    isobake_light_source sources[FRAMES][LIGHTS];
    isobake_fog fogs[FRAMES];
    uint8_t cells[FRAMES][PLAIN_SIDE][PLAIN_SIDE];
};

/* Each goes round a place of its own, at 3 tiles a second. */
static isobake_point walker_at(const struct game *game, int id, int tick) {
    struct random random = {(uint64_t)id + 1};
    double across = random_double(&random, -game->spread, game->spread);
    double down = random_double(&random, -game->spread, game->spread), turn = id + tick / 40.0;
    if (game->spread > 30)
        return (isobake_point){32 + across * 0.9 + 2 * cos(turn), 32 + down * 0.9 + 2 * sin(turn)};
    return (isobake_point){32 + (down + across) / 2 + 2 * cos(turn),
                           32 + (down - across) / 2 + 2 * sin(turn)};
}

/* All lights flicker. All actors stay in sight, and the fog's edge moves in every tenth frame. */
static void add_light(struct game *game, int frame) {
    for (int i = 0; i < LIGHTS; i++) {
        isobake_point at = walker_at(game, i, i < game->moving_lights ? game->tick : 0);
        game->sources[frame][i] = (isobake_light_source){sizeof(isobake_light_source), at.x, at.y,
                                                         6, game->tick % 2 ? "#ffc080" : "#f0b070"};
    }
    for (int y = 0; y < PLAIN_SIDE; y++)
        for (int x = 0; x < PLAIN_SIDE; x++)
            game->cells[frame][y][x] =
                abs(x - y) < 31 + game->tick / 10 % 2 ? ISOBAKE_IN_SIGHT : ISOBAKE_REMEMBERED;
    game->lights[frame] = (isobake_light){sizeof(isobake_light), "#303050", game->sources[frame],
                                          LIGHTS, "collision"};
    game->fogs[frame] = (isobake_fog){0, 0, PLAIN_SIDE, PLAIN_SIDE, game->cells[frame][0]};
    game->views[frame].light = &game->lights[frame];
    game->views[frame].fog = &game->fogs[frame];
}

/* The game's own logic, which is not timed. The camera goes round the middle of the map. */
static void simulate(struct game *game) {
    for (int frame = 0; frame < FRAMES; frame++, game->tick++) {
        isobake_sprite *actors = game->actors + frame * game->actor_count;
        for (size_t i = 0; i < game->actor_count; i++) {
            isobake_point at = walker_at(game, (int)i, game->tick);
            actors[i] = (isobake_sprite){
                sizeof *actors,
                {(int64_t)i, NULL},
                at.x,
                at.y,
                0.5,
                0.5,
                .image = "walker",
                .animation = "walk",
                .start_ms = -(double)i,
                .facing = (isobake_facing)((i + game->tick / 30) % ISOBAKE_FACINGS)};
        }
        game->views[frame] = (isobake_view){sizeof(isobake_view),
                                            "frontier_outpost",
                                            32 + 2 * cos(game->tick / 40.0),
                                            32 + 2 * sin(game->tick / 40.0),
                                            .zoom = game->zoom,
                                            .width = W,
                                            .height = H,
                                            .time_ms = game->tick * 1000.0 / 60,
                                            .actors = actors,
                                            .actor_count = game->actor_count};
        if (game->is_lit)
            add_light(game, frame);
    }
}

static double seconds_on(clockid_t clock) {
    struct timespec time;
    assert_int_equal(clock_gettime(clock, &time), 0);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static double play(void *context) {
    struct game *game = context;
    simulate(game);
    if (game->client)
        update_until_complete(game->client, game->views, 0);
    double daemon = seconds_on(game->daemon_clock), own = seconds_on(CLOCK_PROCESS_CPUTIME_ID);
    for (int frame = 0; frame < FRAMES; frame++) {
        if (game->client)
            isobake_update(game->client, &game->views[frame], NULL);
        else
            plain_loop_run(game->plain, &game->views[frame]);
    }
    own = seconds_on(CLOCK_PROCESS_CPUTIME_ID) - own;
    return game->client ? own + seconds_on(game->daemon_clock) - daemon : own;
}

static bool upload(void *context, isobake_picture *picture) {
    (void)context, (void)picture;
    return true;
}

static bool upload_part(void *context, isobake_picture *page, isobake_area area,
                        const void *pixels) {
    (void)page, (void)pixels;
    ((struct game *)context)->chunks_uploaded +=
        area.w == ISOBAKE_CHUNK_SIZE + 2 && area.h == area.w;
    return true;
}

static void put_walker(isobake_client *client) {
    static uint32_t pixels[ISOBAKE_FACINGS * ACTOR_H][4 * ACTOR_W];
    static const isobake_facing facings[] = {0, 1, 2, 3, 4, 5, 6, 7};
    isobake_animation walk = {sizeof walk, "walk", .count = 4};
    memset(pixels, 255, sizeof pixels);
    isobake_image image = {sizeof image,
                           "frontier_outpost",
                           "walker",
                           ISOBAKE_RGBA,
                           4 * ACTOR_W,
                           ISOBAKE_FACINGS * ACTOR_H,
                           {pixels, sizeof pixels},
                           true,
                           ACTOR_W / 2,
                           ACTOR_H,
                           .frame_w = ACTOR_W,
                           .frame_h = ACTOR_H,
                           .facings = facings,
                           .facing_count = COUNT_OF(facings),
                           .animations = &walk,
                           .animation_count = 1};
    assert_int_equal(isobake_put_image(client, &image, NULL), ISOBAKE_OK);
}

struct stage {
    struct daemon daemon;
    const struct map *map;
    double zoom, spread;
    size_t actor_count;
};

static struct game *game_create(const struct stage *stage, bool is_plain) {
    struct game *game = test_calloc(1, sizeof *game);
    isobake_options options = {sizeof options,  stage->daemon.url, .upload = upload,
                               .context = game, .quads = true,     .upload_part = upload_part};
    game->zoom = stage->zoom;
    game->spread = stage->spread;
    game->actor_count = stage->actor_count;
    game->actors = test_calloc(FRAMES * game->actor_count, sizeof *game->actors);
    assert_int_equal(clock_getcpuclockid(stage->daemon.pid, &game->daemon_clock), 0);
    if (is_plain)
        game->plain = plain_loop_create(stage->map, ACTOR_W, ACTOR_H);
    else
        put_walker(game->client = isobake_client_create(&options, NULL));
    return game;
}

static void game_destroy(struct game *game) {
    isobake_client_destroy(game->client);
    if (game->plain)
        plain_loop_destroy(game->plain);
    test_free(game->actors);
    test_free(game);
}

static void race(struct bench *bench, const char *work, const struct stage *stage,
                 bool with_light) {
    static const char *const names[] = {
        "isobake", "a plain loop, with qsort", "a tuned loop, which merges",
        "isobake, fog and 32 lights of which 1 moves", "isobake, fog and 32 lights that all move"};
    struct game *games[COUNT_OF(names)];
    struct contender contenders[COUNT_OF(names)];
    size_t count = with_light ? 5 : 3;
    for (size_t i = 0; i < count; i++) {
        games[i] = game_create(stage, i == 1 || i == 2);
        games[i]->is_lit = i >= 3;
        games[i]->moving_lights = i == 3 ? 1 : LIGHTS;
        contenders[i] = (struct contender){names[i], games[i], .measure = play};
    }
    games[2]->plain->merges = true;
    bench_race(bench, work, contenders, count, ROUNDS, FRAMES);
    const isobake_frame *frame =
        update_until_complete(games[0]->client, &games[1]->views[FRAMES - 1], 0);
    assert_in_range(games[1]->plain->sprites, frame->sprite_count - 8, frame->sprite_count + 8);
    assert_int_equal(games[1]->plain->quads, games[2]->plain->quads);
    bench_figure(bench, work, "sprites", (double)frame->sprite_count, "in a frame");
    bench_figure(bench, work, "the loops' quads", (double)games[1]->plain->quads, "in a frame");
    bench_target(bench, work, "of the plain loop's time",
                 contenders[0].median / contenders[1].median, AT_MOST, 1);
    bench_target(bench, work, "of the tuned loop's time",
                 contenders[0].median / contenders[2].median, AT_MOST, 1);
    bench_target(bench, work, "changes of texture", (double)frame->batch_count, AT_MOST, 8);
    for (size_t i = 3; i < count; i++)
        bench_target(bench, work,
                     i == 3 ? "times as long with fog and lights, 1 moving"
                            : "the same, all moving",
                     contenders[i].median / contenders[0].median, AT_MOST, 2);
    for (size_t i = 0; i < count; i++)
        game_destroy(games[i]);
}

/* At 3 tiles a second, over ground that neither side has seen. */
static void walk_across(struct bench *bench, const char *work, const struct stage *stage) {
    enum { STEPS = 600 };
    struct game *game = game_create(stage, false);
    simulate(game);
    isobake_view view = game->views[0];
    view.x = view.y = 20;
    update_until_complete(game->client, &view, 0);
    uint64_t bytes = game->client->traffic.bytes_received, requests = game->client->last_ticket;
    double start = seconds_on(game->daemon_clock) + seconds_on(CLOCK_PROCESS_CPUTIME_ID);
    game->chunks_uploaded = 0;
    for (int step = 0; step < STEPS; step++) {
        view.x += 0.04;
        view.y += 0.03;
        isobake_update(game->client, &view, NULL);
        while (game->client->frame_ticket.id) {
            usleep(4000);
            isobake_update(game->client, &view, NULL);
        }
    }
    double seconds = seconds_on(game->daemon_clock) + seconds_on(CLOCK_PROCESS_CPUTIME_ID) - start;
    bytes = game->client->traffic.bytes_received - bytes;
    bench_figure(bench, work, "a frame, with its bakes and copies", seconds / STEPS * 1e6, "us");
    bench_figure(bench, work, "requests", (double)(game->client->last_ticket - requests),
                 "in 600 frames");
    bench_target(bench, work, "times the bytes of the new chunks",
                 (double)bytes /
                     ((double)game->chunks_uploaded * ISOBAKE_CHUNK_SIZE * ISOBAKE_CHUNK_SIZE * 4),
                 AT_MOST, 1.25);
    game_destroy(game);
}

BENCH_SUITE(game_frame) {
    static const char path[] = ISOBAKE_SOURCE_DIR
        "/../shared/maps/clintbellanger+flare/tiled/frontier/frontier_outpost.tmx";
    struct fault fault;
    if (access(path, R_OK)) {
        bench_skip(bench, "frontier_outpost.tmx", "the public maps are missing");
        return;
    }
    struct map *map = tiled_load(path, NULL, &fault);
    assert_ok(map, fault);
    struct stage stage = {.map = map, .zoom = 1, .spread = 26, .actor_count = 100};
    daemon_start(&stage.daemon, ARGUMENTS(path, "--sorted", "object"));
    walk_across(bench, "frontier_outpost.tmx at 1920x1080, walking on", &stage);
    race(bench, "frontier_outpost.tmx at 1920x1080, 100 actors", &stage, true);
    stage.zoom = 0.25;
    stage.spread = 32;
    stage.actor_count = PLAIN_MOST_ACTORS;
    race(bench, "the same at zoom 1/4, 2,000 actors", &stage, false);
    daemon_stop(&stage.daemon);
    map_unref(map);
}
