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

bool object_art_set_charge(struct object_art_set *set, int64_t w, int64_t h, struct fault *fault) {
    set->pixels += budget_pixels(w, h);
    return set->pixels <= MAP_MAX_ART_PIXELS ||
           FAIL(fault, ISOBAKE_TOO_LARGE,
                "tile objects and image layers cover more than %d pixels in all",
                MAP_MAX_ART_PIXELS);
}

static struct image_fit fit_of(const struct map_def *def, const struct object_transform *transform,
                               const struct image *image) {
    const struct editor_tileset *tileset = map_def_tileset_of(def, transform->cell);
    struct image_style style = {tileset->offset_x, tileset->offset_y, tileset->align_x,
                                tileset->align_y, tileset->keeps_aspect};
    return image_fit_of(&style, transform, image);
}

static bool charge_frames(struct object_art_set *set, const struct map_def *def,
                          const struct object_transform *transform, struct fault *fault) {
    const struct tile *tile = tileset_find(&def->tileset, transform->cell);
    for (uint32_t i = 0; i < tile_frame_count(tile); i++) {
        struct image_fit fit = fit_of(def, transform, &tile_frame(&def->tileset, tile, i)->image);
        struct box box;
        if (!image_fit_bounds(&fit, transform, &box, fault) ||
            !object_art_set_charge(set, box.x1 - box.x0, box.y1 - box.y0, fault))
            return false;
    }
    return true;
}

static bool paint_frame(struct map_def *def, const struct object_transform *transform,
                        const struct tile *shown, struct art **art, struct fault *fault) {
    struct image_fit fit = fit_of(def, transform, &shown->image);
    struct image source;
    struct box box;
    if (!image_fit_bounds(&fit, transform, &box, fault) ||
        !tile_read_image(&def->tileset, shown, &source, fault))
        return false;
    *art = image_fit_paint(&fit, transform, &source, box);
    return *art || fail_no_memory(fault);
}

bool object_art_paint(struct object_art *art, struct map_def *def, struct fault *fault) {
    if (art->animation)
        return true;
    const struct tile *tile = tileset_find(&def->tileset, art->transform.cell);
    struct art *frames[MAP_MAX_FRAMES] = {0};
    uint32_t count = tile_frame_count(tile), made = 0;
    while (made < count && paint_frame(def, &art->transform, tile_frame(&def->tileset, tile, made),
                                       &frames[made], fault))
        made++;
    if (made == count)
        art->animation = tile_animation_share(
            tile_animation_create(def->grid, frames, tile->clock, NULL), def->tileset.shared);
    for (uint32_t i = 0; i < made; i++)
        art_unref(frames[i]);
    return made == count && (art->animation || fail_no_memory(fault));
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
static struct object_art *share_art(struct object_art_set *set, const struct map_def *def,
                                    const struct object_transform *transform, struct fault *fault) {
    struct object_art **known = tfind(transform, &set->tree, compare_transforms);
    if (known)
        return object_art_ref(*known);
    struct object_art *art = malloc(sizeof *art);
    if (!art) {
        fail_no_memory(fault);
        return NULL;
    }
    *art = (struct object_art){*transform, .references = 1};
    if (charge_frames(set, def, transform, fault) && (insert(set, art) || fail_no_memory(fault)))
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

/* The object's transform, placed at the origin. An object without a size has its image's. */
static struct object_transform transform_of(const struct map_object *object,
                                            const struct image *image) {
    const struct shape *shape = &object->shape;
    return (struct object_transform){.cell = object->cell,
                                     .w = shape->w != 0 ? shape->w : image->w,
                                     .h = shape->h != 0 ? shape->h : image->h,
                                     .degrees = fmod(shape->degrees, 360)};
}

isobake_point object_foot_on_screen(const struct map_def *def, const struct map_object *object) {
    const struct tile *tile = tileset_find(&def->tileset, object->cell);
    if (!tile)
        return (isobake_point){0, 0};
    const struct editor_tileset *tileset = map_def_tileset_of(def, object->cell);
    struct object_transform box = transform_of(object, &tile->image);
    struct affine turn = affine_rotation(box.degrees);
    return affine_direction(
        &turn, (isobake_point){box.w * (0.5 - tileset->align_x), box.h * (1 - tileset->align_y)});
}

struct affine object_image_to_screen(const struct map_def *def, const struct map_object *object) {
    const struct image *image = &tileset_find(&def->tileset, object->cell)->image;
    struct object_transform transform = transform_of(object, image);
    struct image_fit fit = fit_of(def, &transform, image);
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

static bool is_plain(const struct tileset *set, const struct object_transform *transform) {
    const struct tile *tile = tileset_find(set, transform->cell);
    for (uint32_t i = 0; i < tile_frame_count(tile); i++) {
        const struct image *image = &tile_frame(set, tile, i)->image;
        if (transform->w != image->w || transform->h != image->h)
            return false;
    }
    return transform->degrees == 0;
}

bool plan_object(struct object_art_set *set, const struct map_def *def, const struct layer *layer,
                 struct map_object *object, struct fault *fault) {
    const struct image *image = &tileset_find(&def->tileset, object->cell)->image;
    struct object_transform transform = transform_of(object, image);
    locate(def, layer, object, &transform);
    bool plain = is_plain(&def->tileset, &transform);
    bool crowded = set->pixels > EXACT_ART_PIXELS;
    set->has_snapped |= crowded && !plain;
    if (plain || crowded) {
        const struct editor_tileset *tileset = map_def_tileset_of(def, transform.cell);
        transform.x = snap(transform.x, transform.w * tileset->align_x,
                           plain && transform.cell & CELL_FLIP_X);
        transform.y = snap(transform.y, transform.h * tileset->align_y,
                           plain && transform.cell & CELL_FLIP_Y);
    }

    /* Rounding the fraction lets positions that differ only by a rounding error share art. */
    double x = floor(transform.x), y = floor(transform.y);
    transform.x = round((transform.x - x) * 65536) / 65536;
    transform.y = round((transform.y - y) * 65536) / 65536;
    object->art_x = (int64_t)x - def->editor_origin;
    object->art_y = (int64_t)y;
    object->art = share_art(set, def, &transform, fault);
    return object->art != NULL;
}
