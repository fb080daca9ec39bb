/* The art of tile objects: stretched, flipped and turned by nearest neighbour, as Tiled does it. */
#include "engine/tiled/loader.h"

#include "base/array.h"
#include "engine/codecs/decode.h"

#include <math.h>
#include <search.h>
#include <stdlib.h>

enum {
    /* A stretched or turned object's art depends on where in a pixel it stands, so few can share
     * it. Beyond this much art they stand on whole pixels. */
    EXACT_ART_PIXELS = 1 << 25
};

/* Equal transforms share art. The position is relative to the pixel that is the art's anchor. */
struct shared_animation {
    struct object_transform transform;
    const struct tile_animation *animation;
};

/* An image's place around the object's position, before the turn. */
struct image_fit {
    double x, y; /* the centre */
    double scale_x, scale_y;
    double half_w, half_h;
    double cos, sin;
};

static struct image_fit image_fit_of(const struct tiled_tileset *tileset,
                                     const struct object_transform *transform,
                                     const struct image *image) {
    struct image_fit p = {.scale_x = transform->w / image->w, .scale_y = transform->h / image->h};
    if (tileset->keeps_aspect)
        p.scale_x = p.scale_y = fmin(p.scale_x, p.scale_y);
    p.x = transform->w * (0.5 - tileset->align_x) + tileset->offset_x * p.scale_x;
    p.y = transform->h * (0.5 - tileset->align_y) + tileset->offset_y * p.scale_y;
    p.half_w = fabs(image->w * p.scale_x) / 2;
    p.half_h = fabs(image->h * p.scale_y) / 2;
    if (transform->cell & CELL_TRANSPOSE) {
        double swapped = p.half_w;
        p.half_w = p.half_h;
        p.half_h = swapped;
        p.x += (transform->h - transform->w) / 2;
        p.y += (transform->h - transform->w) / 2;
    }
    p.cos = cos(transform->degrees * M_PI / 180);
    p.sin = sin(transform->degrees * M_PI / 180);
    if (fmod(transform->degrees, 90) == 0) {
        p.cos = round(p.cos);
        p.sin = round(p.sin);
    }
    return p;
}

static struct box bounds_of(const struct object_transform *transform, const struct image_fit *p) {
    double x = transform->x + p->x * p->cos - p->y * p->sin,
           y = transform->y + p->x * p->sin + p->y * p->cos;
    double reach_x = p->half_w * fabs(p->cos) + p->half_h * fabs(p->sin);
    double reach_y = p->half_w * fabs(p->sin) + p->half_h * fabs(p->cos);
    return (struct box){(int64_t)floor(x - reach_x), (int64_t)floor(y - reach_y),
                        (int64_t)ceil(x + reach_x), (int64_t)ceil(y + reach_y)};
}

/* Which pixels an object covers, and which of its image's pixels each one shows, is decided with
 * Tiled's precision: corners in 64ths of a pixel, and steps along a row in 65536ths. */
enum { CORNER_UNIT = 64, STEP_UNIT = 65536 };

static void find_corners(const struct object_transform *transform, const struct image_fit *p,
                         isobake_point corners[4]) {
    bool upright = p->cos == 0 || p->sin == 0;
    for (int i = 0; i < 4; i++) {
        double u = p->x + (i == 1 || i == 2 ? p->half_w : -p->half_w);
        double v = p->y + (i >= 2 ? p->half_h : -p->half_h);
        double x = transform->x + u * p->cos - v * p->sin,
               y = transform->y + u * p->sin + v * p->cos;
        double unit = upright ? STEP_UNIT : CORNER_UNIT, bias = upright ? 0.5 : 0;
        corners[i] = (isobake_point){floor(x * unit + bias) / unit, floor(y * unit + bias) / unit};
    }
}

