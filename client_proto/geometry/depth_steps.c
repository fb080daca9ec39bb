/* The order of painting in O(n log n), for scenes too crowded for depth_strips.c.
 *
 * Along x, A holds B back when A.x1 <= B.x0 and A's right column lies past B's left one. Keep the
 * unpainted footprints in an array sorted by right column. Those that reach past B's left column
 * are a suffix of it, and B is free once the least x1 in that suffix exceeds B's x0. The y axis is
 * the same, mirrored.
 *
 * The suffix minima form a staircase, and B's step is the first footprint with the least x1 in B's
 * suffix. While B waits, its step is marked as watched. Waiting footprints are checked again only
 * when a watched step is painted. On each axis a footprint becomes a step once and waits once,
 * which bounds the work. */
#include "geometry/depth_schedule.h"

#include "geometry/depth_minima.h"

#include <string.h>

enum {
    AXES = 2,
    CYCLE_CHOICE = 16 /* how many members of a cycle are searched for the place to cut it */
};

/* A footprint on one axis. */
struct axis_entry {
    int64_t back;   /* its x0 */
    uint32_t place; /* its index in `fronts` */
    uint32_t from;  /* the first index in `fronts` that can hold it back */
};

struct sort_axis {
    struct axis_entry *entries; /* by rank */
    uint32_t *slots;            /* by rank: its index in `backs` */

    struct minima fronts;   /* by place: x1, until it is painted */
    uint32_t *front_ranks;  /* by place */
    uint32_t *slots_before; /* by place, and one more: how many slots have an earlier `from` */
    bool *watched;          /* by place */

    struct minima backs;  /* by slot: x0, while it waits */
    uint32_t *back_ranks; /* by slot */
};

enum mark { MARK_NONE, MARK_ON_PATH, MARK_PAINTED };

struct schedule {
    const struct sort_job *job;
    struct sort_axis axes[AXES];
    uint32_t painted;
    uint8_t *marks; /* by rank */
    struct rank_heap woken;
    uint32_t *path, path_count; /* ranks, each held back by the next */
    uint32_t first_unpainted;   /* all lower ranks are painted */
};

/* Setting up */

size_t steps_scratch_bytes(size_t count) {
    size_t axis = sizeof(struct axis_entry) + 4 * sizeof(uint32_t) + sizeof(bool);
    size_t shared = 2 * (sizeof(struct keyed) + sizeof(uint32_t)) + sizeof(uint8_t);
    /* Sixteen more cover the longer array and the padding of each. */
    return (count + 16) * (AXES * axis + shared) + minima_room(count) * 2 * AXES * sizeof(int64_t);
}

static void axis_init(struct sort_axis *axis, char **scratch, uint32_t count) {
    axis->entries = scratch_take(scratch, count, sizeof *axis->entries);
    axis->slots = scratch_take(scratch, count, sizeof(uint32_t));
    axis->front_ranks = scratch_take(scratch, count, sizeof(uint32_t));
    axis->back_ranks = scratch_take(scratch, count, sizeof(uint32_t));
    axis->slots_before = scratch_take(scratch, count + 1, sizeof(uint32_t));
    axis->watched = memset(scratch_take(scratch, count, sizeof(bool)), 0, count * sizeof(bool));
    minima_init(&axis->fronts, scratch_take(scratch, minima_room(count), sizeof(int64_t)), count);
    minima_init(&axis->backs, scratch_take(scratch, minima_room(count), sizeof(int64_t)), count);
}

/* Both lists are keyed by column, and their ids are ranks. */
static void axis_index(struct sort_axis *axis, const struct keyed *fronts,
                       const struct keyed *backs) {
    uint32_t count = axis->fronts.count, place = 0, slot = 0;
    uint32_t *froms = axis->back_ranks; /* borrowed until the last loop */
    axis->slots_before[0] = 0;
    while (place < count && slot < count) {
        bool reaches = fronts[place].key > backs[slot].key + COLUMN_SLACK;
        froms[slot] = place;
        axis->slots_before[place + 1] = slot;
        slot += reaches;
        place += !reaches;
    }
    for (; place < count; place++)
        axis->slots_before[place + 1] = count;
    for (; slot < count; slot++)
        froms[slot] = count;
    for (uint32_t i = 0; i < count; i++) {
        axis->entries[backs[i].id].from = froms[i];
        axis->slots[backs[i].id] = i;
        axis->back_ranks[i] = backs[i].id;
        axis->entries[fronts[i].id].place = i;
        axis->front_ranks[i] = fronts[i].id;
    }
}

