/* Corrects the order of footprints where height matters.
 *
 * Boxes are taken in the order of their footprints. Before one is painted, all that must precede it
 * is pulled forward, depth first. So a floor comes just before the first thing that stands on it,
 * and the things on one floor keep their order among themselves. */
#include "geometry/depth_strip_lists.h"

enum {
    /* Art is often wider than its box, so a box also follows floors this near to it. */
    FLOOR_MARGIN = UNITS_PER_TILE / 2,
    /* Beyond so many steps, as in a pile of thousands, the rest keep their footprints' order. */
    STEPS_EACH = 256,
    STEPS_ANYWAY = 1 << 20,
};

enum visit { UNSEEN, ON_STACK, PAINTED };

struct solid {
    struct box footprint;
    struct z_range z;
    uint32_t id;
    uint32_t strips_done, link; /* where its search has got to; END before a strip's first link */
    enum visit visit;
};

struct stacking {
    struct solid *solids; /* by rank, which here is the place in the order of footprints */
    struct strip_lists lists;
    uint32_t *stack, stack_count; /* ranks, each waiting for the next */
    int64_t steps_left;
    bool has_sunken; /* some base lies below the ground */
};

size_t heights_scratch_bytes(size_t count) {
    return (count + 4) * (sizeof(struct solid) + sizeof(uint32_t) + STRIP_LISTS_BYTES);
}

/* Which of two boxes goes first */

static bool footprints_within(struct box a, struct box b, int64_t margin) {
    return a.x0 < b.x1 + margin && b.x0 < a.x1 + margin && a.y0 < b.y1 + margin &&
           b.y0 < a.y1 + margin;
}

static bool is_wholly_beneath(struct z_range a, struct z_range b) {
    return a.top <= b.base && a.base < b.top;
}

/* For footprints that overlap. A box that is sunk into another's upper half still stands on it. */
static bool is_under(const struct solid *a, const struct solid *b) {
    if (a->z.base == b->z.base)
        return a->z.top == a->z.base && (b->z.top > b->z.base || a->id < b->id);
    return a->z.base + a->z.top <= 2 * b->z.base;
}

static bool precedes(const struct solid *a, const struct solid *b) {
    if (!a->z.base && !b->z.base)
        return holds_back(a->footprint, b->footprint);
    if (footprints_within(a->footprint, b->footprint, 0))
        return is_under(a, b);
    if (holds_back(a->footprint, b->footprint))
        return !is_wholly_beneath(b->z, a->z);
    return is_wholly_beneath(a->z, b->z) && b->z.base - a->z.top < FLOOR_MARGIN &&
           footprints_within(a->footprint, b->footprint, FLOOR_MARGIN);
}

/* An outline is a hexagon, whose sides lie at fixed values of x - y, x - z and y - z. */
static bool outline_reaches(const struct solid *a, const struct solid *b) {
    return right_column(a->footprint) > left_column(b->footprint) + COLUMN_SLACK &&
           a->footprint.x1 - a->z.base > b->footprint.x0 - b->z.top + COLUMN_SLACK &&
           a->footprint.y1 - a->z.base > b->footprint.y0 - b->z.top + COLUMN_SLACK;
}

/* Searching */

static void stacking_init(struct stacking *stacking, const struct sort_job *job) {
    uint32_t count = job->count;
    char *scratch = job->scratch;
    *stacking = (struct stacking){.steps_left = (int64_t)count * STEPS_EACH + STEPS_ANYWAY};
    stacking->solids = scratch_take(&scratch, count, sizeof *stacking->solids);
    stacking->stack = scratch_take(&scratch, count, sizeof *stacking->stack);
    double columns = 0;
    for (uint32_t rank = 0; rank < count; rank++) {
        uint32_t id = job->order[rank];
        stacking->solids[rank] = (struct solid){job->footprints[id], job->heights[id], .id = id};
        stacking->has_sunken |= job->heights[id].base < 0;
        columns += (double)columns_across(job->footprints[id]);
    }
    stacking->lists = strip_lists_make(scratch, count, columns / count + FLOOR_MARGIN);
    for (uint32_t rank = count; rank-- > 0;) {
        struct box footprint = stacking->solids[rank].footprint;
        strip_lists_add(&stacking->lists, rank, footprint, footprint.x0 + footprint.y0);
    }
}

