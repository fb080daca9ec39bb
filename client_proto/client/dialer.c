#include "client/dialer.h"

#include <nng/supplemental/util/platform.h>
#include <stdio.h>
#include <string.h>

enum { STOP_WAIT_MS = 100 };

static bool names_its_host(const char *url) {
    if (strncmp(url, "tcp://", strlen("tcp://")) != 0 &&
        strncmp(url, "ws://", strlen("ws://")) != 0)
        return false;
    const char *host = strstr(url, "://") + strlen("://");
    return *host != '[' && strspn(host, "0123456789.") < strcspn(host, ":/");
}

/* The schemes tcp4, tcp6, ws4 and ws6 keep nng to one family of addresses. */
static void add_family(struct dialer *dialer, nng_socket socket, const char *url, char family) {
    char narrowed[NNG_MAXADDRLEN];
    int scheme = (int)strcspn(url, ":");
    int size = snprintf(narrowed, sizeof narrowed, "%.*s%c%s", scheme, url, family, url + scheme);
    if ((size_t)size < sizeof narrowed &&
        nng_dialer_create(&dialer->choices[dialer->count], socket, narrowed) == 0)
        dialer->count++;
}

int dialer_init(struct dialer *dialer, nng_socket socket, const char *url) {
    int error = nng_dialer_create(&dialer->choices[0], socket, url);
    if (error)
        return error;
    dialer->count = 1;
    if (names_its_host(url)) {
        add_family(dialer, socket, url, '4');
        add_family(dialer, socket, url, '6');
    }
    return 0;
}

int dialer_connect(struct dialer *dialer) {
    int error = nng_dialer_start(dialer->choices[0], 0);
    for (size_t i = 1; error && i < dialer->count; i++)
        if (nng_dialer_start(dialer->choices[i], 0) == 0)
            error = 0;
    return error;
}

static bool attempt_fails(struct dialer *dialer) {
    dialer->is_dialing = true;
    bool has_failed = !dialer->stopping && dialer_connect(dialer) != 0;
    dialer->is_dialing = false;
    return has_failed;
}

/* It sleeps in short steps, so that dialer_finish() need not wait long. */
static void *keep_trying(void *context) {
    struct dialer *dialer = context;
    for (int pause = REDIAL_MIN_MS; attempt_fails(dialer);) {
        for (int slept = 0; slept < pause && !dialer->stopping; slept += REDIAL_MIN_MS)
            nng_msleep(REDIAL_MIN_MS);
        pause = 2 * pause < REDIAL_MAX_MS ? 2 * pause : REDIAL_MAX_MS;
    }
    return NULL;
}

/* A thread of our own dials. nng would try all the addresses at once, could make several
 * connections, and would not say when an attempt has ended. */
int dialer_connect_in_background(struct dialer *dialer) {
    dialer->has_thread = pthread_create(&dialer->thread, NULL, keep_trying, dialer) == 0;
    return dialer->has_thread ? 0 : NNG_ENOMEM;
}

void dialer_stop(struct dialer *dialer) {
    dialer->stopping = true;
    for (int ms = 0; dialer->is_dialing && ms < STOP_WAIT_MS; ms++)
        nng_msleep(1);
}

void dialer_finish(struct dialer *dialer) {
    if (dialer->has_thread)
        pthread_join(dialer->thread, NULL);
}
