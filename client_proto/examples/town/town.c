#include "town.h"

#include "town_art.h"

#include <math.h>
#include <stdlib.h>

enum { BLOCK = 9, ROOF_HEIGHT = 7, STRIDE = 9 };

static const isobake_grid grid = {64, 32};
static const double BODY = 0.4; /* the side of a walker's footprint */

static const isobake_palette_entry palette[] = {
    {.tile = GRASS, .color = "#6aa84f", .cost = 2},
    {.tile = ROAD, .color = "#cbb994", .cost = 1},
    {.tile = POND, .color = "#4a90c8", .elevation = -6, .cost = ISOBAKE_BLOCKED},
    {.tile = BUILT, .color = "#8c8577", .cost = ISOBAKE_BLOCKED},
    {.tile = WOOD, .color = "#5f9a47", .cost = ISOBAKE_BLOCKED},
};

static int roll(struct town *town, int sides) {
    town->luck = town->luck * 1664525 + 1013904223;
    return (int)((town->luck >> 16) % (uint32_t)sides);
}

static void lay(struct town *town, int x, int y, int tile) {
    const isobake_palette_entry *entry = &palette[tile - 1];
    town->tiles[y * SIDE + x] = (uint8_t)tile;
    isobake_terrain_set_ground(
        town->terrain, (isobake_tile){x, y},
        (isobake_ground){(uint32_t)tile, entry->elevation, entry->cost > 0 ? entry->cost : 0});
}

/* Paves a rectangle, if it is all grass. */
static bool claim(struct town *town, int x, int y, int w, int d, int tile) {
    for (int i = 0; i < w * d; i++)
        if (town->tiles[(y + i / w) * SIDE + x + i % w] != GRASS)
            return false;
    for (int i = 0; i < w * d; i++)
        lay(town, x + i % w, y + i / w, tile);
    return true;
}

static void add_fixture(struct town *town, isobake_sprite sprite) {
    sprite.size = sizeof sprite;
    sprite.id.number = PLAYER + 1 + (int64_t)town->fixture_count;
    town->fixtures[town->fixture_count++] = sprite;
}

/* A roof shares its house's footprint and is added after it, so it is painted after it. */
static void build_house(struct town *town, int x, int y) {
    static const char *const walls[] = {"#f0e2c4", "#e6c9a0", "#dcd6cc", "#d9a988"};
    static const char *const roofs[] = {"#b5483a", "#8a5a44", "#56657a"};
    int w = 1 + roll(town, 3), d = w == 1 ? 3 : 2, height = 36 + 14 * roll(town, 4);
    if (!claim(town, x, y, w, d, BUILT))
        return;
    isobake_sprite part = {.x = x, .y = y, .w = w, .d = d, .height = height};
    part.color = walls[roll(town, 4)];
    add_fixture(town, part);
    part.z = height;
    part.height = ROOF_HEIGHT;
    part.color = roofs[roll(town, 3)];
    add_fixture(town, part);
}

static void fill_block(struct town *town, int left, int top) {
    for (int lot = 0; lot < 4; lot++) {
        int x = left + 1 + lot % 2 * 5, y = top + 1 + lot / 2 * 5, use = roll(town, 6);
        if (use == 0)
            claim(town, x, y, 3, 2, POND);
        else if (use > 1)
            build_house(town, x, y);
    }
    for (int tree = 0; tree < 5; tree++) {
        int x = left + 1 + roll(town, BLOCK - 1), y = top + 1 + roll(town, BLOCK - 1);
        if (claim(town, x, y, 1, 1, WOOD))
            add_fixture(town, (isobake_sprite){.x = x, .y = y, .image = ART_TREE});
    }
}

static isobake_tile random_road(struct town *town) {
    int along = roll(town, SIDE), across = roll(town, SIDE / BLOCK + 1) * BLOCK;
    return roll(town, 2) ? (isobake_tile){along, across} : (isobake_tile){across, along};
}

static bool populate(struct town *town) {
    for (int i = 0; i <= PLAYER; i++) {
        struct walker *walker = &town->walkers[i];
        isobake_tile start = i == PLAYER ? (isobake_tile){SIDE / 2, SIDE / 2} : random_road(town);
        if (isobake_curve_create(grid, MAX_ROUTE, &walker->route) != ISOBAKE_OK)
            return false;
        walker->position = (isobake_point){start.x + 0.5, start.y + 0.5};
        walker->speed = i == PLAYER ? 170 : 35 + roll(town, 35);
        walker_follow(walker, &start, 1);
    }
    return true;
}

