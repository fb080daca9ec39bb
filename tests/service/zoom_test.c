/* Finished frames: at any zoom, in any format, inline and through shared memory. */
#include "support/testing.h"

#include "base/array.h"
#include "engine/codecs/decode.h"
#include "engine/put_map.h"
#include "support/plain_render.h"
#include "support/stitch.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static struct local local;
static struct peer peer;

static int start(void **state) {
    (void)state;
    struct fault fault;
    assert_ok(local_init(&local, (struct service_options){.engine = {.workers = 2}}, &fault),
              fault);
    struct put_map_request demo = {{.name = text_of("demo")}, {.origin = MAP_FROM_DEMO}};
    assert_ok(engine_put_map_now(&local.service->engine, &demo, &fault), fault);
    peer_join(&peer, &local);
    return 0;
}

static int stop(void **state) {
    (void)state;
    peer_finish(&peer);
    local_finish(&local);
    return 0;
}

#define VIEW                                                                                       \
    "'map': 'demo', 'camera': {'x': %.17g, 'y': %.17g, 'zoom': %.17g}, 'viewport': {'w': %d, "     \
    "'h': %d}"

static void assert_same_and_finish(struct image actual, struct image expected) {
    assert_same_picture(&actual, &expected);
    image_finish(&actual);
    image_finish(&expected);
}

static void render_equals_the_stitched_chunks(void **state) {
    (void)state;
    static const double zooms[] = {1, 1, 1, 0.5, 0.06, 0.3, 0.75, 1.94, 3, 8};
    struct random random = {1};
    struct hoard hoard = {0};
    for (size_t i = 0; i < COUNT_OF(zooms); i++) {
        double x = random_double(&random, 0, 120), y = random_double(&random, 0, 90);
        int w = i ? random_int(&random, 1, 700) : 1921, h = i ? random_int(&random, 1, 700) : 1080;
        struct image rendered = peer_render(&peer, "{" VIEW ", 'filter': '%s'}", x, y, zooms[i], w,
                                            h, zooms[i] == 1 ? "smooth" : "nearest");
        const wire_value *reply =
            peer_call(&peer, "{'op': 'frame', 'wait_ms': 50000, " VIEW "}", x, y, zooms[i], w, h);
        hoard_take(&hoard, reply);
        assert_same_and_finish(rendered, hoard_stitch(&hoard, reply, w, h));
    }
    hoard_finish(&hoard);
}

/* Opaque, and no darker than a tile's outline. */
static void assert_solid(const struct image *image) {
    for (int32_t i = 0; i < image->w * image->h; i++) {
        assert_int_equal(image->pixels[i] >> 24, 255);
        assert_in_range(image->pixels[i] & 0xff, 180, 200);
    }
}

static void solid_ground_has_no_seams(void **state) {
    (void)state;
    enum { SIDE = 600 };
    static const double zooms[] = {0.016, 0.03, 0.06, 0.3, 0.75, 1.94, 3};
    static uint8_t ground[SIDE * SIDE];
    memset(ground, 1, sizeof ground);
    peer_put_map(&peer, "solid", SIDE, SIDE, ground,
                 "'palette': [{'tile': 1, 'color': '#c8c8c8'}]");
    for (size_t i = 0; i < COUNT_OF(zooms); i++) {
        for (int pan = 0; pan < 10; pan++) { /* at (256, 256), four chunks meet up to level 4 */
            struct image image =
                peer_render(&peer,
                            "{'map': 'solid', 'camera': {'x': %g, 'y': 256, 'zoom': %g},"
                            " 'viewport': {'w': 120, 'h': 70}, 'filter': '%s'}",
                            256 + pan * 0.007 / zooms[i], zooms[i], pan % 2 ? "smooth" : "nearest");
            assert_solid(&image);
            image_finish(&image);
        }
    }
}

