/* A client's last picture, kept at its level's resolution, so that the next one paints only the
 * squares in which something differs. It lies in the world, so it serves a moving camera too.
 *
 * Each square has a hash of all that was painted there, its place included. So nothing is ever
 * invalidated, and what a store holds decides no pixel. */
#pragma once

#include "engine/raster/composition.h"

enum { SEGMENT_SQUARES = CHUNK_SIZE / BAND_ROWS };

/* The part of a band (band.h) that lies in one chunk. */
struct stored_segment {
    uint32_t *pixels; /* in rows of CHUNK_SIZE */
    uint64_t *hashes; /* of its squares */
};

/* Its segments repeat across the level, both ways. Zero is an empty one. */
struct backing_store {
    int64_t columns, rows;
    uint32_t *pixels; /* column by column, so that rows follow one another as in a chunk */
    uint64_t *hashes; /* row by row, as they are read. They start the allocation. */
    size_t *room;
};

/* Makes it large enough for a view. Its bytes come out of `*room`, and go back when it is finished.
 * False if they do not fit, or without memory. */
bool backing_store_fit(struct backing_store *store, const struct viewport *viewport, size_t *room);
void backing_store_finish(struct backing_store *store);

/* The segment that holds a pixel of the level. */
struct stored_segment backing_store_segment(const struct backing_store *store, int64_t x,
                                            int64_t y);

/* Gives a bit for each square of the segment that meets `part` and must be painted anew, and counts
 * those as painted. `part` is in the level's pixels, and `background` lies under its chunk. */
uint32_t stored_segment_renew(struct stored_segment segment, const struct composition *composition,
                              uint32_t background, struct box part);
