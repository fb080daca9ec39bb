#include <isobake/curve.h>

#include "geometry/terrain_internal.h"

#include <stdlib.h>

enum { MAX_CURVE_POINTS = 1 << 24, BUCKETS_PER_POINT = 2 };

/* A point, and the straight leg from it to the next. The last leg has no length. */
struct leg {
    isobake_point start;     /* on the grid */
    isobake_point direction; /* in tiles for each world pixel travelled */
    double distance;         /* from the start of the curve, in world pixels */
    isobake_facing facing;
};

struct isobake_curve {
    isobake_grid grid;
    struct leg *legs;
    size_t count, capacity;

    /* The length is cut into equal buckets, so that a sample goes straight to its leg. Each has the
     * last leg that starts in an earlier bucket, or else the first. */
    uint32_t *buckets;
    double buckets_per_pixel;
};

isobake_facing isobake_facing_of(isobake_point direction) {
    static const isobake_facing by_step[3][3] = {
        {ISOBAKE_NORTH, ISOBAKE_NORTH_EAST, ISOBAKE_EAST},
        {ISOBAKE_NORTH_WEST, ISOBAKE_SOUTH, ISOBAKE_SOUTH_EAST},
        {ISOBAKE_WEST, ISOBAKE_SOUTH_WEST, ISOBAKE_SOUTH}};
    if (!point_is_finite(direction))
        return ISOBAKE_SOUTH;
    /* The tangent of a sixteenth of a turn. */
    double slight = (sqrt(2) - 1) * fmax(fabs(direction.x), fabs(direction.y));
    return by_step[1 + (direction.y > slight) - (direction.y < -slight)]
                  [1 + (direction.x > slight) - (direction.x < -slight)];
}

isobake_status isobake_curve_create(isobake_grid grid, size_t max_points, isobake_curve **curve) {
    *curve = NULL;
    if (!max_points || max_points > MAX_CURVE_POINTS)
        return max_points ? ISOBAKE_TOO_LARGE : ISOBAKE_BAD_REQUEST;
    isobake_curve *made = malloc(sizeof *made);
    if (!made)
        return ISOBAKE_NO_MEMORY;
    *made = (isobake_curve){
        .grid = grid,
        .legs = malloc(max_points * sizeof *made->legs),
        .capacity = max_points,
        .buckets = malloc((max_points * BUCKETS_PER_POINT + 2) * sizeof *made->buckets)};
    if (!made->legs || !made->buckets) {
        isobake_curve_destroy(made);
        return ISOBAKE_NO_MEMORY;
    }
    *curve = made;
    return ISOBAKE_OK;
}

void isobake_curve_destroy(isobake_curve *curve) {
    if (!curve)
        return;
    free(curve->legs);
    free(curve->buckets);
    free(curve);
}

static isobake_point difference(isobake_point a, isobake_point b) {
    return (isobake_point){a.x - b.x, a.y - b.y};
}

static double dot(isobake_point a, isobake_point b) {
    return a.x * b.x + a.y * b.y;
}

static void extend(isobake_curve *curve, isobake_point position) {
    struct leg end = {.start = position, .facing = ISOBAKE_SOUTH};
    if (curve->count) {
        struct leg *last = &curve->legs[curve->count - 1];
        isobake_point run = difference(position, last->start);
        isobake_point world = isobake_grid_to_world(curve->grid, run, 0);
        double length = sqrt(dot(world, world));
        if (length == 0)
            return;
        last->direction = (isobake_point){run.x / length, run.y / length};
        last->facing = end.facing = isobake_facing_of(run);
        end.distance = last->distance + length;
    }
    curve->legs[curve->count++] = end;
}

static size_t bucket_of(const isobake_curve *curve, double distance) {
    return (size_t)(distance * curve->buckets_per_pixel);
}

