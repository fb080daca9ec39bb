/* Checks sampled frames against a fresh render, one sample at a time.
 *
 * Clients keep a hash of each picture and not its pixels, so every client can be sampled. The fresh
 * render is asked for at the same moment as the frame. Equal pictures prove the frame right.
 * Different ones prove it wrong if both show the same revision of the same daemon; otherwise an
 * edit came between them, and they prove nothing. */
#pragma once

#include "cli/load/results.h"
#include "geometry/box.h"
#include "wire/protocol.h"

#include <isobake/client.h>

enum { SAMPLE_MAX_SIDE = MAX_VIEWPORT_SIDE / ISOBAKE_CHUNK_SIZE };

/* One side of a comparison. */
struct sample {
    bool has_arrived, has_failed;
    uint64_t epoch;
    int64_t revision;
    uint64_t hashes[SAMPLE_MAX_SIDE * SAMPLE_MAX_SIDE]; /* of the window's chunks, row by row */
};

struct verifier {
    isobake_client *client;
    isobake_grid grid;
    bool of_renders;
    uint32_t *scratch; /* one chunk */
    uint64_t empty_hash;

    const void *sampled; /* whose frame is being checked, or null */
    isobake_view view;
    struct box window; /* the chunks that the view meets */
    isobake_point origin;
    bool is_misplaced;
    isobake_ticket ticket;
    const isobake_picture *fresh_picture;
    struct sample served, fresh;
};

/* Takes ownership of the client, on failure too. */
bool verifier_init(struct verifier *verifier, isobake_client *client, isobake_grid grid,
                   bool of_renders, struct fault *fault);
void verifier_finish(struct verifier *verifier);

/* The `upload` of the clients that are sampled, with the verifier as its context. */
bool verifier_upload(void *verifier, isobake_picture *picture);

/* Samples the frame that `sampled` has just asked for. */
void verifier_begin(struct verifier *verifier, const void *sampled, const isobake_view *view);

/* The sampled client's request has ended. `frame` is unused where that was a render. */
void verifier_take(struct verifier *verifier, const isobake_client *client,
                   const isobake_frame *frame);
void verifier_take_failure(struct verifier *verifier);

/* Compares the sample and counts the outcome, once both the frame and the fresh render have
 * come. */
void verifier_poll(struct verifier *verifier, struct load_results *results);
