/* Chunks that are baked straight into a client's shared memory. */
#include "support/testing.h"

#include "engine/put_map.h"
#include "support/peer.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static struct local local;
static struct peer plain, sharer;

static int start(void **state) {
    (void)state;
    struct fault fault;
    assert_ok(local_init(&local, (struct service_options){.engine = {.workers = 2}}, &fault),
              fault);
    struct put_map_request demo = {{.name = text_of("demo")}, {.origin = MAP_FROM_DEMO}};
    assert_ok(engine_put_map_now(&local.service->engine, &demo, &fault), fault);
    peer_join(&plain, &local);
    peer_join(&sharer, &local);
    return 0;
}

static int stop(void **state) {
    (void)state;
    local_settle(&local);
    assert_int_equal(peer_stat(&plain, "shm_bytes"), 0);
    peer_finish(&plain);
    local_finish(&local);
    return 0;
}

/* One chunk, where the tile (x, y) is. */
#define VIEW                                                                                       \
    "'op': 'frame', 'map': 'demo', 'camera': {'x': %d.5, 'y': %d.3}, 'viewport': {'w': 1, 'h': 1}"

static const wire_value *only_chunk(const wire_value *reply) {
    struct wire_list chunks = field_list(reply, "chunks");
    assert_int_equal(chunks.count, 1);
    return chunks.items;
}

static const uint8_t *map_region(const wire_value *reply) {
    char path[64];
    snprintf(path, sizeof path, "%.*s", TEXT_ARG(field_text(wire_find(reply, "shm"), "path")));
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    const uint8_t *bytes = mmap(NULL, SHM_BYTES, PROT_READ, MAP_SHARED, descriptor, 0);
    assert_ptr_not_equal(bytes, MAP_FAILED);
    close(descriptor);
    return bytes;
}

static const void *plain_pixels(int x, int y) {
    const wire_value *reply = peer_call(&plain, "{" VIEW ", 'wait_ms': 50000}", x, y);
    return field_text(only_chunk(reply), "pixels").bytes;
}

static const wire_value *share(struct peer *peer, int x, int y, int64_t held) {
    return peer_call(peer, "{" VIEW ", 'wait_ms': 50000, 'shm': {'hold': [%d]}}", x, y, (int)held);
}

static int64_t offset_of(const wire_value *reply) {
    return field_int(only_chunk(reply), "shm_offset");
}

static void edit(int x, int y, int tile) {
    peer_call(&plain, "{'op': 'set_tiles', 'map': 'demo', 'tiles': [[%d, %d, %d]]}", x, y, tile);
}

static void a_cold_chunk_is_in_no_other_buffer(void **state) {
    (void)state;
    const wire_value *reply = share(&sharer, 54, 40, 0);
    const uint8_t *region = map_region(reply);
    int64_t offset = offset_of(reply);
    assert_memory_equal(region + offset, plain_pixels(54, 40), CHUNK_BYTES);
    assert_int_equal(offset_of(share(&sharer, 54, 40, offset)), offset);
    assert_int_equal(peer_stat(&plain, "bakes"), 1);
    assert_int_equal(local.service->engine.bakes.buffers.allocated, 0);

    /* The chunk leaves the cache with the client, though it is on another's screen. */
    peer_finish(&sharer);
    assert_int_equal(peer_stat(&plain, "cache_bytes"), 0);
    assert_memory_equal(region + offset, plain_pixels(54, 40), CHUNK_BYTES);
    munmap((void *)region, SHM_BYTES);
}

static void a_held_chunk_outlasts_edits_travel_and_the_connection(void **state) {
    (void)state;
    static uint8_t before[CHUNK_BYTES];
    const wire_value *reply = share(&sharer, 54, 40, 0);
    const uint8_t *region = map_region(reply);
    int64_t held = offset_of(reply);
    memcpy(before, region + held, CHUNK_BYTES);

    edit(54, 40, 3);
    int64_t edited = offset_of(share(&sharer, 54, 40, held));
    assert_memory_equal(region + edited, plain_pixels(54, 40), CHUNK_BYTES);
    assert_memory_not_equal(region + edited, before, CHUNK_BYTES);
    for (int i = 0; i < 12 * 9; i++) {
        int x = i % 12 * 10, y = i / 12 * 10;
        int64_t offset = offset_of(share(&sharer, x, y, held));
        assert_true(memcmp(region + offset, plain_pixels(x, y), CHUNK_BYTES) == 0);
        local_settle(&local);
    }
    assert_in_range(peer_stat(&plain, "shm_bytes"), 20 << 20, 40 << 20);
    assert_memory_equal(region + held, before, CHUNK_BYTES);

    int64_t last = offset_of(share(&sharer, 54, 40, 0));
    memcpy(before, region + last, CHUNK_BYTES);
    peer_finish(&sharer);
    edit(54, 40, 5);
    assert_memory_not_equal(plain_pixels(54, 40), before, CHUNK_BYTES);
    assert_memory_equal(region + last, before, CHUNK_BYTES);
    munmap((void *)region, SHM_BYTES);
}

static void a_client_sees_only_what_it_asked_for(void **state) {
    (void)state;
    static const uint8_t blank[4 * CHUNK_BYTES];
    struct peer other;
    peer_join(&other, &local);
    const wire_value *reply = share(&sharer, 54, 40, 0);
    const uint8_t *region = map_region(reply), *own = region + offset_of(reply);
    share(&other, 20, 70, 0);
    plain_pixels(90, 20);
    assert_ptr_equal(own, region + 4096);
    assert_memory_equal(own + CHUNK_BYTES, blank, sizeof blank);

    reply = share(&other, 54, 40, 0);
    const uint8_t *others = map_region(reply);
    assert_memory_equal(others + offset_of(reply), own, CHUNK_BYTES);
    assert_int_equal(peer_stat(&plain, "bakes"), 3);
    peer_finish(&other);
    peer_finish(&sharer);
    munmap((void *)region, SHM_BYTES);
    munmap((void *)others, SHM_BYTES);
}

static void a_bake_outlives_the_client_that_ordered_it(void **state) {
    (void)state;
    struct blockade *blockade = local_hold_workers(&local);
    peer_call(&sharer, "{" VIEW ", 'wait_ms': 0, 'shm': {}}", 54, 40);
    peer_begin(&plain, "{" VIEW ", 'wait_ms': 50000}", 54, 40);
    peer_post(&plain);
    peer_finish(&sharer);
    local_free_workers(&local, blockade);
    static uint8_t first[CHUNK_BYTES];
    memcpy(first, field_text(only_chunk(peer_await(&plain)), "pixels").bytes, CHUNK_BYTES);
    assert_int_equal(local.service->engine.bakes.buffers.allocated, 0);
    assert_int_equal(peer_stat(&plain, "shm_bytes"), 0);
    assert_memory_equal(first, plain_pixels(54, 40), CHUNK_BYTES);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, start, stop)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_cold_chunk_is_in_no_other_buffer),
        TEST(a_held_chunk_outlasts_edits_travel_and_the_connection),
        TEST(a_client_sees_only_what_it_asked_for),
        TEST(a_bake_outlives_the_client_that_ordered_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
