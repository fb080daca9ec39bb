#include "engine/raster/compose.h"

#include "engine/raster/band.h"

#include <math.h>
#include <stdlib.h>

enum {
    FRACTION_BITS = 8,
    ONE = 1 << FRACTION_BITS,
    /* Smaller frames stay in the processor's cache, where streaming stores lose. */
    STREAM_FROM_PIXELS = 1 << 20,
};

/* A scaled image is made a few rows and a strip of columns at a time, in the nearest cache. */
enum { LINES = 6, STRIP = TARGET_STRIDE };

struct composer {
    struct band band;
    _Alignas(CHUNK_ALIGNMENT) uint32_t lines[LINES][LINE_STRIDE]; /* scaled down the image only */
    uint32_t scaled[LINES][STRIP];
    uint32_t above[BAND_WIDTH];                      /* the last row of the band before */
    uint32_t positions[MAX_VIEWPORT_SIDE];           /* in `lines`, for each column of the image */
    int64_t strip_starts[MAX_VIEWPORT_SIDE / STRIP]; /* the band's column at which `lines` begin */
    void *allocation;
};

/* calloc() leaves the pages of the columns that no frame is wide enough for untouched. */
struct composer *composer_create(void) {
    char *allocation = calloc(1, sizeof(struct composer) + CHUNK_ALIGNMENT);
    if (!allocation)
        return NULL;
    struct composer *composer =
        (struct composer *)(allocation + -(uintptr_t)allocation % CHUNK_ALIGNMENT);
    composer->allocation = allocation;
    composer->band.kernels = kernels_select();
    return composer;
}

void composer_destroy(struct composer *composer) {
    free(composer ? composer->allocation : NULL);
}

int32_t compose_margin(const struct viewport *viewport) {
    return viewport->zoom == 1 ? 0 : (int32_t)ceil(viewport->zoom) + 2;
}

struct box compose_range(const struct viewport *viewport, bool smooth) {
    bool blurs = smooth && !viewport_is_unscaled(viewport);
    return viewport_chunks(viewport, blurs ? (int32_t)ceil(viewport->zoom) + 1 : 0);
}

static bool streams(const struct composition *composition, const struct image *image) {
    return (int64_t)image->w * image->h >= STREAM_FROM_PIXELS && !composition->late_sprites.count;
}

static int64_t band_end(int64_t row, int64_t last) {
    return min64(row | (BAND_ROWS - 1), last) + 1;
}

/* `top` is the band's first row. */
static void write_band(const struct band *band, int64_t top, const struct image *rows,
                       bool streamed) {
    for (int32_t y = 0; y < rows->h; y++) {
        for (int64_t x = band->left, end; x < band->right; x = end) {
            end = min64((x | (CHUNK_SIZE - 1)) + 1, band->right);
            (streamed ? band->kernels->stream
                      : band->kernels->copy_row)(image_row(rows, y) + (x - band->left),
                                                 band_pixel(band, x, top + y), (size_t)(end - x));
        }
    }
}

/* `left` and `top` count from the corner of the range. */
static void compose_unscaled(struct band *band, const struct composition *composition,
                             const struct image *image, int64_t left, int64_t top) {
    int64_t bottom = top + image->h;
    bool streamed = streams(composition, image);
    band_begin(band, composition, left, left + image->w, composition->background);
    for (int64_t y = top, end; y < bottom; y = end) {
        end = band_end(y, bottom - 1);
        struct image rows = {image_row(image, y - top), image->w, (int32_t)(end - y),
                             image->stride};
        band_paint(band, y, end);
        if (composition->light && streamed && rows.h == BAND_ROWS && end + BAND_ROWS <= bottom)
            band->unwritten = rows;
        else
            write_band(band, y, &rows, streamed);
    }
}

/* The chunk that a column or row of the screen lay in last. Zero it to start. */
struct chunk_span {
    int64_t chunk, start, end;
};

/* Where the centre of a screen column or row lies among the level's pixels, in 256ths. Each chunk
 * is stretched over its own place on the screen, just as a client would draw it. */
static int64_t source_centre(const struct viewport *viewport, struct chunk_span *span,
                             int64_t place) {
    if (place < span->start || place >= span->end) {
        int64_t chunk = viewport_chunk_at(viewport, place);
        *span = (struct chunk_span){chunk, viewport_edge(viewport, chunk),
                                    viewport_edge(viewport, chunk + 1)};
    }
    return span->chunk * CHUNK_SIZE * ONE +
           (2 * (place - span->start) + 1) * CHUNK_SIZE * ONE / (2 * (span->end - span->start));
}

int64_t compose_nearest(const struct viewport *viewport, int64_t place) {
    return source_centre(viewport, &(struct chunk_span){0}, place) >> FRACTION_BITS;
}

/* That position as the kernels take it: measured from the centre of the range's first pixel. */
static uint32_t source_position(const struct composition *composition, struct chunk_span *span,
                                int64_t place, int64_t first_chunk) {
    int64_t centre =
        source_centre(&composition->viewport, span, place) - first_chunk * CHUNK_SIZE * ONE;
    return (uint32_t)(composition->smooth ? centre - ONE / 2 : centre & -ONE);
}

/* The rows of the level that a scaled image reads, as they are painted from the top down. */
struct source_rows {
    int64_t top, end; /* of the band */
    int64_t last;
};

