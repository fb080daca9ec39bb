/* A thin client's 1080p frames through shared memory: sorted walls and 100 moving actors, beside a
 * frame without sprites, a plain copy, and 2D libraries that draw the same scene. */
#include "bench/harness.h"

#include "base/array.h"
#include "bench/bake_scene.h"
#include "engine/raster/viewport.h"
#include "engine/tiled/tiled.h"
#include "support/daemon.h"
#include "support/peer.h"
#include "support/raw_client.h"

#include <isobake/light.h>
#include <isobake/sight.h>

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

enum { W = 1920, H = 1080, SIDE = 64, ACTORS = 100, LIGHTS = 32, FRAMES = 8, ROUNDS = 21 };
enum { ACTOR_W = 32, ACTOR_H = 56, MOST_IMAGES = 256 };

#define VIEW                                                                                       \
    "'map': 'frontier_outpost', 'camera': {'x': %g, 'y': 32, 'zoom': %g}, 'viewport': {'w': "      \
    "1920, 'h': 1080}"

struct thin_client {
    struct peer *peer;
    double zoom;
    const char *fields;
    int walkers; /* how many of the actors move */
    int lights, moving_lights;
    bool only_changes;
    bool pans; /* the camera goes to and fro, at up to 6 tiles a second */

    struct raw_client socket;
    int frame;
    int64_t stamp, bytes;
};

/* Each goes round a place of its own on the screen, at 3 tiles a second. */
static isobake_point walker_at(int id, int frame) {
    struct random random = {(uint64_t)id + 1};
    double across = random_double(&random, -26, 26), down = random_double(&random, -28, 30);
    double turn = id + frame / 40.0;
    return (isobake_point){32 + (down + across) / 2 + 2 * cos(turn),
                           32 + (down - across) / 2 + 2 * sin(turn)};
}

static void put_light_and_fog(struct wire_writer *out, const struct thin_client *client) {
    wire_open_map(out, "light");
    wire_put_string(out, "ambient", "#303050");
    wire_put_string(out, "blocked_by", "collision");
    wire_open_array(out, "sources");
    for (int i = 0; i < client->lights; i++) {
        isobake_point at = walker_at(i, i < client->moving_lights ? client->frame : 0);
        wire_open_map(out, NULL);
        wire_put_double(out, "x", at.x);
        wire_put_double(out, "y", at.y);
        wire_put_int(out, "radius", 6);
        wire_put_string(out, "color", client->frame % 2 ? "#ffc080" : "#f0b070"); /* it flickers */
        wire_close(out);
    }
    wire_close(out);
    wire_close(out);

    /* All the actors stay in sight, so the fog saves no work. Its edge moves every tenth frame. */
    uint8_t cells[SIDE][SIDE];
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            cells[y][x] =
                abs(x - y) < 31 + client->frame / 10 % 2 ? ISOBAKE_IN_SIGHT : ISOBAKE_REMEMBERED;
    wire_open_map(out, "fog");
    wire_put_int(out, "w", SIDE);
    wire_put_int(out, "h", SIDE);
    wire_put_bin(out, "cells", cells, sizeof cells);
    wire_close(out);
}

static void put_moves(struct wire_writer *out, int count, int frame) {
    wire_open_array(out, "moves");
    for (int id = 0; id < count; id++) {
        isobake_point at = walker_at(id, frame);
        wire_open_array(out, NULL);
        wire_put_int(out, NULL, id);
        wire_put_double(out, NULL, at.x);
        wire_put_double(out, NULL, at.y);
        wire_close(out);
    }
    wire_close(out);
}

/* The time from sending each request to having its reply. */
static double render_frames(void *context) {
    struct thin_client *client = context;
    double seconds = 0;
    client->bytes = 0;
    for (int i = 0; i < FRAMES; i++, client->frame++) {
        double x = 32 + (client->pans ? 4 * sin(client->frame / 40.0) : 0);
        struct wire_writer *out =
            peer_begin(client->peer, "{'op': 'render', 'shm': {}, " VIEW "%s}", x, client->zoom,
                       client->fields);
        put_moves(out, client->walkers, client->frame);
        if (client->lights)
            put_light_and_fog(out, client);
        if (client->only_changes)
            wire_put_int(out, "since", client->stamp);
        wire_close(out);

        double start = bench_seconds();
        assert_true(raw_send(&client->socket, 1, out->bytes, out->size));
        struct raw_reply raw = raw_receive(&client->socket);
        seconds += bench_seconds() - start;

        struct fault fault;
        const wire_value *reply =
            assert_succeeded(wire_parse(&client->peer->parser, raw.body, raw.size, &fault));
        client->stamp = client->only_changes ? field_int(reply, "stamp") : 0;
        client->bytes += wire_find(reply, "shm_size") || !client->only_changes
                             ? field_int(reply, "shm_size")
                             : 0;
        free(raw.body);
    }
    return seconds;
}

/* Other clients have moved the actors meanwhile. */
static void catch_up(void *context) {
    struct thin_client *client = context;
    if (client->only_changes)
        render_frames(client);
}

