#include "geometry/light_map.h"

#include "base/array.h"
#include "base/hash.h"
#include "geometry/terrain_internal.h"

#include <math.h>
#include <stdlib.h>

enum { LANES = LATTICE_ALIGNMENT, FULL = 256, CHANNELS = 3, MAX_ROWS_OF_HILLS = 1024 };

/* Eight neighbours in a row. Weights go up to FULL, so a product with a channel fits. */
typedef uint16_t lanes __attribute__((vector_size(2 * LANES), aligned(2), may_alias));

_Static_assert((ISOBAKE_MAX_LIGHTS + 1) * 255 <= UINT16_MAX, "the sum of all lights fits a lane");

/* One light's share of the lattice, apart from its colour. */
struct light_patch {
    struct light_source source;
    uint64_t shadows_key, weights_key; /* of all that they were made from */
    struct shadow_map shadows;
    struct box points;
    uint16_t *weights;
    size_t capacity;
};

struct light_cache {
    struct light_lattice lattice;
    struct box points; /* those whose ground shows: the lattice's own, unless there are hills */
    uint64_t points_key, fog_key;
    uint32_t ambient;
    const isobake_fog *fog;

    struct light_patch *patches;
    size_t patch_count, patch_capacity;
    struct light_reach {
        float x, y, radius2;       /* from `origin` */
    } reaches[ISOBAKE_MAX_LIGHTS]; /* kept apart, for light_map_color() to scan */
    isobake_point origin;

    float *ground_rows;    /* with hills: from lattice_find_ground() */
    uint16_t *fog_weights; /* of `points` */
    uint16_t *sums;        /* of `points`, a plane for each channel */
    uint32_t *pixels;      /* of `points`, and then with hills of the lattice */
    size_t ground_capacity, fog_capacity, sum_capacity, pixel_capacity;
};

void light_map_finish(struct light_map *map) {
    struct light_cache *cache = map->cache;
    *map = (struct light_map){0};
    if (!cache)
        return;
    for (size_t i = 0; i < cache->patch_capacity; i++)
        free(cache->patches[i].weights);
    free(cache->patches);
    free(cache->ground_rows);
    free(cache->fog_weights);
    free(cache->sums);
    free(cache->pixels);
    free(cache);
}

size_t light_map_bytes(const struct light_map *map) {
    const struct light_cache *cache = map->cache;
    if (!cache)
        return 0;
    size_t weights = cache->fog_capacity + cache->sum_capacity;
    for (size_t i = 0; i < cache->patch_capacity; i++)
        weights += cache->patches[i].capacity;
    return sizeof *cache + cache->patch_capacity * sizeof *cache->patches +
           weights * sizeof(uint16_t) + cache->ground_capacity * sizeof(float) +
           cache->pixel_capacity * sizeof(uint32_t);
}

static bool has_hills(const struct light_view *view) {
    return view->ground && (view->ground->source.lowest || view->ground->source.highest);
}

static bool find_points(struct light_cache *cache, const struct light_view *view) {
    struct light_lattice lattice = light_lattice_over(view->grid, view->world, view->zoom);
    uint64_t key = hash_bytes(hash_with(has_hills(view), has_hills(view) ? view->version : 0),
                              &lattice, sizeof lattice);
    size_t count = box_area(lattice.points);
    if (key == cache->points_key)
        return true;
    if (has_hills(view) && !ARRAY_RESERVE(cache->ground_rows, cache->ground_capacity, count))
        return false;
    cache->lattice = lattice;
    cache->points = lattice.points;
    cache->points_key = key;
    if (!has_hills(view))
        return true;

    lattice_find_ground(&lattice, view->ground, cache->ground_rows);
    int64_t first = INT64_MAX, last = INT64_MIN;
    for (size_t i = 0; i < count; i++) {
        first = min64(first, whole_below(cache->ground_rows[i]));
        last = max64(last, whole_below(cache->ground_rows[i]) + 1);
    }
    cache->points.y0 = lattice.points.y0 + first;
    cache->points.y1 =
        lattice.points.y0 +
        min64(last + 1, first + lattice.points.y1 - lattice.points.y0 + MAX_ROWS_OF_HILLS);
    return true;
}

