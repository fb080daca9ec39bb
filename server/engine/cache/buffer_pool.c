#include "engine/cache/buffer_pool.h"

#include "engine/raster/bake.h"
#include "platform/memory.h"

#include <stdlib.h>

enum {
    MAX_SPARE_BYTES = 96 << 20,
    IDLE_SPARE_BYTES = 4 * CHUNK_BYTES,
    QUIET_MS = 2000,
};

struct buffer {
    struct blob blob;
    struct buffer_pool *owner;
    size_t capacity;
    struct list link;
};

static void buffer_destroy(struct buffer *buffer) {
    free(buffer->blob.bytes);
    free(buffer);
}

static void keep_spares(struct buffer_pool *buffers, size_t bytes) {
    list_for_each (link, &buffers->spares) {
        if (buffers->spare_bytes <= bytes)
            break;
        struct buffer *buffer = container_of(link, struct buffer, link);
        list_remove(link);
        buffers->spare_bytes -= buffer->capacity;
        buffer_destroy(buffer);
    }
}

static void shed_spares(uv_timer_t *timer) {
    keep_spares(container_of(timer, struct buffer_pool, quiet), IDLE_SPARE_BYTES);
    release_free_memory();
}

static void discard(struct blob *blob) {
    struct buffer *buffer = container_of(blob, struct buffer, blob);
    buffer->owner->used_bytes -= buffer->capacity;
    buffer_destroy(buffer);
}

static void recycle(struct blob *blob) {
    struct buffer *buffer = container_of(blob, struct buffer, blob);
    struct buffer_pool *buffers = buffer->owner;
    if (buffer->capacity > MAX_SPARE_BYTES || uv_is_closing((uv_handle_t *)&buffers->quiet)) {
        discard(blob);
        return;
    }
    buffers->used_bytes -= buffer->capacity;
    buffers->spare_bytes += buffer->capacity;
    list_append(&buffers->spares, &buffer->link);
    keep_spares(buffers, MAX_SPARE_BYTES);
    if (buffers->spare_bytes > IDLE_SPARE_BYTES)
        uv_timer_start(&buffers->quiet, shed_spares, QUIET_MS, 0);
}

void buffer_pool_init(struct buffer_pool *buffers, uv_loop_t *loop, size_t limit) {
    *buffers = (struct buffer_pool){.limit = limit};
    list_init(&buffers->spares);
    uv_timer_init(loop, &buffers->quiet);
}

void buffer_pool_close(struct buffer_pool *buffers) {
    keep_spares(buffers, 0);
    uv_close((uv_handle_t *)&buffers->quiet, NULL);
}

static struct blob *wrap(struct buffer_pool *buffers, struct blob blob, size_t capacity,
                         struct fault *fault) {
    struct buffer *buffer = blob.bytes ? malloc(sizeof *buffer) : NULL;
    if (!buffer) {
        free(blob.bytes);
        fail_no_memory(fault);
        return NULL;
    }
    *buffer = (struct buffer){.blob = blob, .owner = buffers, .capacity = capacity};
    buffers->used_bytes += capacity;
    return &buffer->blob;
}

bool buffer_pool_has_room(const struct buffer_pool *buffers, size_t bytes, struct fault *fault) {
    return buffers->used_bytes + bytes <= buffers->limit ||
           FAIL(fault, ISOBAKE_BUSY, "the cache and the replies in progress fill their %zu MiB",
                buffers->limit >> 20);
}

struct blob *buffer_pool_take(struct buffer_pool *buffers, size_t size, struct fault *fault) {
    size_t capacity = (size_t)ceil_div((int64_t)size, CHUNK_BYTES) * CHUNK_BYTES;
    if (!buffer_pool_has_room(buffers, capacity, fault))
        return NULL;
    for (struct list *link = buffers->spares.previous; link != &buffers->spares;
         link = link->previous) {
        struct buffer *buffer = container_of(link, struct buffer, link);
        if (buffer->capacity != capacity)
            continue;
        list_remove(link);
        buffers->spare_bytes -= capacity;
        buffers->used_bytes += capacity;
        buffer->blob.size = size;
        return blob_ref(&buffer->blob);
    }
    buffers->allocated++;
    return wrap(buffers,
                (struct blob){aligned_alloc(CHUNK_ALIGNMENT, capacity), size, 1, recycle, NULL},
                capacity, fault);
}

struct blob *buffer_pool_adopt(struct buffer_pool *buffers, uint8_t *bytes, size_t size,
                               struct fault *fault) {
    return wrap(buffers, (struct blob){bytes, size, 1, discard, NULL}, size, fault);
}
