#include "support/mock_daemon.h"

#include "support/testing.h"

#include <nng/protocol/reqrep0/rep.h>

void mock_start(struct mock_daemon *mock, const char *url, int64_t epoch) {
    *mock = (struct mock_daemon){.epoch = epoch};
    assert_int_equal(nng_rep0_open(&mock->socket), 0);
    assert_int_equal(nng_socket_set_ms(mock->socket, NNG_OPT_RECVTIMEO, 30000), 0);
    assert_int_equal(nng_listen(mock->socket, url, NULL, 0), 0);
}

void mock_stop(struct mock_daemon *mock) {
    nng_close(mock->socket);
    nng_msg_free(mock->request);
    wire_parser_finish(&mock->parser);
    wire_writer_finish(&mock->reply);
}

const wire_value *mock_expect(struct mock_daemon *mock, const char *op, bool ok) {
    struct fault fault;
    struct text asked;
    nng_msg_free(mock->request);
    mock->request = NULL;
    assert_int_equal(nng_recvmsg(mock->socket, &mock->request, 0), 0);
    const wire_value *request =
        wire_parse(&mock->parser, nng_msg_body(mock->request), nng_msg_len(mock->request), &fault);
    assert_ok(request && wire_as_text(wire_find(request, "op"), "op", &asked, &fault) &&
                  (text_is(asked, op) ||
                   FAIL(&fault, ISOBAKE_UNKNOWN_OP, "got %.*s, not %s", TEXT_ARG(asked), op)),
              fault);
    wire_writer_reset(&mock->reply);
    wire_open_map(&mock->reply, NULL);
    wire_put_bool(&mock->reply, "ok", ok);
    wire_put_int(&mock->reply, "epoch", mock->epoch);
    return request;
}

void mock_send(struct mock_daemon *mock) {
    wire_close(&mock->reply);
    mock_send_bytes(mock, mock->reply.bytes, mock->reply.size);
}

void mock_send_bytes(struct mock_daemon *mock, const void *bytes, size_t size) {
    assert_int_equal(nng_send(mock->socket, (void *)bytes, size, 0), 0);
}
