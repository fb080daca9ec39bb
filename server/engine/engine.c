#include "engine/engine.h"

#include "engine/registry/map_watcher.h"

static size_t or_default(size_t value, size_t fallback) {
    return value ? value : fallback;
}

static struct engine_options with_defaults(struct engine_options options) {
    options.workers = (unsigned)or_default(options.workers, uv_available_parallelism());
    options.cache_bytes = or_default(options.cache_bytes, (size_t)ENGINE_CACHE_MB << 20);
    options.block_bytes = or_default(options.block_bytes, (size_t)BLOCK_CACHE_DEFAULT_MB << 20);
    options.watch_quiet_ms = (unsigned)or_default(options.watch_quiet_ms, ENGINE_WATCH_QUIET_MS);
    options.max_maps = or_default(options.max_maps, ENGINE_MAX_MAPS);
    options.max_map_bytes = or_default(options.max_map_bytes, (size_t)ENGINE_MAX_MAP_MB << 20);
    options.max_sprites = or_default(options.max_sprites, ENGINE_MAX_SPRITES);
    options.max_reply_bytes =
        or_default(options.max_reply_bytes, (size_t)ENGINE_MAX_REPLY_MB << 20);
    return options;
}

bool engine_init(struct engine *engine, uv_loop_t *loop, const struct engine_options *asked,
                 struct fault *fault) {
    const struct engine_options *options = &engine->options;
    engine->options = with_defaults(*asked);
    task_runner_init(&engine->runner, loop);
    map_registry_init(&engine->maps, &engine->runner, options->max_maps, options->max_map_bytes);
    tileset_registry_init(&engine->tilesets);
    list_init(&engine->watchers);
    engine->backing_store_room = options->cache_bytes / 4;

    struct bake_scheduler_options bakes = {.workers = options->workers,
                                           .cache_bytes = options->cache_bytes,
                                           .reply_bytes = options->max_reply_bytes,
                                           .max_jobs = ENGINE_MAX_BAKE_JOBS};
    if (!bake_scheduler_init(&engine->bakes, loop, &bakes, fault))
        return false;
    engine->runner.workers = engine->bakes.pool;

    engine->blocks = block_cache_create(options->block_bytes);
    engine->maps.shared_art = shared_set_create();
    if (!engine->blocks || !engine->maps.shared_art)
        return fail_no_memory(fault);

    /* Parsing, searching and large encodes take long, so they never share a thread with bakes. */
    struct thread_pool_options background = {.name = "isobake-backgnd",
                                             .threads =
                                                 options->workers + ENGINE_EXTRA_BACKGROUND_THREADS,
                                             .capacity = ENGINE_MAX_BACKGROUND_JOBS,
                                             .background = true};
    engine->runner.background = thread_pool_create(loop, &background, fault);
    if (!engine->runner.background)
        return false;

    struct thread_pool_options search = background;
    search.name = "isobake-search";
    search.without_scratch = true;
    engine->runner.search = thread_pool_create(loop, &search, fault);
    return engine->runner.search != NULL;
}

void engine_close(struct engine *engine) {
    thread_pool_destroy(engine->runner.background);
    engine->runner.background = NULL;
    thread_pool_destroy(engine->runner.search);
    engine->runner.search = NULL;
    map_watcher_stop_all(&engine->watchers);
    bake_scheduler_close(&engine->bakes);
    task_runner_close(&engine->runner);
}

void engine_finish(struct engine *engine) {
    draw_list_pool_finish(&engine->draw_lists);
    map_registry_finish(&engine->maps);
    shared_set_unref(engine->maps.shared_art);
    tileset_registry_finish(&engine->tilesets);
    block_cache_unref(engine->blocks);
}

void engine_session_init(struct engine_session *session, struct engine *engine) {
    *session = (struct engine_session){.engine = engine};
    task_group_init(&session->tasks, &engine->runner);
    list_init(&session->watches);
}

void engine_session_close(struct engine_session *session) {
    task_group_cancel(&session->tasks);
    render_memory_finish(&session->render_memory);
    prefetch_finish(&session->prefetch, &session->engine->bakes);
    drawn_chunks_finish(&session->drawn);
}
