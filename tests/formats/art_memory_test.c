/* A map takes the time and memory of the art that it uses, and equal art is held once. */
#include "support/testing.h"

#include "engine/tiled/tiled.h"
#include "support/art_library.h"
#include "support/daemon.h"
#include "support/map_files.h"
#include "support/peer.h"

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

enum { IMAGE_PIXELS = 512 * 256, IMAGE_BYTES = IMAGE_PIXELS * 4 };

static struct map *load(const char *path, struct shared_set *shared) {
    struct fault fault;
    struct map *map;
    assert_ok(map = tiled_load(path, &(struct tiled_options){.shared = shared}, &fault), fault);
    return map;
}

static long peak_mib(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss >> 10;
}

/* This runs first, while the peak is low. Art up to the limit would take 1 GiB. */
static void too_many_scaled_objects_are_refused_before_any_is_painted(void **state) {
    (void)state;
    const char *path = write_scaled_objects("crowd.tmx", 20000, 100);
    struct fault fault;
    long before = peak_mib();
    assert_null(tiled_load(path, NULL, &fault));
    assert_int_equal(fault.status, ISOBAKE_TOO_LARGE);
    assert_contains(fault.message, "cover more than 268435456 pixels");
    path = write_scaled_objects("smaller.tmx", 20000, 20);
    assert_null(tiled_load(path, &(struct tiled_options){.max_bytes = 1 << 20}, &fault));
    assert_contains(fault.message, "their limit of 1 MiB");
    assert_in_range(peak_mib() - before, 0, 200);
}

static void only_the_images_in_use_are_read(void **state) {
    (void)state;
    struct map *map = load(write_library_map("library.tmx", 2100, 10), NULL);
    struct tileset *set = &map->def->tileset;
    struct fault fault;
    assert_int_equal(set->image_pixels, 10 * IMAGE_PIXELS);
    assert_in_range(map_bytes(map), 20 * IMAGE_BYTES, 28 * IMAGE_BYTES);

    assert_ok(tileset_prepare(set, 2100, &fault), fault);
    assert_int_equal(set->image_pixels, 11 * IMAGE_PIXELS);
    write_plain_png(scratch_path("library-2098.png"), 4, 4, PIXEL_WHITE);
    assert_null(tileset_prepare(set, 2099, &fault));
    assert_contains(fault.message, "library-2098.png: its size has changed");

    set->image_pixels = TILESET_MAX_IMAGE_PIXELS - 1;
    assert_null(tileset_prepare(set, 2000, &fault));
    assert_contains(fault.message, "the images that the map uses have more than 268435456 pixels");
    set->art_pixels = TILESET_MAX_ART_PIXELS - 1;
    assert_null(tileset_prepare(set, CELL_FLIP_X | 1, &fault));
    assert_contains(fault.message, "frames cover more than 536870912 pixels");
    map_unref(map);
}

static void a_small_tileset_needs_no_file_after_the_load(void **state) {
    (void)state;
    struct map *map = load(write_library_map("small.tmx", 3, 1), NULL);
    assert_int_equal(map->def->tileset.image_pixels, 3 * IMAGE_PIXELS);
    map_unref(map);
}

struct loading {
    const char *path;
    struct shared_set *shared;
    int failures;
};

static void *load_and_drop(void *context) {
    struct loading *job = context;
    for (int i = 0; i < 6; i++) {
        struct fault fault;
        struct map *map =
            tiled_load(job->path, &(struct tiled_options){.shared = job->shared}, &fault);
        job->failures += !map;
        map_unref(map);
    }
    return NULL;
}

static void shared_art_goes_with_its_last_map(void **state) {
    (void)state;
    struct shared_set *shared = shared_set_create();
    const char *path = write_scaled_objects("few.tmx", 3, 40);
    struct map *first = load(path, shared), *second = load(path, shared);
    assert_ptr_equal(map_objects(first, 0)->decals->animation->frames[0],
                     map_objects(second, 0)->decals->animation->frames[0]);
    map_unref(first);
    assert_int_equal(shared_set_bytes(shared), map_art_bytes(second));
    map_unref(second);

    struct loading jobs[] = {{path, shared, 0}, {path, shared, 0}};
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, load_and_drop, &jobs[0]), 0);
    load_and_drop(&jobs[1]);
    pthread_join(thread, NULL);
    assert_int_equal(jobs[0].failures + jobs[1].failures, 0);
    assert_int_equal(shared_set_bytes(shared), 0);
    shared_set_unref(shared);
}

/* Each map alone takes over 10 MiB, so even two fit the limit only if their art counts once. */
static void thirty_maps_on_one_tileset_take_little_more_than_one(void **state) {
    (void)state;
    struct daemon daemon;
    struct peer peer;
    write_library_map("level.tmx", 10, 10);
    daemon_start(&daemon, ARGUMENTS("--maps", scratch_folder(), "--max-map-mb=16", "--workers=1"));
    peer_connect(&peer, daemon.url);
    peer_call(&peer, "{'op':'load_map','map':'first','file':'level.tmx'}");
    int64_t before = peer_stat(&peer, "map_bytes");
    for (int i = 1; i < 30; i++)
        peer_call(&peer, "{'op':'load_map','map':'level %d','file':'level.tmx'}", i);
    assert_in_range(peer_stat(&peer, "map_bytes") - before, 0, 1 << 20);

    /* What is left can be used, by other art and by images, and no more than that. */
    write_scaled_objects("small.tmx", 10, 200);
    write_scaled_objects("large.tmx", 60, 200);
    peer_call(&peer, "{'op':'load_map','map':'other','file':'small.tmx'}");
    peer_call(&peer, "{'op':'put_image','shared':true,'image':'dot','w':1,'h':1,"
                     "'pixels':{'$base64':'/////w=='}}");
    assert_refused(peer_try(&peer, "{'op':'load_map','map':'other','file':'large.tmx'}"),
                   "too_large", "limit of 16 MiB");
    peer_finish(&peer);
    daemon_stop(&daemon);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(too_many_scaled_objects_are_refused_before_any_is_painted),
        cmocka_unit_test(only_the_images_in_use_are_read),
        cmocka_unit_test(a_small_tileset_needs_no_file_after_the_load),
        cmocka_unit_test(shared_art_goes_with_its_last_map),
        cmocka_unit_test(thirty_maps_on_one_tileset_take_little_more_than_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
