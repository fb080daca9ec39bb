/* A flow field: from every tile, the next step towards the nearest of many goals. One serves any
 * number of walkers. Steps and costs are those of path.h.
 *
 * Only creating a field allocates. Any number of threads may read one that none is building. */
#ifndef ISOBAKE_FLOW_H
#define ISOBAKE_FLOW_H

#include <isobake/terrain.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct isobake_flow isobake_flow;

/* A field that covers `columns` by `rows` tiles: 2^26 at most, at about 40 bytes each. The caller
 * owns it, and destroys it. */
ISOBAKE_API isobake_status isobake_flow_create(int32_t columns, int32_t rows, isobake_flow **flow);

/* Accepts null. */
ISOBAKE_API void isobake_flow_destroy(isobake_flow *flow);

/* Builds the field with `origin` as its first tile. No route leaves the field. An empty list of
 * goals, or a goal that is blocked or outside the field, gives ISOBAKE_BAD_REQUEST and leaves the
 * field as it was. */
ISOBAKE_API isobake_status isobake_flow_build(isobake_flow *flow, const isobake_terrain *terrain,
                                              isobake_tile origin, const isobake_tile *goals,
                                              size_t goal_count);

/* The version of the terrain that it was built from. */
ISOBAKE_API uint64_t isobake_flow_version(const isobake_flow *flow);

/* ISOBAKE_OK if it was built from this terrain as it is now, and otherwise ISOBAKE_STALE. */
ISOBAKE_API isobake_status isobake_flow_check(const isobake_flow *flow,
                                              const isobake_terrain *terrain);

typedef struct isobake_flow_step {
    isobake_tile next; /* The neighbour to step to. At a goal, the goal itself. */
    int64_t cost;      /* The cost of the whole way to the goal, as path.h counts it. */
    size_t goal;       /* The index of that goal: the first, if several are equally near. */
} isobake_flow_step;

/* Writes the step to take from a tile. False where no goal can be reached. */
ISOBAKE_API bool isobake_flow_at(const isobake_flow *flow, isobake_tile tile,
                                 isobake_flow_step *step);

#ifdef __cplusplus
}
#endif
#endif
