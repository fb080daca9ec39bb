/* Small work beside large. */
#include "bench/harness.h"

#include "faults/requests.h"
#include "support/daemon.h"
#include "support/map_files.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <unistd.h>

enum { SAMPLES = 500, PAUSE_US = 2000, MAX_HOGS = 4 };

/* A client that sends the same heavy request again and again, on a thread of its own. */
struct hog {
    struct peer peer;
    void (*ask)(struct hog *hog);
    double zoom;
    int round;
    atomic_bool stops;
    uv_thread_t thread;
};

static void run_hog(void *context) {
    struct hog *hog = context;
    for (; !hog->stops; hog->round++)
        hog->ask(hog);
}

/* An edit in so many places counts as a change of the whole map, which makes the view cold. */
static void open_far_view(struct hog *hog) {
    struct wire_writer *request = peer_begin(&hog->peer, "{'op': 'set_tiles', 'map': 'far'}");
    wire_open_array(request, "tiles");
    for (int i = 0; i < 400; i++) {
        wire_open_array(request, NULL);
        wire_put_int(request, NULL, i % 20 * 53);
        wire_put_int(request, NULL, i / 20 * 53);
        wire_put_int(request, NULL,
                     1 + (int64_t)(hash_with((uint64_t)i, (uint64_t)hog->round) % 8));
        wire_close(request);
    }
    wire_close(request);
    assert_succeeded(peer_send(&hog->peer));
    peer_call(&hog->peer,
              "{'op': 'frame', 'map': 'far', 'camera': {'x': 512, 'y': 512, 'zoom': %g}, "
              "'viewport': {'w': 1920, 'h': 1080}, 'wait_ms': 1000}",
              hog->zoom);
}

static void ask_far_path(struct hog *hog) {
    peer_call(&hog->peer, "{'op': 'path', 'map': 'meadow', 'from': [1000, 1000], 'to': [4, 4]}");
}

struct small_request {
    const char *name, *fields;
    size_t padding;
    bool edits;
};

static int by_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double quantile_ms(struct bench *bench, struct peer *peer, const struct small_request *small,
                          double share) {
    static double times[SAMPLES];
    static int serial;
    int count = bench_is_quick(bench) ? 5 : SAMPLES;
    for (int i = 0; i < count; i++, serial++) {
        struct wire_writer *request =
            small->edits
                ? peer_begin(peer, "{%s, 'tiles': [[%d, 0, 14]]}", small->fields, 7 * serial)
                : peer_begin(peer, "{%s}", small->fields);
        if (small->padding) {
            static const uint8_t padding[200 << 10];
            wire_put_bin(request, "padding", padding, small->padding);
        }
        double start = bench_seconds();
        assert_succeeded(peer_send(peer));
        times[i] = (bench_seconds() - start) * 1e3;
        usleep(PAUSE_US);
    }
    qsort(times, (size_t)count, sizeof *times, by_value);
    return times[(int)(count * share)];
}

static void race_beside(struct bench *bench, const struct daemon *daemon, const char *work,
                        const struct small_request *small, const struct hog *kind, int hog_count) {
    struct hog hogs[MAX_HOGS];
    struct peer peer;
    char name[64];
    peer_connect(&peer, daemon->url);
    double idle = quantile_ms(bench, &peer, small, 0.5);
    for (struct hog *hog = hogs; hog < hogs + hog_count; hog++) {
        *hog = (struct hog){.ask = kind->ask, .zoom = kind->zoom};
        peer_connect(&hog->peer, daemon->url);
        assert_int_equal(uv_thread_create(&hog->thread, run_hog, hog), 0);
    }
    double busy = quantile_ms(bench, &peer, small, 0.99);
    for (int i = 0; i < hog_count; i++)
        hogs[i].stops = true;
    for (int i = 0; i < hog_count; i++) {
        uv_thread_join(&hogs[i].thread);
        peer_finish(&hogs[i].peer);
    }
    snprintf(name, sizeof name, "%s: idle", small->name);
    bench_figure(bench, work, name, idle, "ms");
    snprintf(name, sizeof name, "%s: p99 in ms", small->name);
    bench_target(bench, work, name, busy, AT_MOST, 3 * idle + 2);
    peer_finish(&peer);
}

