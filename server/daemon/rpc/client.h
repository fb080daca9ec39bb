/* One connection. Nothing here decides a reply's pixels: a request carries all that it needs, and
 * this only tells the cache what is on a screen and what will be. */
#pragma once

#include "daemon/rpc/service.h"
#include "daemon/rpc/shm.h"
#include "engine/frame/prefetch.h"

struct client {
    struct service *service;
    struct list link;
    struct net_peer peer;
    unsigned references; /* one for the connection, and one for each call */
    atomic_bool gone;    /* workers may look, to give up early */
    bool turned_away;    /* it has no place yet: it came beyond the limit, or without the token */

    struct list chores; /* calls that have the chore threads' attention, one at a time */
    size_t reply_bytes; /* pixels in replies that it has not read yet */
    struct screen screen;
    struct shm *shm;
};

struct client *client_join(struct service *service, const struct net_peer *peer);

/* Whether its requests are served. */
bool client_admit(struct client *client, struct fault *fault);

/* The connection has closed: drops what only this client wanted. */
void client_leave(struct client *client);
void client_unref(struct client *client);
