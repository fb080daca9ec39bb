/* The game itself. It owns the map and everyone on it; the daemon only has a copy. */
#pragma once

#include <isobake/geometry.h>
#include <isobake/queries.h>
#include <isobake/sprites.h>

#define TOWN_MAP "town"

enum { SIDE = 37, WALKERS = 50, PLAYER = WALKERS, MAX_FIXTURES = 512, MAX_ROUTE = SIDE * SIDE };

enum { GRASS = 1, ROAD, POND, BUILT, WOOD };

struct walker {
    isobake_curve *route;
    double distance, speed; /* in world pixels, and those a second */
    isobake_point position;
};

struct town {
    uint8_t tiles[SIDE * SIDE];
    isobake_sprite fixtures[MAX_FIXTURES]; /* buildings and trees */
    size_t fixture_count;
    struct walker walkers[WALKERS + 1]; /* the last is the player */
    isobake_move moves[WALKERS + 1];    /* where they all are now */

    isobake_terrain *terrain;
    isobake_pathfinder *finder;
    uint32_t luck;
};

/* Null without memory. */
struct town *town_create(void);
void town_destroy(struct town *town);

void town_advance(struct town *town, double seconds);

isobake_tile walker_tile(const struct walker *walker);

/* From where it stands, through all of the route but its first tile. */
void walker_follow(struct walker *walker, const isobake_tile *route, size_t count);

/* Digs a pond in grass, or fills one in. False if the tile is neither. */
bool town_dig(struct town *town, isobake_tile tile);

/* Gives the daemon the map, the art and the sprites. The ticket is the last request's. */
isobake_status town_send(const struct town *town, isobake_client *client, isobake_ticket *ticket);
