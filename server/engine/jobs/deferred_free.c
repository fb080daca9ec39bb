#include "engine/jobs/deferred_free.h"

#include <malloc.h>
#include <stdlib.h>

enum { LARGE_MAP_BYTES = 4 << 20 };

struct disposal {
    struct job job;
    struct remains remains;
};

struct remains remains_of(const struct map_entry *entry) {
    if (!entry || entry->bytes + entry->sprite_bytes < LARGE_MAP_BYTES)
        return (struct remains){0};
    return (struct remains){.map = map_ref(entry->map), .sprites = sprite_set_ref(entry->sprites)};
}

static void remains_finish(struct remains *remains) {
    sprite_set_unref(remains->sprites);
    map_unref(remains->map);
    wire_parser_finish(&remains->parser);
}

static void run_disposal(struct job *job, struct worker *worker) {
    (void)worker;
    remains_finish(&container_of(job, struct disposal, job)->remains);
    malloc_trim(0);
}

static void end_disposal(struct job *job) {
    free(container_of(job, struct disposal, job));
}

void remains_dispose(struct service *service, struct remains remains) {
    if (!remains.map && !remains.parser.zone)
        return;
    struct disposal *disposal = malloc(sizeof *disposal);
    if (disposal) {
        *disposal = (struct disposal){{.run = run_disposal, .done = end_disposal}, remains};
        if (thread_pool_submit(service->chores, &disposal->job, PRIORITY_NOW, 0))
            return;
    }
    free(disposal);
    remains_finish(&remains);
}
