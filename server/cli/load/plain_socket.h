/* A client's connection without libnng, whose threads cost more than the daemon's whole reply.
 *
 * It speaks nng's ipc and tcp formats on a plain socket. One libuv loop on the caller's thread
 * reads for all such sockets, so replies arrive only while that loop is run. */
#pragma once

#include "client/client_socket.h"
#include "daemon/net/address.h"

#include <uv.h>

struct plain_network {
    uv_loop_t loop;
    struct address address;
    uint8_t buffer[16 << 10]; /* for the start of each reply */
};

/* Fails for a ws:// URL. Null on failure. */
struct plain_network *plain_network_create(const char *url, struct fault *fault);

/* Destroy its sockets first. Accepts null. */
void plain_network_destroy(struct plain_network *network);

/* Takes in replies, and returns once some have come or at the deadline of clock_now(). */
void plain_network_run(struct plain_network *network, int64_t deadline);

/* Fails unless it can connect at once. */
struct client_socket *plain_socket_create(struct plain_network *network, struct fault *fault);
