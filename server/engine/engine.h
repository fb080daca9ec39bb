/* The engine: maps, sprites, the chunk cache and the threads that work on them.
 *
 * It lives on the thread that runs its libuv loop, the frame thread, so none of that needs a lock.
 * Each other header of this folder declares one thing that it can do. Their engine_*() functions
 * add steps to a task (jobs/task.h), so call them from a step of that task. The request is read
 * when those steps run, and the result is there for the steps that follow. Both must last until the
 * task ends. */
#pragma once

#include "engine/frame/fallback.h"
#include "engine/frame/prefetch.h"
#include "engine/frame/render_memory.h"
#include "engine/frame/view_sprites.h"
#include "engine/registry/tileset_registry.h"

enum {
    ENGINE_CACHE_MB = 256,
    ENGINE_WATCH_QUIET_MS = 100,
    ENGINE_MAX_MAPS = 256,
    ENGINE_MAX_MAP_MB = 4096,
    ENGINE_MAX_SPRITES = 1 << 20,
    ENGINE_MAX_REPLY_MB = 2048,
    ENGINE_MAX_BAKE_JOBS = 8192,
    ENGINE_MAX_BACKGROUND_JOBS = 1024,
    /* Enough that one client's long job, or two, leaves a thread for the others'. */
    ENGINE_EXTRA_BACKGROUND_THREADS = 2,
};

/* Zero means the default. The strings must outlive the engine. */
struct engine_options {
    unsigned workers; /* Default: one for each core. */
    size_t cache_bytes;
    size_t block_bytes;      /* for the blocks of generated maps */
    bool without_verdicts;   /* samples all of a generated map: see worldgen/verdict.h */
    const char *maps_folder; /* where clients may load maps from. Default: nowhere. */
    bool watch;              /* reloads a map when its files change */
    unsigned watch_quiet_ms; /* how long changed files must stay unchanged before that */
    bool allows_missing;     /* by default, maps from files draw a marker for missing art */
    struct text_list sorted; /* the layers to sort in a map from a file that names none */

    size_t max_maps, max_map_bytes;
    size_t max_sprites;     /* of one map */
    size_t max_reply_bytes; /* for the pixels of all frames in progress, beyond the cache */
};

struct engine_counters {
    uint64_t frames, incomplete_frames, renders;
};

/* The stamp of a picture that was painted lately (picture.h), by a hash of its request. */
struct known_picture {
    uint64_t key, stamp;
};

enum { KNOWN_PICTURES = 1 << 14 };

struct engine {
    struct engine_options options; /* with the defaults filled in */
    struct engine_counters counters;
    struct task_runner runner;
    struct map_registry maps;
    struct tileset_registry tilesets; /* their bytes are part of those of `maps` */
    struct list watchers;
    struct bake_scheduler bakes;
    struct block_cache *blocks;
    struct draw_list_pool draw_lists;
    size_t backing_store_room; /* the bytes left for sessions' backing stores */
    struct known_picture known_pictures[KNOWN_PICTURES];
};

/* Starts a zeroed engine. Whether or not this succeeds, engine_close() and engine_finish() follow.
 */
bool engine_init(struct engine *engine, uv_loop_t *loop, const struct engine_options *options,
                 struct fault *fault);

/* After every session is closed: waits for the threads, and so ends every task. */
void engine_close(struct engine *engine);

/* After engine_close(), once the loop has run dry and every task has been reset. */
void engine_finish(struct engine *engine);

/* One client of the engine. Nothing here decides a result's pixels: it only makes the sharing of
 * threads fair, and tells the cache what is on a screen and what will be. */
struct engine_session {
    struct task_group tasks; /* for task_start() */
    struct engine *engine;
    struct render_memory render_memory;
    struct prefetch prefetch;
    struct drawn_chunks drawn;
    struct list watches;        /* its engine_watch() calls that are waiting */
    struct blob_lender *lender; /* null, or memory in which the client wants its chunks baked */
};

void engine_session_init(struct engine_session *session, struct engine *engine);

/* Cancels its tasks. Its memory must stay until they have all been reset. */
void engine_session_close(struct engine_session *session);

static inline struct engine_session *session_of(const struct task *task) {
    return container_of(task->group, struct engine_session, tasks);
}

static inline struct engine *engine_of(const struct task *task) {
    return session_of(task)->engine;
}

/* For a step on the frame thread. Null, with the task's fault set, if there is no such map. */
static inline struct map_entry *require_map(struct task *task, struct text name) {
    return map_registry_require(&engine_of(task)->maps, name, &task->fault);
}
