/* Counts and fails libisobake's own allocations, which the linker sends through here. */
#include "support/counted_allocations.h"
#include "support/daemon.h"
#include "support/testing.h"

#include <isobake/client.h>

static struct daemon served;

static isobake_status show(isobake_client *client, int step) {
    isobake_view view = {sizeof view, "demo",           20 + step % 8 * 10,
                         45,          .wait_ms = 30000, .blocks = true};
    const isobake_frame *frame;
    isobake_status status = isobake_get_frame(client, &view, &frame, NULL);
    assert_true(status != ISOBAKE_OK || (frame->complete && frame->blits && frame->block_count));
    return status;
}

static void a_moving_camera_allocates_nothing_once_the_cache_is_full(void **state) {
    (void)state;
    for (int shared = 0; shared < 2; shared++) {
        isobake_options options = {sizeof options, served.url, .cache_bytes = 7 << 20,
                                   .timeout_ms = 60000, .shared_memory = shared};
        isobake_client *client = isobake_client_create(&options, NULL);
        for (int step = 0; step < 40; step++) {
            if (step == 16) {
                assert_true(allocations > 0);
                allocations = 0;
            }
            assert_int_equal(show(client, step), ISOBAKE_OK);
        }
        assert_int_equal(allocations, 0);
        isobake_client_destroy(client);
    }
}

static void every_failed_allocation_is_an_error_that_passes(void **state) {
    (void)state;
    isobake_options options = {sizeof options, served.url, "token", .timeout_ms = 60000,
                               .shared_memory = true};
    for (long nth = 1;; nth++) {
        isobake_error error;
        allocations = 0;
        doomed = nth;
        isobake_client *client = isobake_client_create(&options, &error);
        isobake_status status = client ? show(client, 0) : error.status;
        doomed = 0;
        assert_int_equal(status, allocations < nth ? ISOBAKE_OK : ISOBAKE_NO_MEMORY);
        if (client)
            assert_int_equal(show(client, 0), ISOBAKE_OK);
        isobake_client_destroy(client);
        if (status == ISOBAKE_OK) {
            assert_true(nth > 8);
            return;
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_moving_camera_allocates_nothing_once_the_cache_is_full),
        cmocka_unit_test(every_failed_allocation_is_an_error_that_passes),
    };
    daemon_start(&served, NULL);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    daemon_stop(&served);
    return failures;
}