/* Edges are doubled to make room for a bit that keeps a footprint without thickness from holding
 * back itself, or another on the same line. */
static void axis_set_edges(struct sort_axis *axis, uint32_t rank, int64_t back, int64_t front) {
    bool thin = back == front;
    axis->entries[rank].back = 2 * back + !thin;
    axis->fronts.levels[0][axis->entries[rank].place] = 2 * front + thin;
}

static void mirror(struct keyed *items, uint32_t count) {
    for (uint32_t i = 0; i < (count + 1) / 2; i++) {
        struct keyed first = items[i], last = items[count - 1 - i];
        items[i] = (struct keyed){-last.key, last.id};
        items[count - 1 - i] = (struct keyed){-first.key, first.id};
    }
}

static struct box footprint_at(const struct sort_job *job, uint32_t rank) {
    return job->footprints[job->by_depth[rank].id];
}

static void schedule_init(struct schedule *schedule, const struct sort_job *job) {
    uint32_t count = job->count;
    char *scratch = job->scratch;
    struct keyed *by_left = scratch_take(&scratch, count, sizeof *by_left);
    struct keyed *by_right = scratch_take(&scratch, count, sizeof *by_right);
    for (uint32_t rank = 0; rank < count; rank++) {
        by_left[rank] = (struct keyed){left_column(footprint_at(job, rank)), rank};
        by_right[rank] = (struct keyed){right_column(footprint_at(job, rank)), rank};
    }
    keyed_sort(by_left, (struct keyed *)scratch, count);
    keyed_sort(by_right, (struct keyed *)scratch, count);

    *schedule = (struct schedule){.job = job};
    schedule->woken.ranks = scratch_take(&scratch, count, sizeof(uint32_t));
    schedule->path = scratch_take(&scratch, count, sizeof(uint32_t));
    schedule->marks = memset(scratch_take(&scratch, count, 1), MARK_NONE, count);

    struct sort_axis *x = &schedule->axes[0], *y = &schedule->axes[1];
    axis_init(x, &scratch, count);
    axis_index(x, by_right, by_left);
    mirror(by_left, count);
    mirror(by_right, count);
    axis_init(y, &scratch, count);
    axis_index(y, by_left, by_right);
    for (uint32_t rank = 0; rank < count; rank++) {
        struct box footprint = footprint_at(job, rank);
        axis_set_edges(x, rank, footprint.x0, footprint.x1);
        axis_set_edges(y, rank, footprint.y0, footprint.y1);
    }
    minima_rebuild(&x->fronts);
    minima_rebuild(&y->fronts);
}

/* Waiting and waking */

static void watch_step(struct sort_axis *axis, uint32_t from, int64_t front) {
    axis->watched[minima_first(&axis->fronts, from, axis->fronts.count, front)] = true;
}

/* False if nothing holds the footprint back on this axis. */
static inline bool wait_on(struct sort_axis *axis, uint32_t rank) {
    struct axis_entry entry = axis->entries[rank];
    int64_t front = minima_least_from(&axis->fronts, entry.from);
    if (front > entry.back)
        return false;
    minima_set(&axis->backs, axis->slots[rank], entry.back);
    watch_step(axis, entry.from, front);
    return true;
}

/* Wakes those in the slots [slot, end) that `front` does not hold back. True if others remain. */
static bool wake_slots(struct schedule *schedule, struct sort_axis *axis, uint32_t slot,
                       uint32_t end, int64_t front) {
    slot = minima_first(&axis->backs, slot, end, MINIMA_NONE - 1);
    if (slot >= end)
        return false;
    for (uint32_t at = slot; (at = minima_first(&axis->backs, at, end, front - 1)) < end;) {
        minima_set(&axis->backs, at, MINIMA_NONE);
        rank_heap_push(&schedule->woken, axis->back_ranks[at]);
    }
    return minima_first(&axis->backs, slot, end, MINIMA_NONE - 1) < end;
}

