#include "client/client_state.h"

#include "base/clock.h"
#include "base/sized_struct.h"
#include "client/request.h"
#include "client/sidecar.h"
#include "client/update.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    DEFAULT_TIMEOUT_MS = 10000,
    DEFAULT_LOOKAHEAD = 32,
    MIN_PAGE_SIDE = 1024,
    MAX_PAGE_SIDE = 16384
};

static bool set_url(isobake_client *client, const char *url, struct fault *fault) {
    if (!url)
        return default_url(client->url, sizeof client->url, fault);
    return snprintf(client->url, sizeof client->url, "%s", url) < URL_MAX_BYTES ||
           FAIL(fault, ISOBAKE_TOO_LARGE, "the URL is longer than %d bytes", URL_MAX_BYTES - 1);
}

static bool check_pages(const isobake_options *options, struct fault *fault) {
    if (options->quads && options->upload && !options->upload_part)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "options.quads with upload needs upload_part too");
    return !options->page_side ||
           (options->page_side >= MIN_PAGE_SIDE && options->page_side <= MAX_PAGE_SIDE) ||
           FAIL(fault, ISOBAKE_BAD_REQUEST, "options.page_side must be from %d to %d",
                MIN_PAGE_SIDE, MAX_PAGE_SIDE);
}

static bool start(isobake_client *client, const isobake_options *options, struct fault *fault) {
    list_init(&client->requests);
    list_init(&client->spare_requests);
    frame_builder_init(&client->builder, options);
    client->shm.wanted = options->shared_memory;
    client->timeout_ms = options->timeout_ms > 0 ? options->timeout_ms : DEFAULT_TIMEOUT_MS;
    client->lookahead = options->lookahead ? options->lookahead : DEFAULT_LOOKAHEAD;
    client->warnings = (struct warnings){.handler = options->warn, .context = options->context};
    if (!check_pages(options, fault) || !set_url(client, options->url, fault))
        return false;
    if (options->restore) {
        client->restore = restore_create(options->restore_bytes, &client->warnings);
        if (!client->restore)
            return fail_no_memory(fault);
    }
    client->token = options->token ? strdup(options->token) : NULL;
    if (options->token && !client->token)
        return fail_no_memory(fault);
    int64_t deadline = options->must_connect ? clock_now() + client->timeout_ms * NS_PER_MS : 0;
    if (!client->socket)
        client->socket = client_socket_create(client->url, deadline, fault);
    return client->socket != NULL;
}

isobake_client *client_create_on(struct client_socket *sock, const isobake_options *options,
                                 struct fault *fault) {
    isobake_client *client = calloc(1, sizeof *client);
    if (client)
        client->socket = sock;
    else
        client_socket_destroy(sock);
    if (client ? start(client, options, fault) : fail_no_memory(fault))
        return client;
    isobake_client_destroy(client);
    return NULL;
}

isobake_client *client_create(const isobake_options *options, struct fault *fault) {
    return client_create_on(NULL, options, fault);
}

static void report(const struct fault *fault, isobake_error *error) {
    if (!error)
        return;
    error->status = fault->status;
    snprintf(error->message, sizeof error->message, "%s", fault->message);
}

isobake_client *isobake_client_create(const isobake_options *options, isobake_error *error) {
    isobake_options known = {0};
    isobake_client *client = NULL;
    struct fault fault = {0};
    if (!options || sized_read(&known, sizeof known, options, "options", &fault))
        client = client_create(&known, &fault);
    report(&fault, error);
    return client;
}

static isobake_client *spawn(isobake_options options, const isobake_sidecar *settings,
                             struct fault *fault) {
    struct sidecar *sidecar = sidecar_create(settings, options.url, fault);
    if (!sidecar)
        return NULL;
    options.url = sidecar_url(sidecar);
    isobake_client *client = client_create(&options, fault);
    if (client)
        client->sidecar = sidecar;
    else
        sidecar_destroy(sidecar);
    return client;
}

isobake_client *isobake_client_spawn(const isobake_options *options, const isobake_sidecar *sidecar,
                                     isobake_error *error) {
    isobake_options known = {0};
    isobake_sidecar settings = {0};
    isobake_client *client = NULL;
    struct fault fault = {0};
    if ((!options || sized_read(&known, sizeof known, options, "options", &fault)) &&
        (!sidecar || sized_read(&settings, sizeof settings, sidecar, "sidecar", &fault)))
        client = spawn(known, &settings, &fault);
    report(&fault, error);
    return client;
}

void isobake_client_destroy(isobake_client *client) {
    if (!client)
        return;
    update_state_finish(client);
    if (client->socket)
        client_socket_drain(client->socket);
    requests_finish(client);
    restore_destroy(client->restore, client->socket);
    client_socket_destroy(client->socket);
    sidecar_destroy(client->sidecar);
    frame_builder_finish(&client->builder);
    shm_client_finish(&client->shm);
    nng_msg_free(client->rendered_message);
    free(client->patches);
    nng_msg_free(client->called_message);
    wire_parser_finish(&client->parser);
    wire_writer_finish(&client->draft);
    free(client->token);
    free(client);
}

const char *isobake_message(const isobake_client *client) {
    return client->fault.message;
}

bool isobake_connected(const isobake_client *client) {
    return client_socket_is_connected(client->socket);
}

const char *isobake_url(const isobake_client *client) {
    return client->url;
}

int64_t isobake_sidecar_pid(const isobake_client *client) {
    return client->sidecar ? sidecar_pid(client->sidecar) : 0;
}

uint64_t isobake_epoch(const isobake_client *client) {
    return (uint64_t)client->epoch;
}

bool isobake_restarted(isobake_client *client) {
    bool restarted = client->restarted;
    client->restarted = false;
    return restarted;
}