static void a_smooth_frame_is_a_crop_of_a_larger_one(void **state) {
    (void)state;
    static const double zooms[] = {0.3, 0.75, 1.94, 8};
    for (size_t i = 0; i < COUNT_OF(zooms); i++) {
        /* This camera is on the corner of a chunk, which the small frame ends just short of. */
        double x = 48 - 50 / (64 * zooms[i]), y = 48 + 50 / (64 * zooms[i]);
        struct image large = peer_render(&peer, "{" VIEW "}", x, y, zooms[i], 300, 300);
        struct image small = peer_render(&peer, "{" VIEW "}", x, y, zooms[i], 100, 100);
        struct image sharp =
            peer_render(&peer, "{" VIEW ", 'filter': 'nearest'}", x, y, zooms[i], 100, 100);
        struct image middle = image_crop(&large, 100, 100, 100, 100);
        assert_same_picture(&small, &middle);
        assert_memory_not_equal(small.pixels, sharp.pixels, sizeof(uint32_t[100][100]));
        image_finish(&large);
        image_finish(&small);
        image_finish(&sharp);
    }
}

static void edits_reach_every_level(void **state) {
    (void)state;
    for (int level = 0; level <= MAX_LEVEL; level++) {
        double zoom = 1.0 / (1 << level);
        struct image before = peer_render(&peer, "{" VIEW "}", 80.0, 40.0, zoom, 200, 200);
        peer_call(&peer, "{'op': 'set_tiles', 'map': 'demo', 'tiles': [[80, 40, %d]]}",
                  level % 2 ? 17 : 10);
        struct image after = peer_render(&peer, "{" VIEW "}", 80.0, 40.0, zoom, 200, 200);
        assert_memory_not_equal(before.pixels, after.pixels, sizeof(uint32_t[200][200]));
        assert_same_and_finish(
            after, peer_render(&peer, "{" VIEW ", 'fresh': true}", 80.0, 40.0, zoom, 200, 200));
        image_finish(&before);
    }
}

static struct image decoded(const wire_value *holder, const char *format, int32_t w, int32_t h) {
    struct text bytes = field_text(holder, "pixels");
    struct fault fault;
    struct image image;
    if (!strcmp(format, "lz4")) {
        assert_true(image_init(&image, w, h));
        assert_ok(
            decode_lz4(bytes.bytes, bytes.size, image.pixels, (size_t)w * (size_t)h * 4, &fault),
            fault);
    } else {
        assert_ok(decode_image(bytes.bytes, bytes.size, IMAGE_MAX_PIXELS, &image, &fault), fault);
    }
    return image;
}

static void every_format_shows_the_same_frame(void **state) {
    (void)state;
    static const char *const formats[] = {"lz4", "png", "jpeg"};
    const char *view =
        "'map': 'demo', 'camera': {'x': 2, 'y': 2, 'zoom': 0.7}, 'background': '#204060'";
    struct image raw = peer_render(&peer, "{%s}", view);
    assert_int_equal(raw.pixels[0], 0xff604020);
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        const wire_value *reply =
            peer_call(&peer, "{'op': 'render', %s, 'format': '%s'}", view, formats[i]);
        struct image image = decoded(reply, formats[i], raw.w, raw.h);
        int64_t error = 0;
        assert_true(text_is(field_text(reply, "format"), formats[i]));
        for (int32_t at = 0; at < raw.w * raw.h * 4; at++)
            error += abs(((uint8_t *)image.pixels)[at] - ((uint8_t *)raw.pixels)[at]);
        assert_in_range(error, 0, i < 2 ? 0 : raw.w * raw.h * 4 * 2);
        image_finish(&image);
    }
    image_finish(&raw);
}

static void a_chunk_is_encoded_once_for_all_clients(void **state) {
    (void)state;
    const char *request =
        "{'op': 'frame', 'map': 'demo', 'camera': {'x': 52, 'y': 36}, 'wait_ms': 50000";
    for (int client = 0; client < 3; client++) {
        struct peer other;
        peer_join(&other, &local);
        struct wire_list encoded =
            field_list(peer_call(&other, "%s, 'format': 'png'}", request), "chunks");
        struct wire_list raw = field_list(peer_call(&peer, "%s}", request), "chunks");
        size_t count = raw.count;
        struct image image = decoded(&encoded.items[0], "png", CHUNK_SIZE, CHUNK_SIZE);
        assert_memory_equal(image.pixels, field_text(&raw.items[0], "pixels").bytes, CHUNK_BYTES);
        assert_int_equal(peer_stat(&peer, "encodes"), count);
        image_finish(&image);
        peer_finish(&other);
    }
}

