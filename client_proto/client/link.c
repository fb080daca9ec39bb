#include "client/link.h"

#include "base/clock.h"
#include "client/dialer.h"

#include <nng/protocol/reqrep0/req.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    PARTING_MS = 1000,
    MAX_REPLY_BYTES = 1280 << 20 /* every chunk of the largest viewport */
};

enum lane_state { IDLE, SENDING, RECEIVING };

struct lane {
    struct link *link;
    nng_ctx context;
    nng_aio *aio;
    enum lane_state state;
    struct list waiting;
    struct exchange *active; /* null if it was withdrawn meanwhile */
};

struct link {
    nng_socket socket;
    struct dialer dialer;
    atomic_int pipe; /* the connection's id, or 0 */
    bool is_ipc;

    pthread_mutex_t mutex; /* guards all that follows, and the exchanges */
    pthread_cond_t changed;
    bool dialed;
    int dial_error;
    struct lane lanes[LANE_COUNT];
};

static void end_exchange(struct exchange *exchange, int error, nng_msg *reply) {
    exchange->ended = true;
    exchange->error = error;
    exchange->reply = reply;
    exchange->ended_at = clock_now();
}

static void send_exchange(struct lane *lane, struct exchange *exchange) {
    nng_msg *message;
    int error = nng_msg_alloc(&message, exchange->size);
    if (error) {
        end_exchange(exchange, error, NULL);
        return;
    }
    memcpy(nng_msg_body(message), exchange->bytes, exchange->size);
    lane->state = SENDING;
    lane->active = exchange;
    nng_aio_set_msg(lane->aio, message);
    nng_ctx_send(lane->context, lane->aio);
}

static void advance(struct lane *lane) {
    while (lane->state == IDLE && !list_is_empty(&lane->waiting)) {
        struct exchange *next = container_of(lane->waiting.next, struct exchange, in_lane);
        list_remove(&next->in_lane);
        send_exchange(lane, next);
    }
}

static void end_turn(struct lane *lane, int error) {
    struct exchange *exchange = lane->active;
    nng_msg *reply = lane->state == RECEIVING && !error ? nng_aio_get_msg(lane->aio) : NULL;
    if (lane->state == SENDING && error)
        nng_msg_free(nng_aio_get_msg(lane->aio));
    lane->state = IDLE;
    lane->active = NULL;
    if (!exchange)
        nng_msg_free(reply);
    else if (error == NNG_ECONNRESET) /* an older nng sends again by itself */
        send_exchange(lane, exchange);
    else
        end_exchange(exchange, error, reply);
    advance(lane);
    pthread_cond_signal(&lane->link->changed);
}

static void on_progress(void *context) {
    struct lane *lane = context;
    pthread_mutex_lock(&lane->link->mutex);
    int error = nng_aio_result(lane->aio);
    if (lane->state == SENDING && !error && lane->active) {
        lane->state = RECEIVING;
        nng_ctx_recv(lane->context, lane->aio);
    } else {
        end_turn(lane, error);
    }
    pthread_mutex_unlock(&lane->link->mutex);
}

static void on_pipe_event(nng_pipe pipe, nng_pipe_ev event, void *context) {
    struct link *link = context;
    int id = nng_pipe_id(pipe);
    if (event == NNG_PIPE_EV_ADD_PRE)
        atomic_store(&link->pipe, id);
    else
        atomic_compare_exchange_strong(&link->pipe, &id, 0);
}

static int open_lane(struct link *link, struct lane *lane) {
    lane->link = link;
    list_init(&lane->waiting);
    int error = nng_ctx_open(&lane->context, link->socket);
    return error ? error : nng_aio_alloc(&lane->aio, on_progress, lane);
}

static int open_socket(struct link *link, const char *url) {
    int error = nng_req0_open(&link->socket);
    nng_socket socket = link->socket;
    /* A slow reply is no cause to ask twice: only a new connection is. */
    error =
        error ? error : nng_socket_set_ms(socket, NNG_OPT_REQ_RESENDTIME, NNG_DURATION_INFINITE);
    error = error ? error : nng_socket_set_ms(socket, NNG_OPT_RECONNMINT, REDIAL_MIN_MS);
    error = error ? error : nng_socket_set_ms(socket, NNG_OPT_RECONNMAXT, REDIAL_MAX_MS);
    error = error ? error : nng_socket_set_size(socket, NNG_OPT_RECVMAXSZ, MAX_REPLY_BYTES);
    error = error ? error : nng_pipe_notify(socket, NNG_PIPE_EV_ADD_PRE, on_pipe_event, link);
    error = error ? error : nng_pipe_notify(socket, NNG_PIPE_EV_REM_POST, on_pipe_event, link);
    for (int i = 0; !error && i < LANE_COUNT; i++)
        error = open_lane(link, &link->lanes[i]);
    return error ? error : dialer_init(&link->dialer, socket, url);
}

static bool await_flag(struct link *link, const bool *flag, int64_t deadline) {
    struct timespec until = clock_timespec(deadline);
    pthread_mutex_lock(&link->mutex);
    while (!*flag && deadline && pthread_cond_timedwait(&link->changed, &link->mutex, &until) == 0)
        continue;
    bool is_set = *flag;
    pthread_mutex_unlock(&link->mutex);
    return is_set;
}