static double copy_frames(void *context) {
    (void)context;
    double start = bench_seconds();
    for (int i = 0; i < FRAMES; i++) {
        memcpy(chunk_buffer(16), chunk_buffer(32), (size_t)W * H * sizeof(uint32_t));
        __asm__ volatile("" ::: "memory"); /* or the repeats would be optimised away */
    }
    return bench_seconds() - start;
}

/* A figure with a soft edge, as most art has. */
static void put_actors(struct peer *peer) {
    uint32_t pixels[ACTOR_H][ACTOR_W];
    for (int y = 0; y < ACTOR_H; y++) {
        for (int x = 0; x < ACTOR_W; x++) {
            double inside = 1 - hypot((x + 0.5) * 2 / ACTOR_W - 1, (y + 0.5) * 2 / ACTOR_H - 1);
            uint32_t alpha = (uint32_t)fmin(fmax(inside * 16 * 255, 0), 255);
            pixels[y][x] =
                pixel_premultiply(alpha << 24 | (uint32_t)(x * 7 << 16 | y * 4 << 8 | 200));
        }
    }
    wire_put_bin(
        peer_begin(peer,
                   "{'op': 'put_image', 'map': 'frontier_outpost', 'image': 'a', 'w': %d, 'h': %d}",
                   ACTOR_W, ACTOR_H),
        "pixels", pixels, sizeof pixels);
    assert_succeeded(peer_send(peer));
    for (int id = 0; id < ACTORS; id++)
        peer_call(peer,
                  "{'op': 'put_sprites', 'map': 'frontier_outpost', 'sprites': [{'id': %d, 'x': "
                  "%f, 'y': %f, 'w': "
                  "0.5, 'd': 0.5, 'image': 'a'}]}",
                  id, walker_at(id, 0).x, walker_at(id, 0).y);
}

/* One frame's draws for the peers, who get them culled and sorted for nothing. */
struct peer_scene {
    struct bake_scene scene;
    struct art *images[MOST_IMAGES];
    struct image expected;
};

static void peer_scene_init(struct peer_scene *self, struct peer *peer, const char *path) {
    struct fault fault;
    struct map *map = tiled_load(path, NULL, &fault);
    assert_ok(map, fault);
    struct draw_params ground = draw_params_default(map->def);
    draw_params_show(&ground, map->def, text_of("object"), false);
    struct viewport viewport =
        viewport_around(isobake_grid_to_world(map->def->grid, (isobake_point){32, 32}, 0), 1, W, H);
    bake_scene_init_screen(&self->scene, map, ground, viewport_world(&viewport));

    self->expected = peer_render(peer, "{'op': 'render', " VIEW "}", 32.0, 1.0);
    const wire_value *frame = peer_call(peer, "{'op': 'frame', " VIEW "}", 32.0, 1.0);
    struct wire_list images = field_list(frame, "images"), sprites = field_list(frame, "sprites");
    assert_in_range(images.count, 1, MOST_IMAGES);
    for (size_t i = 0; i < images.count; i++) {
        struct image image;
        struct text pixels = field_text(&images.items[i], "pixels");
        assert_true(image_init(&image, (int32_t)field_int(&images.items[i], "w"),
                               (int32_t)field_int(&images.items[i], "h")));
        memcpy(image.pixels, pixels.bytes, pixels.size);
        self->images[i] = art_create(&image, 0, 0);
        image_finish(&image);
    }
    for (const wire_value *sprite = sprites.items; sprite < sprites.items + sprites.count; sprite++)
        for (size_t i = 0; i < images.count; i++)
            if (field_int(&images.items[i], "stamp") == field_int(sprite, "stamp"))
                bake_scene_add(&self->scene, self->images[i], (int32_t)field_int(sprite, "x"),
                               (int32_t)field_int(sprite, "y"));
}

struct peer_run {
    const struct library *library;
    void *self;
};

static double draw_frames(void *context) {
    const struct peer_run *run = context;
    double seconds = 0;
    for (int i = 0; i < FRAMES; i++)
        seconds += run->library->draw(run->self, 0, 1, 1);
    return seconds;
}

/* On average, a channel may be off by a rounding. */
static void assert_draws_the_scene(const struct peer_run *run, const struct image *expected) {
    const uint32_t *drawn = chunk_buffer(0), counted = ~run->library->ignored_bits;
    int64_t total = 0;
    run->library->draw(run->self, 0, 1, 1);
    for (size_t i = 0; i < (size_t)W * H; i++)
        for (int shift = 0; shift < 32; shift += 8)
            total += abs((int)((drawn[i] & counted) >> shift & 0xff) -
                         (int)((expected->pixels[i] & counted) >> shift & 0xff));
    assert_in_range(total, 0, W * H * 4);
}

enum {
    BARE,
    SORTED,
    PANNING,
    ZOOMED,
    LIT,
    ALL_LIGHTS_MOVE,
    CHANGES,
    FEW_CHANGES,
    CLIENTS,
    COPY = CLIENTS,
    PEERS
};

