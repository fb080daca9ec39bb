#include "geometry/light_colors.h"

#include "platform/wide_vectors.h"

#include <string.h>

enum { MOST = LIGHT_COLORS_AT_ONCE, WORD = 32, LANES = 8, CHANNELS = 3 };

/* Middles and half sizes, member by member, so that loops over them become vector code. */
struct places {
    float x[MOST], y[MOST], half_w[MOST], half_d[MOST];
};

/* The range of x + y in each WORD places. It is narrow where they come in the order of painting. */
struct depth_ranges {
    float least[MOST / WORD], most[MOST / WORD];
};

/* A bit for each of the WORD places from `first` on that a light reaches. */
static inline uint64_t find_reached(const struct places *all, size_t first, float x, float y,
                                    float scale) {
    uint8_t flags[WORD];
    uint64_t reached = 0, eight;
    for (size_t i = 0; i < WORD; i++) {
        float dx = all->x[first + i] - x, dy = all->y[first + i] - y;
        flags[i] = (dx * dx + dy * dy) * scale < 1;
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < WORD; i += sizeof eight) {
        memcpy(&eight, flags + i, sizeof eight);
        /* The product has the eight bytes' lowest bits in its highest byte. */
        reached |= (eight * UINT64_C(0x0102040810204080) >> 56) << i;
    }
    return reached;
}

/* Shadows are looked up at a footprint's nearest point, so a wall is not in its own. */
static inline void add_light(const struct light_patch *patch, isobake_point origin,
                             const struct places *all, const struct depth_ranges *depths,
                             size_t count, float (*sums)[MOST]) {
    float x = (float)(patch->source.x - origin.x), y = (float)(patch->source.y - origin.y);
    float scale = per_radius2(&patch->source), lit[MOST];
    float reach = (float)(patch->source.radius * M_SQRT2);
    struct places near;
    uint16_t numbers[MOST];
    size_t found = 0;
    for (size_t first = 0; first < count; first += WORD) {
        if (x + y + reach < depths->least[first / WORD] ||
            x + y - reach > depths->most[first / WORD])
            continue;
        for (uint64_t left = find_reached(all, first, x, y, scale); left; left &= left - 1) {
            size_t i = first + (size_t)__builtin_ctzll(left);
            near.x[found] = all->x[i] - x;
            near.y[found] = all->y[i] - y;
            near.half_w[found] = all->half_w[i];
            near.half_d[found] = all->half_d[i];
            numbers[found++] = (uint16_t)i;
        }
    }
    for (size_t i = found; i % LANES; i++)
        near.x[i] = near.y[i] = near.half_w[i] = near.half_d[i] = 0;
    for (size_t first = 0; first < found; first += LANES) {
        for (size_t lane = 0; lane < LANES; lane++) {
            size_t i = first + lane;
            lit[i] = light_falloff((near.x[i] * near.x[i] + near.y[i] * near.y[i]) * scale) *
                     shadow_map_at(&patch->shadows, gap_to(near.x[i], near.half_w[i]),
                                   gap_to(near.y[i], near.half_d[i]));
        }
    }
    for (int channel = 0; channel < CHANNELS; channel++) {
        float value = channel_of(patch->source.color, channel);
        for (size_t i = 0; i < found; i++)
            sums[channel][numbers[i]] += lit[i] * value;
    }
}

/* Whole numbers stop at white without a branch. */
static inline uint32_t finish_channel(float sum, uint32_t ambient, int channel, float fog) {
    int32_t value = rounded((sum + (float)channel_of(ambient, channel)) * fog),
            most = rounded(255 * fog);
    return (uint32_t)(value < most ? value : most) << 8 * channel;
}

static inline void finish_colors(const struct placed_lights *lights,
                                 const isobake_footprint *footprints, size_t count,
                                 float (*sums)[MOST], uint32_t *colors) {
    float fog[MOST] = {0};
    uint32_t finished[MOST];
    for (size_t i = 0; i < count; i++)
        fog[i] = lights->fog ? fog_brightness_of(lights->fog, footprints[i]) : 1;
    for (size_t i = 0; i < MOST; i++)
        finished[i] = finish_channel(sums[0][i], lights->ambient, 0, fog[i]) |
                      finish_channel(sums[1][i], lights->ambient, 1, fog[i]) |
                      finish_channel(sums[2][i], lights->ambient, 2, fog[i]) | 0xff000000u;
    memcpy(colors, finished, count * sizeof *colors);
}

WIDE_VECTORS static void find_colors(const struct placed_lights *lights,
                                     const isobake_footprint *footprints, size_t count,
                                     uint32_t *colors) {
    struct places all;
    struct depth_ranges depths;
    float sums[CHANNELS][MOST] = {0};
    for (size_t i = 0; i < count; i++) {
        isobake_point middle = footprint_middle(footprints[i]);
        all.x[i] = (float)(middle.x - lights->origin.x);
        all.y[i] = (float)(middle.y - lights->origin.y);
        all.half_w[i] = (float)footprints[i].w / 2;
        all.half_d[i] = (float)footprints[i].d / 2;
    }
    for (size_t first = 0; first < count; first += WORD) {
        float least = INFINITY, most = -INFINITY;
        for (size_t i = first; i < first + WORD && i < count; i++) {
            least = lesser(all.x[i] + all.y[i], least);
            most = greater(all.x[i] + all.y[i], most);
        }
        depths.least[first / WORD] = least;
        depths.most[first / WORD] = most;
    }
    for (size_t i = count; i % WORD; i++)
        all.x[i] = all.y[i] = INFINITY;
    for (size_t i = 0; i < lights->count; i++)
        if (lights->patches[i].source.radius > 0)
            add_light(&lights->patches[i], lights->origin, &all, &depths, count, sums);
    finish_colors(lights, footprints, count, sums, colors);
}

void light_colors(const struct placed_lights *lights, const isobake_footprint *footprints,
                  size_t count, uint32_t *colors) {
    find_colors(lights, footprints, count, colors);
}
