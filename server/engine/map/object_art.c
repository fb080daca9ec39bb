#include "engine/map/object_art.h"

#include "base/array.h"

#include <math.h>
#include <search.h>
#include <stdlib.h>

enum {
    /* A stretched or turned object's art depends on where in a pixel it stands, so few can share
     * it. Beyond this much art they stand on whole pixels. */
    EXACT_ART_PIXELS = 1 << 25
};

/* An image's place around the object's position, before the turn. */
struct image_fit {
    double x, y; /* the centre */
    double scale_x, scale_y;
    double half_w, half_h;
    double cos, sin;
};

static struct image_fit image_fit_of(const struct editor_tileset *tileset,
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
    isobake_point turn = affine_rotation(transform->degrees).x_axis;
    p.cos = turn.x;
    p.sin = turn.y;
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

bool object_art_set_charge(struct object_art_set *set, int64_t w, int64_t h, struct fault *fault) {
    set->pixels += budget_pixels(w, h);
    return set->pixels <= MAP_MAX_ART_PIXELS ||
           FAIL(fault, ISOBAKE_TOO_LARGE,
                "tile objects and image layers cover more than %d pixels in all",
                MAP_MAX_ART_PIXELS);
}

static bool make_art(struct object_art_set *set, const struct map_def *def,
                     const struct object_transform *transform, const struct image *source,
                     struct art **art, struct fault *fault) {
    struct image_fit fit =
        image_fit_of(map_def_tileset_of(def, transform->cell), transform, source);
    struct box box = bounds_of(transform, &fit);
    int64_t w = box.x1 - box.x0, h = box.y1 - box.y0;
    if (max64(w, h) > IMAGE_MAX_SIDE || max64(llabs(box.x0), llabs(box.y0)) > MAP_MAX_OFFSET)
        return FAIL(fault, ISOBAKE_TOO_LARGE,
                    "the object is over %d pixels large, or offset by over %d", IMAGE_MAX_SIDE,
                    MAP_MAX_OFFSET);
    struct image image;
    if (!object_art_set_charge(set, w, h, fault))
        return false;
    if (!image_init(&image, (int32_t)w, (int32_t)h))
        return fail_no_memory(fault);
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
    return *art || fail_no_memory(fault);
}

static struct tile_animation *make_animation(struct object_art_set *set, struct map_def *def,
                                             const struct object_transform *transform,
                                             struct fault *fault) {
    const struct tile *tile = tileset_find(&def->tileset, transform->cell);
    struct art *frames[MAP_MAX_FRAMES] = {0};
    uint32_t count = tile->clock ? tile->clock->frame_count : 1, made = 0;
    for (; made < count; made++) {
        const struct tile *shown =
            tile->clock ? tileset_find(&def->tileset, tile->frame_ids[made]) : tile;
        if (!make_art(set, def, transform, &shown->image, &frames[made], fault))
            break;
    }
    struct tile_animation *animation =
        made == count ? tile_animation_create(def->grid, frames, tile->clock, NULL) : NULL;
    if (made == count && !animation)
        fail_no_memory(fault);
    for (uint32_t i = 0; i < made; i++)
        art_unref(frames[i]);
    return animation;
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

static void unref_art(void *art) {
    object_art_unref(art);
}

void object_art_set_finish(struct object_art_set *set) {
    tdestroy(set->tree, unref_art);
    *set = (struct object_art_set){0};
}

static bool insert(struct object_art_set *set, struct object_art *art) {
    return tsearch(art, &set->tree, compare_transforms) && object_art_ref(art);
}

bool object_art_set_add(struct object_art_set *set, struct object_art *art) {
    if (tfind(art, &set->tree, compare_transforms))
        return true;
    for (uint32_t i = 0; i < art->animation->frame_count; i++) {
        const struct image *image = &art->animation->frames[i]->image;
        set->pixels += budget_pixels(image->w, image->h);
    }
    return insert(set, art);
}

/* A new reference. */
static struct object_art *share_art(struct object_art_set *set, struct map_def *def,
                                    const struct object_transform *transform, struct fault *fault) {
    struct object_art **known = tfind(transform, &set->tree, compare_transforms);
    if (known)
        return object_art_ref(*known);
    struct object_art *art = malloc(sizeof *art);
    if (!art) {
        fail_no_memory(fault);
        return NULL;
    }
    *art = (struct object_art){*transform, 1, make_animation(set, def, transform, fault)};
    if (art->animation && (insert(set, art) || fail_no_memory(fault)))
        return art;
    object_art_unref(art);
    return NULL;
}

/* Moves the object along one axis so that the edge of its box lies on a pixel. That changes nothing
 * at its own size, except where it is mirrored and stands exactly between two pixels. */
static double snap(double position, double before, bool mirrored) {
    double edge = position - before;
    return mirrored && edge - floor(edge) == 0.5 ? position : floor(edge + 0.5) + before;
}

/* At the origin. An object without a size has its image's. */
static struct object_transform transform_of(const struct map_object *object,
                                            const struct image *image) {
    const struct shape *shape = &object->shape;
    return (struct object_transform){.cell = object->cell,
                                     .w = shape->w != 0 ? shape->w : image->w,
                                     .h = shape->h != 0 ? shape->h : image->h,
                                     .degrees = fmod(shape->degrees, 360)};
}

struct affine object_image_to_screen(const struct map_def *def, const struct map_object *object) {
    const struct image *image = &tileset_find(&def->tileset, object->cell)->image;
    struct object_transform transform = transform_of(object, image);
    struct image_fit fit = image_fit_of(map_def_tileset_of(def, object->cell), &transform, image);
    struct affine centred = affine_moved(affine_scaling(fit.scale_x, fit.scale_y),
                                         -image->w * fit.scale_x / 2, -image->h * fit.scale_y / 2);
    return affine_then(
        affine_moved(affine_then(centred, affine_of_flips(object->cell)), fit.x, fit.y),
        affine_rotation(transform.degrees));
}

/* The order of these operations is Tiled's, and decides how a half pixel rounds. */
static void locate(const struct map_def *def, const struct layer *layer, struct map_object *object,
                   struct object_transform *transform) {
    isobake_grid grid = def->grid;
    isobake_point at = {object->shape.x, object->shape.y};
    if (def->stagger == STAGGER_NONE) {
        at = object->position = (isobake_point){at.x / grid.tile_h, at.y / grid.tile_h};
        at = (isobake_point){(at.x - at.y) * grid.tile_w / 2 + def->editor_origin,
                             (at.x + at.y) * grid.tile_h / 2};
    } else {
        object->position =
            isobake_world_to_grid(grid, (isobake_point){at.x - def->editor_origin, at.y}, 0);
    }
    transform->x = at.x + layer->offset_x;
    transform->y = at.y + layer->offset_y;
}

bool place_object(struct object_art_set *set, struct map_def *def, const struct layer *layer,
                  struct map_object *object, struct fault *fault) {
    const struct image *image = &tileset_find(&def->tileset, object->cell)->image;
    struct object_transform transform = transform_of(object, image);
    locate(def, layer, object, &transform);
    bool plain = transform.w == image->w && transform.h == image->h && transform.degrees == 0;
    bool crowded = set->pixels > EXACT_ART_PIXELS;
    set->has_snapped |= crowded && !plain;
    if (plain || crowded) {
        const struct editor_tileset *tileset = map_def_tileset_of(def, transform.cell);
        transform.x = snap(transform.x, transform.w * tileset->align_x,
                           plain && transform.cell & CELL_FLIP_X);
        transform.y = snap(transform.y, transform.h * tileset->align_y,
                           plain && transform.cell & CELL_FLIP_Y);
    }

    /* Rounding what is left makes positions that differ only by a rounding error equal. */
    double x = floor(transform.x), y = floor(transform.y);
    transform.x = round((transform.x - x) * 65536) / 65536;
    transform.y = round((transform.y - y) * 65536) / 65536;
    object->art_x = (int64_t)x - def->editor_origin;
    object->art_y = (int64_t)y;
    object->art = share_art(set, def, &transform, fault);
    return object->art != NULL;
}
