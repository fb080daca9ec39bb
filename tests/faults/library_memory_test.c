/* Fails each allocation of libisobake's operations in turn. */
#include "base/array.h"
#include "support/counted_allocations.h"
#include "support/daemon.h"
#include "support/testing.h"

#include <isobake/queries.h>
#include <isobake/sprites.h>

#include <string.h>

static struct daemon served;
static const isobake_view view = {sizeof view, "demo", 60, 45, .width = 64, .height = 64};

typedef isobake_status operation(isobake_client *client);

static isobake_status put_map(isobake_client *client) {
    static uint8_t tiles[64 * 64];
    memset(tiles, 1, sizeof tiles);
    isobake_map map = {sizeof map, "m", 64, 64, tiles, .biome = 1};
    return isobake_put_map(client, &map, NULL, NULL);
}

static isobake_status set_tiles(isobake_client *client) {
    isobake_tile_change change = {1, 1, 14};
    isobake_edit edit = {sizeof edit, "m", .changes = &change, .change_count = 1};
    return isobake_set_tiles(client, &edit, NULL, NULL);
}

static isobake_status describe(isobake_client *client) {
    isobake_map_info info = {.size = sizeof info};
    isobake_status status = isobake_describe(client, "m", &info, NULL);
    assert_true(status || info.tile_bounds.w == 64);
    return status;
}

static isobake_status get_path(isobake_client *client) {
    isobake_tile nodes[64];
    isobake_path_query query = {sizeof query, "m", .from = {5, 5}, .to = {5, 9}};
    isobake_path path = {sizeof path, .nodes = nodes, .capacity = COUNT_OF(nodes)};
    isobake_status status = isobake_get_path(client, &query, &path, NULL);
    assert_true(status || path.count == 5);
    return status;
}

static isobake_status put_sprite(isobake_client *client) {
    isobake_sprite sprite = {sizeof sprite, {.name = "hero"}, 0, 0, .tile = 16};
    return isobake_put_sprites(client, "m", &sprite, 1, NULL);
}

static isobake_status get_sprites(isobake_client *client) {
    const isobake_frame *frame;
    isobake_view origin = {sizeof origin, "m", .width = 9, .height = 9, .wait_ms = 50000};
    isobake_status status = isobake_get_frame(client, &origin, &frame, NULL);
    assert_true(status || (frame->sprites && frame->sprites->picture));
    return status;
}

static isobake_status render(isobake_client *client) {
    static uint8_t first[64 * 64 * 4];
    const isobake_picture *picture;
    isobake_status status = isobake_render(client, &view, &picture, NULL);
    if (!status && !first[3])
        memcpy(first, picture->pixels, sizeof first);
    if (!status)
        assert_memory_equal(picture->pixels, first, sizeof first);
    return status;
}

static isobake_status call(isobake_client *client) {
    isobake_bytes reply = {0};
    isobake_status status =
        isobake_call(client, (isobake_bytes){"\x81\xa2op\xa5hello", 10}, &reply, NULL);
    assert_true(status || memmem(reply.data, reply.size, "limits", 6));
    return status;
}

static void fail_each_allocation(operation *run) {
    isobake_options options = {sizeof options, served.url, .timeout_ms = 60000,
                               .must_connect = true};
    isobake_status status = ISOBAKE_NO_MEMORY;
    long nth = 0;
    while (status) {
        isobake_client *client = isobake_client_create(&options, NULL);
        assert_non_null(client);
        allocations = 0;
        doomed = ++nth;
        status = run(client);
        doomed = 0;
        assert_int_equal(status, allocations < nth ? ISOBAKE_OK : ISOBAKE_NO_MEMORY);
        if (status)
            assert_contains(isobake_message(client), "memory");
        assert_int_equal(run(client), ISOBAKE_OK);
        isobake_client_destroy(client);
    }
    assert_true(nth > 2);
}

static void every_allocation_of_every_operation_may_fail(void **state) {
    (void)state;
    operation *const operations[] = {put_map,    set_tiles,   describe, get_path,
                                     put_sprite, get_sprites, render,   call};
    for (size_t i = 0; i < COUNT_OF(operations); i++)
        fail_each_allocation(operations[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_allocation_of_every_operation_may_fail),
    };
    daemon_start(&served, NULL);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    daemon_stop(&served);
    return failures;
}