/* The pixels of the row whose centres lie inside the corners, or on a right or bottom edge. */
static struct box span_of(const isobake_point corners[4], int64_t row) {
    double y = (double)row + 0.5, left = HUGE_VAL, right = -HUGE_VAL;
    for (int i = 0; i < 4; i++) {
        isobake_point a = corners[i], b = corners[(i + 1) % 4];
        if ((a.y < y) == (b.y < y))
            continue;
        double x = a.x + (y - a.y) * (b.x - a.x) / (b.y - a.y);
        left = fmin(left, x);
        right = fmax(right, x);
    }
    if (left > right)
        return (struct box){0};
    return (struct box){(int64_t)floor(left + 0.5), row, (int64_t)floor(right + 0.5), row + 1};
}

/* A distance on the screen as one in the image. */
static isobake_point unturn(uint32_t cell, const struct image_fit *p, double x, double y) {
    double u = (x * p->cos + y * p->sin) * (cell & CELL_FLIP_X ? -1 : 1);
    double v = (y * p->cos - x * p->sin) * (cell & CELL_FLIP_Y ? -1 : 1);
    return (isobake_point){(cell & CELL_TRANSPOSE ? v : u) / p->scale_x,
                           (cell & CELL_TRANSPOSE ? u : v) / p->scale_y};
}

static int64_t in_steps(double pixels) {
    const double most = (double)IMAGE_MAX_SIDE * STEP_UNIT;
    return (int64_t)fmax(-most, fmin(pixels * STEP_UNIT, most));
}

/* A point on the line between two of the image's pixels takes the first of them. */
static void sample_span(const struct image *source, const struct object_transform *transform,
                        const struct image_fit *p, struct box span, uint32_t *out) {
    isobake_point step = unturn(transform->cell, p, 1, 0);
    isobake_point start = unturn(
        transform->cell, p, (double)span.x0 + 0.5 - (transform->x + p->x * p->cos - p->y * p->sin),
        (double)span.y0 + 0.5 - (transform->y + p->x * p->sin + p->y * p->cos));
    int64_t u = in_steps(start.x + source->w / 2.0) - 1, du = in_steps(step.x);
    int64_t v = in_steps(start.y + source->h / 2.0) - 1, dv = in_steps(step.y);
    for (int64_t x = span.x0; x < span.x1; x++, u += du, v += dv)
        *out++ =
            image_row(source, clamp64(v / STEP_UNIT, 0,
                                      source->h - 1))[clamp64(u / STEP_UNIT, 0, source->w - 1)];
}

static bool make_art(struct loader *loader, const struct element *object,
                     const struct object_transform *transform, const struct image *source,
                     struct art **art) {
    struct image_fit fit = image_fit_of(tileset_of(loader, transform->cell), transform, source);
    struct box box = bounds_of(transform, &fit);
    int64_t w = box.x1 - box.x0, h = box.y1 - box.y0;
    if (max64(w, h) > IMAGE_MAX_SIDE || max64(llabs(box.x0), llabs(box.y0)) > MAP_MAX_OFFSET)
        return FAIL_AT(object, loader->fault, ISOBAKE_TOO_LARGE,
                       "the object is over %d pixels large, or offset by over %d", IMAGE_MAX_SIDE,
                       MAP_MAX_OFFSET);
    struct image image;
    if (!loader_charge_art(loader, object, w, h))
        return false;
    if (!image_init(&image, (int32_t)w, (int32_t)h))
        return fail_no_memory(loader->fault);
    isobake_point corners[4];
    find_corners(transform, &fit, corners);
    for (int64_t y = box.y0; y < box.y1; y++) {
        struct box span = box_intersection(span_of(corners, y), box);
        if (!box_is_empty(span))
            sample_span(source, transform, &fit, span,
                        image_row(&image, y - box.y0) + (span.x0 - box.x0));
    }
    *art = art_create(&image, (int32_t)box.x0, (int32_t)box.y0);
    image_finish(&image);
    return *art || fail_no_memory(loader->fault);
}