/* Drops painted boxes out of a list, and returns the link that `*at` then holds. */
static uint32_t skip_painted(const struct stacking *stacking, uint32_t *at) {
    const struct strip_link *links = stacking->lists.links;
    while (*at != END && stacking->solids[links[*at].rank].visit == PAINTED)
        *at = links[*at].next;
    return *at;
}

/* Moves the search on from the link that it stopped at. */
static void pass_link(struct stacking *stacking, struct solid *solid) {
    solid->link = skip_painted(stacking, &stacking->lists.links[solid->link].next);
    solid->strips_done += solid->link == END;
}

/* Finds the next unpainted box that precedes this one, and stops the search at its link. */
static bool find_blocker(struct stacking *stacking, struct solid *solid, uint32_t *rank) {
    int64_t margin = solid->z.base > 0 || stacking->has_sunken ? FLOOR_MARGIN : 0;
    struct box near = solid->footprint;
    near = (struct box){near.x0 - margin, near.y0 - margin, near.x1 + margin, near.y1 + margin};
    struct strip_range range = strips_under(&stacking->lists, near);
    while (solid->strips_done < range.count && stacking->steps_left-- > 0) {
        if (solid->link == END)
            solid->link = skip_painted(
                stacking, strip_head(&stacking->lists, range.first + solid->strips_done));
        const struct strip_link *link = &stacking->lists.links[solid->link];
        const struct solid *other = &stacking->solids[link->rank];
        if (link->least_depth >= near.x1 + near.y1) {
            solid->link = END;
            solid->strips_done++;
        } else if (other->visit != PAINTED && precedes(other, solid)) {
            *rank = link->rank;
            return true;
        } else {
            pass_link(stacking, solid);
        }
    }
    return false;
}

/* How much it matters that `first` goes before `second`. It matters least where only art outside
 * the boxes could show it, and next least where the order of footprints says otherwise. */
static int weight_of(const struct stacking *stacking, uint32_t first, uint32_t second) {
    const struct solid *a = &stacking->solids[first], *b = &stacking->solids[second];
    return 2 * (outline_reaches(a, b) && outline_reaches(b, a)) + (first < second);
}

/* The top of the stack waits for `blocker`, which is on the stack too. The member of that cycle
 * whose wait matters least stops waiting, and those above it go on when they are next needed. */
static void cut_cycle(struct stacking *stacking, uint32_t blocker) {
    const uint32_t *stack = stacking->stack;
    uint32_t weakest = stacking->stack_count - 1;
    int least = weight_of(stacking, blocker, stack[weakest]);
    for (uint32_t at = weakest; least > 0 && stack[at] != blocker; at--, stacking->steps_left--) {
        int weight = weight_of(stacking, stack[at], stack[at - 1]);
        if (weight < least) {
            least = weight;
            weakest = at - 1;
        }
    }
    while (stacking->stack_count > weakest + 1)
        stacking->solids[stack[--stacking->stack_count]].visit = UNSEEN;
    pass_link(stacking, &stacking->solids[stack[weakest]]);
}

static void push(struct stacking *stacking, uint32_t rank) {
    stacking->solids[rank].visit = ON_STACK;
    stacking->stack[stacking->stack_count++] = rank;
}

void reorder_by_heights(const struct sort_job *job) {
    struct stacking stacking;
    stacking_init(&stacking, job);
    for (uint32_t next = 0, painted = 0; painted < job->count;) {
        if (!stacking.stack_count) {
            while (stacking.solids[next].visit == PAINTED)
                next++;
            push(&stacking, next);
        }
        struct solid *solid = &stacking.solids[stacking.stack[stacking.stack_count - 1]];
        uint32_t blocker;
        if (!find_blocker(&stacking, solid, &blocker)) {
            solid->visit = PAINTED;
            stacking.stack_count--;
            job->order[painted++] = solid->id;
        } else if (stacking.solids[blocker].visit == ON_STACK) {
            cut_cycle(&stacking, blocker);
        } else {
            push(&stacking, blocker);
        }
    }
}