/* For 0 or more. Unlike lrintf() it needs no call. */
static uint16_t rounded(float value) {
    return (uint16_t)(((int32_t)(2 * value) + 1) >> 1);
}

/* 1 at a light, and 0 with no edge at its radius. Both distances are squared. */
static float falloff(float distance2, float radius2) {
    float left = 1 - distance2 / radius2;
    return left * left;
}

static struct box points_in_reach(const struct light_cache *cache,
                                  const struct light_source *source) {
    double step = cache->lattice.step, reach = source->radius * M_SQRT2 / step;
    double i = (source->x - source->y) / step, j = (source->x + source->y) / step;
    struct box box = {
        floor_div(whole_below(i - reach) + 1, LANES) * LANES, whole_below(j - reach) + 1,
        ceil_div(whole_below(i + reach) + 1, LANES) * LANES, whole_below(j + reach) + 1};
    box = box_intersection(box, cache->points);
    return box_is_empty(box) ? (struct box){0} : box;
}

static void weigh_points(struct light_patch *patch, const struct light_lattice *lattice) {
    struct box points = patch->points;
    float radius2 = (float)(patch->source.radius * patch->source.radius),
          step = (float)lattice->step / 2;
    uint16_t *weight = patch->weights;
    for (int64_t j = points.y0; j < points.y1; j++) {
        isobake_point first = lattice_place(lattice, points.x0, (double)j);
        float x = (float)(first.x - patch->source.x), y = (float)(first.y - patch->source.y);
        for (int i = 0; i < points.x1 - points.x0; i++) {
            float dx = x + (float)i * step, dy = y - (float)i * step, distance2 = dx * dx + dy * dy;
            float lit = distance2 < radius2
                            ? falloff(distance2, radius2) * shadow_map_at(&patch->shadows, dx, dy)
                            : 0;
            *weight++ = rounded(lit * FULL);
        }
    }
}

static bool update_patch(struct light_cache *cache, struct light_patch *patch,
                         const struct light_source *source, const struct light_view *view) {
    double shape[] = {source->x, source->y, source->radius};
    uint64_t key =
        hash_bytes(view->blockers.blocks ? hash_with(1, view->version) : 0, shape, sizeof shape);
    if (key != patch->shadows_key)
        shadow_map_cast(&patch->shadows, source, &view->blockers);
    patch->shadows_key = key;
    patch->source = *source;

    struct box points = points_in_reach(cache, source);
    key = hash_bytes(hash_bytes(key, &points, sizeof points), &cache->lattice.step, sizeof(double));
    if (key == patch->weights_key)
        return true;
    if (!ARRAY_RESERVE(patch->weights, patch->capacity, box_area(points)))
        return false;
    patch->points = points;
    patch->weights_key = key;
    weigh_points(patch, &cache->lattice);
    return true;
}

/* Of the cells that the points can be near. It is never equal to `former` where looking at them all
 * would take longer than weighing the points again. */
static uint64_t hash_fog(const struct light_cache *cache, uint64_t former) {
    const isobake_fog *fog = cache->fog;
    struct box points = cache->points;
    if (!fog)
        return cache->points_key;
    struct box cells = {
        whole_below(lattice_place(&cache->lattice, points.x0, (double)points.y0).x) - 1,
        whole_below(lattice_place(&cache->lattice, points.x1, (double)points.y0).y) - 1,
        whole_below(lattice_place(&cache->lattice, points.x1, (double)points.y1).x) + 2,
        whole_below(lattice_place(&cache->lattice, points.x0, (double)points.y1).y) + 2};
    cells = box_intersection(cells, box_moved((struct box){0, 0, fog->w, fog->h}, fog->x, fog->y));
    if (box_area(cells) > 64 * box_area(points))
        return hash_with(former, 0);
    uint64_t hash = hash_bytes(cache->points_key, &cells, sizeof cells);
    for (int64_t y = cells.y0; cells.x0 < cells.x1 && y < cells.y1; y++)
        hash = hash_bytes(hash, fog->cells + (y - fog->y) * fog->w + (cells.x0 - fog->x),
                          (size_t)(cells.x1 - cells.x0));
    return hash;
}

