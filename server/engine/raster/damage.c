#include "engine/raster/damage.h"

#include "base/array.h"
#include "base/hash.h"
#include "engine/raster/band.h"
#include "engine/raster/compose.h"

#include <stdlib.h>
#include <xxhash.h>

/* 16 pixels is also the block of a JPEG, so patches fit the blocks of the whole picture. */
enum { SQUARE_SHIFT = 4, MAX_SQUARES = 1 << 15, MAX_COLUMNS = MAX_VIEWPORT_SIDE >> SQUARE_SHIFT };

/* What a column or row of squares is made from, as ranges [first, end). */
struct square_source {
    int64_t first, end; /* of the level's pixels */
    uint32_t light_first, light_end;
};

struct square_grid {
    const struct composition *composition;
    int shift;
    int64_t columns, rows;
    double scale;   /* screen pixels for one of the level's */
    int32_t margin; /* of those, for scaling */
    struct square_hashes *squares;
    struct square_source across[MAX_COLUMNS], down[MAX_COLUMNS];
};

void picture_history_finish(struct picture_history *history) {
    for (size_t i = 0; i < COUNT_OF(history->records); i++) {
        free(history->records[i].squares);
        free(history->records[i].chunk_stamps);
    }
    free(history->changed);
    *history = (struct picture_history){0};
}

/* `start` includes the viewport's origin, and the range has the pixels [low, high). */
static struct square_source source_of(const struct square_grid *grid, int64_t start, int64_t low,
                                      int64_t high,
                                      uint32_t (*light_of)(const struct composition *, int64_t)) {
    int64_t end = start + (1 << grid->shift);
    struct square_source source = {
        .first = clamp64(whole_below((double)(start - grid->margin) / grid->scale), low, high - 1),
        .end = clamp64(-whole_below(-(double)(end + grid->margin) / grid->scale), low + 1, high)};
    if (grid->composition->light) {
        source.light_first = light_of(grid->composition, source.first) / 256;
        source.light_end = light_of(grid->composition, source.end - 1) / 256 + 2;
    }
    return source;
}

static void grid_init(struct square_grid *grid, const struct composition *composition) {
    const struct viewport *viewport = &composition->viewport;
    struct box pixels = range_pixels(composition->range);
    grid->composition = composition;
    grid->scale = viewport->zoom * (1 << viewport->level);
    grid->margin = viewport_is_unscaled(viewport) ? 0 : compose_margin(viewport);
    grid->shift = SQUARE_SHIFT - 1;
    do {
        grid->shift++;
        grid->columns = ceil_div(viewport->w, 1 << grid->shift);
        grid->rows = ceil_div(viewport->h, 1 << grid->shift);
    } while (grid->columns * grid->rows > MAX_SQUARES);
    for (int64_t x = 0; x < grid->columns; x++)
        grid->across[x] = source_of(grid, viewport->left + (x << grid->shift), pixels.x0, pixels.x1,
                                    light_column_of);
    for (int64_t y = 0; y < grid->rows; y++)
        grid->down[y] =
            source_of(grid, viewport->top + (y << grid->shift), pixels.y0, pixels.y1, light_row_of);
}

static struct box squares_on_screen(const struct square_grid *grid, struct box box) {
    struct box squares = {box.x0 >> grid->shift, box.y0 >> grid->shift,
                          ((box.x1 - 1) >> grid->shift) + 1, ((box.y1 - 1) >> grid->shift) + 1};
    return box_intersection(squares, (struct box){0, 0, grid->columns, grid->rows});
}

/* The squares in which a box can show. `scale` is the screen pixels for one of its units. */
static struct box squares_of(const struct square_grid *grid, struct box box, double scale) {
    const struct viewport *viewport = &grid->composition->viewport;
    box = (struct box){whole_below((double)box.x0 * scale) - grid->margin,
                       whole_below((double)box.y0 * scale) - grid->margin,
                       grid->margin - whole_below(-(double)box.x1 * scale),
                       grid->margin - whole_below(-(double)box.y1 * scale)};
    return squares_on_screen(grid, box_moved(box, -viewport->left, -viewport->top));
}

