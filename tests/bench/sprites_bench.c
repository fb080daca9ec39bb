/* What sprites that are off the screen cost a frame. */
#include "bench/harness.h"

#include "base/array.h"
#include "support/map_files.h"
#include "support/peer.h"

#include <math.h>

enum { FRAMES = 400, ROUNDS = 21, SPACING = 2 };

enum kind { TILES, OBJECTS, PUT };

/* In process, so that no socket's cost hides the difference. */
struct town {
    struct local local;
    struct peer peer;
    size_t visible;
};

static void write_town(enum kind kind, int side) {
    FILE *file = fopen(scratch_path("town.tmx"), "w");
    assert_non_null(file);
    write_plain_png(scratch_path("post.png"), 48, 96, 0xff306030);
    fprintf(file,
            "<map orientation='isometric' width='%d' height='%d' tilewidth='64' tileheight='32'>"
            "<tileset firstgid='1' tilewidth='48' tileheight='96'><tile id='0'>"
            "<image source='post.png'/></tile></tileset>",
            side, side);
    if (kind == TILES)
        fprintf(file, "<layer name='posts' width='%d' height='%d'><data encoding='csv'>", side,
                side);
    else
        fputs("<objectgroup name='posts'>", file);
    for (int i = 0; i < side * side; i++) {
        int x = i % side, y = i / side, stands = x % SPACING == 0 && y % SPACING == 0;
        if (kind == TILES)
            fprintf(file, i ? ",%d" : "%d", stands);
        else if (kind == OBJECTS && stands)
            fprintf(file, "<object gid='1' x='%d' y='%d' width='48' height='96'/>", x * 32, y * 32);
    }
    fputs(kind == TILES ? "</data></layer></map>" : "</objectgroup></map>", file);
    assert_int_equal(fclose(file), 0);
}

static void put_posts(struct peer *peer, int side) {
    struct wire_writer *out = peer_begin(peer, "{'op': 'put_sprites', 'map': 'm'}");
    wire_open_array(out, "sprites");
    for (int y = 0; y < side; y += SPACING) {
        for (int x = 0; x < side; x += SPACING) {
            wire_open_map(out, NULL);
            wire_put_int(out, "id", y << 16 | x);
            wire_put_int(out, "x", x);
            wire_put_int(out, "y", y);
            wire_put_int(out, "tile", 1);
            wire_close(out);
        }
    }
    wire_close(out);
    assert_succeeded(peer_send(peer));
}

static void town_init(struct town *town, enum kind kind, double count) {
    const char *view = "'op': 'frame', 'map': 'm', 'camera': {'x': 50, 'y': 50}";
    int side = (int)sqrt(count) * SPACING;
    struct peer *peer = &town->peer;
    struct fault fault;
    write_town(kind, side);
    assert_ok(local_init(&town->local,
                         (struct service_options){.engine = {.maps_folder = scratch_folder()}},
                         &fault),
              fault);
    peer_join(peer, &town->local);
    peer_call(peer, "{'op': 'load_map', 'map': 'm', 'file': 'town.tmx', 'sorted': ['posts']}");
    if (kind == PUT)
        put_posts(peer, side);
    struct wire_list sprites = field_list(peer_call(peer, "{%s}", view), "sprites");
    town->visible = sprites.count;
    wire_close(peer_begin(peer, "{%s, 'have': [%lld]}", view,
                          (long long)field_int(sprites.items, "stamp")));
}

static void frames(void *context) {
    struct town *town = context;
    struct peer *peer = &town->peer;
    for (int i = 0; i < FRAMES; i++) {
        local_send(&town->local, peer->client, &peer->exchange, peer->request.bytes,
                   peer->request.size);
        local_await(&town->local, &peer->exchange);
    }
}

BENCH_SUITE(sprites) {
    static const char *const works[] = {[TILES] = "a frame, sorted tiles",
                                        [OBJECTS] = "a frame, sorted objects",
                                        [PUT] = "a frame, sprites at rest"};
    for (size_t kind = 0; kind < COUNT_OF(works); kind++) {
        struct town towns[2] = {0};
        town_init(&towns[0], (enum kind)kind, 1e4);
        town_init(&towns[1], (enum kind)kind, 1e5);
        assert_int_equal(towns[0].visible, towns[1].visible);
        struct contender contenders[] = {{"10,000 on the map", &towns[0], .run = frames},
                                         {"100,000 on the map", &towns[1], .run = frames}};
        bench_figure(bench, works[kind], "in view", (double)towns[0].visible, "sprites");
        bench_race(bench, works[kind], contenders, 2, ROUNDS, FRAMES);
        bench_target(bench, works[kind], "times the cost, with 10 times as many off screen",
                     contenders[1].median / contenders[0].median, AT_MOST, 1.2);
        for (size_t i = 0; i < COUNT_OF(towns); i++) {
            peer_finish(&towns[i].peer);
            local_finish(&towns[i].local);
        }
    }
}