/* Gives the fields of a frame for a client that has all its chunks. It has more sprites than the
 * frame thread sorts by itself. */
static void put_crowd(struct peer *peer, char *fields, size_t size) {
    enum { SPRITES = 2500 };
    const char *view = "'op': 'frame', 'map': 'town', 'camera': {'x': 16, 'y': 40, 'zoom': 0.5}, "
                       "'viewport': {'w': 1920, 'h': 1080}, 'wait_ms': 50000";
    put_meadow(peer, "town", 80);
    add_sprites(peer_begin(peer, "{'op': 'put_sprites', 'map': 'town'}"), SPRITES);
    assert_succeeded(peer_send(peer));
    const wire_value *reply = peer_call(peer, "{%s}", view);
    assert_int_equal(field_list(reply, "sprites").count, SPRITES);
    struct wire_list chunks = field_list(reply, "chunks");
    FILE *out = fmemopen(fields, size, "w");
    fprintf(out, "%s, 'have': [", view);
    for (size_t i = 0; i < chunks.count; i++)
        fprintf(out, "%s%" PRId64, i ? ", " : "", field_int(&chunks.items[i], "stamp"));
    fputs("]", out);
    assert_int_equal(fclose(out), 0);
}

static void race_small_work(struct bench *bench, const struct daemon *daemon, struct peer *peer) {
    static const struct small_request render = {
        "a warm render",
        .fields = "'op': 'render', 'map': 'meadow', 'camera': {'x': 50, 'y': 50}, 'shm': {}, "
                  "'viewport': {'w': 1920, 'h': 1080}"};
    char crowd_fields[1024];
    const struct small_request crowd = {"a frame of 2,500 sprites", .fields = crowd_fields};
    static const struct small_request others[] = {
        {"a generated tile", "'op': 'set_tiles', 'map': 'world'", .edits = true},
        {"a 5-step path",
         .fields = "'op': 'path', 'map': 'meadow', 'from': [50, 50], 'to': [55, 50]"},
        {"200 KiB", "'op': 'hello'", .padding = 200 << 10}};
    write_textured_map(scratch_path("far.tmx"),
                       (struct textured_map){1024, 1024, 3, {.encoding = CELLS_ZLIB}});
    peer_call(peer, "{'op': 'load_map', 'map': 'far', 'file': 'far.tmx'}");
    peer_call(peer, "{'op': 'put_map', 'map': 'world', 'generate': {'seed': 1}}");
    put_meadow(peer, "meadow", 1024);
    add_edits(peer_begin(peer, "{'op': 'set_tiles', 'map': 'meadow'}"), "tiles", 9, 14);
    assert_succeeded(peer_send(peer));
    peer_call(peer, "{'op': 'set_tiles', 'map': 'meadow', 'tiles': [[4, 4, 1]]}");

    put_crowd(peer, crowd_fields, sizeof crowd_fields);

    for (int crowded = 0; crowded < 2; crowded++) {
        race_beside(bench, daemon, "beside cold views at 1/16", crowded ? &crowd : &render,
                    &(struct hog){.ask = open_far_view, .zoom = 1.0 / 16}, 1);
        race_beside(bench, daemon, "beside cold views at 1/64", crowded ? &crowd : &render,
                    &(struct hog){.ask = open_far_view, .zoom = 1.0 / 64}, 1);
    }
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        race_beside(bench, daemon, "beside four far paths", &others[i],
                    &(struct hog){.ask = ask_far_path}, MAX_HOGS);
}

BENCH_SUITE(sharing) {
    struct daemon daemon;
    struct peer peer;
    daemon_start(&daemon, ARGUMENTS("--workers", "2", "--maps", scratch_folder()));
    peer_connect(&peer, daemon.url);
    race_small_work(bench, &daemon, &peer);
    peer_finish(&peer);
    daemon_stop(&daemon);
}
