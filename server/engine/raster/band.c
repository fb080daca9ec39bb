#include "engine/raster/band.h"

#include "engine/raster/backing_store.h"
#include "engine/raster/sprite_painter.h"

_Static_assert((int)CHUNK_SIZE == TARGET_STRIDE, "kernels paint cells on segments");

enum { ONE = 256 };

/* Where a pixel of the level lies in the light map. It is rounded before the light map's origin is
 * subtracted, so the light does not shift as the camera moves. */
static uint32_t light_position(int level, int64_t place, double start, double length,
                               int32_t pixels) {
    double spacing = length / pixels;
    int64_t position = whole_below(((double)place + 0.5) * (1 << level) / spacing * ONE + 0.5);
    int64_t first = nearest_pixel(start / spacing + 0.5);
    return (uint32_t)clamp64(position - first * ONE, 0, (int64_t)(pixels - 1) * ONE - 1);
}

uint32_t light_column_of(const struct composition *composition, int64_t x) {
    const struct light_map *light = composition->light;
    return light_position(composition->viewport.level, x, light->world.x, light->world.w, light->w);
}

uint32_t light_row_of(const struct composition *composition, int64_t y) {
    const struct light_map *light = composition->light;
    return light_position(composition->viewport.level, y, light->world.y, light->world.h, light->h);
}

void put_over_color(const struct kernels *kernels, uint32_t *out, const uint32_t *pixels,
                    size_t count, uint32_t color) {
    uint32_t row[CHUNK_SIZE];
    for (size_t at = 0, part; at < count; at += part) {
        part = (size_t)min64(CHUNK_SIZE, (int64_t)(count - at));
        for (size_t i = 0; i < CHUNK_SIZE; i++)
            row[i] = color;
        kernels->over(row, pixels + at, part);
        memcpy(out + at, row, part * sizeof *row);
    }
}

void band_begin(struct band *band, const struct composition *composition, int64_t left,
                int64_t right, uint32_t background) {
    band->composition = composition;
    band->background = background;
    band->left = left;
    band->right = right;
    memset(band->light_row_numbers, -1, sizeof band->light_row_numbers);
    for (int64_t x = left; composition->light && x < right; x++)
        band->light_positions[x] =
            light_column_of(composition, composition->range.x0 * CHUNK_SIZE + x);
}

/* A row of the light map, stretched across a part of the band. Neighbouring rows are both kept. */
static const uint32_t *light_row(struct band *band, struct box part, int64_t number) {
    const struct light_map *light = band->composition->light;
    uint32_t *row = band->light_rows[number % 2];
    int64_t *kept = &band->light_row_numbers[part.x0 / CHUNK_SIZE][number % 2];
    if (*kept != number)
        band->kernels->resample(row + part.x0, light->pixels + number * light->w,
                                band->light_positions + part.x0, (size_t)(part.x1 - part.x0));
    *kept = number;
    return row;
}

/* The part of the band that lies in one column of chunks. */
static struct box part_in_column(const struct band *band, int64_t column, int64_t top,
                                 int64_t bottom) {
    return (struct box){max64(band->left, column * CHUNK_SIZE), top,
                        min64(band->right, (column + 1) * CHUNK_SIZE), bottom};
}

static uint32_t *segment_pixel(struct band *band, int64_t x, int64_t y) {
    return band->segments[(size_t)x / CHUNK_SIZE] + (size_t)y % BAND_ROWS * CHUNK_SIZE +
           (size_t)x % CHUNK_SIZE;
}

/* What `unwritten` lacks of a part of the band, from row `y` on. It counts from column `left`. */
static struct old_pixels unwritten_pixels(const struct band *band, struct box part, int64_t left,
                                          int64_t y) {
    const struct image *rows = &band->unwritten;
    if (!rows->h)
        return (struct old_pixels){0};
    return (struct old_pixels){image_row(rows, y - part.y0) + (part.x0 - band->left), rows->stride,
                               (size_t)(part.x0 - left), (size_t)(part.x1 - part.x0)};
}