static void fill_buckets(isobake_curve *curve) {
    double length = isobake_curve_length(curve);
    curve->buckets_per_pixel = length > 0 ? (double)(curve->count * BUCKETS_PER_POINT) / length : 0;
    uint32_t leg = 0;
    for (size_t bucket = 0; bucket <= bucket_of(curve, length) + 1; bucket++) {
        while (leg + 1 < curve->count && bucket_of(curve, curve->legs[leg + 1].distance) < bucket)
            leg++;
        curve->buckets[bucket] = leg;
    }
}

typedef isobake_point position_reader(const void *items, size_t index);

static isobake_status lay(isobake_curve *curve, const void *items, size_t count,
                          position_reader *read) {
    if (!items || !count)
        return ISOBAKE_BAD_REQUEST;
    if (count > curve->capacity)
        return ISOBAKE_TOO_LARGE;
    for (size_t i = 0; i < count; i++)
        if (!position_is_on_grid(read(items, i)))
            return ISOBAKE_BAD_REQUEST;
    curve->count = 0;
    for (size_t i = 0; i < count; i++)
        extend(curve, read(items, i));
    fill_buckets(curve);
    return ISOBAKE_OK;
}

static isobake_point read_centre(const void *items, size_t index) {
    const isobake_tile *tiles = items;
    return (isobake_point){tiles[index].x + 0.5, tiles[index].y + 0.5};
}

static isobake_point read_point(const void *items, size_t index) {
    return ((const isobake_point *)items)[index];
}

isobake_status isobake_curve_set_tiles(isobake_curve *curve, const isobake_tile *tiles,
                                       size_t count) {
    return lay(curve, tiles, count, read_centre);
}

isobake_status isobake_curve_set_points(isobake_curve *curve, const isobake_point *positions,
                                        size_t count) {
    return lay(curve, positions, count, read_point);
}

double isobake_curve_length(const isobake_curve *curve) {
    return curve->count ? curve->legs[curve->count - 1].distance : 0;
}

static double limited(double value, double most) {
    return value > most ? most : value > 0 ? value : 0;
}

static isobake_pose pose_on(const isobake_curve *curve, const struct leg *leg, double distance) {
    double along = distance - leg->distance;
    isobake_point position = {leg->start.x + leg->direction.x * along,
                              leg->start.y + leg->direction.y * along};
    return (isobake_pose){position, isobake_grid_to_world(curve->grid, position, 0), distance,
                          leg->facing};
}

isobake_status isobake_curve_sample(const isobake_curve *curve, double distance,
                                    isobake_pose *pose) {
    if (!curve->count || !isfinite(distance))
        return ISOBAKE_BAD_REQUEST;
    distance = limited(distance, isobake_curve_length(curve));
    const uint32_t *bucket = &curve->buckets[bucket_of(curve, distance)];
    uint32_t first = bucket[0], last = bucket[1];
    while (first < last) {
        uint32_t middle = last - (last - first) / 2;
        if (curve->legs[middle].distance <= distance)
            first = middle;
        else
            last = middle - 1;
    }
    *pose = pose_on(curve, &curve->legs[first], distance);
    return ISOBAKE_OK;
}

isobake_status isobake_curve_project(const isobake_curve *curve, isobake_point world,
                                     isobake_pose *pose) {
    if (!curve->count || !point_is_finite(world))
        return ISOBAKE_BAD_REQUEST;
    double least = INFINITY;
    *pose = pose_on(curve, curve->legs, 0);
    for (const struct leg *leg = curve->legs; leg + 1 < curve->legs + curve->count; leg++) {
        isobake_point offset = difference(world, isobake_grid_to_world(curve->grid, leg->start, 0));
        double along = dot(offset, isobake_grid_to_world(curve->grid, leg->direction, 0));
        isobake_pose nearest =
            pose_on(curve, leg, leg->distance + limited(along, leg[1].distance - leg->distance));
        isobake_point miss = difference(world, nearest.world);
        if (dot(miss, miss) < least) {
            least = dot(miss, miss);
            *pose = nearest;
        }
    }
    return ISOBAKE_OK;
}
