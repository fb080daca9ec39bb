/* What the daemon keeps for one connection. */
#pragma once

#include "daemon/rpc/service.h"

struct remote_client {
    struct engine_session session;
    struct service *service;
    struct net_peer peer;
    unsigned references; /* one for the connection, and one for each call */
    bool is_admitted;    /* not while it is beyond the limit of clients, or has shown no token */
    struct shm *shm;     /* null until it asks for shared memory */
};

/* Null without memory. */
struct remote_client *remote_client_join(struct service *service, const struct net_peer *peer);

/* Counts the client against `max_clients`, unless it is counted already. Fails with `busy`. */
bool remote_client_admit(struct remote_client *client, struct fault *fault);

/* The connection has closed: cancels its calls, and drops what only it wanted. */
void remote_client_leave(struct remote_client *client);
void remote_client_unref(struct remote_client *client);
