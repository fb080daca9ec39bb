/* The memory that pixels live in. Buffers are recycled, because filling a freshly mapped one costs
 * ten times as much, and counted, so that replies in progress have a limit. Frame thread only. */
#pragma once

#include "base/fault.h"
#include "base/list.h"
#include "util/blob.h"

#include <uv.h>

struct buffer_pool {
    size_t limit, used_bytes, spare_bytes;
    uint64_t allocated; /* how many were ever made */
    struct list spares; /* the most recently used last */
    uv_timer_t quiet;
};

void buffer_pool_init(struct buffer_pool *buffers, uv_loop_t *loop, size_t limit);

/* The loop must run once more. Blobs may still be released until the memory of `buffers` goes. */
void buffer_pool_close(struct buffer_pool *buffers);

/* Fails with `busy` if this many more bytes would pass the limit. */
bool buffer_pool_has_room(const struct buffer_pool *buffers, size_t bytes, struct fault *fault);

/* Room for `size` bytes, aligned for a chunk. Fails with `busy` at the limit. */
struct blob *buffer_pool_take(struct buffer_pool *buffers, size_t size, struct fault *fault);

/* Takes over bytes from malloc(), even on failure. */
struct blob *buffer_pool_adopt(struct buffer_pool *buffers, uint8_t *bytes, size_t size,
                               struct fault *fault);