struct town *town_create(void) {
    struct town *town = calloc(1, sizeof *town);
    if (!town || isobake_terrain_create(grid, SIDE, SIDE, &town->terrain) != ISOBAKE_OK ||
        isobake_pathfinder_create(MAX_ROUTE, &town->finder) != ISOBAKE_OK || !populate(town)) {
        town_destroy(town);
        return NULL;
    }
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            lay(town, x, y, x % BLOCK && y % BLOCK ? GRASS : ROAD);
    for (int top = 0; top + BLOCK < SIDE; top += BLOCK)
        for (int left = 0; left + BLOCK < SIDE; left += BLOCK)
            fill_block(town, left, top);
    town_advance(town, 0);
    return town;
}

void town_destroy(struct town *town) {
    if (!town)
        return;
    for (int i = 0; i <= PLAYER; i++)
        isobake_curve_destroy(town->walkers[i].route);
    isobake_pathfinder_destroy(town->finder);
    isobake_terrain_destroy(town->terrain);
    free(town);
}

isobake_tile walker_tile(const struct walker *walker) {
    return (isobake_tile){(int32_t)floor(walker->position.x), (int32_t)floor(walker->position.y)};
}

void walker_follow(struct walker *walker, const isobake_tile *route, size_t count) {
    isobake_point points[MAX_ROUTE] = {walker->position};
    for (size_t i = 1; i < count; i++)
        points[i] = (isobake_point){route[i].x + 0.5, route[i].y + 0.5};
    isobake_curve_set_points(walker->route, points, count);
    walker->distance = 0;
}

static void wander(struct town *town, struct walker *walker) {
    isobake_tile nodes[MAX_ROUTE], goal = {roll(town, SIDE), roll(town, SIDE)};
    isobake_path path = {sizeof path, nodes, .capacity = MAX_ROUTE};
    if (isobake_find_path(town->finder, town->terrain, walker_tile(walker), goal, &path) ==
            ISOBAKE_OK &&
        path.found)
        walker_follow(walker, nodes, path.count);
}

void town_advance(struct town *town, double seconds) {
    for (int i = 0; i <= PLAYER; i++) {
        struct walker *walker = &town->walkers[i];
        isobake_pose pose;
        if (i != PLAYER && walker->distance >= isobake_curve_length(walker->route))
            wander(town, walker);
        isobake_curve_sample(walker->route, walker->distance + walker->speed * seconds, &pose);
        walker->distance = pose.distance;
        walker->position = pose.position;
        int coat = i == PLAYER ? ART_PLAYER_COAT : i % ART_PLAYER_COAT;
        bool striding = pose.distance < isobake_curve_length(walker->route) &&
                        (int)(pose.distance / STRIDE) % 2;
        town->moves[i] = (isobake_move){sizeof(isobake_move),
                                        {.number = i},
                                        pose.position.x - BODY / 2,
                                        pose.position.y - BODY / 2,
                                        .image = art_walker(coat, striding)};
    }
}

bool town_dig(struct town *town, isobake_tile tile) {
    uint32_t now = isobake_terrain_ground(town->terrain, tile).tile;
    if (now != GRASS && now != POND)
        return false;
    lay(town, tile.x, tile.y, now == GRASS ? POND : GRASS);
    for (int i = 0; i < WALKERS; i++) /* their routes may cross it */
        walker_follow(&town->walkers[i], &tile, 1);
    return true;
}

/* Requests reach the daemon in order, so only the last one's outcome is awaited. */
isobake_status town_send(const struct town *town, isobake_client *client, isobake_ticket *ticket) {
    isobake_map map = {sizeof map,
                       TOWN_MAP,
                       SIDE,
                       SIDE,
                       town->tiles,
                       palette,
                       .palette_count = sizeof palette / sizeof *palette};
    isobake_sprite walkers[WALKERS + 1];
    for (int i = 0; i <= PLAYER; i++) {
        const isobake_move *move = &town->moves[i];
        walkers[i] = (isobake_sprite){sizeof *walkers,     move->id, move->x, move->y, BODY, BODY,
                                      .image = move->image};
    }
    if (isobake_put_map(client, &map, NULL, ticket) == ISOBAKE_PENDING)
        isobake_forget(client, *ticket);
    art_send(client, TOWN_MAP);
    if (isobake_put_sprites(client, TOWN_MAP, town->fixtures, town->fixture_count, ticket) ==
        ISOBAKE_PENDING)
        isobake_forget(client, *ticket);
    return isobake_put_sprites(client, TOWN_MAP, walkers, WALKERS + 1, ticket);
}
