/* The hero's way to a goal. The daemon finds it, since it knows the floors of the bridge. */
#pragma once

#include "actor.h"

enum { MAX_ROUTE = 512 };

struct goal {
    isobake_tile cell;
    bool has_z; /* without it, any floor of the cell will do */
    int32_t z;
    bool no_detour; /* go only a step or two towards it */
};

/* Zero it to start. It must stay where it is while a request is in flight. */
struct route {
    isobake_ticket ticket;
    isobake_path path;
    isobake_tile cells[MAX_ROUTE];
    int32_t elevations[MAX_ROUTE];
    size_t next, count;
};

void route_cancel(struct route *route, isobake_client *client);

/* Asks for the way from the walker's cell, or as near to the goal as one can get. */
void route_ask(struct route *route, isobake_client *client, const char *map,
               const struct actor *walker, struct goal goal);

/* Takes the answer, if it has come or if told to wait for it. */
void route_receive(struct route *route, isobake_client *client, bool wait);

/* Whether the walker is on the last step, or beyond. */
bool route_is_over(const struct route *route);

/* Walks that many tiles. False if there was nowhere to go. */
bool route_follow(struct route *route, struct actor *walker, double tiles);
