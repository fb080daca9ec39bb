#include "daemon/rpc/remote_client.h"

#include <stdlib.h>

struct remote_client *remote_client_join(struct service *service, const struct net_peer *peer) {
    struct remote_client *client = malloc(sizeof *client);
    if (!client)
        return NULL;
    *client = (struct remote_client){.service = service, .peer = *peer, .references = 1};
    engine_session_init(&client->session, &service->engine);
    if (!peer->needs_token)
        remote_client_admit(client, &(struct fault){0});
    return client;
}

bool remote_client_admit(struct remote_client *client, struct fault *fault) {
    struct service *service = client->service;
    if (client->is_admitted)
        return true;
    if (service->client_count >= service->options.max_clients)
        return FAIL(fault, ISOBAKE_BUSY, "the daemon serves its limit of %zu clients",
                    service->options.max_clients);
    client->is_admitted = true;
    service->client_count++;
    return true;
}

void remote_client_leave(struct remote_client *client) {
    client->service->client_count -= client->is_admitted;
    engine_session_close(&client->session);
    if (client->shm)
        chunk_cache_close_lender(&client->service->engine.bakes.cache, &client->shm->lender);
    remote_client_unref(client);
}

void remote_client_unref(struct remote_client *client) {
    if (--client->references)
        return;
    shm_release(client->shm);
    free(client);
}
