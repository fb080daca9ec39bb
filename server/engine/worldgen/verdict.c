/* Interval arithmetic, step for step beside generator_sample(). Every step there is monotonic, its
 * rounding included, so the ends of a range go through the very same steps. */
#include "engine/worldgen/verdict.h"

#include "geometry/box.h"

struct interval {
    int32_t low, high;
};

/* A region, in the noise's own units. */
struct noise_region {
    uint64_t x, y, radius;
};

/* From this radius on, the slope says less about an octave than its bound does. */
#define WIDEST_RADIUS (UINT64_C(2) << NOISE_CELL_SHIFT)

static struct interval octave_range(const struct generator *generator, const struct octave *octave,
                                    struct noise_region area) {
    int32_t bound = generator->noise_bound;
    if (area.radius >= WIDEST_RADIUS >> octave->doublings)
        return (struct interval){-bound, bound};
    /* The slope bounds the exact noise, so rounding is allowed for twice: at the centre and at any
     * other place. */
    uint64_t drift = (area.radius << octave->doublings) * (uint64_t)generator->noise_slope;
    int64_t reach = (int64_t)(drift >> NOISE_CELL_SHIFT) + 1 + 2 * NOISE_ROUNDING;
    int64_t centre = noise_at(octave, area.x, area.y);
    return (struct interval){(int32_t)max64(centre - reach, -bound),
                             (int32_t)min64(centre + reach, bound)};
}

static struct interval magnitude(struct interval range) {
    return (struct interval){(int32_t)max64(max64(range.low, -range.high), 0),
                             (int32_t)max64(range.high, -range.low)};
}

/* No weight is negative, so this holds for any roughness. */
static struct interval fractal_range(const struct generator *generator,
                                     const struct fractal *fractal, struct noise_region area) {
    struct interval sum = {fractal->rest, fractal->rest};
    for (int k = 0; k < fractal->count; k++) {
        const struct octave *octave = &fractal->octaves[k];
        struct interval range = octave_range(generator, octave, area);
        if (fractal->folded)
            range = magnitude(range);
        sum.low += range.low * octave->weight;
        sum.high += range.high * octave->weight;
    }
    return (struct interval){sum.low >> FRACTAL_SHIFT, sum.high >> FRACTAL_SHIFT};
}

/* Moves a centre by the middle of a warp's range, and widens the radius by the rest of it. */
static void displace(const struct generator *generator, struct interval warp, uint64_t *centre,
                     uint64_t *radius) {
    int32_t middle = (warp.low + warp.high) >> 1;
    *centre += (uint64_t)(middle * generator->warp);
    *radius += (uint64_t)((warp.high - middle) * generator->warp);
}

struct verdict verdict_on(const struct generator *generator, struct diamond region) {
    if (!generator->has_verdicts)
        return (struct verdict){0, generator->relief, 0};
    struct noise_region straight = {generator->origin_x + (uint64_t)region.x * generator->step,
                                    generator->origin_y + (uint64_t)region.y * generator->step,
                                    (uint64_t)region.radius * generator->step};
    struct noise_region area = straight;
    displace(generator, fractal_range(generator, &generator->warp_x, straight), &area.x,
             &area.radius);
    displace(generator, fractal_range(generator, &generator->warp_y, straight), &area.y,
             &area.radius);

    struct interval land = fractal_range(generator, &generator->land, area), ridges = {0};
    if (generator_has_ridges(generator, land.high))
        ridges = fractal_range(generator, &generator->ridges, area);
    uint8_t tile = generator_plain_tile(generator, land.low);
    return (struct verdict){generator_height(generator, land.low, ridges.high),
                            generator_height(generator, land.high, ridges.low),
                            tile == generator_plain_tile(generator, land.high) ? tile : 0};
}