/* Rows that lie between the same two rows of the light map are shaded together. */
static void light_the_ground(struct band *band, struct box part) {
    int64_t left = part.x0 & -VECTOR_PIXELS, right = (part.x1 + VECTOR_PIXELS - 1) & -VECTOR_PIXELS;
    for (int64_t top = part.y0, y = top; top < part.y1; top = y) {
        uint32_t number = band->light_heights[top % BAND_ROWS] / ONE;
        uint8_t weights[BAND_ROWS];
        for (; y < part.y1 && band->light_heights[y % BAND_ROWS] / ONE == number; y++)
            weights[y - top] = band->light_heights[y % BAND_ROWS] % ONE;
        struct shaded_rows rows = {band_pixel(band, left, top),
                                   light_row(band, part, number) + left,
                                   light_row(band, part, number + 1) + left,
                                   weights,
                                   (size_t)(right - left),
                                   (size_t)(y - top)};
        struct old_pixels old = unwritten_pixels(band, part, left, top);
        band->kernels->shade(segment_pixel(band, left, top), &rows, &old);
    }
    band->columns[left / CHUNK_SIZE] = band->segments[left / CHUNK_SIZE];
}

/* Some of one column of a band, as it is being painted. Both pointers are to a whole segment. */
struct segment_job {
    struct band *band;
    struct read_ahead *ahead;
    struct box part; /* in the level's pixels */
    uint32_t *canvas;
    const uint32_t *shown; /* the ground, until anything is painted, and then the canvas */
};

/* Copies the ground to the canvas, the first time that anything is to be painted on it. */
static struct render_target open_segment(struct segment_job *job) {
    struct band *band = job->band;
    struct box part = job->part;
    int32_t w = (int32_t)(part.x1 - part.x0), h = (int32_t)(part.y1 - part.y0);
    size_t corner = (size_t)part.y0 % BAND_ROWS * CHUNK_SIZE + (size_t)part.x0 % CHUNK_SIZE;
    for (size_t y = 0; job->shown != job->canvas && y < (size_t)h; y++)
        band->kernels->copy_row(job->canvas + corner + y * CHUNK_SIZE,
                                job->shown + corner + y * CHUNK_SIZE, (size_t)w);
    job->shown = job->canvas;
    return (struct render_target){band->kernels,
                                  {job->canvas + corner, w, h, CHUNK_SIZE},
                                  part.x0,
                                  part.y0,
                                  band->composition->smooth,
                                  .is_segment = true};
}

/* The sprites of the segment's bin, from the first one that reaches the segment. */
static struct sprite_span sprites_on(const struct segment_job *job,
                                     const struct sprite_bins *bins) {
    struct sprite_span near = sprite_bins_at(bins, job->part.x0, job->part.y0);
    for (; near.count && !box_meets(near.items[0]->box, job->part); near.count--)
        near.items++;
    return near;
}

static void tint_cells(struct segment_job *job) {
    struct sprite_span cells = sprites_on(job, &job->band->composition->tinted_cells);
    for (size_t i = 0; i < cells.count; i++) {
        struct render_target target = open_segment(job);
        screen_sprite_tint_ground(cells.items[i], &target);
    }
}

static void paint_sprites(struct segment_job *job) {
    struct sprite_span sprites = sprites_on(job, &job->band->composition->sprites);
    if (!sprites.count)
        return;
    struct render_target target = open_segment(job);
    sprites_paint(sprites, &target, job->ahead);
}

static void put_background(struct segment_job *job) {
    struct render_target target = open_segment(job);
    for (int32_t y = 0; y < target.image.h; y++)
        put_over_color(target.kernels, image_row(&target.image, y), image_row(&target.image, y),
                       (size_t)target.image.w, job->band->background);
}

/* Paints sprites on a clear layer of twice the resolution, and blends its averages onto the
 * segment. `box` is in half pixels, and lies in one half of the segment. */
static void paint_samples(struct segment_job *job, struct box box) {
    struct band *band = job->band;
    struct sprite_span near = sprite_bins_at(&band->composition->sprites, box.x0, box.y0);
    struct box inked = {0};
    for (size_t i = 0; i < near.count; i++)
        inked = box_union(inked, box_intersection(near.items[i]->box, box));
    if (box_is_empty(inked))
        return;
    inked = (struct box){inked.x0 & -2, inked.y0 & -2, (inked.x1 + 1) & -2, (inked.y1 + 1) & -2};
    struct image samples = {band->samples + (inked.x0 & (CHUNK_SIZE - 1)),
                            (int32_t)(inked.x1 - inked.x0), (int32_t)(inked.y1 - inked.y0),
                            CHUNK_SIZE};
    struct render_target layer = {band->kernels, samples, inked.x0,
                                  inked.y0,      true,    .is_segment = true};
    for (int32_t y = 0; y < samples.h; y++)
        memset(image_row(&samples, y), 0, (size_t)samples.w * sizeof(uint32_t));
    sprites_paint(near, &layer, job->ahead);

    struct render_target segment = open_segment(job);
    uint32_t row[CHUNK_SIZE / 2];
    for (int32_t y = 0; y < samples.h; y += 2) {
        band->kernels->halve(row, image_row(&samples, y), image_row(&samples, y + 1),
                             (size_t)samples.w / 2);
        band->kernels->over(image_row(&segment.image, (inked.y0 + y) / 2 - segment.top) +
                                (inked.x0 / 2 - segment.left),
                            row, (size_t)samples.w / 2);
    }
}

