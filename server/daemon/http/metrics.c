#include "daemon/http/metrics.h"

#include "base/array.h"
#include "engine/worldgen/block_cache.h"

#include <inttypes.h>

static void describe(FILE *out, const char *name, const char *type, const char *help) {
    fprintf(out, "# HELP isobake_%s %s\n# TYPE isobake_%s %s\n", name, help, name, type);
}

static void counter(FILE *out, const char *name, uint64_t value, const char *help) {
    describe(out, name, "counter", help);
    fprintf(out, "isobake_%s %" PRIu64 "\n", name, value);
}

static void gauge(FILE *out, const char *name, uint64_t value, const char *help) {
    describe(out, name, "gauge", help);
    fprintf(out, "isobake_%s %" PRIu64 "\n", name, value);
}

static void histogram(FILE *out, const char *name, const struct histogram *times,
                      const char *help) {
    describe(out, name, "histogram", help);
    uint64_t so_far = 0;
    for (int i = 0; i < HISTOGRAM_BUCKETS; i++) {
        so_far += times->buckets[i];
        fprintf(out, "isobake_%s_bucket{le=\"%.6f\"} %" PRIu64 "\n", name,
                (double)histogram_bound_ns(i) / 1e9, so_far);
    }
    fprintf(out, "isobake_%s_bucket{le=\"+Inf\"} %" PRIu64 "\n", name, times->count);
    fprintf(out, "isobake_%s_sum %.9f\n", name, (double)times->sum_ns / 1e9);
    fprintf(out, "isobake_%s_count %" PRIu64 "\n", name, times->count);
}

/* A label must be UTF-8, so any other byte is spelled out. */
static void write_label(FILE *out, const char *value) {
    size_t valid = 0;
    for (const char *at = value; *at; at++) {
        if (!valid)
            valid = text_valid_prefix(text_of(at));
        if (!valid)
            fprintf(out, "\\\\x%02x", (unsigned char)*at);
        else if (*at == '\\' || *at == '"' || *at == '\n')
            fprintf(out, "\\%c", *at == '\n' ? 'n' : *at);
        else
            fputc(*at, out);
        valid -= valid > 0;
    }
}

static void labelled(FILE *out, const char *name, const char *label, const char *text,
                     uint64_t value) {
    fprintf(out, "isobake_%s{%s=\"", name, label);
    write_label(out, text);
    fprintf(out, "\"} %" PRIu64 "\n", value);
}

static void write_requests(FILE *out, const struct service *service) {
    const struct request_counters *counters = &service->counters;
    const struct engine_counters *views = &service->engine.counters;
    counter(out, "requests_total", counters->requests, "Requests of any kind.");
    counter(out, "frames_total", views->frames, "Requests for chunks.");
    counter(out, "incomplete_frames_total", views->incomplete_frames,
            "Frames that left with chunks still pending.");
    counter(out, "renders_total", views->renders, "Requests for a finished picture.");
    counter(out, "sent_bytes_total", counters->bytes_sent, "Bytes of replies.");
    histogram(out, "request_duration_seconds", &counters->request_time,
              "Time from a request's arrival to its reply.");
    describe(out, "errors_total", "counter", "Failed requests, by their error.");
    for (size_t status = ISOBAKE_OK + 1; status < COUNT_OF(counters->errors); status++)
        labelled(out, "errors_total", "error", isobake_status_name((isobake_status)status),
                 counters->errors[status]);
}

static void write_work(FILE *out, struct engine *engine) {
    const struct bake_counters *counters = &engine->bakes.counters;
    gauge(out, "workers", engine->options.workers, "Threads that bake.");
    counter(out, "bakes_total", counters->bakes, "Chunks painted, whole or in part.");
    counter(out, "prefetches_total", counters->prefetches, "Bakes ahead of a moving camera.");
    counter(out, "dropped_jobs_total", counters->dropped, "Jobs that nobody wanted any more.");
    histogram(out, "bake_duration_seconds", &counters->bake_time, "Time to bake a chunk.");
    describe(out, "queue_depth", "gauge", "Jobs that wait for a thread.");
    labelled(out, "queue_depth", "queue", "bakes", thread_pool_queued(engine->bakes.pool));
    labelled(out, "queue_depth", "queue", "chores", thread_pool_queued(engine->runner.background));
}

static void write_cache(FILE *out, const struct engine *engine) {
    const struct chunk_cache *cache = &engine->bakes.cache;
    counter(out, "cache_hits_total", engine->bakes.counters.hits,
            "Needed chunks that were cached.");
    counter(out, "cache_misses_total", engine->bakes.counters.misses,
            "Needed chunks that were not.");
    counter(out, "cache_evictions_total", cache->evictions, "Chunks evicted to make room.");
    gauge(out, "cache_bytes", cache->bytes < cache->budget ? cache->bytes : cache->budget,
          "Bytes in the cache.");
    gauge(out, "cache_budget_bytes", cache->budget, "Bytes that the cache may hold.");
}

static void write_worlds(FILE *out, const struct block_cache *store) {
    counter(out, "generated_blocks_total", block_cache_counted(store, BLOCKS_GENERATED),
            "Blocks made by sampling noise.");
    counter(out, "uniform_blocks_total", block_cache_counted(store, BLOCKS_UNIFORM),
            "Blocks proved to be all one tile.");
    counter(out, "uniform_chunks_total", block_cache_counted(store, CHUNKS_UNIFORM),
            "Chunks proved to show one tile.");
}

static void write_maps(FILE *out, const struct map_registry *maps) {
    gauge(out, "maps", maps->count, "Maps being served.");
    describe(out, "map_bytes", "gauge", "Memory that a map takes.");
    list_for_each (link, &maps->maps) {
        const struct map_entry *map = container_of(link, struct map_entry, link);
        labelled(out, "map_bytes", "map", map->name, map->bytes);
    }
}

void metrics_write(struct service *service, FILE *out) {
    describe(out, "build_info", "gauge", "The release, and the kernels in use.");
    fprintf(out, "isobake_build_info{version=\"%s\",simd=\"%s\"} 1\n", ISOBAKE_VERSION,
            kernels_select()->name);
    gauge(out, "uptime_seconds", service_uptime_ms(service) / 1000,
          "Time since the daemon started.");
    size_t resident;
    if (uv_resident_set_memory(&resident) == 0)
        gauge(out, "resident_memory_bytes", resident, "Memory that the daemon occupies.");
    gauge(out, "clients", service->client_count, "Connected clients.");
    write_requests(out, service);
    write_work(out, &service->engine);
    write_cache(out, &service->engine);
    write_worlds(out, service->engine.blocks);
    write_maps(out, &service->engine.maps);
}
