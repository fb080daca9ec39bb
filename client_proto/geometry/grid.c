#include "geometry/grid.h"

isobake_point isobake_grid_to_world(isobake_grid grid, isobake_point position, double elevation) {
    grid = grid_or_default(grid);
    return (isobake_point){(position.x - position.y) * (grid.tile_w / 2.0),
                           (position.x + position.y) * (grid.tile_h / 2.0) - elevation};
}

isobake_point isobake_world_to_grid(isobake_grid grid, isobake_point world, double elevation) {
    grid = grid_or_default(grid);
    double across = world.x / grid.tile_w, down = (world.y + elevation) / grid.tile_h;
    return (isobake_point){down + across, down - across};
}
