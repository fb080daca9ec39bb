/* The life of a request, from its bytes to its result. Every operation has this shape:
 *
 *     struct wire_writer *out = request_begin(client, "op");
 *     wire_put_...(out, ...);
 *     struct request_options options = {.read = read_reply, .result = result};
 *     return request_submit(client, options, ticket);
 *
 * and so gets both ways of waiting, the token, the size check, timeouts and errors. */
#pragma once

#include "client/client_state.h"

struct request_options {
    /* Reads a reply that is `ok`. A `bad_request` from it is reported as `bad_reply`. */
    bool (*read)(isobake_client *client, struct reply *reply, void *result, struct fault *fault);
    void *result;
    enum channel_id channel;
    bool has_pixels;     /* the reply may come through shared memory */
    bool reads_failures; /* `read` also gets replies that are not `ok` */
    bool may_not_fit;    /* `read` gives `too_large` if the caller's array is too short */
    int32_t extra_ms;    /* added to the timeout, for a request that means to wait */
    bool has_token;      /* the request has a token already */
};

/* Opens the request's map. With a null `op` it is left empty. */
struct wire_writer *request_begin(isobake_client *client, const char *op);

/* Sends the request that was begun. With a null `ticket` it waits for the reply. */
isobake_status request_submit(isobake_client *client, struct request_options options,
                              isobake_ticket *ticket);

/* Does the work that no isobake_poll() would: ends forgotten requests whose replies have come, and
 * advances a restore. It never waits. request_begin() calls it too. */
void requests_tend(isobake_client *client);

/* Ends a ticket without a result. A request that has not been sent yet never will be. */
void request_cancel(isobake_client *client, isobake_ticket ticket);

/* For `read` to call: moves the reply's message into `*kept`, and frees the one that was there. */
void request_keep_reply(struct reply *reply, nng_msg **kept);

/* Leaves the member out if the string is null. */
void request_put_string(struct wire_writer *out, const char *key, const char *value);

void requests_finish(isobake_client *client);
