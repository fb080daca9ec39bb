#include "daemon/net/rep_pipes.h"

#include "daemon/net/address.h"

#include <stdlib.h>
#include <string.h>

void rep_pipes_init(struct rep_pipes *pipes, struct rep_events *events) {
    *pipes = (struct rep_pipes){.events = events, .lock = PTHREAD_MUTEX_INITIALIZER};
    for (size_t i = 0; i < REP_PIPE_BUCKETS; i++)
        list_init(&pipes->buckets[i]);
}

void rep_pipes_finish(struct rep_pipes *pipes) {
    for (size_t i = 0; i < REP_PIPE_BUCKETS; i++)
        list_for_each (link, &pipes->buckets[i])
            free(container_of(link, struct rep_pipe, link));
    pthread_mutex_destroy(&pipes->lock);
}

static struct list *bucket_of(struct rep_pipes *pipes, nng_pipe handle) {
    return &pipes->buckets[handle.id % REP_PIPE_BUCKETS];
}

struct rep_pipe *rep_pipes_find(struct rep_pipes *pipes, nng_pipe handle) {
    struct rep_pipe *found = NULL;
    pthread_mutex_lock(&pipes->lock);
    list_for_each (link, bucket_of(pipes, handle))
        if (container_of(link, struct rep_pipe, link)->handle.id == handle.id)
            found = container_of(link, struct rep_pipe, link);
    pthread_mutex_unlock(&pipes->lock);
    return found;
}

struct rep_pipe *rep_pipes_any(struct rep_pipes *pipes) {
    struct rep_pipe *found = NULL;
    pthread_mutex_lock(&pipes->lock);
    for (size_t i = 0; i < REP_PIPE_BUCKETS && !found; i++)
        if (!list_is_empty(&pipes->buckets[i]))
            found = container_of(pipes->buckets[i].next, struct rep_pipe, link);
    pthread_mutex_unlock(&pipes->lock);
    return found;
}

void rep_pipe_free_if_unused(struct rep_pipe *pipe) {
    if (pipe->removed && !pipe->in_flight)
        free(pipe);
}

void rep_pipes_remove(struct rep_pipes *pipes, struct rep_pipe *pipe) {
    pthread_mutex_lock(&pipes->lock);
    list_remove(&pipe->link);
    pthread_mutex_unlock(&pipes->lock);
    pipe->removed = true;
    rep_pipe_free_if_unused(pipe);
}

static bool comes_from_loopback(nng_pipe handle) {
    nng_sockaddr remote;
    union socket_address address = {0};
    if (nng_pipe_get_addr(handle, NNG_OPT_REMADDR, &remote) != 0)
        return false;
    if (remote.s_family == NNG_AF_INET) {
        address.v4.sin_family = AF_INET;
        address.v4.sin_addr.s_addr = remote.s_in.sa_addr;
    } else if (remote.s_family == NNG_AF_INET6) {
        address.v6.sin6_family = AF_INET6;
        memcpy(&address.v6.sin6_addr, remote.s_in6.sa_addr, sizeof address.v6.sin6_addr);
    }
    return is_loopback(&address.any);
}

static void on_pipe_added(nng_pipe handle, nng_pipe_ev reason, void *argument) {
    (void)reason;
    struct rep_pipes *pipes = argument;
    struct rep_pipe *pipe = malloc(sizeof *pipe);
    if (!pipe) {
        nng_pipe_close(handle);
        return;
    }
    *pipe = (struct rep_pipe){.handle = handle, .loopback = comes_from_loopback(handle)};
    rep_event_init(&pipe->joined, REP_EVENT_JOINED);
    rep_event_init(&pipe->left, REP_EVENT_LEFT);
    list_init(&pipe->queue);
    /* The event is posted under the lock, so that the pipe's leaving cannot be posted first. */
    pthread_mutex_lock(&pipes->lock);
    list_append(bucket_of(pipes, handle), &pipe->link);
    rep_events_post(pipes->events, &pipe->joined);
    pthread_mutex_unlock(&pipes->lock);
}

static void on_pipe_removed(nng_pipe handle, nng_pipe_ev reason, void *argument) {
    (void)reason;
    struct rep_pipes *pipes = argument;
    struct rep_pipe *pipe = rep_pipes_find(pipes, handle);
    if (pipe)
        rep_events_post(pipes->events, &pipe->left);
}

int rep_pipes_watch(struct rep_pipes *pipes, nng_socket socket) {
    int error = nng_pipe_notify(socket, NNG_PIPE_EV_ADD_PRE, on_pipe_added, pipes);
    return error ? error : nng_pipe_notify(socket, NNG_PIPE_EV_REM_POST, on_pipe_removed, pipes);
}
