/* The inside of a client, for the files that implement its operations. */
#pragma once

#include "client/client_socket.h"
#include "client/default_url.h"
#include "client/frame_builder.h"
#include "client/restore.h"
#include "client/shm_client.h"
#include "client/update_state.h"
#include "client/warnings.h"

struct held_patch {
    isobake_patch patch;
    isobake_picture picture;
};

struct isobake_client {
    struct client_socket *socket;
    char url[URL_MAX_BYTES];
    char *token;
    int32_t timeout_ms, lookahead;
    struct fault fault;

    struct wire_writer draft; /* the request that is being written */
    struct wire_parser parser;
    struct list requests, spare_requests;
    size_t request_count;
    uint64_t last_ticket;

    int64_t epoch;
    int64_t epoch_seen_at; /* when the reply with that epoch arrived; 0 before any */
    bool restarted;
    bool change_lost; /* a change timed out, so set `restarted` when a new daemon answers */

    struct restore *restore; /* null unless the options ask for it */
    int connection; /* with `restore`: the connection on which the epoch was last checked */
    struct sidecar *sidecar; /* null unless the client started the daemon */
    struct warnings warnings;

    /* For `isobake load` to measure. */
    struct {
        int64_t last_arrival; /* of the reply that was read last */
        uint64_t bytes_received;
    } traffic;

    struct shm_client shm;
    struct frame_builder builder;
    isobake_ticket frame_ticket; /* 0 unless a frame is awaited */
    bool frame_is_update;
    /* The maps of the `frame` request in flight, and of the last `frame` reply that is shown. */
    char fetching_map[MAX_NAME_BYTES + 1], fetched_map[MAX_NAME_BYTES + 1];
    struct update_state updates;

    /* Results that the game is borrowing. */
    isobake_picture rendered;
    int64_t rendered_revision;
    bool rendered_left_out; /* the last render left out an actor, and the game was warned */
    isobake_changes changes;
    struct held_patch *patches;
    size_t patch_capacity;
    nng_msg *rendered_message, *called_message;
};

/* isobake_client_create() for callers inside this project: it ignores `options->size`. */
isobake_client *client_create(const isobake_options *options, struct fault *fault);

/* The same on a connection of the caller's making, which it takes over even on failure. */
isobake_client *client_create_on(struct client_socket *sock, const isobake_options *options,
                                 struct fault *fault);
