/* What the daemon says about itself. */
#include "daemon/ops/operations.h"

#include "base/array.h"
#include "daemon/rpc/generate.h"
#include "daemon/rpc/sprite_change.h"

#include <isobake/path.h>

static void put_count(struct wire_writer *reply, const char *key, uint64_t count) {
    wire_put_int(reply, key, (int64_t)(count & MAX_SAFE_INTEGER));
}

static void write_limits(const struct service_options *options, struct wire_writer *reply) {
    wire_open_map(reply, "limits");
    put_count(reply, "request_bytes", PROTOCOL_MAX_REQUEST_BYTES);
    put_count(reply, "nesting", PROTOCOL_MAX_DEPTH);
    put_count(reply, "values", PROTOCOL_MAX_VALUES);
    put_count(reply, "keys", PROTOCOL_MAX_KEYS);
    put_count(reply, "viewport", MAX_VIEWPORT_SIDE);
    wire_put_double(reply, "min_zoom", MIN_ZOOM);
    wire_put_double(reply, "max_zoom", MAX_ZOOM);
    put_count(reply, "have", STAMP_SET_MAX);
    put_count(reply, "wait_ms", FRAME_MAX_WAIT_MS);
    put_count(reply, "frame_blocks", FRAME_MAX_BLOCKS);
    put_count(reply, "read_cells", GET_TILES_MAX);
    put_count(reply, "maps", options->max_maps);
    put_count(reply, "map_bytes", options->max_map_bytes);
    put_count(reply, "map_cells", MAP_MAX_CELLS);
    put_count(reply, "path_nodes", ISOBAKE_MAX_NODES);
    put_count(reply, "sprites", options->max_sprites);
    put_count(reply, "sprite_side", SPRITE_MAX_SIDE);
    put_count(reply, "sprite_height", SPRITE_MAX_HEIGHT);
    put_count(reply, "images", SPRITE_MAX_IMAGES);
    put_count(reply, "image_side", SPRITE_MAX_IMAGE_SIDE);
    put_count(reply, "frame_moves", SPRITE_WRITES_AT_ONCE);
    put_count(reply, "frame_sprites", CAST_MAX_SPRITES);
    put_count(reply, "frame_sorted", CAST_MAX_SCENERY);
    put_count(reply, "clients", options->max_clients);
    put_count(reply, "queued_bakes", SERVICE_MAX_JOBS);
    put_count(reply, "queued_chores", SERVICE_MAX_CHORES);
    put_count(reply, "unread_replies", NET_MAX_IN_FLIGHT);
    put_count(reply, "unread_bytes", CALL_MAX_UNREAD_BYTES);
    put_count(reply, "reply_bytes", options->max_reply_bytes);
    put_count(reply, "cache_bytes", options->cache_bytes);
    put_count(reply, "block_bytes", options->block_bytes);
    wire_close(reply);
}

bool op_hello(struct call *call) {
    const struct service *service = call->service;
    struct wire_writer *reply = &call->reply;
    wire_put_string(reply, "version", ISOBAKE_VERSION);
    wire_put_int(reply, "protocol", PROTOCOL_VERSION);
    wire_put_bool(reply, "read_only", service->options.read_only);
    wire_open_array(reply, "maps");
    list_for_each (link, &service->maps.maps)
        wire_put_string(reply, NULL, container_of(link, struct map_entry, link)->name);
    wire_close(reply);
    write_limits(&service->options, reply);
    return true;
}

static void write_bakery(struct bake_scheduler *bakes, struct wire_writer *reply) {
    const struct chunk_cache *cache = &bakes->cache;
    size_t overflow = cache->bytes > cache->budget ? cache->bytes - cache->budget : 0;
    put_count(reply, "bakes", bakes->counters.bakes);
    put_count(reply, "patches", bakes->counters.patches);
    put_count(reply, "prefetches", bakes->counters.prefetches);
    put_count(reply, "encodes", bakes->counters.encodes);
    put_count(reply, "bake_us", bakes->counters.bake_time.sum_ns / 1000);
    put_count(reply, "queued", thread_pool_queued(bakes->pool));
    put_count(reply, "merged", bakes->counters.merged);
    put_count(reply, "dropped", bakes->counters.dropped);
    put_count(reply, "evictions", cache->evictions);
    put_count(reply, "cache_bytes", cache->bytes - overflow);
    put_count(reply, "cache_budget", cache->budget);
    put_count(reply, "overflow_bytes", overflow);
    put_count(reply, "buffer_bytes", bakes->buffers.used_bytes);
    put_count(reply, "buffers_allocated", bakes->buffers.allocated);
}

bool op_stats(struct call *call) {
    struct service *service = call->service;
    const struct counters *counters = &service->counters;
    struct wire_writer *reply = &call->reply;
    uint64_t errors = 0;
    for (size_t status = 0; status < COUNT_OF(counters->errors); status++)
        errors += counters->errors[status];

    put_count(reply, "uptime_ms", uv_now(service->loop) - service->started_ms);
    wire_put_string(reply, "simd", kernels_select()->name);
    put_count(reply, "workers", service->options.workers);
    put_count(reply, "clients", service->client_count);
    put_count(reply, "maps", service->maps.count);
    put_count(reply, "map_bytes", service->maps.bytes);
    put_count(reply, "requests", counters->requests);
    put_count(reply, "errors", errors);
    put_count(reply, "frames", counters->frames);
    put_count(reply, "incomplete_frames", counters->incomplete_frames);
    put_count(reply, "renders", counters->renders);
    put_count(reply, "bytes_sent", counters->bytes_sent);
    put_count(reply, "shm_bytes", service->shared_bytes);
    put_count(reply, "hits", counters->hits);
    put_count(reply, "misses", counters->misses);
    write_bakery(&service->bakes, reply);
    generate_write_stats(service->blocks, reply);
    return true;
}
