#include "daemon/ops/operations.h"

#include "base/array.h"
#include "daemon/fields/map_fields.h"

static void encode_worlds(struct wire_writer *reply, const struct block_cache *blocks) {
    int64_t counts[WORLD_COUNTERS];
    for (enum world_counter counter = 0; counter < WORLD_COUNTERS; counter++)
        counts[counter] = (int64_t)(block_cache_counted(blocks, counter) & MAX_SAFE_INTEGER);
    wire_put_int(reply, "generated_blocks", counts[BLOCKS_GENERATED]);
    wire_put_int(reply, "dropped_blocks", counts[BLOCKS_DROPPED]);
    wire_put_int(reply, "block_bytes", counts[BLOCKS_HELD] * GENERATED_BLOCK_BYTES);
    wire_put_int(reply, "uniform_blocks", counts[BLOCKS_UNIFORM]);
    wire_put_int(reply, "culled_blocks", counts[BLOCKS_CULLED]);
    wire_put_int(reply, "uniform_chunks", counts[CHUNKS_UNIFORM]);
    wire_put_int(reply, "bakes_saved",
                 max64(counts[CHUNKS_UNIFORM] - counts[CHUNKS_UNIFORM_BAKED], 0));
}

static void encode_bakes(struct wire_writer *reply, struct bake_scheduler *bakes) {
    const struct chunk_cache *cache = &bakes->cache;
    size_t overflow = cache->bytes > cache->budget ? cache->bytes - cache->budget : 0;
    encode_count(reply, "bakes", bakes->counters.bakes);
    encode_count(reply, "patches", bakes->counters.patches);
    encode_count(reply, "prefetches", bakes->counters.prefetches);
    encode_count(reply, "encodes", bakes->counters.encodes);
    encode_count(reply, "previews", bakes->counters.previews);
    encode_count(reply, "slices", bakes->counters.slices);
    encode_count(reply, "bake_us", bakes->counters.bake_time.sum_ns / 1000);
    encode_count(reply, "queued", thread_pool_queued(bakes->pool));
    encode_count(reply, "merged", bakes->counters.merged);
    encode_count(reply, "dropped", bakes->counters.dropped);
    encode_count(reply, "evictions", cache->evictions);
    encode_count(reply, "cache_bytes", cache->bytes - overflow);
    encode_count(reply, "cache_budget", cache->budget);
    encode_count(reply, "overflow_bytes", overflow);
    encode_count(reply, "buffer_bytes", bakes->buffers.used_bytes);
    encode_count(reply, "buffers_allocated", bakes->buffers.allocated);
}

bool op_stats(struct call *call) {
    struct service *service = call->service;
    struct engine *engine = &service->engine;
    const struct request_counters *counters = &service->counters;
    struct wire_writer *reply = &call->reply;
    uint64_t errors = 0;
    for (size_t status = 0; status < COUNT_OF(counters->errors); status++)
        errors += counters->errors[status];

    encode_count(reply, "uptime_ms", service_uptime_ms(service));
    wire_put_string(reply, "simd", kernels_select()->name);
    encode_count(reply, "workers", engine->options.workers);
    encode_count(reply, "clients", service->client_count);
    encode_count(reply, "maps", engine->maps.count);
    encode_count(reply, "map_bytes", map_registry_bytes(&engine->maps));
    encode_count(reply, "requests", counters->requests);
    encode_count(reply, "errors", errors);
    encode_count(reply, "frames", engine->counters.frames);
    encode_count(reply, "incomplete_frames", engine->counters.incomplete_frames);
    encode_count(reply, "renders", engine->counters.renders);
    encode_count(reply, "bytes_sent", counters->bytes_sent);
    encode_count(reply, "shm_bytes", service->shm.touched);
    encode_count(reply, "hits", engine->bakes.counters.hits);
    encode_count(reply, "misses", engine->bakes.counters.misses);
    encode_bakes(reply, &engine->bakes);
    encode_worlds(reply, engine->blocks);
    return true;
}
