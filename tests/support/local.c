#include "support/local.h"

#include "daemon/ops/operations.h"

#include <stdlib.h>
#include <sys/mman.h>

/* Replies are kept out of the heap, so that tests which count or fail allocations never see them.
 */
static void make_room(struct exchange *exchange, size_t size) {
    if (size <= exchange->capacity)
        return;
    exchange_finish(exchange);
    exchange->capacity = 2 * size;
    exchange->bytes =
        mmap(NULL, exchange->capacity, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (exchange->bytes == MAP_FAILED)
        abort();
}

void exchange_finish(struct exchange *exchange) {
    if (exchange->bytes)
        munmap(exchange->bytes, exchange->capacity);
    *exchange = (struct exchange){0};
}

static void keep_reply(struct net_request *request, const struct net_part *parts, size_t count) {
    struct exchange *exchange = (struct exchange *)request;
    size_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += parts[i].size;
    make_room(exchange, size);
    for (size_t i = 0; i < count; i++) {
        memcpy(exchange->bytes + exchange->size, parts[i].bytes, parts[i].size);
        exchange->size += parts[i].size;
    }
    exchange->ended = true;
    exchange->ended_ns = uv_hrtime();
}

bool local_init(struct local *local, struct service_options options, struct fault *fault) {
    options.reply = keep_reply;
    if (uv_loop_init(&local->loop))
        abort();
    local->service = service_create(&local->loop, &options, operations, fault);
    if (local->service)
        local->handlers = service_handlers(local->service);
    else
        uv_loop_close(&local->loop);
    return local->service != NULL;
}

void local_finish(struct local *local) {
    service_close(local->service);
    uv_run(&local->loop, UV_RUN_DEFAULT);
    service_destroy(local->service);
    if (uv_loop_close(&local->loop))
        abort();
}

void *local_join(struct local *local) {
    return local->handlers.joined(local->service, &(struct net_peer){.same_machine = true});
}

void local_leave(struct local *local, void *client) {
    local->handlers.left(client);
}

void local_send(struct local *local, void *client, struct exchange *exchange, const void *body,
                size_t size) {
    exchange->ended = false;
    exchange->size = 0;
    uv_update_time(&local->loop);
    local->handlers.request(client, (struct net_request *)exchange, body, size);
}

static void never_mind(uv_timer_t *timer) {
    (void)timer;
}

void local_await(struct local *local, const struct exchange *exchange) {
    if (exchange->ended)
        return;
    /* A deadline can end the exchange before the loop polls, and then nothing else would wake it.
     */
    uv_timer_t tick;
    uv_timer_init(&local->loop, &tick);
    uv_timer_start(&tick, never_mind, 20, 20);
    while (!exchange->ended)
        uv_run(&local->loop, UV_RUN_ONCE);
    uv_close((uv_handle_t *)&tick, NULL);
    uv_run(&local->loop, UV_RUN_NOWAIT);
}

struct blocker {
    struct job job;
    struct blockade *blockade;
};

struct blockade {
    uv_barrier_t barrier;
    unsigned unfinished;
    struct blocker blockers[];
};

static void block(struct job *job, struct worker *worker) {
    (void)worker;
    uv_barrier_t *barrier = &container_of(job, struct blocker, job)->blockade->barrier;
    uv_barrier_wait(barrier);
    uv_barrier_wait(barrier);
}

static void unblocked(struct job *job) {
    container_of(job, struct blocker, job)->blockade->unfinished--;
}

/* The blockers come last of all, so every job that was queued before them has run. */
static struct blockade *hold(struct thread_pool *pool, unsigned workers) {
    enum { LAST_PLACE = 1 << 20 };

    struct blockade *blockade = calloc(1, sizeof *blockade + workers * sizeof(struct blocker));
    if (!blockade || uv_barrier_init(&blockade->barrier, workers + 1))
        abort();
    blockade->unfinished = workers;
    for (unsigned i = 0; i < workers; i++) {
        blockade->blockers[i] = (struct blocker){{.run = block, .done = unblocked}, blockade};
        thread_pool_submit(pool, &blockade->blockers[i].job, PRIORITY_LATER, LAST_PLACE);
    }
    uv_barrier_wait(&blockade->barrier);
    return blockade;
}

struct blockade *local_hold_workers(struct local *local) {
    return hold(local->service->engine.bakes.pool, local->service->engine.options.workers);
}

struct blockade *local_hold_background(struct local *local, unsigned spared) {
    return hold(local->service->engine.runner.background,
                local->service->engine.options.workers + ENGINE_EXTRA_BACKGROUND_THREADS - spared);
}

struct blockade *local_hold_searches(struct local *local) {
    return hold(local->service->engine.runner.search,
                local->service->engine.options.workers + ENGINE_EXTRA_BACKGROUND_THREADS);
}

void local_free_workers(struct local *local, struct blockade *blockade) {
    uv_barrier_wait(&blockade->barrier);
    while (blockade->unfinished)
        uv_run(&local->loop, UV_RUN_ONCE);
    uv_barrier_destroy(&blockade->barrier);
    free(blockade);
}

void local_settle(struct local *local) {
    do
        local_free_workers(local, local_hold_workers(local));
    while (local->service->engine.bakes.jobs);
}