static void fold_in(const struct square_grid *grid, struct box squares, uint64_t hash) {
    for (int64_t y = squares.y0; y < squares.y1; y++) {
        for (int64_t x = squares.x0; x < squares.x1; x++) {
            uint64_t *rest = &grid->squares[y * grid->columns + x].rest;
            *rest = hash_in_order(*rest, hash);
        }
    }
}

static void hash_sprites(const struct square_grid *grid, struct sprite_span sprites, double scale,
                         uint64_t seed) {
    for (size_t i = 0; i < sprites.count; i++)
        fold_in(grid, squares_of(grid, sprites.items[i]->box, scale),
                sprites.items[i]->hash ^ seed);
}

static uint64_t hash_light(const struct square_grid *grid, int64_t x, int64_t y) {
    const struct light_map *light = grid->composition->light;
    const struct square_source *across = &grid->across[x], *down = &grid->down[y];
    uint64_t hash = 1;
    for (size_t row = down->light_first; row < down->light_end; row++)
        hash = XXH3_64bits_withSeed(light->pixels + row * (size_t)light->w + across->light_first,
                                    (across->light_end - across->light_first) * sizeof(uint32_t),
                                    hash);
    return hash;
}

static void hash_all_but_ground(const struct square_grid *grid) {
    const struct composition *composition = grid->composition;
    for (int64_t y = 0; y < grid->rows; y++)
        for (int64_t x = 0; x < grid->columns; x++)
            grid->squares[y * grid->columns + x] =
                (struct square_hashes){0, composition->light ? hash_light(grid, x, y) : 0};
    hash_sprites(grid, composition->tinted_cells.all, grid->scale, 1);
    hash_sprites(grid, composition->sprites.all, grid->scale / (1 + composition->in_halves),
                 2 + composition->in_halves);
    for (size_t i = 0; i < composition->late_sprites.count; i++) {
        const struct screen_sprite *sprite = composition->late_sprites.items[i];
        fold_in(grid, squares_on_screen(grid, sprite->box), sprite->hash);
    }
}

static uint64_t hash_ground(const struct square_grid *grid, int64_t column, int64_t row) {
    const struct composition *composition = grid->composition;
    struct box pixels = range_pixels(composition->range);
    int64_t right = grid->across[column].end - pixels.x0,
            columns = composition->range.x1 - composition->range.x0;
    uint64_t hash = 0;
    for (int64_t y = grid->down[row].first - pixels.y0; y < grid->down[row].end - pixels.y0; y++) {
        for (int64_t x = grid->across[column].first - pixels.x0, end; x < right; x = end) {
            const uint32_t *chunk = composition->chunks[y / CHUNK_SIZE * columns + x / CHUNK_SIZE];
            end = min64((x | (CHUNK_SIZE - 1)) + 1, right);
            hash = hash_with(
                hash, chunk ? XXH3_64bits(chunk + y % CHUNK_SIZE * CHUNK_SIZE + x % CHUNK_SIZE,
                                          (size_t)(end - x) * sizeof *chunk)
                            : 0);
        }
    }
    return hash | 1;
}

/* A chunk's stamp changes for one tile, so its pixels say which squares really did. */
static size_t compare(const struct square_grid *grid, const struct picture_record *base,
                      bool *changed) {
    const uint64_t *chunk_stamps = grid->composition->chunk_stamps;
    struct box range = grid->composition->range;
    size_t count = 0, i = 0;
    memset(changed, 0, (size_t)(grid->columns * grid->rows));
    for (int64_t cy = range.y0; cy < range.y1; cy++) {
        for (int64_t cx = range.x0; cx < range.x1; cx++, i++) {
            struct box squares =
                squares_of(grid, range_pixels((struct box){cx, cy, cx + 1, cy + 1}), grid->scale);
            for (int64_t y = squares.y0; chunk_stamps[i] != base->chunk_stamps[i] && y < squares.y1;
                 y++)
                for (int64_t x = squares.x0; x < squares.x1; x++)
                    changed[y * grid->columns + x] = true;
        }
    }
    i = 0;
    for (int64_t y = 0; y < grid->rows; y++) {
        for (int64_t x = 0; x < grid->columns; x++, i++) {
            struct square_hashes *now = &grid->squares[i], before = base->squares[i];
            now->ground = changed[i] || !before.ground ? hash_ground(grid, x, y) : before.ground;
            changed[i] = (changed[i] && now->ground != before.ground) || now->rest != before.rest;
            count += changed[i];
        }
    }
    return count;
}

