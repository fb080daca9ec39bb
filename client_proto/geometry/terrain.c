#include "geometry/terrain_internal.h"

#include "base/sized_struct.h"

#include <stdlib.h>

enum {
    MAX_TILE_SIDE = 4096,
    MAX_GRID_TILES = 1 << 28,
    MAX_RELIEF = -INT16_MIN + ISOBAKE_MAX_ELEVATION,
};

static bool grid_suits(isobake_grid grid, bool flat) {
    return grid.tile_w <= MAX_TILE_SIDE && grid.tile_h <= MAX_TILE_SIDE &&
           (flat || (grid.tile_w % 2 == 0 && grid.tile_h % 2 == 0));
}

static isobake_status hand_over(isobake_terrain made, isobake_terrain **terrain) {
    *terrain = malloc(sizeof made);
    if (!*terrain)
        return ISOBAKE_NO_MEMORY;
    **terrain = made;
    return ISOBAKE_OK;
}

static struct box blocks_of(struct box tiles) {
    return (struct box){
        floor_div(tiles.x0, ISOBAKE_BLOCK_SIZE), floor_div(tiles.y0, ISOBAKE_BLOCK_SIZE),
        ceil_div(tiles.x1, ISOBAKE_BLOCK_SIZE), ceil_div(tiles.y1, ISOBAKE_BLOCK_SIZE)};
}

static uint16_t *block_cost(const isobake_terrain *terrain, int64_t bx, int64_t by) {
    struct box blocks = blocks_of(terrain->bounds);
    return &terrain->block_costs[(by - blocks.y0) * (blocks.x1 - blocks.x0) + bx - blocks.x0];
}

static bool find_cheap_blocks(const isobake_terrain *terrain, uint32_t cost, block_visitor *visit,
                              void *context) {
    struct box blocks = blocks_of(terrain->bounds);
    const uint16_t *least = terrain->block_costs;
    for (int64_t by = blocks.y0; by < blocks.y1; by++)
        for (int64_t bx = blocks.x0; bx < blocks.x1; bx++, least++)
            if (*least && *least < cost && !visit((int32_t)bx, (int32_t)by, context))
                return false;
    return true;
}

static void free_arrays(isobake_terrain *terrain) {
    free(terrain->grounds);
    free(terrain->heights);
    free(terrain->block_costs);
}

isobake_status terrain_create_over(isobake_grid grid, struct box tiles, isobake_terrain **terrain) {
    *terrain = NULL;
    if (box_is_empty(tiles) || !grid_suits(grid, true))
        return ISOBAKE_BAD_REQUEST;
    size_t columns = (size_t)(tiles.x1 - tiles.x0), rows = (size_t)(tiles.y1 - tiles.y0);
    if ((uint64_t)columns * rows > MAX_GRID_TILES)
        return ISOBAKE_TOO_LARGE;
    struct box blocks = blocks_of(tiles);
    isobake_terrain made = {
        .source = {.grid = grid_or_default(grid), .least_cost = ISOBAKE_MAX_COST},
        .bounds = tiles,
        .find_cheap_blocks = find_cheap_blocks,
        .grounds = calloc(columns * rows, sizeof *made.grounds),
        .heights = calloc((columns + 1) * (rows + 1), sizeof *made.heights),
        .block_costs = calloc((size_t)((blocks.x1 - blocks.x0) * (blocks.y1 - blocks.y0)),
                              sizeof *made.block_costs)};
    if (made.grounds && made.heights && made.block_costs && hand_over(made, terrain) == ISOBAKE_OK)
        return ISOBAKE_OK;
    free_arrays(&made);
    return ISOBAKE_NO_MEMORY;
}

isobake_status isobake_terrain_create(isobake_grid grid, int32_t columns, int32_t rows,
                                      isobake_terrain **terrain) {
    return terrain_create_over(grid, (struct box){0, 0, columns, rows}, terrain);
}

isobake_status isobake_terrain_create_endless(const isobake_terrain_functions *functions,
                                              isobake_terrain **terrain) {
    *terrain = NULL;
    isobake_terrain_functions source;
    if (!sized_read(&source, sizeof source, functions, "functions", &(struct fault){0}) ||
        source.size < offsetof(isobake_terrain_functions, floors))
        return ISOBAKE_BAD_REQUEST;
    source.grid = grid_or_default(source.grid);
    source.least_cost = source.least_cost ? source.least_cost : 1;
    if (!source.ground || source.least_cost > ISOBAKE_MAX_COST || source.lowest > source.highest ||
        source.lowest < -MAX_RELIEF || source.highest > MAX_RELIEF ||
        !grid_suits(source.grid, !source.lowest && !source.highest))
        return ISOBAKE_BAD_REQUEST;
    return hand_over((isobake_terrain){.source = source, .bounds = ENDLESS_BOUNDS}, terrain);
}

void isobake_terrain_destroy(isobake_terrain *terrain) {
    if (terrain)
        free_arrays(terrain);
    free(terrain);
}

static bool has_corner(const isobake_terrain *terrain, isobake_tile corner) {
    struct box tiles = terrain->bounds;
    return box_contains((struct box){tiles.x0, tiles.y0, tiles.x1 + 1, tiles.y1 + 1}, corner.x,
                        corner.y);
}

static int16_t *corner_slot(const isobake_terrain *terrain, isobake_tile corner) {
    struct box tiles = terrain->bounds;
    return &terrain
                ->heights[(corner.y - tiles.y0) * (tiles.x1 - tiles.x0 + 1) + corner.x - tiles.x0];
}

