/* The memory of restoring and of results. The linker sends libisobake's allocations through here.
 */
#include "support/counted_allocations.h"
#include "support/daemon.h"
#include "support/testing.h"

#include <isobake/client.h>

#include <signal.h>
#include <stdlib.h>

static struct daemon served;
static isobake_bytes grass;
static int warning_count;

static void count_warning(void *context, const char *message) {
    (void)context, (void)message;
    warning_count++;
}

static isobake_client *create(size_t budget) {
    isobake_options options = {sizeof options,          served.url,
                               .timeout_ms = 60000,     .restore = true,
                               .restore_bytes = budget, .warn = count_warning};
    warning_count = 0;
    return isobake_client_create(&options, NULL);
}

static isobake_status put_level(isobake_client *client) {
    isobake_tileset tileset = {sizeof tileset, "set", .image = grass, .tile_w = 64, .tile_h = 32};
    isobake_tileset shared = {sizeof shared, "set", .shared = true};
    isobake_layer_def layers[] = {{sizeof *layers, "ground", .tiles = (uint32_t[]){1}},
                                  {sizeof *layers, "things", .kind = ISOBAKE_OBJECT_LAYER}};
    isobake_layered_map map = {sizeof map, "m", 1, 1, {0}, &shared, 1, layers, .layer_count = 2};
    isobake_sprite sprite = {sizeof sprite, {7, NULL}, .tile = 1};
    isobake_status status = isobake_put_tileset(client, &tileset, NULL);
    status = status ? status : isobake_put_layered_map(client, &map, NULL, NULL);
    return status ? status : isobake_put_sprites(client, "m", &sprite, 1, NULL);
}

static isobake_status move_sprite(isobake_client *client, int step) {
    isobake_move move = {sizeof move, {7, NULL}, .x = step};
    return isobake_move_sprites(client, "m", &move, 1, NULL);
}

static isobake_status play(isobake_client *client, int step) {
    isobake_property count = {"steps", ISOBAKE_PROPERTY_INT, .number = step};
    isobake_object_def object = {sizeof object, 1, .x = 1 + step, .properties = {&count, 1}};
    isobake_object_edit edit = {sizeof edit, "m", &object, .object_count = 1};
    isobake_fill fill = {"ground", {0, 0, 1, 1}, (uint32_t)step % 2};
    isobake_fill_edit fills = {sizeof fills, "m", &fill, .fill_count = 1};
    isobake_status status = isobake_put_objects(client, &edit, NULL, NULL);
    status = status ? status : isobake_fill_tiles(client, &fills, NULL, NULL);
    return status ? status : move_sprite(client, step);
}

static void a_long_game_stays_within_a_small_budget(void **state) {
    (void)state;
    isobake_client *client = create(2 * grass.size + 4096);
    for (int step = 0; step < 1000; step++) {
        if (step < 40)
            assert_int_equal(put_level(client), ISOBAKE_OK);
        assert_int_equal(play(client, step), ISOBAKE_OK);
    }
    assert_int_equal(warning_count, 0);
    allocations = 0;
    for (int step = 0; step < 20; step++)
        assert_int_equal(move_sprite(client, step), ISOBAKE_OK);
    assert_int_equal(allocations, 0);
    isobake_client_destroy(client);
}

/* The one object's x, or -1. */
static double read_place(isobake_client *client, isobake_status *status) {
    const isobake_objects *objects = NULL;
    isobake_object_query query = {sizeof query, .map = "m"};
    *status = isobake_get_objects(client, &query, &objects, NULL);
    double x = objects && objects->first ? objects->first->x : -1;
    isobake_free(objects);
    return x;
}

static void a_failed_allocation_loses_no_change_in_silence(void **state) {
    (void)state;
    for (long nth = 1;; nth++) {
        isobake_client *client = create(0);
        allocations = 0;
        doomed = nth;
        isobake_status status = put_level(client);
        status = status ? status : play(client, 5);

        if (status == ISOBAKE_OK) {
            long made = allocations;
            struct daemon old = served;
            doomed = 0;
            daemon_signal(&old, SIGKILL);
            daemon_start(&served, ARGUMENTS("--listen", old.url, "--workers", "1"));
            allocations = made;
            doomed = nth;
            double x = read_place(client, &status);
            if (x != 6 && status != ISOBAKE_NO_MEMORY)
                assert_true(isobake_restarted(client));
        } else {
            assert_int_equal(status, ISOBAKE_NO_MEMORY);
        }
        doomed = 0;
        bool all_were_tried = allocations < nth;
        isobake_client_destroy(client);
        if (all_were_tried) {
            assert_true(status == ISOBAKE_OK && nth > 20);
            return;
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_game_stays_within_a_small_budget),
        cmocka_unit_test(a_failed_allocation_loses_no_change_in_silence),
    };
    grass.data = file_contents(ISOBAKE_SOURCE_DIR "/tests/cases/art/grass.png", &grass.size);
    daemon_start(&served, ARGUMENTS("--workers", "1"));
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    daemon_stop(&served);
    free((void *)grass.data);
    return failures;
}
