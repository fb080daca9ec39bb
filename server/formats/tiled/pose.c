/* The art of tile objects: stretched, flipped and turned by nearest neighbour, as Tiled does it. */
#include "formats/tiled/loader.h"

#include "base/array.h"
#include "formats/decode.h"

#include <math.h>
#include <search.h>
#include <stdlib.h>

enum {
    /* A stretched or turned object's art depends on where in a pixel it stands, so few can share
     * it. Beyond this much art they stand on whole pixels. */
    EXACT_ART_PIXELS = 1 << 25
};

/* The pose's position is within the pixel that is the look's anchor. */
struct shared_look {
    struct pose pose;
    const struct look *look;
};

/* An image's place around the object's position, before the turn. */
struct placing {
    double x, y; /* the centre */
    double scale_x, scale_y;
    double half_w, half_h;
    double cos, sin;
};

static struct placing placing_of(const struct sheet *sheet, const struct pose *pose,
                                 const struct image *image) {
    struct placing p = {.scale_x = pose->w / image->w, .scale_y = pose->h / image->h};
    if (sheet->keeps_aspect)
        p.scale_x = p.scale_y = fmin(p.scale_x, p.scale_y);
    p.x = pose->w * (0.5 - sheet->align_x) + sheet->offset_x * p.scale_x;
    p.y = pose->h * (0.5 - sheet->align_y) + sheet->offset_y * p.scale_y;
    p.half_w = fabs(image->w * p.scale_x) / 2;
    p.half_h = fabs(image->h * p.scale_y) / 2;
    if (pose->cell & CELL_TRANSPOSE) {
        double swapped = p.half_w;
        p.half_w = p.half_h;
        p.half_h = swapped;
        p.x += (pose->h - pose->w) / 2;
        p.y += (pose->h - pose->w) / 2;
    }
    p.cos = cos(pose->degrees * M_PI / 180);
    p.sin = sin(pose->degrees * M_PI / 180);
    if (fmod(pose->degrees, 90) == 0) {
        p.cos = round(p.cos);
        p.sin = round(p.sin);
    }
    return p;
}

static struct box bounds_of(const struct pose *pose, const struct placing *p) {
    double x = pose->x + p->x * p->cos - p->y * p->sin, y = pose->y + p->x * p->sin + p->y * p->cos;
    double reach_x = p->half_w * fabs(p->cos) + p->half_h * fabs(p->sin);
    double reach_y = p->half_w * fabs(p->sin) + p->half_h * fabs(p->cos);
    return (struct box){(int64_t)floor(x - reach_x), (int64_t)floor(y - reach_y),
                        (int64_t)ceil(x + reach_x), (int64_t)ceil(y + reach_y)};
}

/* The image's pixel under a point that is measured from the object's position. A point on the line
 * between two pixels takes the first of them. */
static uint32_t sample(const struct image *image, uint32_t cell, const struct placing *p, double x,
                       double y) {
    const double nudge = 1e-7;
    double u = x * p->cos + y * p->sin - p->x, v = y * p->cos - x * p->sin - p->y;
    u = cell & CELL_FLIP_X ? -u : u;
    v = cell & CELL_FLIP_Y ? -v : v;
    double column = (cell & CELL_TRANSPOSE ? v : u) / p->scale_x + image->w / 2.0 - nudge;
    double row = (cell & CELL_TRANSPOSE ? u : v) / p->scale_y + image->h / 2.0 - nudge;
    bool inside = column >= 0 && column < image->w && row >= 0 && row < image->h;
    return inside ? image_row(image, (int64_t)row)[(size_t)column] : 0;
}