/* Joins a run of squares to the rectangle right above it, if that is as wide. `above` has, for each
 * column, the latest rectangle that starts there. False if there are too many. */
static bool add_run(struct damage *damage, uint16_t *above, struct box run) {
    struct box *rect = &damage->rects[above[run.x0]];
    if (above[run.x0] < damage->count && rect->x0 == run.x0 && rect->x1 == run.x1 &&
        rect->y1 == run.y0) {
        rect->y1 = run.y1;
        return true;
    }
    if (damage->count == DAMAGE_MAX_RECTS)
        return false;
    above[run.x0] = (uint16_t)damage->count;
    damage->rects[damage->count++] = run;
    return true;
}

/* In squares. A run goes on across up to `gap` squares that have not changed. */
static bool list_rects(const struct square_grid *grid, const bool *changed, int64_t gap,
                       struct damage *damage) {
    uint16_t above[MAX_COLUMNS] = {0};
    damage->count = 0;
    for (int64_t y = 0; y < grid->rows; y++, changed += grid->columns) {
        for (int64_t x = 0; x < grid->columns; x++) {
            if (!changed[x])
                continue;
            struct box run = {x, y, x + 1, y + 1};
            for (x++; x < grid->columns && x <= run.x1 + gap; x++)
                run.x1 = changed[x] ? x + 1 : run.x1;
            x = run.x1;
            if (!add_run(damage, above, run))
                return false;
        }
    }
    return true;
}

static void find_rects(const struct square_grid *grid, const bool *changed, struct damage *damage) {
    const struct viewport *viewport = &grid->composition->viewport;
    for (int64_t gap = 0; !list_rects(grid, changed, gap, damage);)
        gap = 2 * gap + 1;
    for (struct box *rect = damage->rects; rect < damage->rects + damage->count; rect++)
        *rect = (struct box){rect->x0 << grid->shift, rect->y0 << grid->shift,
                             min64(rect->x1 << grid->shift, viewport->w),
                             min64(rect->y1 << grid->shift, viewport->h)};
}

static uint64_t hash_view(const struct composition *composition) {
    const struct viewport *viewport = &composition->viewport;
    const int64_t parts[] = {viewport->left, viewport->top,       viewport->w,
                             viewport->h,    composition->smooth, composition->background};
    return hash_bytes(XXH3_64bits(parts, sizeof parts), &viewport->zoom, sizeof viewport->zoom);
}

bool damage_find(struct picture_history *history, const struct composition *composition,
                 uint64_t since, struct damage *damage) {
    const uint64_t *chunk_stamps = composition->chunk_stamps;
    struct square_grid grid;
    grid_init(&grid, composition);
    int kept = history->records[!history->latest].stamp == since &&
                       history->records[history->latest].stamp != since
                   ? !history->latest
                   : history->latest;
    struct picture_record *base = &history->records[kept], *record = &history->records[!kept];
    size_t squares = (size_t)(grid.columns * grid.rows), chunks = box_area(composition->range);
    record->stamp = 0;
    if (!ARRAY_RESERVE(record->squares, record->square_capacity, squares) ||
        !ARRAY_RESERVE(record->chunk_stamps, record->chunk_capacity, chunks) ||
        !ARRAY_RESERVE(history->changed, history->changed_capacity, squares))
        return false;

    grid.squares = record->squares;
    hash_all_but_ground(&grid);
    memcpy(record->chunk_stamps, chunk_stamps, chunks * sizeof *chunk_stamps);
    record->view = hash_view(composition);
    uint64_t hash = XXH3_64bits_withSeed(chunk_stamps, chunks * sizeof *chunk_stamps, record->view);
    damage->stamp = record->stamp =
        hash_with(hash, XXH3_64bits(grid.squares, squares * sizeof *grid.squares)) >> 11 | 1;
    history->latest = !kept;

    /* Where nearly all has changed, one rectangle is cheaper than many. */
    if (since && base->stamp == since && base->view == record->view &&
        compare(&grid, base, history->changed) <= squares * 3 / 4) {
        find_rects(&grid, history->changed, damage);
    } else {
        damage->count = since != damage->stamp;
        damage->rects[0] = (struct box){0, 0, composition->viewport.w, composition->viewport.h};
    }
    return true;
}
