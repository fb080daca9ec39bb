#include "engine/worldgen/overview.h"

#include "engine/worldgen/chunk_hash.h"
#include "engine/worldgen/edits.h"
#include "geometry/grid.h"

#include <stdlib.h>

/* Every other pixel is sampled. One more sample ends a row, and one on each side gives slopes. */
enum { SIZE = ISOBAKE_CHUNK_SIZE, COLUMNS = SIZE / 2 + 1 };
_Static_assert(COLUMNS + 2 <= MAX_SAMPLES, "a row is sampled in one run");

/* How a tile looks in an overview. */
struct distant_tile {
    uint32_t color;
    int32_t elevation; /* in the terrain's units */
};

struct overview {
    const struct map *map;
    int level, shift; /* samples are 2^shift steps of the rotated grid apart */
    int64_t first_column, top_row;
    size_t columns; /* of samples: COLUMNS for a whole chunk */
    struct distant_tile distant_tiles[PALETTE_MAX_TILE + 1];
    int32_t unpainted[COLUMNS]; /* how many rows, from the top of each column */
};

static uint32_t mixed(uint32_t from, uint32_t to, uint32_t share) {
    return pixel_scale(from, 255 - share) + pixel_scale(to, share);
}

/* The mean of a tile's top, its outline and about as much of its sides as shows in a wood. */
static struct distant_tile distant_tile_of(isobake_grid grid, const struct tile *tile) {
    if (!tile)
        return (struct distant_tile){0};
    struct palette_colors colors = palette_colors(grid, tile, (struct facet){0});
    uint32_t raised = (uint32_t)max64(tile->elevation, 0);
    uint32_t top = mixed(colors.top, colors.outline, 4 * 255 / WORLD_TILE_H);
    uint32_t sides = mixed(colors.sides[0], colors.sides[1], 128);
    return (struct distant_tile){mixed(top, sides, 255 * raised / (raised + WORLD_TILE_H)) |
                                     0xff000000u,
                                 tile->elevation * (1 << HEIGHT_SHIFT)};
}

struct edited_row {
    const struct overview *overview;
    struct samples *row;
};

static void apply_edit(const struct tile_edit *edit, void *context) {
    const struct edited_row *edited = context;
    int64_t i = (edit->across >> edited->overview->shift) - edited->overview->first_column + 1;
    if (edit->has_cell)
        edited->row->tiles[i] = (uint8_t)edit->cell;
    if (edit->has_height)
        edited->row->heights[i] = edit->height * (1 << HEIGHT_SHIFT);
}

static void sample_row(const struct overview *overview, int64_t index, struct samples *row) {
    int64_t pitch = sample_pitch(overview->level);
    int64_t left = (overview->first_column - 1) * pitch, down = index * pitch;
    size_t count = row->count = overview->columns + 2;
    for (size_t i = 0; i < count; i++) {
        row->x[i] = down + left + (int64_t)i * pitch;
        row->y[i] = down - left - (int64_t)i * pitch;
    }
    generator_sample(&world_of(overview->map)->generators[overview->level], row);
    int64_t right = left + (int64_t)count * pitch;
    if (max64(llabs(left), llabs(right)) + llabs(down) > 2 * (int64_t)GRID_LIMIT)
        for (size_t i = 0; i < count; i++)
            if (!map_def_contains(overview->map->def, row->x[i] >> 1, row->y[i] >> 1))
                row->tiles[i] = 0;
    /* At a pitch of 1 a tile has two samples: its top corner, and its centre in the next row. */
    edits_visit(overview->map, (struct box){left, down - (pitch == 1), right, down + pitch},
                apply_edit, &(struct edited_row){overview, row});
}

/* Sample `i` of a row, lit by the slope to its neighbours and to the row in front. */
static uint32_t lit_color(const struct overview *overview, const struct samples *row,
                          const struct samples *front, size_t i) {
    uint32_t color = overview->distant_tiles[row->tiles[i]].color;
    int32_t across = row->heights[i + 1] - row->heights[i - 1];
    int32_t down = 2 * (front->heights[i] - row->heights[i]);
    if (!(across | down) || !color)
        return color;
    return color_on_slope(color, slope_light(down + across, down - across) / WORLD_TILE_H >>
                                     (HEIGHT_SHIFT + overview->shift));
}

/* Rows come nearest first, so each shows only where it rises above all that came before. Returns
 * whether any pixel is left. */
static bool paint_row(struct overview *restrict overview, int64_t index, const struct samples *row,
                      const struct samples *front, uint32_t *restrict samples) {
    int32_t flat = (int32_t)(index - overview->top_row), left = 0;
    int shift = HEIGHT_SHIFT + overview->level;
    for (size_t column = 0; column < overview->columns; column++) {
        size_t i = column + 1;
        int32_t lift = row->heights[i] + overview->distant_tiles[row->tiles[i]].elevation;
        int32_t top = (int32_t)max64(flat - ((lift + (1 << shift >> 1)) >> shift), 0);
        int32_t y = overview->unpainted[column];
        if (top < y) {
            uint32_t color = lit_color(overview, row, front, i);
            /* Most samples fill one or two rows, so writing both ends avoids a mispredicted
             * branch. */
            samples[(size_t)top * COLUMNS + column] = color;
            samples[(size_t)--y * COLUMNS + column] = color;
            while (--y > top)
                samples[(size_t)y * COLUMNS + column] = color;
            overview->unpainted[column] = y = top;
        }
        left |= y;
    }
    return left != 0;
}

static void widen_row(const uint32_t *restrict from, uint32_t *restrict to, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint32_t a = from[i], b = from[i + 1];
        to[2 * i] = a;
        to[2 * i + 1] = (a & b) + ((a ^ b) >> 1 & 0x7f7f7f7f);
    }
}

void overview_paint(const struct map *map, struct box box, int level, struct box wanted,
                    uint32_t *scratch, uint32_t *pixels) {
    int64_t pair = INT64_C(2) << level; /* the world pixels from one sample to the next */
    int64_t skipped = (wanted.x0 - box.x0) / pair, end = ceil_div(wanted.x1 - box.x0, pair);
    struct overview overview = {.map = map,
                                .level = level,
                                .shift = level - WORLD_OVERVIEW_LEVEL,
                                .first_column = (box.x0 >> (level + 1)) + skipped,
                                .top_row = box.y0 >> level,
                                .columns = (size_t)(end - skipped) + 1};
    for (uint32_t id = 1; id <= PALETTE_MAX_TILE; id++)
        overview.distant_tiles[id] =
            distant_tile_of(map->def->grid, tileset_find(&map->def->tileset, id));
    for (size_t column = 0; column < COLUMNS; column++)
        overview.unpainted[column] = SIZE;

    /* This ends, because ground far enough back lies above the top row however low it is. */
    struct samples rows[2];
    int64_t index = (overview_ground(map, box, level).y1 >> overview.shift) - 1;
    sample_row(&overview, index, &rows[index & 1]);
    do {
        index--;
        sample_row(&overview, index, &rows[index & 1]);
    } while (paint_row(&overview, index, &rows[index & 1], &rows[~index & 1], scratch));
    for (size_t y = 0; y < SIZE; y++)
        widen_row(scratch + y * COLUMNS, pixels + y * SIZE + 2 * skipped, overview.columns - 1);
}