static void *dial(void *context) {
    struct link *link = context;
    int error = dialer_connect(&link->dialer);
    pthread_mutex_lock(&link->mutex);
    link->dialed = true;
    link->dial_error = error;
    pthread_cond_signal(&link->changed);
    pthread_mutex_unlock(&link->mutex);
    return NULL;
}

/* Only nng's blocking dial says why it failed, and that one has no timeout: hence the thread. */
static int dial_by(struct link *link, int64_t deadline) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, dial, link) != 0)
        return NNG_ENOMEM;
    bool in_time = await_flag(link, &link->dialed, deadline);
    if (!in_time)
        nng_close(link->socket);
    pthread_join(thread, NULL);
    return in_time ? link->dial_error : NNG_ETIMEDOUT;
}

static bool connect_to(struct link *link, const char *url, int64_t deadline, struct fault *fault) {
    int error = open_socket(link, url);
    if (error == NNG_EINVAL || error == NNG_EADDRINVAL || error == NNG_ENOTSUP)
        return FAIL(fault, ISOBAKE_BAD_REQUEST,
                    "'%s' is no URL such as ipc:///path, tcp://host:port or ws://host:port", url);
    if (!error)
        error = deadline ? dial_by(link, deadline) : dialer_connect_in_background(&link->dialer);
    if (error == NNG_ECONNREFUSED || error == NNG_ENOENT)
        return FAIL(fault, ISOBAKE_IO_ERROR, "no daemon listens at %s", url);
    return !error || FAIL(fault, error == NNG_ETIMEDOUT ? ISOBAKE_TIMED_OUT : ISOBAKE_IO_ERROR,
                          "cannot connect to %s: %s", url, nng_strerror(error));
}

struct link *link_create(const char *url, int64_t deadline, struct fault *fault) {
    struct link *link = calloc(1, sizeof *link);
    if (!link) {
        fail_no_memory(fault);
        return NULL;
    }
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&link->changed, &attributes);
    pthread_condattr_destroy(&attributes);
    pthread_mutex_init(&link->mutex, NULL);
    link->is_ipc = !strncmp(url, "ipc://", strlen("ipc://"));
    if (!connect_to(link, url, deadline, fault)) {
        link_destroy(link);
        return NULL;
    }
    return link;
}

static bool is_busy(const struct link *link) {
    for (int i = 0; i < LANE_COUNT; i++)
        if (link->lanes[i].state != IDLE)
            return true;
    return false;
}

void link_drain(struct link *link) {
    struct timespec until = clock_timespec(clock_now() + PARTING_MS * NS_PER_MS);
    pthread_mutex_lock(&link->mutex);
    while (is_busy(link) && link_is_connected(link) &&
           pthread_cond_timedwait(&link->changed, &link->mutex, &until) == 0)
        continue;
    pthread_mutex_unlock(&link->mutex);
}

static void *dismantle(void *context) {
    struct link *link = context;
    for (int i = 0; i < LANE_COUNT && link->lanes[i].aio; i++) {
        nng_aio_stop(link->lanes[i].aio);
        nng_aio_free(link->lanes[i].aio);
    }
    if (nng_socket_id(link->socket) > 0)
        nng_close(link->socket);
    dialer_finish(&link->dialer);
    pthread_cond_destroy(&link->changed);
    pthread_mutex_destroy(&link->mutex);
    free(link);
    return NULL;
}

void link_destroy(struct link *link) {
    pthread_t thread;
    struct timespec now;
    if (!link)
        return;
    if (pthread_create(&thread, NULL, dismantle, link) != 0) {
        dismantle(link);
        return;
    }
    clock_gettime(CLOCK_REALTIME, &now);
    struct timespec until = {now.tv_sec + PARTING_MS / 1000, now.tv_nsec};
    if (pthread_timedjoin_np(thread, NULL, &until) != 0)
        pthread_detach(thread);
}

bool link_is_connected(const struct link *link) {
    return atomic_load(&link->pipe) != 0;
}

void link_start(struct link *link, struct exchange *exchange) {
    struct lane *lane = &link->lanes[exchange->lane];
    exchange->ended = false;
    exchange->reply = NULL;
    pthread_mutex_lock(&link->mutex);
    list_append(&lane->waiting, &exchange->in_lane);
    advance(lane);
    pthread_mutex_unlock(&link->mutex);
}

bool link_await(struct link *link, struct exchange *exchange, int64_t deadline) {
    return await_flag(link, &exchange->ended, deadline);
}

void link_withdraw(struct link *link, struct exchange *exchange) {
    struct lane *lane = &link->lanes[exchange->lane];
    pthread_mutex_lock(&link->mutex);
    list_remove(&exchange->in_lane);
    if (lane->active == exchange) {
        lane->active = NULL;
        nng_aio_cancel(lane->aio);
    }
    pthread_mutex_unlock(&link->mutex);
}

void link_redial(struct link *link) {
    nng_pipe pipe = {(uint32_t)atomic_load(&link->pipe)};
    if (pipe.id && !link->is_ipc)
        nng_pipe_close(pipe);
}
