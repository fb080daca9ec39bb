/* The client_socket of libisobake: an nng req0 socket, with a context for each channel. */
#include "client/client_socket.h"

#include "client/dialer.h"
#include "client/socket_ops.h"
#include "platform/timed_join.h"

#include <nng/protocol/reqrep0/req.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    CLOSE_TIMEOUT_MS = 1000,
    MAX_REPLY_BYTES = 1280 << 20 /* every chunk of the largest viewport */
};

enum channel_state { IDLE, SENDING, RECEIVING };

struct channel {
    struct req_socket *sock;
    nng_ctx context;
    nng_aio *aio;
    enum channel_state state;
    struct list waiting;
    struct transaction *active; /* null if it was withdrawn meanwhile */
    int connection;             /* of its last reply */
};

struct req_socket {
    struct client_socket base;
    nng_socket socket;
    struct dialer dialer;
    atomic_int pipe; /* the connection's id, or 0 */
    bool is_ipc;

    pthread_mutex_t mutex; /* guards all that follows, and the transactions */
    pthread_cond_t changed;
    bool dialed;
    int dial_error;
    struct channel channels[CHANNEL_COUNT];
};

static struct req_socket *socket_of(const struct client_socket *base) {
    return container_of(base, struct req_socket, base);
}

static void send_transaction(struct channel *channel, struct transaction *transaction) {
    nng_msg *message;
    int error = nng_msg_alloc(&message, transaction->size);
    if (error) {
        transaction_end(transaction, error, NULL);
        return;
    }
    memcpy(nng_msg_body(message), transaction->bytes, transaction->size);
    channel->state = SENDING;
    channel->active = transaction;
    nng_aio_set_msg(channel->aio, message);
    nng_ctx_send(channel->context, channel->aio);
}

static void advance(struct channel *channel) {
    bool sends = true;
    while (channel->state == IDLE && !list_is_empty(&channel->waiting)) {
        struct transaction *next =
            container_of(channel->waiting.next, struct transaction, in_channel);
        list_remove(&next->in_channel);
        sends &= !next->connection || next->connection == channel->connection;
        if (sends)
            send_transaction(channel, next);
        else
            transaction_end(next, NNG_EAGAIN, NULL);
    }
}

static void end_active(struct channel *channel, int error) {
    struct transaction *transaction = channel->active;
    nng_msg *reply = channel->state == RECEIVING && !error ? nng_aio_get_msg(channel->aio) : NULL;
    if (channel->state == SENDING && error)
        nng_msg_free(nng_aio_get_msg(channel->aio));
    if (reply)
        channel->connection = connection_of(reply);
    channel->state = IDLE;
    channel->active = NULL;
    if (!transaction)
        nng_msg_free(reply);
    else if (error == NNG_ECONNRESET) /* an older nng sends again by itself */
        send_transaction(channel, transaction);
    else
        transaction_end(transaction, error, reply);
    advance(channel);
    pthread_cond_signal(&channel->sock->changed);
}

static void on_progress(void *context) {
    struct channel *channel = context;
    pthread_mutex_lock(&channel->sock->mutex);
    int error = nng_aio_result(channel->aio);
    if (channel->state == SENDING && !error && channel->active) {
        channel->state = RECEIVING;
        nng_ctx_recv(channel->context, channel->aio);
    } else {
        end_active(channel, error);
    }
    pthread_mutex_unlock(&channel->sock->mutex);
}

static void on_pipe_event(nng_pipe pipe, nng_pipe_ev event, void *context) {
    struct req_socket *sock = context;
    int id = nng_pipe_id(pipe);
    if (event == NNG_PIPE_EV_ADD_PRE)
        atomic_store(&sock->pipe, id);
    else
        atomic_compare_exchange_strong(&sock->pipe, &id, 0);
}

static int open_channel(struct req_socket *sock, struct channel *channel) {
    channel->sock = sock;
    list_init(&channel->waiting);
    int error = nng_ctx_open(&channel->context, sock->socket);
    return error ? error : nng_aio_alloc(&channel->aio, on_progress, channel);
}

static int open_socket(struct req_socket *sock, const char *url) {
    int error = nng_req0_open(&sock->socket);
    nng_socket socket = sock->socket;
    /* A slow reply is no cause to ask twice: only a new connection is. */
    error =
        error ? error : nng_socket_set_ms(socket, NNG_OPT_REQ_RESENDTIME, NNG_DURATION_INFINITE);
    error = error ? error : nng_socket_set_ms(socket, NNG_OPT_RECONNMINT, REDIAL_MIN_MS);
    error = error ? error : nng_socket_set_ms(socket, NNG_OPT_RECONNMAXT, REDIAL_MAX_MS);
    error = error ? error : nng_socket_set_size(socket, NNG_OPT_RECVMAXSZ, MAX_REPLY_BYTES);
    error = error ? error : nng_pipe_notify(socket, NNG_PIPE_EV_ADD_PRE, on_pipe_event, sock);
    error = error ? error : nng_pipe_notify(socket, NNG_PIPE_EV_REM_POST, on_pipe_event, sock);
    for (int i = 0; !error && i < CHANNEL_COUNT; i++)
        error = open_channel(sock, &sock->channels[i]);
    return error ? error : dialer_init(&sock->dialer, socket, url);
}

static bool await_flag(struct req_socket *sock, const bool *flag, int64_t deadline) {
    struct timespec until = clock_timespec(deadline);
    pthread_mutex_lock(&sock->mutex);
    while (!*flag && deadline && pthread_cond_timedwait(&sock->changed, &sock->mutex, &until) == 0)
        continue;
    bool is_set = *flag;
    pthread_mutex_unlock(&sock->mutex);
    return is_set;
}

