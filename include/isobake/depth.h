/* The order in which to paint things that stand on an isometric map. It does no I/O.
 *
 * A footprint covers [x, x + w) by [y, y + d) of the grid. A is behind B when A.x + A.w <= B.x or
 * A.y + A.d <= B.y. Of two footprints that share screen columns and do not
 * overlap, the one behind always comes first. As far as that allows, the order is by depth (x + y
 * of the centre). At equal depth it is by insertion where columns are shared, and otherwise from
 * left to right. Edges are rounded to 2^-24 of a tile, and the order is the same on every machine.
 *
 * Footprints that overlap, such as two walls that cross, can force others into a ring in which each
 * is behind the next. No order is right then, and one member of the ring is painted early.
 *
 * A box is a footprint with a base and a height. What lies beneath a box comes before it, and boxes
 * that do not intersect come out as a depth buffer would show them, if any order can. Two whose
 * bases are both 0 are ordered by their footprints alone, so a flat scene needs no heights.
 *
 * Only create and reserve allocate. Any thread may use a sorter that no other is changing. */
#ifndef ISOBAKE_DEPTH_H
#define ISOBAKE_DEPTH_H

#include <isobake/footprint.h>
#include <isobake/status.h>

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ISOBAKE_SORTER_MAX_CAPACITY 16777216

typedef struct isobake_sorter isobake_sorter;

/* An empty sorter with room for `capacity` footprints, which may be 0. The caller owns it, and
 * destroys it. It can fail with ISOBAKE_TOO_LARGE or ISOBAKE_NO_MEMORY. */
ISOBAKE_API isobake_status isobake_sorter_create(size_t capacity, isobake_sorter **sorter);

/* Accepts null. */
ISOBAKE_API void isobake_sorter_destroy(isobake_sorter *sorter);

/* Makes room for at least `capacity` footprints. It keeps those that were added, and their order.
 * ISOBAKE_TOO_LARGE and ISOBAKE_NO_MEMORY change nothing. */
ISOBAKE_API isobake_status isobake_sorter_reserve(isobake_sorter *sorter, size_t capacity);

/* How many footprints it has room for, and how many it holds. */
ISOBAKE_API size_t isobake_sorter_capacity(const isobake_sorter *sorter);
ISOBAKE_API size_t isobake_sorter_count(const isobake_sorter *sorter);

/* Removes every footprint, and keeps the memory. */
ISOBAKE_API void isobake_sorter_clear(isobake_sorter *sorter);

/* Adds a footprint, in tiles. Footprints are numbered from 0 as they are added. A side may be 0.
 * ISOBAKE_BAD_REQUEST if a side is negative, or a number is not finite or is beyond 1e10 either
 * way; ISOBAKE_TOO_LARGE if the sorter is full. A failure changes nothing. */
ISOBAKE_API isobake_status isobake_sorter_add(isobake_sorter *sorter, double x, double y, double w,
                                              double d);

/* The same for a box, on a grid with tiles of that size. Both kinds may be mixed: a bare footprint
 * stands at 0 and is taller than any box. */
ISOBAKE_API isobake_status isobake_sorter_add_box(isobake_sorter *sorter, isobake_grid grid,
                                                  isobake_box box);

/* Sorts the footprints. It takes O(n log n) time at worst, and cannot fail. */
ISOBAKE_API void isobake_sorter_sort(isobake_sorter *sorter);

/* The footprints' numbers from back to front. The sorter owns them, until it is next changed or
 * reserved. ISOBAKE_STALE, with null and 0, unless it was sorted since the last add or clear. */
ISOBAKE_API isobake_status isobake_sorter_order(const isobake_sorter *sorter,
                                                const uint32_t **order, size_t *count);

#ifdef __cplusplus
}
#endif
#endif