static void paint_up_to(struct composer *composer, struct source_rows *rows, int64_t y) {
    struct band *band = &composer->band;
    while (y >= rows->end) {
        for (int64_t x = band->left, end; rows->top < rows->end && x < band->right; x = end) {
            end = min64((x | (CHUNK_SIZE - 1)) + 1, band->right);
            memcpy(composer->above + x, band_pixel(band, x, rows->end - 1),
                   (size_t)(end - x) * sizeof(uint32_t));
        }
        rows->top = rows->end;
        rows->end = band_end(rows->top, rows->last);
        band_paint(band, rows->top, rows->end);
    }
}

/* Fills `line` from the band's columns [left, right), at a position between two of its rows. */
static void mix_line(const struct composer *composer, const struct source_rows *rows,
                     uint32_t position, int64_t left, int64_t right, uint32_t *line) {
    const struct band *band = &composer->band;
    int64_t upper = position >> FRACTION_BITS, lower = ceil_div(position, ONE);
    for (int64_t x = left, end; x < right; x = end) {
        end = min64((x | (CHUNK_SIZE - 1)) + 1, right);
        band->kernels->mix(line + (x - left),
                           upper < rows->top ? composer->above + x : band_pixel(band, x, upper),
                           band_pixel(band, x, lower), position % ONE, (size_t)(end - x));
    }
}

/* Rows of the image that are scaled together. Neighbours that are equal share a line. */
struct line_group {
    size_t count;
    uint32_t positions[LINES];
    int32_t first_rows[LINES + 1];
};

static void scale_strip(struct composer *composer, const struct source_rows *rows,
                        const struct line_group *group, const struct image *image, int32_t x) {
    const struct composition *composition = composer->band.composition;
    const struct kernels *kernels = composer->band.kernels;
    size_t w = (size_t)min64(STRIP, image->w - x);
    int64_t left = composer->strip_starts[x / STRIP];
    int64_t right =
        left + (composer->positions[x + w - 1] >> FRACTION_BITS) + 1 + composition->smooth;
    right = (right + VECTOR_PIXELS - 1) & -VECTOR_PIXELS; /* whole vectors are faster */
    for (size_t i = 0; i < group->count; i++)
        mix_line(composer, rows, group->positions[i], left, right, composer->lines[i]);
    kernels->resample_lines(composer->scaled[0], composer->lines[0], group->count,
                            composer->positions + x, w);
    for (size_t i = 0; i < group->count; i++) {
        uint32_t *scaled = composer->scaled[i];
        if (composition->background)
            put_over_color(kernels, scaled, scaled, w, composition->background);
        for (int32_t y = group->first_rows[i]; y < group->first_rows[i + 1]; y++)
            (streams(composition, image) ? kernels->stream
                                         : kernels->copy_row)(image_row(image, y) + x, scaled, w);
    }
}

/* Finds where the columns of the image come from, and makes the band that wide. */
static void begin_scaling(struct composer *composer, const struct composition *composition,
                          int64_t left, int32_t w) {
    struct chunk_span span = {0};
    uint32_t position = 0;
    for (int32_t x = 0; x < w; x++) {
        position = source_position(composition, &span, left + x, composition->range.x0);
        if (x % STRIP == 0)
            composer->strip_starts[x / STRIP] = position >> FRACTION_BITS & -VECTOR_PIXELS;
        composer->positions[x] = position - (uint32_t)composer->strip_starts[x / STRIP] * ONE;
    }
    band_begin(&composer->band, composition,
               composer->strip_starts[0] + composer->positions[0] / ONE,
               (position >> FRACTION_BITS) + 1 + composition->smooth, 0);
}

/* `left` and `top` include the viewport's. */
static void compose_scaled(struct composer *composer, const struct composition *composition,
                           const struct image *image, int64_t left, int64_t top) {
    struct chunk_span span = {0};
    int64_t first_chunk = composition->range.y0;
    uint32_t last = source_position(composition, &span, top + image->h - 1, first_chunk);
    uint32_t position = source_position(composition, &span, top, first_chunk);
    struct source_rows rows = {position / ONE, position / ONE, ceil_div(last, ONE)};
    begin_scaling(composer, composition, left, image->w);
    for (int32_t y = 0; y < image->h;) {
        struct line_group group = {.first_rows = {y}};
        paint_up_to(composer, &rows, ceil_div(position, ONE));
        while (y < image->h && group.count < LINES && ceil_div(position, ONE) < rows.end) {
            group.positions[group.count] = position;
            while (y < image->h && position == group.positions[group.count])
                position = source_position(composition, &span, top + ++y, first_chunk);
            group.first_rows[++group.count] = y;
        }
        for (int32_t x = 0; x < image->w; x += STRIP)
            scale_strip(composer, &rows, &group, image, x);
    }
}

void compose(struct composer *composer, const struct composition *composition,
             const struct image *image, int32_t left, int32_t top) {
    const struct viewport *viewport = &composition->viewport;
    struct box pixels = range_pixels(composition->range);
    struct render_target target = {composer->band.kernels, *image, left, top,
                                   .smooth = composition->smooth};
    if (!viewport->w) {
        for (int32_t y = 0; y < image->h; y++)
            for (int32_t x = 0; x < image->w; x++)
                image_row(image, y)[x] = composition->background;
    } else if (viewport_is_unscaled(viewport)) {
        compose_unscaled(&composer->band, composition, image, viewport->left + left - pixels.x0,
                         viewport->top + top - pixels.y0);
    } else {
        compose_scaled(composer, composition, image, viewport->left + left, viewport->top + top);
    }
    target.kernels->stream_fence();
    for (size_t i = 0;
         i < composition->late_sprites.count && !composition_is_cancelled(composition); i++)
        screen_sprite_paint(composition->late_sprites.items[i], &target);
}
