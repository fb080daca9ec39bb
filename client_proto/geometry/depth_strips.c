/* The screen is cut into upright strips about as wide as a footprint, each with a list, by depth,
 * of the footprints that touch it. At its turn a footprint looks down the lists of its own strips.
 * If it finds one that holds it back, it waits until that is painted, and then looks on from there.
 *
 * A can hold B back only if one of A's side corners is less deep than one of B's. So the look ends
 * after a few links, and all memory in use belongs to footprints of about the same depth. */
#include "geometry/depth_schedule.h"

#include <string.h>

#define NO_RANK UINT32_MAX
#define PAINTED (UINT32_MAX - 1)

enum {
    LINKS_EACH = 4, /* per footprint; the strips' width keeps the average below it */
    END = 0,        /* the link that ends every list */
    /* Beyond so many steps depth_steps.c is faster. */
    STEPS_EACH = 64,
    STEPS_ANYWAY = 4096,
};

struct strip_link {
    int64_t least_depth; /* the least depth of a side corner, here or further down the list */
    uint32_t rank, next;
};

struct strip_item {
    struct box footprint;
    uint32_t blocker; /* the rank that it waits for, NO_RANK or PAINTED */
    uint32_t first_waiter, next_waiter;
    uint32_t strips_done, resume; /* the strip and link at which its search goes on */
};

struct strips {
    struct strip_item *items; /* by rank */
    struct strip_link *links;
    uint32_t *heads; /* strips that are `mask` + 1 apart share a list */
    uint32_t mask;
    int width_bits;
    struct rank_heap woken;
    int64_t steps_left;
};

struct strip_range {
    uint32_t first, count;
};

size_t strips_scratch_bytes(size_t count) {
    return (count + 4) * (sizeof(struct strip_item) + LINKS_EACH * sizeof(struct strip_link) +
                          2 * sizeof(uint32_t));
}

static struct strip_range strips_under(const struct strips *strips, struct box footprint) {
    int64_t left = left_column(footprint), right = max64(right_column(footprint) - 1, left);
    int64_t first = left >> strips->width_bits, last = right >> strips->width_bits;
    return (struct strip_range){(uint32_t)first, (uint32_t)min64(last - first, strips->mask) + 1};
}

static int highest_bit(uint64_t value) {
    return 63 - __builtin_clzll(value | 1);
}

static void link_items(struct strips *strips, uint32_t count) {
    struct strip_link *links = strips->links;
    links[END] = (struct strip_link){INT64_MAX, 0, END};
    memset(strips->heads, END, (strips->mask + (size_t)1) * sizeof *strips->heads);
    for (uint32_t rank = count, used = END; rank-- > 0;) {
        struct box box = strips->items[rank].footprint;
        int64_t corner = min64(box.x0 + box.y1, box.x1 + box.y0);
        struct strip_range range = strips_under(strips, box);
        for (uint32_t i = 0; i < range.count; i++) {
            uint32_t *head = &strips->heads[(range.first + i) & strips->mask];
            links[++used] =
                (struct strip_link){min64(corner, links[*head].least_depth), rank, *head};
            *head = used;
        }
    }
}

static void strips_init(struct strips *strips, const struct sort_job *job) {
    uint32_t count = job->count;
    char *scratch = job->scratch;
    strips->items = scratch_take(&scratch, count, sizeof *strips->items);
    strips->heads = scratch_take(&scratch, count, sizeof *strips->heads);
    strips->woken = (struct rank_heap){scratch_take(&scratch, count, sizeof(uint32_t)), 0};
    strips->links = (struct strip_link *)scratch;
    strips->mask = (UINT32_C(1) << highest_bit(count)) - 1;
    strips->steps_left = (int64_t)count * STEPS_EACH + STEPS_ANYWAY;

    double columns = 0;
    for (uint32_t rank = 0; rank < count; rank++) {
        struct box footprint = job->footprints[job->by_depth[rank].id];
        strips->items[rank] = (struct strip_item){footprint, NO_RANK, NO_RANK, NO_RANK, 0, NO_RANK};
        columns += (double)columns_across(footprint);
    }
    strips->width_bits = highest_bit((uint64_t)(columns / count));
    link_items(strips, count);
}

/* Two footprints without thickness on one line are each behind the other, which counts as neither.
 * The outcome is hard to predict, so there are no branches. */
static inline bool holds_back(struct box a, struct box b) {
    int behind = ((a.x1 <= b.x0) & (a.x0 < b.x1)) | ((a.y1 <= b.y0) & (a.y0 < b.y1));
    return behind & (right_column(a) > left_column(b) + COLUMN_SLACK) &
           (right_column(b) > left_column(a) + COLUMN_SLACK);
}

/* The next unpainted footprint that holds the item back, or NO_RANK. */
static inline uint32_t find_blocker(struct strips *strips, struct strip_item *item) {
    const struct strip_item *items = strips->items;
    struct box box = item->footprint;
    int64_t corner = max64(box.x0 + box.y1, box.x1 + box.y0);
    struct strip_range range = strips_under(strips, box);
    for (uint32_t i = item->strips_done, resume = item->resume; i < range.count; i++) {
        uint32_t *at = resume != NO_RANK ? &strips->links[resume].next
                                         : &strips->heads[(range.first + i) & strips->mask];
        resume = NO_RANK;
        for (uint32_t here = *at; strips->links[here].least_depth < corner;) {
            struct strip_link *link = &strips->links[here];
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