static void report(struct bench *bench, const char *work, const struct contender *all, size_t count,
                   const struct thin_client *clients) {
    double sorted = all[SORTED].median, fastest = INFINITY;
    for (size_t i = PEERS; i < count; i++)
        fastest = fmin(fastest, all[i].median);
    bench_target(bench, work, "times a frame without sprites", sorted / all[BARE].median, AT_MOST,
                 2.5);
    bench_target(bench, work, "times as fast as the fastest peer", fastest / sorted, AT_LEAST, 2.5);
    bench_target(bench, work, "with a moving camera, times one without sprites",
                 all[PANNING].median / all[BARE].median, AT_MOST, 2.5);
    bench_target(bench, work, "at zoom 0.75, times a frame without sprites",
                 all[ZOOMED].median / all[BARE].median, AT_MOST, 5);
    bench_target(bench, work, "plain copies that fog and 32 lights add",
                 (all[LIT].median - sorted) / all[COPY].median, AT_MOST, 2);
    bench_target(bench, work, "the same if all the lights move",
                 (all[ALL_LIGHTS_MOVE].median - sorted) / all[COPY].median, AT_MOST, 2);
    for (int i = CHANGES; i <= FEW_CHANGES; i++) {
        char name[96];
        snprintf(name, sizeof name, "changes of %d walkers, times a whole frame's time",
                 clients[i].walkers);
        bench_target(bench, work, name, all[i].median / sorted, AT_MOST, i == CHANGES ? 1 : 0.5);
        snprintf(name, sizeof name, "changes of %d walkers, times its bytes", clients[i].walkers);
        bench_target(bench, work, name, (double)clients[i].bytes / (double)clients[SORTED].bytes,
                     AT_MOST, 0.0025 * clients[i].walkers);
    }
}

static void race(struct bench *bench, const char *work, struct daemon *daemon, struct peer *peer,
                 struct peer_scene *scene) {
    static const char *const names[] = {"without sprites",
                                        "sorted walls and 100 actors",
                                        "the same with a moving camera",
                                        "the same at zoom 0.75",
                                        "with fog and 32 lights, of which one moves",
                                        "with fog and 32 moving lights",
                                        "only changes, 100 walkers",
                                        "only changes, 10 walkers"};
    static const struct library *const libraries[] = {&sdl_library, &pixman_library,
                                                      &cairo_library};
    struct thin_client clients[CLIENTS] = {
        [BARE] = {peer, 1, .fields = ", 'sprites': false"},
        [SORTED] = {peer, 1, "", .walkers = ACTORS},
        [PANNING] = {peer, 1, "", ACTORS, .pans = true},
        [ZOOMED] = {peer, 0.75, "", .walkers = ACTORS},
        [LIT] = {peer, 1, "", ACTORS, LIGHTS, .moving_lights = 1},
        [ALL_LIGHTS_MOVE] = {peer, 1, "", ACTORS, LIGHTS, .moving_lights = LIGHTS},
        [CHANGES] = {peer, 1, "", ACTORS, .only_changes = true},
        [FEW_CHANGES] = {peer, 1, "", 10, .only_changes = true}};
    struct peer_run runs[COUNT_OF(libraries)];
    struct contender all[PEERS + COUNT_OF(libraries)] = {
        [COPY] = {"a plain copy", .measure = copy_frames}};
    memset(chunk_buffer(32), 0xff, (size_t)W * H * sizeof(uint32_t));
    for (int i = 0; i < CLIENTS; i++) {
        clients[i].socket = raw_open(daemon->url);
        all[i] = (struct contender){names[i], &clients[i], catch_up, .measure = render_frames};
    }
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        runs[i] = (struct peer_run){libraries[i], libraries[i]->open(&scene->scene)};
        assert_draws_the_scene(&runs[i], &scene->expected);
        all[PEERS + i] = (struct contender){libraries[i]->name, &runs[i], .measure = draw_frames};
    }
    bench_race(bench, work, all, COUNT_OF(all), ROUNDS, FRAMES);
    report(bench, work, all, COUNT_OF(all), clients);
    for (int i = 0; i < CLIENTS; i++)
        raw_close(&clients[i].socket);
    for (size_t i = 0; i < COUNT_OF(libraries); i++)
        libraries[i]->close(runs[i].self);
}

BENCH_SUITE(thin_client) {
    static const char work[] = "frontier_outpost.tmx at 1920x1080";
    static const char path[] = ISOBAKE_SOURCE_DIR
        "/../shared/maps/clintbellanger+flare/tiled/frontier/frontier_outpost.tmx";
    if (access(path, R_OK)) {
        bench_skip(bench, work, "the public maps are missing");
        return;
    }
    struct daemon daemon;
    struct peer peer;
    struct peer_scene scene = {0};
    daemon_start(&daemon, ARGUMENTS(path, "--sorted", "object"));
    peer_connect(&peer, daemon.url);
    put_actors(&peer);
    peer_scene_init(&scene, &peer, path);
    race(bench, work, &daemon, &peer, &scene);

    for (size_t i = 0; i < MOST_IMAGES; i++)
        art_unref(scene.images[i]);
    image_finish(&scene.expected);
    bake_scene_finish(&scene.scene);
    peer_finish(&peer);
    daemon_stop(&daemon);
}