static void *dial(void *context) {
    struct req_socket *sock = context;
    int error = dialer_connect(&sock->dialer);
    pthread_mutex_lock(&sock->mutex);
    sock->dialed = true;
    sock->dial_error = error;
    pthread_cond_signal(&sock->changed);
    pthread_mutex_unlock(&sock->mutex);
    return NULL;
}

/* Only nng's blocking dial says why it failed, and that one has no timeout: hence the thread. */
static int dial_by(struct req_socket *sock, int64_t deadline) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, dial, sock) != 0)
        return NNG_ENOMEM;
    bool in_time = await_flag(sock, &sock->dialed, deadline);
    if (!in_time)
        nng_close(sock->socket);
    pthread_join(thread, NULL);
    return in_time ? sock->dial_error : NNG_ETIMEDOUT;
}

static bool connect_to(struct req_socket *sock, const char *url, int64_t deadline,
                       struct fault *fault) {
    int error = open_socket(sock, url);
    if (error == NNG_EINVAL || error == NNG_EADDRINVAL || error == NNG_ENOTSUP)
        return FAIL(fault, ISOBAKE_BAD_REQUEST,
                    "'%s' is no URL such as ipc:///path, tcp://host:port or ws://host:port", url);
    if (!error)
        error = deadline ? dial_by(sock, deadline) : dialer_connect_in_background(&sock->dialer);
    if (error == NNG_ECONNREFUSED || error == NNG_ENOENT)
        return FAIL(fault, ISOBAKE_IO_ERROR, "no daemon listens at %s", url);
    return !error || FAIL(fault, error == NNG_ETIMEDOUT ? ISOBAKE_TIMED_OUT : ISOBAKE_IO_ERROR,
                          "cannot connect to %s: %s", url, nng_strerror(error));
}

static bool is_busy(const struct req_socket *sock) {
    for (int i = 0; i < CHANNEL_COUNT; i++)
        if (sock->channels[i].state != IDLE)
            return true;
    return false;
}

static void drain(struct client_socket *base) {
    struct req_socket *sock = socket_of(base);
    struct timespec until = clock_timespec(clock_now() + CLOSE_TIMEOUT_MS * NS_PER_MS);
    pthread_mutex_lock(&sock->mutex);
    while (is_busy(sock) && atomic_load(&sock->pipe) &&
           pthread_cond_timedwait(&sock->changed, &sock->mutex, &until) == 0)
        continue;
    pthread_mutex_unlock(&sock->mutex);
}

static void *close_and_free(void *context) {
    struct req_socket *sock = context;
    dialer_stop(&sock->dialer);
    for (int i = 0; i < CHANNEL_COUNT && sock->channels[i].aio; i++) {
        nng_aio_stop(sock->channels[i].aio);
        nng_aio_free(sock->channels[i].aio);
    }
    if (nng_socket_id(sock->socket) > 0)
        nng_close(sock->socket);
    dialer_finish(&sock->dialer);
    pthread_cond_destroy(&sock->changed);
    pthread_mutex_destroy(&sock->mutex);
    free(sock);
    return NULL;
}

static void destroy(struct client_socket *base) {
    struct req_socket *sock = socket_of(base);
    pthread_t thread;
    if (pthread_create(&thread, NULL, close_and_free, sock) != 0) {
        close_and_free(sock);
        return;
    }
    join_or_detach(thread, CLOSE_TIMEOUT_MS / 1000);
}

static bool is_connected(const struct client_socket *base) {
    const struct req_socket *sock = socket_of(base);
    return atomic_load(&sock->pipe) != 0;
}

static void start(struct client_socket *base, struct transaction *transaction) {
    struct req_socket *sock = socket_of(base);
    struct channel *channel = &sock->channels[transaction->channel];
    transaction->ended = false;
    transaction->reply = NULL;
    pthread_mutex_lock(&sock->mutex);
    list_append(&channel->waiting, &transaction->in_channel);
    advance(channel);
    pthread_mutex_unlock(&sock->mutex);
}

static bool await(struct client_socket *base, struct transaction *transaction, int64_t deadline) {
    struct req_socket *sock = socket_of(base);
    return await_flag(sock, &transaction->ended, deadline);
}

static void withdraw(struct client_socket *base, struct transaction *transaction) {
    struct req_socket *sock = socket_of(base);
    struct channel *channel = &sock->channels[transaction->channel];
    pthread_mutex_lock(&sock->mutex);
    list_remove(&transaction->in_channel);
    if (channel->active == transaction) {
        channel->active = NULL;
        nng_aio_cancel(channel->aio);
    }
    pthread_mutex_unlock(&sock->mutex);
}

static void redial(struct client_socket *base) {
    struct req_socket *sock = socket_of(base);
    nng_pipe pipe = {(uint32_t)atomic_load(&sock->pipe)};
    if (pipe.id && !sock->is_ipc)
        nng_pipe_close(pipe);
}

struct client_socket *client_socket_create(const char *url, int64_t deadline, struct fault *fault) {
    static const struct socket_ops ops = {start,  await, withdraw, is_connected,
                                          redial, drain, destroy};
    struct req_socket *sock = calloc(1, sizeof *sock);
    if (!sock) {
        fail_no_memory(fault);
        return NULL;
    }
    sock->base.ops = &ops;
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&sock->changed, &attributes);
    pthread_condattr_destroy(&attributes);
    pthread_mutex_init(&sock->mutex, NULL);
    sock->is_ipc = !strncmp(url, "ipc://", strlen("ipc://"));
    if (!connect_to(sock, url, deadline, fault)) {
        destroy(&sock->base);
        return NULL;
    }
    return &sock->base;
}
