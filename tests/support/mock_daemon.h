/* A stand-in for the daemon that the test answers by hand, to give a client any reply at all. */
#pragma once

#include "wire/reader.h"
#include "wire/writer.h"

#include <nng/nng.h>

struct mock_daemon {
    nng_socket socket;
    nng_msg *request;
    struct wire_parser parser;
    struct wire_writer reply;
    int64_t epoch;
};

/* An inproc:// URL keeps it within the test's process. */
void mock_start(struct mock_daemon *mock, const char *url, int64_t epoch);
void mock_stop(struct mock_daemon *mock);

/* Waits for the next request, checks its `op`, and begins a reply with `ok` and `epoch`. */
const wire_value *mock_expect(struct mock_daemon *mock, const char *op, bool ok);

/* Closes the reply's map and sends it. */
void mock_send(struct mock_daemon *mock);
void mock_send_bytes(struct mock_daemon *mock, const void *bytes, size_t size);