/* The step at `place`, whose front was `gone`, is painted. Its waiters fall to the next step and
 * to the new ones that it hid, which are found from right to left. */
static void replace_step(struct schedule *schedule, struct sort_axis *axis, uint32_t place,
                         int64_t gone) {
    int64_t front = minima_least_from(&axis->fronts, place);
    for (;;) {
        uint32_t start = minima_after_last(&axis->fronts, place, min64(front, MINIMA_NONE - 1));
        if (wake_slots(schedule, axis, axis->slots_before[start], axis->slots_before[place + 1],
                       front))
            watch_step(axis, place, front);
        if (start == 0)
            return;
        place = start - 1;
        front = axis->fronts.levels[0][place];
        if (front <= gone)
            return;
    }
}

static inline void paint(struct schedule *schedule, uint32_t rank) {
    schedule->job->order[schedule->painted++] = schedule->job->by_depth[rank].id;
    schedule->marks[rank] = MARK_PAINTED;
    for (struct sort_axis *axis = schedule->axes; axis < schedule->axes + AXES; axis++) {
        uint32_t place = axis->entries[rank].place;
        int64_t front = axis->fronts.levels[0][place];
        minima_set(&axis->fronts, place, MINIMA_NONE);
        if (axis->watched[place])
            replace_step(schedule, axis, place, front);
    }
}

/* Cycles: only footprints that overlap can leave everyone waiting */

static uint32_t blocker_of(const struct schedule *schedule, uint32_t rank) {
    for (const struct sort_axis *axis = schedule->axes;; axis++) {
        struct axis_entry entry = axis->entries[rank];
        uint32_t place = minima_first(&axis->fronts, entry.from, axis->fronts.count, entry.back);
        if (place < axis->fronts.count)
            return axis->front_ranks[place];
    }
}

/* Follows who holds back whom until the path meets itself, and returns that rank. The path is kept
 * from one cycle to the next, so that no part of it is walked twice. */
static uint32_t find_cycle(struct schedule *schedule) {
    uint32_t *path = schedule->path;
    while (schedule->path_count && schedule->marks[path[schedule->path_count - 1]] == MARK_PAINTED)
        schedule->path_count--;
    while (schedule->marks[schedule->first_unpainted] == MARK_PAINTED)
        schedule->first_unpainted++;
    uint32_t rank = schedule->path_count ? blocker_of(schedule, path[schedule->path_count - 1])
                                         : schedule->first_unpainted;
    for (; schedule->marks[rank] != MARK_ON_PATH; rank = blocker_of(schedule, rank)) {
        schedule->marks[rank] = MARK_ON_PATH;
        path[schedule->path_count++] = rank;
    }
    return rank;
}

static int64_t width_of(const struct schedule *schedule, uint32_t rank) {
    return columns_across(footprint_at(schedule->job, rank));
}

/* Picks a member of a cycle to paint out of turn: the widest, as that is likely to be one of the
 * walls that cross each other. */
static uint32_t cut_cycle(struct schedule *schedule) {
    uint32_t start = find_cycle(schedule);
    const uint32_t *path = schedule->path;
    uint32_t last = schedule->path_count - 1, widest = last;
    for (uint32_t at = last; path[at] != start && last - at < CYCLE_CHOICE; at--)
        if (width_of(schedule, path[at - 1]) > width_of(schedule, path[widest]))
            widest = at - 1;
    while (schedule->path_count > widest)
        schedule->marks[path[--schedule->path_count]] = MARK_NONE;
    for (struct sort_axis *axis = schedule->axes; axis < schedule->axes + AXES; axis++)
        minima_set(&axis->backs, axis->slots[path[widest]], MINIMA_NONE);
    return path[widest];
}

void schedule_by_steps(const struct sort_job *job) {
    struct schedule schedule;
    schedule_init(&schedule, job);
    for (uint32_t next = 0; schedule.painted < job->count;) {
        uint32_t rank;
        if (schedule.woken.count || next < job->count) {
            rank = schedule.woken.count ? rank_heap_pop(&schedule.woken) : next++;
            if (wait_on(&schedule.axes[0], rank) || wait_on(&schedule.axes[1], rank))
                continue;
        } else {
            rank = cut_cycle(&schedule);
        }
        paint(&schedule, rank);
    }
}