static bool make_animation(struct loader *loader, const struct element *object,
                           struct shared_animation *shared) {
    const struct tileset *set = &loader->def->tileset;
    const struct tile *tile = tileset_find(set, shared->transform.cell);
    struct art *frames[TILED_MAX_FRAMES] = {0};
    uint32_t count = tile->clock ? tile->clock->frame_count : 1, made = 0;
    for (; made < count; made++) {
        const struct tile *shown = tile->clock ? tileset_find(set, tile->frame_ids[made]) : tile;
        if (!make_art(loader, object, &shared->transform, &shown->image, &frames[made]))
            break;
    }
    struct tile_animation *animation =
        made == count ? tile_animation_create(set->grid, frames, tile->clock, NULL) : NULL;
    for (uint32_t i = 0; i < made; i++)
        art_unref(frames[i]);
    shared->animation = animation;
    return made == count && map_def_keep_animation(loader->def, animation, loader->fault);
}

static int compare_transforms(const void *left, const void *right) {
    const struct object_transform *a = left, *b = right;
    const double differences[] = {
        (double)a->cell - b->cell, a->x - b->x, a->y - b->y, a->w - b->w, a->h - b->h,
        a->degrees - b->degrees};
    for (size_t i = 0; i < COUNT_OF(differences); i++)
        if (differences[i] != 0)
            return differences[i] < 0 ? -1 : 1;
    return 0;
}

static const struct tile_animation *share_animation(struct loader *loader,
                                                    const struct element *object,
                                                    const struct object_transform *transform) {
    struct shared_animation **known = tfind(transform, &loader->animations, compare_transforms);
    if (known)
        return (*known)->animation;
    struct shared_animation *shared = malloc(sizeof *shared);
    if (shared)
        shared->transform = *transform;
    if (!shared || !tsearch(shared, &loader->animations, compare_transforms)) {
        free(shared);
        fail_no_memory(loader->fault);
        return NULL;
    }
    return make_animation(loader, object, shared) ? shared->animation : NULL;
}

/* Moves the object along one axis so that the edge of its box lies on a pixel. That changes nothing
 * at its own size, except where it is mirrored and stands exactly between two pixels. */
static double snap(double position, double before, bool mirrored) {
    double edge = position - before;
    return mirrored && edge - floor(edge) == 0.5 ? position : floor(edge + 0.5) + before;
}

bool place_object(struct loader *loader, const struct element *object,
                  struct object_transform transform, struct decal *decal) {
    const struct image *image = &tileset_find(&loader->def->tileset, transform.cell)->image;
    transform.w = transform.w != 0 ? transform.w : image->w;
    transform.h = transform.h != 0 ? transform.h : image->h;
    transform.degrees = fmod(transform.degrees, 360);
    bool plain = transform.w == image->w && transform.h == image->h && transform.degrees == 0;
    bool crowded = loader->art_pixels > EXACT_ART_PIXELS;
    if (crowded && !plain)
        loader_warn(loader, WARNING_SNAPPED_OBJECTS, object,
                    "to save memory, stretched and turned objects from here on stand on whole "
                    "pixels");
    if (plain || crowded) {
        const struct tiled_tileset *tileset = tileset_of(loader, transform.cell);
        transform.x = snap(transform.x, transform.w * tileset->align_x,
                           plain && transform.cell & CELL_FLIP_X);
        transform.y = snap(transform.y, transform.h * tileset->align_y,
                           plain && transform.cell & CELL_FLIP_Y);
    }

    /* Rounding what is left makes positions that differ only by a rounding error equal. */
    double x = floor(transform.x), y = floor(transform.y);
    transform.x = round((transform.x - x) * 65536) / 65536;
    transform.y = round((transform.y - y) * 65536) / 65536;
    decal->x = (int64_t)x - loader->editor_origin;
    decal->y = (int64_t)y;
    decal->animation = share_animation(loader, object, &transform);
    return decal->animation != NULL;
}