struct region {
    char path[64];
    const uint8_t *bytes;
    size_t size;
};

static struct region map_region(const wire_value *reply) {
    const wire_value *shm = wire_find(reply, "shm");
    struct region region = {.size = (size_t)field_int(shm, "size")};
    snprintf(region.path, sizeof region.path, "%.*s", TEXT_ARG(field_text(shm, "path")));
    int fd = open(region.path, O_RDONLY | O_CLOEXEC);
    region.bytes = mmap(NULL, region.size, PROT_READ, MAP_SHARED, fd, 0);
    assert_ptr_not_equal(region.bytes, MAP_FAILED);
    assert_int_equal(*(const int64_t *)region.bytes, field_int(shm, "id"));
    close(fd);
    return region;
}

#define CASTLE "'map': 'demo', 'camera': {'x': 54, 'y': 40}, 'wait_ms': 50000"

static void shared_pixels_are_the_same_and_stay_put(void **state) {
    (void)state;
    struct peer sharer;
    peer_join(&sharer, &local);
    struct image expected = peer_render(&peer, "{" CASTLE "}");
    const wire_value *reply = peer_call(&sharer, "{'op': 'render', " CASTLE ", 'shm': {}}");
    struct region region = map_region(reply);
    int offset = (int)field_int(reply, "shm_offset");
    struct image shared = {(uint32_t *)(region.bytes + offset), 390, 844, 390};
    assert_null(wire_find(reply, "pixels"));
    assert_same_picture(&shared, &expected);

    struct wire_list plain = field_list(peer_call(&peer, "{'op': 'frame', " CASTLE "}"), "chunks");
    reply = peer_call(&sharer, "{'op': 'frame', " CASTLE ", 'shm': {'hold': [%d]}}", offset);
    for (size_t i = 0; i < plain.count; i++)
        assert_memory_equal(region.bytes +
                                field_int(&field_list(reply, "chunks").items[i], "shm_offset"),
                            field_text(&plain.items[i], "pixels").bytes, CHUNK_BYTES);
    int64_t touched = peer_stat(&peer, "shm_bytes");
    for (int i = 0; i < 20; i++)
        peer_call(&sharer,
                  "{'op': 'render', 'map': 'demo', 'camera': {'x': %d}, 'shm': {'hold': [%d]}}", i,
                  offset);
    assert_int_equal(peer_stat(&peer, "shm_bytes"), touched);
    assert_same_picture(&shared, &expected);

    peer_finish(&sharer);
    assert_int_equal(peer_stat(&peer, "shm_bytes"), 0);
    assert_int_not_equal(access(region.path, F_OK), 0);
    assert_same_picture(&shared, &expected);
    munmap((void *)region.bytes, region.size);
    image_finish(&expected);
}

static void a_client_cannot_change_its_region(void **state) {
    (void)state;
    struct region region = map_region(peer_call(&peer, "{'op': 'render', " CASTLE ", 'shm': {}}"));
    int fd = open(region.path, O_RDWR | O_CLOEXEC); /* only root gets even this far */
    assert_int_not_equal(ftruncate(fd, 0), 0);
    assert_int_not_equal(fallocate(fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, 1 << 20), 0);
    assert_int_equal(write(fd, "x", 1), -1);
    assert_ptr_equal(mmap(NULL, region.size, PROT_WRITE, MAP_SHARED, fd, 0), MAP_FAILED);
    assert_int_not_equal(mprotect((void *)region.bytes, region.size, PROT_WRITE), 0);
    close(fd);
    munmap((void *)region.bytes, region.size);
    assert_non_null(
        wire_find(peer_call(&peer, "{'op': 'render', " CASTLE ", 'shm': {}}"), "shm_offset"));
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, start, stop)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(render_equals_the_stitched_chunks),
        TEST(solid_ground_has_no_seams),
        TEST(a_smooth_frame_is_a_crop_of_a_larger_one),
        TEST(edits_reach_every_level),
        TEST(every_format_shows_the_same_frame),
        TEST(a_chunk_is_encoded_once_for_all_clients),
        TEST(shared_pixels_are_the_same_and_stay_put),
        TEST(a_client_cannot_change_its_region),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
