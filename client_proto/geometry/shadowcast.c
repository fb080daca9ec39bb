/* Each quarter of the view is scanned in rows, outwards from the eye. A blocked tile stops the rays
 * that cross its row within half a tile of its centre. An open tile is seen only if the ray to its
 * centre gets through, which is what makes sight symmetric. All arithmetic is on integers. */
#include "geometry/shadowcast.h"

#include "geometry/terrain_internal.h"

#include <stdlib.h>
#include <string.h>

static bool blocks_sight(const isobake_terrain *terrain, int64_t x, int64_t y) {
    return !terrain_ground(terrain, x, y).cost;
}

/* A ray's columns for each row, as a fraction. */
struct slope {
    int64_t columns, rows;
};

struct quarter {
    const isobake_terrain *terrain;
    isobake_tile eye, outwards;
    int32_t radius;
    struct tile_bytes area;
    uint8_t value;
};

/* The ray that grazes the start of a tile. */
static struct slope slope_before(int64_t row, int64_t column) {
    return (struct slope){2 * column - 1, 2 * row};
}

/* Scans the rays from `low` to `high`, from this row on. */
static void scan(const struct quarter *quarter, int64_t row, struct slope low, struct slope high) {
    int64_t radius = quarter->radius;
    for (bool open = true; open && row <= radius; row++) {
        int64_t first = floor_div(2 * row * low.columns + low.rows, 2 * low.rows);
        int64_t last = ceil_div(2 * row * high.columns - high.rows, 2 * high.rows);
        for (int64_t column = first; column <= last; column++) {
            int64_t x = quarter->eye.x + row * quarter->outwards.x + column * quarter->outwards.y;
            int64_t y = quarter->eye.y + row * quarter->outwards.y + column * quarter->outwards.x;
            bool blocks = blocks_sight(quarter->terrain, x, y);
            bool centre_shows =
                column * low.rows >= row * low.columns && column * high.rows <= row * high.columns;
            if ((blocks || centre_shows) && row * row + column * column <= radius * (radius + 1) &&
                box_contains(quarter->area.tiles, x, y))
                *tile_byte(quarter->area, x, y) = quarter->value;
            if (blocks && open && column > first)
                scan(quarter, row + 1, low, slope_before(row, column));
            if (!blocks && !open)
                low = slope_before(row, column);
            open = !blocks;
        }
    }
}

void shadowcast(const isobake_terrain *terrain, isobake_tile eye, int32_t radius,
                struct tile_bytes area, uint8_t value) {
    static const isobake_tile directions[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    if (box_contains(area.tiles, eye.x, eye.y))
        *tile_byte(area, eye.x, eye.y) = value;
    for (int i = 0; i < 4; i++)
        scan(&(struct quarter){terrain, eye, directions[i], radius, area, value}, 1,
             (struct slope){-1, 1}, (struct slope){1, 1});
}

isobake_status isobake_field_of_view(const isobake_terrain *terrain, isobake_tile eye,
                                     int32_t radius, uint8_t *visible) {
    isobake_status status = visible ? sight_check_radius(radius) : ISOBAKE_BAD_REQUEST;
    if (status != ISOBAKE_OK)
        return status;
    size_t side = 2 * (size_t)radius + 1;
    memset(visible, 0, side * side);
    shadowcast(terrain, eye, radius, (struct tile_bytes){sight_square(eye, radius), visible}, 1);
    return ISOBAKE_OK;
}

/* A line that runs exactly between two tiles of a row may graze blocked ones on one of its sides,
 * but not on both. */
bool isobake_line_of_sight(const isobake_terrain *terrain, isobake_tile from, isobake_tile to) {
    int64_t dx = (int64_t)to.x - from.x, dy = (int64_t)to.y - from.y;
    bool along_x = llabs(dx) >= llabs(dy);
    int64_t rows = llabs(along_x ? dx : dy), columns = llabs(along_x ? dy : dx);
    int step_x = dx < 0 ? -1 : 1, step_y = dy < 0 ? -1 : 1;
    bool side_blocked[2] = {false, false};
    /* The line crosses the row at column + rest / rows. */
    for (int64_t row = 1, column = 0, rest = 0; row < rows; row++) {
        rest += columns;
        column += rest / rows;
        rest %= rows;
        for (int side = 0; side < 2; side++) {
            int64_t nearest = column + (2 * rest + side > rows);
            side_blocked[side] |= blocks_sight(terrain, from.x + step_x * (along_x ? row : nearest),
                                               from.y + step_y * (along_x ? nearest : row));
        }
        if (side_blocked[0] && side_blocked[1])
            return false;
    }
    return true;
}
