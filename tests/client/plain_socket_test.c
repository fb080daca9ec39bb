/* The light connection of `isobake load`, against the real daemon. */
#include "support/daemon.h"
#include "support/testing.h"

#include "cli/load/plain_socket.h"
#include "client/client_state.h"

#include <signal.h>

static void assert_gets_a_frame(isobake_client *client) {
    const isobake_frame *frame;
    isobake_view view = {sizeof view, "demo",      .x = 60,         .y = 45,
                         .width = 8,  .height = 8, .wait_ms = 50000};
    assert_int_equal(isobake_get_frame(client, &view, &frame, NULL), ISOBAKE_OK);
    assert_true(frame->complete && frame->blit_count > 0);
}

static bool discard_pixels(void *context, isobake_picture *picture) {
    (void)context, (void)picture;
    return true;
}

/* One request is made while no daemon is there, and must be sent once the next one is. */
static void assert_reconnects(const char *const *arguments) {
    struct daemon first, second;
    struct fault fault;
    daemon_start(&first, arguments);
    struct plain_network *network = plain_network_create(first.url, &fault);
    assert_ok(network, fault);
    struct client_socket *sock = plain_socket_create(network, &fault);
    assert_ok(sock, fault);
    isobake_options options = {.url = first.url, .timeout_ms = 60000, .upload = discard_pixels};
    isobake_client *client = client_create_on(sock, &options, &fault);
    assert_ok(client, fault);
    assert_gets_a_frame(client);
    assert_false(isobake_restarted(client));

    isobake_ticket ticket;
    isobake_stats stats = {.size = sizeof stats};
    daemon_signal(&first, SIGKILL);
    assert_int_equal(isobake_get_stats(client, &stats, &ticket), ISOBAKE_PENDING);
    daemon_start(&second, ARGUMENTS("--listen", first.url));
    assert_int_equal(isobake_wait(client, ticket), ISOBAKE_OK);
    assert_true(isobake_connected(client) && isobake_restarted(client));
    assert_gets_a_frame(client);

    isobake_client_destroy(client);
    plain_network_destroy(network);
    daemon_stop(&second);
}

static void it_reconnects_after_a_restart(void **state) {
    (void)state;
    assert_reconnects(NULL);
    assert_reconnects(ARGUMENTS("--listen=tcp://127.0.0.1:0"));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(it_reconnects_after_a_restart)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