static bool make_art(struct loader *loader, const struct element *object, const struct pose *pose,
                     const struct image *source, struct art **art) {
    struct placing placing = placing_of(sheet_of(loader, pose->cell), pose, source);
    struct box box = bounds_of(pose, &placing);
    int64_t w = box.x1 - box.x0, h = box.y1 - box.y0;
    if (max64(w, h) > IMAGE_MAX_SIDE || max64(llabs(box.x0), llabs(box.y0)) > PLAN_MAX_OFFSET)
        return FAIL_AT(object, loader->fault, ISOBAKE_TOO_LARGE,
                       "the object is over %d pixels large, or offset by over %d", IMAGE_MAX_SIDE,
                       PLAN_MAX_OFFSET);
    struct image image;
    if (!loader_charge_art(loader, object, w, h))
        return false;
    if (!image_init(&image, (int32_t)w, (int32_t)h))
        return fail_no_memory(loader->fault);
    for (int64_t y = 0; y < h; y++)
        for (int64_t x = 0; x < w; x++)
            image_row(&image, y)[x] =
                sample(source, pose->cell, &placing, (double)(box.x0 + x) + 0.5 - pose->x,
                       (double)(box.y0 + y) + 0.5 - pose->y);
    *art = art_create(&image, (int32_t)box.x0, (int32_t)box.y0);
    image_finish(&image);
    return *art || fail_no_memory(loader->fault);
}

static bool make_look(struct loader *loader, const struct element *object,
                      struct shared_look *shared) {
    const struct tileset *set = &loader->plan->tileset;
    const struct tile *tile = tileset_find(set, shared->pose.cell);
    struct art *frames[TILED_MAX_FRAMES];
    uint32_t count = tile->clock ? tile->clock->frame_count : 1, made = 0;
    for (; made < count; made++) {
        const struct tile *shown = tile->clock ? tileset_find(set, tile->frame_ids[made]) : tile;
        if (!make_art(loader, object, &shared->pose, &shown->image, &frames[made]))
            break;
    }
    struct look *look = made == count ? look_create(set->grid, frames, tile->clock, NULL) : NULL;
    for (uint32_t i = 0; i < made; i++)
        art_unref(frames[i]);
    shared->look = look;
    return made == count && plan_keep_look(loader->plan, look, loader->fault);
}

static int compare_poses(const void *left, const void *right) {
    const struct pose *a = left, *b = right;
    const double differences[] = {
        (double)a->cell - b->cell, a->x - b->x, a->y - b->y, a->w - b->w, a->h - b->h,
        a->degrees - b->degrees};
    for (size_t i = 0; i < COUNT_OF(differences); i++)
        if (differences[i] != 0)
            return differences[i] < 0 ? -1 : 1;
    return 0;
}

static const struct look *share_look(struct loader *loader, const struct element *object,
                                     const struct pose *pose) {
    struct shared_look **known = tfind(pose, &loader->looks, compare_poses);
    if (known)
        return (*known)->look;
    struct shared_look *shared = malloc(sizeof *shared);
    if (shared)
        shared->pose = *pose;
    if (!shared || !tsearch(shared, &loader->looks, compare_poses)) {
        free(shared);
        fail_no_memory(loader->fault);
        return NULL;
    }
    return make_look(loader, object, shared) ? shared->look : NULL;
}

/* Moves the object so that the corner of its box lies on a pixel. */
static void snap(const struct sheet *sheet, struct pose *pose) {
    double left = pose->w * sheet->align_x, above = pose->h * sheet->align_y;
    pose->x = floor(pose->x - left + 0.5) + left;
    pose->y = floor(pose->y - above + 0.5) + above;
}

bool pose_decal(struct loader *loader, const struct element *object, struct pose pose,
                struct decal *decal) {
    const struct image *image = &tileset_find(&loader->plan->tileset, pose.cell)->image;
    pose.w = pose.w != 0 ? pose.w : image->w;
    pose.h = pose.h != 0 ? pose.h : image->h;
    pose.degrees = fmod(pose.degrees, 360);
    bool plain = pose.w == image->w && pose.h == image->h && pose.degrees == 0;
    bool crowded = loader->art_pixels > EXACT_ART_PIXELS;
    if (crowded && !plain)
        loader_warn(loader, WARNING_SNAPPED_OBJECTS, object,
                    "to save memory, stretched and turned objects from here on stand on whole "
                    "pixels");
    if (plain || crowded)
        snap(sheet_of(loader, pose.cell), &pose);

    /* Rounding what is left makes positions that differ only by a rounding error equal. */
    double x = floor(pose.x), y = floor(pose.y);
    pose.x = round((pose.x - x) * 65536) / 65536;
    pose.y = round((pose.y - y) * 65536) / 65536;
    decal->x = (int64_t)x - loader->editor_origin;
    decal->y = (int64_t)y;
    decal->look = share_look(loader, object, &pose);
    return decal->look != NULL;
}