static bool update_fog(struct light_cache *cache) {
    uint64_t key = hash_fog(cache, cache->fog_key);
    struct box points = cache->points;
    if (key == cache->fog_key)
        return true;
    if (!ARRAY_RESERVE(cache->fog_weights, cache->fog_capacity, box_area(points)))
        return false;
    cache->fog_key = key;
    uint16_t *weight = cache->fog_weights;
    for (int64_t j = points.y0; j < points.y1; j++)
        for (int64_t i = points.x0; i < points.x1; i++)
            *weight++ =
                cache->fog
                    ? rounded(FULL * fog_brightness(cache->fog,
                                                    lattice_place(&cache->lattice, i, (double)j)))
                    : FULL;
    return true;
}

static uint16_t channel_of(uint32_t color, int channel) {
    return color >> 8 * channel & 0xff;
}

static lanes weighed(lanes values, lanes weights) {
    return (values * weights + FULL / 2) >> 8;
}

static void add_patch(const struct light_cache *cache, const struct light_patch *patch,
                      int channel) {
    struct box all = cache->points, points = patch->points;
    const lanes *weights = (const lanes *)patch->weights;
    lanes color = (lanes){0} + channel_of(patch->source.color, channel);
    uint16_t *plane = cache->sums + (size_t)channel * box_area(all);
    for (int64_t j = points.y0; j < points.y1; j++) {
        lanes *sums = (lanes *)(plane + (j - all.y0) * (all.x1 - all.x0) + points.x0 - all.x0);
        for (int64_t i = 0; i < (points.x1 - points.x0) / LANES; i++)
            sums[i] += weighed(color, *weights++);
    }
}

static lanes finish_channel(const struct light_cache *cache, const lanes *sums, int channel,
                            lanes fog) {
    lanes sum = *sums + channel_of(cache->ambient, channel);
    return weighed((sum | (lanes)(sum >> 8 != 0)) & 0xff, fog);
}

static void add_up(struct light_cache *cache) {
    size_t count = box_area(cache->points) / LANES;
    const lanes *sums = (const lanes *)cache->sums, *fog = (const lanes *)cache->fog_weights;
    lanes *out = (lanes *)cache->pixels;
    memset(cache->sums, 0, CHANNELS * count * sizeof(lanes));
    for (size_t i = 0; i < cache->patch_count; i++)
        for (int channel = 0; channel < CHANNELS; channel++)
            add_patch(cache, &cache->patches[i], channel);
    for (size_t i = 0; i < count; i++) {
        lanes red_green = finish_channel(cache, sums + i, 0, fog[i]) |
                          finish_channel(cache, sums + count + i, 1, fog[i]) << 8;
        lanes blue_alpha = finish_channel(cache, sums + 2 * count + i, 2, fog[i]) | 0xff00;
        *out++ = __builtin_shufflevector(red_green, blue_alpha, 0, 8, 1, 9, 2, 10, 3, 11);
        *out++ = __builtin_shufflevector(red_green, blue_alpha, 4, 12, 5, 13, 6, 14, 7, 15);
    }
}

static uint32_t mix_colors(uint32_t a, uint32_t b, uint32_t weight) {
    uint32_t even = (a & 0x00ff00ff) * (FULL - weight) + (b & 0x00ff00ff) * weight;
    uint32_t odd = (a >> 8 & 0x00ff00ff) * (FULL - weight) + (b >> 8 & 0x00ff00ff) * weight;
    return (even >> 8 & 0x00ff00ff) | (odd & 0xff00ff00);
}

/* Moves each point's light to where its ground shows. */
static void drape_over_hills(const struct light_cache *cache, uint32_t *out) {
    struct box shown = cache->lattice.points, all = cache->points;
    int64_t w = all.x1 - all.x0, last = (all.y1 - all.y0 - 1) * FULL - 1;
    const float *row = cache->ground_rows;
    for (int64_t j = shown.y0; j < shown.y1; j++) {
        for (int64_t i = 0; i < w; i++) {
            int64_t at = clamp64((int64_t)(*row++ * FULL) + (shown.y0 - all.y0) * FULL, 0, last);
            const uint32_t *upper = cache->pixels + at / FULL * w + i;
            *out++ = mix_colors(upper[0], upper[w], (uint32_t)(at % FULL));
        }
    }
}