/* The range only ever widens. One that is too wide costs a little time and changes no answer. */
static void include_height(isobake_terrain *terrain, int32_t height, int32_t elevation) {
    isobake_terrain_functions *source = &terrain->source;
    source->lowest = (int32_t)min64(source->lowest, height + min64(elevation, 0));
    source->highest = (int32_t)max64(source->highest, height + max64(elevation, 0));
}

isobake_status isobake_terrain_set_ground(isobake_terrain *terrain, isobake_tile tile,
                                          isobake_ground ground) {
    ground = ground.tile ? ground : (isobake_ground){0};
    if (!terrain->grounds || !isobake_terrain_contains(terrain, tile) ||
        ground.cost > ISOBAKE_MAX_COST || llabs(ground.elevation) > ISOBAKE_MAX_ELEVATION ||
        !grid_suits(terrain->source.grid, !ground.elevation))
        return ISOBAKE_BAD_REQUEST;
    *terrain_slot(terrain, tile.x, tile.y) = ground;
    uint16_t *in_block = block_cost(terrain, floor_div(tile.x, ISOBAKE_BLOCK_SIZE),
                                    floor_div(tile.y, ISOBAKE_BLOCK_SIZE));
    *in_block = (uint16_t)lesser_cost(*in_block, ground.cost);
    if (ground.cost && ground.cost < terrain->source.least_cost)
        terrain->source.least_cost = ground.cost;
    for (int i = 0; i < 4; i++) {
        isobake_tile corner = {tile.x + i % 2, tile.y + i / 2};
        include_height(terrain, *corner_slot(terrain, corner), ground.elevation);
    }
    isobake_terrain_touch(terrain);
    return ISOBAKE_OK;
}

isobake_status isobake_terrain_set_height(isobake_terrain *terrain, isobake_tile corner,
                                          int16_t pixels) {
    if (!terrain->heights || !has_corner(terrain, corner) ||
        !grid_suits(terrain->source.grid, !pixels))
        return ISOBAKE_BAD_REQUEST;
    *corner_slot(terrain, corner) = pixels;
    for (int i = 0; i < 4; i++)
        include_height(terrain, pixels,
                       terrain_ground(terrain, corner.x - i % 2, corner.y - i / 2).elevation);
    isobake_terrain_touch(terrain);
    return ISOBAKE_OK;
}

isobake_status isobake_height_to_pixels(double units, double scale, int16_t *pixels) {
    double rounded = floor(units * scale + 0.5);
    if (!(rounded >= INT16_MIN && rounded <= INT16_MAX))
        return ISOBAKE_BAD_REQUEST;
    *pixels = (int16_t)rounded;
    return ISOBAKE_OK;
}

void isobake_terrain_touch(isobake_terrain *terrain) {
    terrain->version++;
}

uint64_t isobake_terrain_version(const isobake_terrain *terrain) {
    return terrain->version;
}

isobake_grid isobake_terrain_grid(const isobake_terrain *terrain) {
    return terrain->source.grid;
}

bool isobake_terrain_contains(const isobake_terrain *terrain, isobake_tile tile) {
    return box_contains(terrain->bounds, tile.x, tile.y);
}

isobake_ground isobake_terrain_ground(const isobake_terrain *terrain, isobake_tile tile) {
    return terrain_ground(terrain, tile.x, tile.y);
}

int16_t isobake_terrain_height(const isobake_terrain *terrain, isobake_tile corner) {
    if (!has_corner(terrain, corner))
        return 0;
    if (terrain->heights)
        return *corner_slot(terrain, corner);
    return terrain->source.height ? terrain->source.height(terrain->source.context, corner) : 0;
}

struct facet terrain_facet(const isobake_terrain *terrain, isobake_tile tile) {
    if (!isobake_terrain_contains(terrain, tile))
        return (struct facet){0};
    return (struct facet){isobake_terrain_height(terrain, tile),
                          isobake_terrain_height(terrain, (isobake_tile){tile.x + 1, tile.y}),
                          isobake_terrain_height(terrain, (isobake_tile){tile.x + 1, tile.y + 1}),
                          isobake_terrain_height(terrain, (isobake_tile){tile.x, tile.y + 1})};
}

static double between(double from, double to, double share) {
    return from + (to - from) * share;
}

double facet_height(struct facet facet, isobake_point within) {
    return between(between(facet.top, facet.right, within.x),
                   between(facet.left, facet.bottom, within.x), within.y);
}

isobake_status isobake_terrain_surface(const isobake_terrain *terrain, isobake_point position,
                                       isobake_surface *surface) {
    if (!point_is_finite(position))
        return ISOBAKE_BAD_REQUEST;
    *surface = (isobake_surface){0};
    if (!position_is_on_grid(position))
        return ISOBAKE_OK;
    isobake_tile tile = {(int32_t)floor(position.x), (int32_t)floor(position.y)};
    isobake_point within = {position.x - tile.x, position.y - tile.y};
    struct facet facet = terrain_facet(terrain, tile);
    surface->elevation =
        facet_height(facet, within) + terrain_ground(terrain, tile.x, tile.y).elevation;
    surface->slope.x = between(facet.right - facet.top, facet.bottom - facet.left, within.y);
    surface->slope.y = between(facet.left - facet.top, facet.bottom - facet.right, within.x);
    return ISOBAKE_OK;
}
