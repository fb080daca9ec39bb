#include "daemon/net/peers.h"

#include "daemon/net/address.h"

#include <stdlib.h>
#include <string.h>

void peers_init(struct peers *peers, struct inbox *inbox) {
    *peers = (struct peers){.inbox = inbox, .lock = PTHREAD_MUTEX_INITIALIZER};
    for (size_t i = 0; i < PEER_BUCKETS; i++)
        list_init(&peers->buckets[i]);
}

void peers_finish(struct peers *peers) {
    for (size_t i = 0; i < PEER_BUCKETS; i++)
        list_for_each (link, &peers->buckets[i])
            free(container_of(link, struct peer, link));
    pthread_mutex_destroy(&peers->lock);
}

static struct list *bucket_of(struct peers *peers, nng_pipe pipe) {
    return &peers->buckets[pipe.id % PEER_BUCKETS];
}

struct peer *peers_find(struct peers *peers, nng_pipe pipe) {
    struct peer *found = NULL;
    pthread_mutex_lock(&peers->lock);
    list_for_each (link, bucket_of(peers, pipe))
        if (container_of(link, struct peer, link)->pipe.id == pipe.id)
            found = container_of(link, struct peer, link);
    pthread_mutex_unlock(&peers->lock);
    return found;
}

struct peer *peers_any(struct peers *peers) {
    struct peer *found = NULL;
    pthread_mutex_lock(&peers->lock);
    for (size_t i = 0; i < PEER_BUCKETS && !found; i++)
        if (!list_is_empty(&peers->buckets[i]))
            found = container_of(peers->buckets[i].next, struct peer, link);
    pthread_mutex_unlock(&peers->lock);
    return found;
}

void peer_release(struct peer *peer) {
    if (peer->removed && !peer->in_flight)
        free(peer);
}

void peers_remove(struct peers *peers, struct peer *peer) {
    pthread_mutex_lock(&peers->lock);
    list_remove(&peer->link);
    pthread_mutex_unlock(&peers->lock);
    peer->removed = true;
    peer_release(peer);
}

static bool comes_from_loopback(nng_pipe pipe) {
    nng_sockaddr remote;
    union socket_address address = {0};
    if (nng_pipe_get_addr(pipe, NNG_OPT_REMADDR, &remote) != 0)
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

static void on_pipe_added(nng_pipe pipe, nng_pipe_ev event, void *argument) {
    (void)event;
    struct peers *peers = argument;
    struct peer *peer = malloc(sizeof *peer);
    if (!peer) {
        nng_pipe_close(pipe);
        return;
    }
    *peer = (struct peer){.pipe = pipe, .loopback = comes_from_loopback(pipe)};
    note_init(&peer->joined, NOTE_JOINED);
    note_init(&peer->left, NOTE_LEFT);
    list_init(&peer->queue);
    /* Under the lock, so that it cannot be seen to leave before it has joined. */
    pthread_mutex_lock(&peers->lock);
    list_append(bucket_of(peers, pipe), &peer->link);
    inbox_post(peers->inbox, &peer->joined);
    pthread_mutex_unlock(&peers->lock);
}

static void on_pipe_removed(nng_pipe pipe, nng_pipe_ev event, void *argument) {
    (void)event;
    struct peers *peers = argument;
    struct peer *peer = peers_find(peers, pipe);
    if (peer)
        inbox_post(peers->inbox, &peer->left);
}

int peers_watch(struct peers *peers, nng_socket socket) {
    int error = nng_pipe_notify(socket, NNG_PIPE_EV_ADD_PRE, on_pipe_added, peers);
    return error ? error : nng_pipe_notify(socket, NNG_PIPE_EV_REM_POST, on_pipe_removed, peers);
}
