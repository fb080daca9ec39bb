/* Makes an nng socket's first connection. From then on nng reconnects by itself.
 *
 * nng tries only the first address of a host's name, and for `localhost` that is usually ::1. So a
 * name is tried as nng resolves it, then as IPv4, then as IPv6. */
#pragma once

#include <nng/nng.h>
#include <pthread.h>
#include <stdatomic.h>

enum { REDIAL_MIN_MS = 20, REDIAL_MAX_MS = 250 };

/* Zero it to start. Each call that returns an int returns nng's error. */
struct dialer {
    nng_dialer choices[3]; /* in the order in which they are tried */
    size_t count;
    pthread_t thread;
    bool has_thread;
    atomic_bool stopping, is_dialing;
};

int dialer_init(struct dialer *dialer, nng_socket socket, const char *url);

/* Tries each choice once, and waits for the result. Closing the socket interrupts it. */
int dialer_connect(struct dialer *dialer);

/* Returns at once, and keeps trying until it connects. */
int dialer_connect_in_background(struct dialer *dialer);

/* Call it before closing the socket. It waits briefly for an attempt that is under way, since
 * nng 1.5 leaks a connection that is closed while it is being made. */
void dialer_stop(struct dialer *dialer);

/* Close the socket first. */
void dialer_finish(struct dialer *dialer);