static bool update_lights(struct light_cache *cache, const struct lighting *lighting,
                          const struct light_view *view) {
    cache->ambient = lighting->has_light ? lighting->ambient : COLOR_WHITE;
    cache->patch_count = lighting->source_count;
    cache->origin = lattice_place(&cache->lattice, cache->points.x0, (double)cache->points.y0);
    if (!ARRAY_RESERVE(cache->patches, cache->patch_capacity, cache->patch_count))
        return false;
    for (size_t i = 0; i < cache->patch_count; i++) {
        const struct light_source *source = &lighting->sources[i];
        cache->reaches[i] = (struct light_reach){(float)(source->x - cache->origin.x),
                                                 (float)(source->y - cache->origin.y),
                                                 (float)(source->radius * source->radius)};
        if (!update_patch(cache, &cache->patches[i], source, view))
            return false;
    }
    return true;
}

bool light_map_update(struct light_map *map, const struct lighting *lighting,
                      const struct light_view *view) {
    if (!map->cache && !(map->cache = calloc(1, sizeof *map->cache)))
        return false;
    struct light_cache *cache = map->cache;
    cache->fog = lighting->fog;
    if (!find_points(cache, view) || !update_lights(cache, lighting, view) || !update_fog(cache))
        return false;
    uint64_t hash = hash_with(cache->fog_key, cache->ambient);
    for (size_t i = 0; i < cache->patch_count; i++)
        if (!box_is_empty(cache->patches[i].points))
            hash = hash_with(hash ^ cache->patches[i].weights_key, cache->patches[i].source.color);
    if (hash == map->hash)
        return true;

    struct box shown = cache->lattice.points;
    isobake_point spacing = cache->lattice.spacing;
    size_t count = box_area(cache->points), draped = has_hills(view) ? box_area(shown) : 0;
    map->hash = 0;
    if (!ARRAY_RESERVE(cache->sums, cache->sum_capacity, CHANNELS * count) ||
        !ARRAY_RESERVE(cache->pixels, cache->pixel_capacity, count + draped))
        return false;
    add_up(cache);
    if (draped)
        drape_over_hills(cache, cache->pixels + count);
    map->pixels = cache->pixels + (draped ? count : 0);
    map->w = (int32_t)(shown.x1 - shown.x0);
    map->h = (int32_t)(shown.y1 - shown.y0);
    map->world =
        (isobake_rect){((double)shown.x0 - 0.5) * spacing.x, ((double)shown.y0 - 0.5) * spacing.y,
                       map->w * spacing.x, map->h * spacing.y};
    map->hash = hash;
    return true;
}

/* From a light to the nearest part of [start, start + length], along one axis. */
static float gap_to(double light, double start, double length) {
    return (float)(light < start            ? start - light
                   : light > start + length ? start + length - light
                                            : 0);
}

/* Shadows are looked up at the footprint's nearest point, so a wall is not in its own. */
uint32_t light_map_color(const struct light_map *map, isobake_footprint footprint) {
    const struct light_cache *cache = map->cache;
    float fog = cache->fog ? fog_brightness_of(cache->fog, footprint) : 1, sums[CHANNELS] = {0};
    isobake_point middle = footprint_middle(footprint);
    float x = (float)(middle.x - cache->origin.x), y = (float)(middle.y - cache->origin.y);
    for (size_t i = 0, count = fog > 0 ? cache->patch_count : 0; i < count; i++) {
        struct light_reach reach = cache->reaches[i];
        float distance2 = (x - reach.x) * (x - reach.x) + (y - reach.y) * (y - reach.y);
        if (distance2 >= reach.radius2)
            continue;
        const struct light_patch *patch = &cache->patches[i];
        float lit =
            falloff(distance2, reach.radius2) *
            shadow_map_at(&patch->shadows, gap_to(patch->source.x, footprint.x, footprint.w),
                          gap_to(patch->source.y, footprint.y, footprint.d));
        for (int channel = 0; channel < CHANNELS; channel++)
            sums[channel] += lit * (float)channel_of(patch->source.color, channel);
    }
    uint32_t color = 0xff000000u;
    for (int channel = 0; channel < CHANNELS; channel++) {
        float sum = sums[channel] + (float)channel_of(cache->ambient, channel);
        color |= (uint32_t)rounded((sum < 255 ? sum : 255) * fog) << 8 * channel;
    }
    return color;
}
