#include "engine/picture.h"

#include "base/hash.h"

#include <stdlib.h>
#include <xxhash.h>

enum { WORKER_PIXELS = 1 << 19 }; /* encoding this many is as much work as a few bakes */

struct picture_query {
    const struct picture_request *request;
    struct picture_result *result;
    uint64_t key;
    struct render_request raw_request;
    struct render_result raw;
    uint8_t *encoded;
    size_t encoded_size;
};

void view_web_tile(struct view_request *view, isobake_grid grid, int z, int64_t x, int64_t y) {
    view->zoom = web_tile_zoom(z);
    view->w = view->h = WEB_TILE_SIZE;
    view->elevation = 0;
    isobake_point centre = {((double)x + 0.5) * WEB_TILE_SIZE / view->zoom,
                            ((double)y + 0.5) * WEB_TILE_SIZE / view->zoom};
    view->position = isobake_world_to_grid(grid, centre, 0);
}

static uint64_t hash_encoding(uint64_t hash, struct encoding encoding) {
    return hash_with(hash, (uint64_t)encoding.format << 8 | (uint64_t)encoding.quality);
}

/* A hash of all that decides a picture. No two maps share a revision, so that stands for the map
 * too. */
static uint64_t key_of(const struct render_request *request, const struct view *view,
                       const struct map_entry *entry) {
    const struct viewport *viewport = &view->viewport;
    const int64_t parts[] = {
        entry->revision,  view->shows_sprites ? 1 + (int64_t)entry->sprite_changes : 0,
        viewport->left,   viewport->top,
        viewport->w,      view->w,
        view->h,          view->params.time_ms,
        request->nearest, request->background};
    uint64_t key = XXH3_64bits(parts, sizeof parts);
    key = XXH3_64bits_withSeed(&viewport->zoom, sizeof viewport->zoom, key);
    key = XXH3_64bits_withSeed(&view->params.layers, sizeof view->params.layers, key);
    return hash_encoding(key, request->encoding);
}

static bool find_key(struct task *task, const struct render_request *request, uint64_t *key) {
    struct view view;
    const struct map_entry *entry = require_map(task, request->view.map);
    if (!entry || !view_resolve(&view, &request->view, entry, &task->fault))
        return false;
    *key = key_of(request, &view, entry);
    return view.w ||
           FAIL(&task->fault, ISOBAKE_BAD_REQUEST, "a picture's w and h must be at least 1");
}

static struct known_picture *slot_of(struct engine *engine, uint64_t key) {
    return &engine->known_pictures[key % KNOWN_PICTURES];
}

/* Whether the result is complete without encoding. */
static bool use_known_bytes(struct task *task, const struct picture_query *query) {
    const struct picture_request *request = query->request;
    struct picture_result *result = query->result;
    struct chunk_cache *cache = &engine_of(task)->bakes.cache;
    if (request->is_held && request->is_held(task, result->stamp))
        return true;

    /* Holding it for a moment makes it the last to be evicted. */
    struct cached_chunk *cached =
        chunk_cache_hold(cache, result->stamp, request->render.encoding, HOLD_VISIBLE);
    if (!cached)
        return false;
    result->bytes = cached->pixels ? blob_ref(cached->pixels) : NULL;
    chunk_cache_release(cache, cached, HOLD_VISIBLE);
    return result->bytes != NULL;
}

static bool keep_bytes(struct task *task, void *state) {
    struct picture_query *query = state;
    struct picture_result *result = query->result;
    struct bake_scheduler *bakes = &engine_of(task)->bakes;
    bakes->counters.encodes++;
    result->bytes =
        buffer_pool_adopt(&bakes->buffers, query->encoded, query->encoded_size, &task->fault);
    query->encoded = NULL;
    if (!result->bytes)
        return false;

    struct cached_chunk *cached = chunk_cache_hold(&bakes->cache, result->stamp,
                                                   query->request->render.encoding, HOLD_VISIBLE);
    if (cached && !cached->pixels)
        chunk_cache_fill(&bakes->cache, cached, blob_ref(result->bytes));
    if (cached)
        chunk_cache_release(&bakes->cache, cached, HOLD_VISIBLE);
    return true;
}

static bool encode(struct task *task, void *state) {
    struct picture_query *query = state;
    const struct view *view = query->raw.view;
    struct encoding encoding = query->request->render.encoding;
    struct image image = {(uint32_t *)query->raw.bytes, view->w, view->h, (size_t)view->w};
    return encode_image(&image, encoding.format, encoding.quality, &query->encoded,
                        &query->encoded_size, &task->fault);
}

static enum task_thread thread_for(const struct picture_query *query) {
    return query->raw.size / sizeof(uint32_t) <= WORKER_PIXELS ? ON_WORKER : ON_BACKGROUND;
}

static bool hash_pixels(struct task *task, void *state) {
    struct picture_query *query = state;
    (void)task;
    uint64_t seed = hash_encoding((uint64_t)query->raw.view->w, query->request->render.encoding);
    /* The top bit keeps it apart from the stamps of chunks, which share the cache. */
    query->result->stamp =
        XXH3_64bits_withSeed(query->raw.bytes, query->raw.size, seed) | UINT64_C(1) << 63;
    return true;
}

static bool after_hashing(struct task *task, void *state) {
    struct picture_query *query = state;
    uint64_t key;
    /* If the map changed meanwhile, there is no telling which version was painted. */
    if (find_key(task, &query->request->render, &key) && key == query->key)
        *slot_of(engine_of(task), key) = (struct known_picture){key, query->result->stamp};
    return use_known_bytes(task, query) || (task_add(task, thread_for(query), encode, query) &&
                                            task_add(task, ON_FRAME_THREAD, keep_bytes, query));
}

static bool after_painting(struct task *task, void *query) {
    return task_add(task, thread_for(query), hash_pixels, query) &&
           task_add(task, ON_FRAME_THREAD, after_hashing, query);
}

static bool begin(struct task *task, void *state) {
    struct picture_query *query = state;
    if (!find_key(task, &query->request->render, &query->key))
        return false;
    const struct known_picture *known = slot_of(engine_of(task), query->key);
    query->result->stamp = known->stamp;
    if (known->key == query->key && use_known_bytes(task, query))
        return true;

    query->raw_request = query->request->render;
    query->raw_request.encoding = (struct encoding){FORMAT_RGBA, 0};
    return engine_render(task, &query->raw_request, &query->raw) &&
           task_add(task, ON_FRAME_THREAD, after_painting, query);
}

static void clean_up(struct task *task, void *state) {
    struct picture_query *query = state;
    (void)task;
    blob_unref(query->result->bytes);
    free(query->encoded);
}

bool engine_picture(struct task *task, const struct picture_request *request,
                    struct picture_result *result) {
    struct picture_query *query = task_new_state(task, sizeof *query, clean_up);
    if (!query)
        return false;
    *query = (struct picture_query){request, .result = result};
    *result = (struct picture_result){0};
    return task_add(task, ON_FRAME_THREAD, begin, query);
}
