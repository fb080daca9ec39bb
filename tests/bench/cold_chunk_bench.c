/* One chunk that nobody has baked, from a game's request to its `upload`. */
#include "bench/harness.h"

#include "bench/bake_scene.h"
#include "engine/tiled/tiled.h"
#include "support/daemon.h"
#include "support/map_files.h"
#include "support/peer.h"

#include <isobake/client.h>

enum { SIDE = 640, PLACES = 20 * 20, CHUNKS = 50, ROUNDS = 41 };

/* Chunks that are full of tiles, more than any cache here holds, and each far from the last. */
static struct chunk_key place(size_t turn) {
    int64_t index = (int64_t)(turn * 147 % PLACES);
    return (struct chunk_key){index % 20 - 10, index / 20 + 10, 0};
}

struct game {
    isobake_client *client;
    bool travels, reads;
    size_t turn, uploads;
    double uploaded_at;
};

static bool upload(void *context, isobake_picture *picture) {
    static uint8_t texture[CHUNK_BYTES];
    struct game *game = context;
    if (game->reads)
        memcpy(texture, picture->pixels, sizeof texture);
    __asm__ volatile("" : : "r"(texture) : "memory");
    game->uploaded_at = bench_seconds();
    game->uploads++;
    return true;
}

static double fetch(void *context) {
    struct game *game = context;
    double seconds = 0;
    for (int i = 0; i < CHUNKS; i++) {
        struct box box = chunk_box(place(game->travels ? game->turn++ : 0));
        double across = (double)(box.x0 + box.x1) / 128, down = (double)(box.y0 + box.y1) / 64;
        isobake_view view = {sizeof view,   "cold",      down + across,
                             down - across, .width = 64, .height = 64};
        const isobake_frame *frame;
        double start = bench_seconds();
        assert_int_equal(isobake_get_frame(game->client, &view, &frame, NULL), ISOBAKE_OK);
        seconds += (game->travels ? game->uploaded_at : bench_seconds()) - start;
    }
    assert_int_equal(game->uploads, game->travels ? game->turn : 1);
    return seconds;
}

struct own_baker {
    struct map *map;
    struct baker *baker;
    size_t turn;
};

static void bake(void *context) {
    struct own_baker *own = context;
    struct draw_params params = draw_params_default(own->map->def);
    struct fault fault;
    for (int i = 0; i < CHUNKS; i++, own->turn++)
        assert_ok(bake_chunk(own->baker, own->map, &params, place(own->turn), NULL,
                             chunk_buffer(own->turn % COLD_BUFFERS), &fault),
                  fault);
}

BENCH_SUITE(cold_chunk) {
    enum { SHARED, SHARED_AND_READ, INLINE, ROUND_TRIP, GAMES, BAKE = GAMES };
    static const char *const names[] = {"through shared memory", "the same, and then read",
                                        "through the socket", "a round trip"};
    const char *work = "a cold chunk, to the game's upload", *path = scratch_path("cold.tmx");
    write_textured_map(path, (struct textured_map){SIDE, SIDE, 1, {.encoding = CELLS_ZLIB}});
    struct fault fault;
    struct own_baker own = {tiled_load(path, NULL, &fault), baker_create(), 0};
    assert_ok(own.map, fault);

    /* Each has a daemon of its own, so that none finds another's chunks in the cache. */
    struct daemon daemons[GAMES];
    struct game games[GAMES];
    struct contender contenders[] = {[BAKE] = {"its bake", &own, .run = bake}};
    for (int i = 0; i < GAMES; i++) {
        daemon_start(&daemons[i], ARGUMENTS(path));
        isobake_options options = {sizeof options,
                                   daemons[i].url,
                                   .upload = upload,
                                   .context = &games[i],
                                   .cache_bytes = CHUNK_BYTES,
                                   .shared_memory = i != INLINE,
                                   .must_connect = true};
        games[i] = (struct game){isobake_client_create(&options, NULL), .travels = i != ROUND_TRIP,
                                 .reads = i == SHARED_AND_READ};
        assert_non_null(games[i].client);
        contenders[i] = (struct contender){names[i], &games[i], .measure = fetch};
    }
    bench_race(bench, work, contenders, GAMES + 1, ROUNDS, CHUNKS);
    bench_target(bench, work, "times its bake and a round trip together",
                 contenders[SHARED].median /
                     (contenders[BAKE].median + contenders[ROUND_TRIP].median),
                 AT_MOST, 1.5);

    for (int i = 0; i < GAMES; i++) {
        struct peer peer;
        peer_connect(&peer, daemons[i].url);
        assert_in_range(peer_stat(&peer, "bakes"), games[i].uploads, INT64_MAX);
        peer_finish(&peer);
        isobake_client_destroy(games[i].client);
        daemon_stop(&daemons[i]);
    }
    baker_destroy(own.baker);
    map_unref(own.map);
}
