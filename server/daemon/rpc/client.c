#include "daemon/rpc/client.h"

#include "engine/frame/view_chunks.h"

#include <stdlib.h>

struct client *client_join(struct service *service, const struct net_peer *peer) {
    struct client *client = calloc(1, sizeof *client);
    if (!client)
        return NULL;
    client->service = service;
    client->peer = *peer;
    client->references = 1;
    client->turned_away = true;
    list_init(&client->chores);
    list_append(&service->clients, &client->link);
    if (!peer->needs_token)
        client_admit(client, &(struct fault){0});
    return client;
}

bool client_admit(struct client *client, struct fault *fault) {
    struct service *service = client->service;
    if (!client->turned_away)
        return true;
    if (service->client_count >= service->options.max_clients)
        return FAIL(fault, ISOBAKE_BUSY, "the daemon serves its limit of %zu clients",
                    service->options.max_clients);
    client->turned_away = false;
    service->client_count++;
    return true;
}

void client_leave(struct client *client) {
    struct service *service = client->service;
    client->gone = true;
    service->client_count -= !client->turned_away;
    list_remove(&client->link);
    gather_abandon(client);
    screen_finish(&client->screen, &service->bakes);
    client_unref(client);
}

void client_unref(struct client *client) {
    if (--client->references)
        return;
    shm_destroy(client->shm);
    free(client);
}
