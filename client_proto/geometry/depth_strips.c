/* At its turn a footprint looks down the lists of its own strips of the screen.
 * If it finds one that holds it back, it waits until that is painted, and then looks on from there.
 *
 * A can hold B back only if one of A's side corners is less deep than one of B's. So the look ends
 * after a few links, and all memory in use belongs to footprints of about the same depth. */
#include "geometry/depth_strip_lists.h"

#define NO_RANK UINT32_MAX
#define PAINTED (UINT32_MAX - 1)

enum {
    /* Beyond so many steps depth_steps.c is faster. */
    STEPS_EACH = 64,
    STEPS_ANYWAY = 4096,
};

struct strip_item {
    struct box footprint;
    uint32_t blocker; /* the rank that it waits for, NO_RANK or PAINTED */
    uint32_t first_waiter, next_waiter;
    uint32_t strips_done, resume; /* the strip and link at which its search goes on */
};

struct strips {
    struct strip_item *items; /* by rank */
    struct strip_lists lists; /* with the depth of each one's less deep side corner */
    struct rank_heap woken;
    int64_t steps_left;
};

size_t strips_scratch_bytes(size_t count) {
    return (count + 4) * (sizeof(struct strip_item) + sizeof(uint32_t) + STRIP_LISTS_BYTES);
}

static void strips_init(struct strips *strips, const struct sort_job *job) {
    uint32_t count = job->count;
    char *scratch = job->scratch;
    strips->items = scratch_take(&scratch, count, sizeof *strips->items);
    strips->woken = (struct rank_heap){scratch_take(&scratch, count, sizeof(uint32_t)), 0};
    strips->steps_left = (int64_t)count * STEPS_EACH + STEPS_ANYWAY;

    double columns = 0;
    for (uint32_t rank = 0; rank < count; rank++) {
        struct box footprint = job->footprints[job->by_depth[rank].id];
        strips->items[rank] = (struct strip_item){footprint, NO_RANK, NO_RANK, NO_RANK, 0, NO_RANK};
        columns += (double)columns_across(footprint);
    }
    struct strip_lists lists = strip_lists_make(scratch, count, columns / count);
    for (uint32_t rank = count; rank-- > 0;) {
        struct box box = strips->items[rank].footprint;
        strip_lists_add(&lists, rank, box, min64(box.x0 + box.y1, box.x1 + box.y0));
    }
    strips->lists = lists;
}

/* The next unpainted footprint that holds the item back, or NO_RANK. */
static inline uint32_t find_blocker(struct strips *strips, struct strip_item *item) {
    const struct strip_item *items = strips->items;
    struct strip_link *links = strips->lists.links;
    struct box box = item->footprint;
    int64_t corner = max64(box.x0 + box.y1, box.x1 + box.y0);
    struct strip_range range = strips_under(&strips->lists, box);
    for (uint32_t i = item->strips_done, resume = item->resume; i < range.count; i++) {
        uint32_t *at =
            resume != NO_RANK ? &links[resume].next : strip_head(&strips->lists, range.first + i);
        resume = NO_RANK;
        for (uint32_t here = *at; links[here].least_depth < corner;) {
            struct strip_link *link = &links[here];
            bool painted = items[link->rank].blocker == PAINTED;
            strips->steps_left--;
            if (!painted & holds_back(items[link->rank].footprint, box)) {
                item->strips_done = i;
                item->resume = here;
                return link->rank;
            }
            here = link->next;
            *at = painted ? here : *at; /* Painted footprints drop out of the list. */
            at = painted ? at : &link->next;
        }
    }
    return NO_RANK;
}

static void stop_waiting(struct strips *strips, uint32_t rank) {
    struct strip_item *items = strips->items;
    uint32_t *at = &items[items[rank].blocker].first_waiter;
    for (; *at != rank; at = &items[*at].next_waiter)
        strips->steps_left--;
    *at = items[rank].next_waiter;
    items[rank].blocker = NO_RANK;
    rank_heap_push(&strips->woken, rank);
}

/* Lets one member of a cycle ignore its blocker: the widest, as that is likely to be one of the
 * walls that cross each other. */
static void cut_cycle(struct strips *strips, uint32_t member) {
    const struct strip_item *items = strips->items;
    uint32_t widest = member;
    for (uint32_t rank = items[member].blocker; rank != member; rank = items[rank].blocker)
        if (columns_across(items[rank].footprint) > columns_across(items[widest].footprint))
            widest = rank;
    stop_waiting(strips, widest);
}

static void wait_for(struct strips *strips, uint32_t rank, uint32_t blocker) {
    struct strip_item *items = strips->items;
    uint32_t last = blocker;
    for (; items[last].blocker != NO_RANK; last = items[last].blocker)
        strips->steps_left--;
    items[rank].blocker = blocker;
    items[rank].next_waiter = items[blocker].first_waiter;
    items[blocker].first_waiter = rank;
    if (last == rank)
        cut_cycle(strips, rank);
}

static void paint(struct strips *strips, uint32_t rank) {
    struct strip_item *items = strips->items;
    items[rank].blocker = PAINTED;
    for (uint32_t waiter = items[rank].first_waiter; waiter != NO_RANK;
         waiter = items[waiter].next_waiter) {
        items[waiter].blocker = NO_RANK;
        rank_heap_push(&strips->woken, waiter);
    }
}

bool schedule_by_strips(const struct sort_job *job) {
    struct strips strips;
    strips_init(&strips, job);
    for (uint32_t next = 0, painted = 0; painted < job->count;) {
        if (strips.steps_left < 0)
            return false;
        uint32_t rank = strips.woken.count ? rank_heap_pop(&strips.woken) : next++;
        uint32_t blocker = find_blocker(&strips, &strips.items[rank]);
        if (blocker != NO_RANK) {
            wait_for(&strips, rank, blocker);
            continue;
        }
        paint(&strips, rank);
        job->order[painted++] = job->by_depth[rank].id;
    }
    return true;
}
