/* Gets together the chunks of a view, for `frame` to send or `render` to compose. */
#pragma once

#include "engine/cache/bake_scheduler.h"
#include "engine/frame/stamp_set.h"
#include "engine/frame/view.h"
#include "engine/frame/view_sprites.h"
#include "engine/raster/compose.h"

struct call;
struct client;

/* One place in the range of chunks. */
struct slot {
    struct chunk_key key;
    struct stamp stamp;
    struct cached_chunk
        *picture; /* held as a need; null if the chunk is empty or the client has it */
    struct waiter waiter;
    struct call *call;
};

/* What `render` adds. */
struct finished_frame {
    struct composition composition;
    const uint32_t **chunks;
    size_t chunk_capacity;
    struct blob *canvas;       /* null when composing straight into shared memory */
    struct blob *fresh_chunks; /* baked for this call alone */
    struct image image;
    uint8_t *encoded;
    size_t encoded_size;
};

struct gather {
    struct view view; /* holds a reference to its map once it is open */
    bool open;
    struct stamp_source source; /* its history is good only until the call is first handed on */
    struct encoding encoding;
    struct stamp_set have;
    bool shares_memory, lists_blocks;
    size_t shared_bytes; /* copied into shared memory for this reply */

    size_t surveyed; /* chunks of the range, in earlier turns of the loop */
    struct box range;
    struct slot *slots; /* row by row */
    size_t count, capacity, missing;

    bool (*then)(struct call *call);
    uint64_t deadline_ms;
    struct finished_frame frame;
    struct cast cast;
};

/* The request's `format` and `quality`. */
bool encoding_from_request(const wire_value *request, struct encoding *encoding,
                           struct fault *fault);

/* Reads the view, the format, `shm` and `moves` from the request. */
bool gather_open(struct call *call);

/* Does as many of a range's surveys as the frame thread can afford in one go. If that was not all,
 * the operation must start over in a later turn, with gather_later(). */
bool gather_survey(struct call *call, struct box range);
bool gather_later(struct call *call, bool (*first_step)(struct call *call));

/* Each fails with `busy` if replies in progress leave no room for this many more bytes. */
bool gather_check_room(struct call *call, size_t bytes);
struct blob *gather_take_buffer(struct call *call, size_t bytes);

/* Finds the stamps of a range of chunks, and orders those that are neither in `have` nor cached. */
bool gather_order(struct call *call, struct box range, struct encoding encoding);

#define GATHER_NO_DEADLINE UINT64_MAX

/* Runs `then` as soon as no chunk is missing, or when the time is up. */
bool gather_wait(struct call *call, uint64_t wait_ms, bool (*then)(struct call *call));

/* Before `then` hands the call on: chunks that were missing when the time ran out no longer wake
 * it. */
void gather_stop_listening(struct gather *gather);

/* Ends the waits of a client that has left. */
void gather_abandon(struct client *client);

/* At the end of every call. If it was answered, chunks that are still missing stay on order for the
 * client's next frame. */
void gather_release(struct call *call, bool answered);
void gather_finish(struct gather *gather);