static void paint_segment(struct segment_job *job) {
    const struct composition *composition = job->band->composition;
    tint_cells(job);
    if (job->band->background)
        put_background(job);
    if (!composition->in_halves) {
        paint_sprites(job);
        return;
    }
    struct box box = job->part;
    for (int64_t x = 2 * box.x0, end; x < 2 * box.x1; x = end) {
        end = min64((x | (CHUNK_SIZE - 1)) + 1, 2 * box.x1);
        paint_samples(job, (struct box){x, 2 * box.y0, end, 2 * box.y1});
    }
}

/* Paints each run of squares that the store lacks. */
static void paint_stored_segment(struct segment_job *job) {
    const struct composition *composition = job->band->composition;
    struct box part = job->part;
    struct stored_segment segment = backing_store_segment(composition->store, part.x0, part.y0);
    int64_t left = part.x0 & -CHUNK_SIZE, top = part.y0 & -BAND_ROWS;
    struct read_ahead ahead = {0};
    for (uint64_t stale = stored_segment_renew(segment, composition, job->band->background, part);
         stale;) {
        uint64_t past_run = stale + (stale & -stale);
        struct box run = {left + __builtin_ctzll(stale) * BAND_ROWS, top,
                          left + __builtin_ctzll(past_run) * BAND_ROWS, top + BAND_ROWS};
        struct segment_job run_job = {job->band, &ahead, run, segment.pixels, job->shown};
        open_segment(&run_job);
        paint_segment(&run_job);
        stale &= past_run;
    }
    job->shown = segment.pixels;
}

static struct read_ahead rows_below(const struct composition *composition, struct box part) {
    struct box range = composition->range;
    int64_t y = (part.y0 & -BAND_ROWS) + BAND_ROWS, row = y / CHUNK_SIZE;
    const uint32_t *chunk =
        row < range.y1 - range.y0
            ? composition->chunks[row * (range.x1 - range.x0) + part.x0 / CHUNK_SIZE]
            : NULL;
    if (!chunk || part.y1 != y)
        return (struct read_ahead){0};
    return (struct read_ahead){chunk + y % CHUNK_SIZE * CHUNK_SIZE + part.x0 % CHUNK_SIZE, 0,
                               (int32_t)(part.x1 - part.x0), BAND_ROWS};
}

void band_paint(struct band *band, int64_t top, int64_t bottom) {
    const struct composition *composition = band->composition;
    struct box range = composition->range;
    const uint32_t *const *chunks = composition->chunks + top / CHUNK_SIZE * (range.x1 - range.x0);
    int64_t first = band->left / CHUNK_SIZE, end = ceil_div(band->right, CHUNK_SIZE);
    for (int64_t column = first; column < end; column++)
        band->columns[column] = chunks[column]
                                    ? chunks[column] + (top % CHUNK_SIZE & -BAND_ROWS) * CHUNK_SIZE
                                    : band->blank;
    for (int64_t y = top; composition->light && y < bottom; y++)
        band->light_heights[y % BAND_ROWS] = light_row_of(composition, range.y0 * CHUNK_SIZE + y);
    for (int64_t column = first; column < end && !composition_is_cancelled(composition); column++) {
        struct box part = part_in_column(band, column, top, bottom);
        if (composition->light)
            light_the_ground(band, part);
        struct read_ahead ahead = rows_below(composition, part);
        struct segment_job job = {band, &ahead,
                                  box_moved(part, range.x0 * CHUNK_SIZE, range.y0 * CHUNK_SIZE),
                                  band->segments[column], band->columns[column]};
        (composition->store ? paint_stored_segment : paint_segment)(&job);
        band->columns[column] = job.shown;
    }
    band->unwritten = (struct image){0};
}
