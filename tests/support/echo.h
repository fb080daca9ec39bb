/* A tiny service on a thread of its own, for testing the listeners without the daemon.
 *
 * It sends a request back as it came, except for these: "big" gets the bytes of `blob`,
 * partly borrowed; "hold" gets no reply until any client sends "release"; "hang up" is ended
 * without a reply. A refused request gets the name of its status. */
#pragma once

#include "daemon/net/net.h"

#include <pthread.h>
#include <stdatomic.h>

enum { ECHO_BIG_BYTES = 3 << 20, ECHO_MAX_HELD = 256 };

struct echo {
    const char *url;
    atomic_int clients, joins, requests, held, blob_references;
    atomic_bool full, saw_same_machine, saw_needs_token; /* `full` turns new clients away */

    uv_loop_t loop;
    uv_async_t stop;
    uv_prepare_t publish;
    pthread_t thread;
    struct net *net;
    struct blob blob;
    struct net_request *waiting[ECHO_MAX_HELD];
};

/* `site` may be null. Returns null if it cannot listen. */
struct echo *echo_start(const char *url, const struct net_options *options,
                        const struct net_site *site, struct fault *fault);

/* Checks that every client was seen to leave and every blob came back. */
void echo_stop(struct echo *echo);
