#include "geometry/lighting.h"

#include "geometry/box.h"
#include "geometry/grid.h"

#include <math.h>
#include <string.h>

static const float BRIGHTNESS[] = {
    [ISOBAKE_UNSEEN] = 0, [ISOBAKE_REMEMBERED] = 0.4F, [ISOBAKE_IN_SIGHT] = 1};

bool light_count_check(size_t count, struct fault *fault) {
    return count <= ISOBAKE_MAX_LIGHTS ||
           FAIL(fault, ISOBAKE_TOO_LARGE, "light.sources has %zu lights, and the limit is %d",
                count, ISOBAKE_MAX_LIGHTS);
}

bool light_source_check(const struct light_source *source, size_t index, struct fault *fault) {
    if (!(fabs(source->x) <= GRID_LIMIT && fabs(source->y) <= GRID_LIMIT))
        return FAIL(fault, ISOBAKE_BAD_REQUEST,
                    "light.sources[%zu]: x and y must be finite and on the grid, not %g and %g",
                    index, source->x, source->y);
    return (source->radius >= 0 && source->radius <= ISOBAKE_MAX_LIGHT_RADIUS) ||
           FAIL(fault, ISOBAKE_BAD_REQUEST,
                "light.sources[%zu]: radius must be finite and from 0 to %d, not %g", index,
                ISOBAKE_MAX_LIGHT_RADIUS, source->radius);
}

bool fog_check(const isobake_fog *fog, size_t size, struct fault *fault) {
    if (fog->w < 0 || fog->h < 0)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "fog.w and fog.h must be 0 or more");
    size_t wanted = (size_t)fog->w * (size_t)fog->h;
    if (size != wanted)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "fog.cells has %zu bytes, but w times h is %zu",
                    size, wanted);
    return wanted <= ISOBAKE_MAX_EXPLORED_TILES ||
           FAIL(fault, ISOBAKE_TOO_LARGE, "fog has %zu cells, and the limit is %d", wanted,
                ISOBAKE_MAX_EXPLORED_TILES);
}

static float blend_smoothly(float from, float to, float part) {
    return from + (to - from) * part * part * (3 - 2 * part);
}

float fog_brightness(const isobake_fog *fog, isobake_point place) {
    int64_t x = whole_below(place.x - 0.5), y = whole_below(place.y - 0.5);
    uint64_t column = (uint64_t)(x - fog->x), row = (uint64_t)(y - fog->y), w = (uint64_t)fog->w;
    if (column < w && column + 1 < w && row < (uint64_t)fog->h && row + 1 < (uint64_t)fog->h) {
        const uint8_t *cells = fog->cells + row * w + column;
        if (cells[0] == cells[1] && !memcmp(cells, cells + w, 2))
            return BRIGHTNESS[min64(cells[0], ISOBAKE_IN_SIGHT)];
    }
    float along_x = (float)(place.x - 0.5 - (double)x), rows[2];
    for (int i = 0; i < 2; i++)
        rows[i] = blend_smoothly(BRIGHTNESS[fog_at(fog, x, y + i)],
                                 BRIGHTNESS[fog_at(fog, x + 1, y + i)], along_x);
    return blend_smoothly(rows[0], rows[1], (float)(place.y - 0.5 - (double)y));
}

float fog_brightness_around(const isobake_fog *fog, isobake_footprint footprint) {
    isobake_point middle = footprint_middle(footprint);
    double across = fmax(footprint.w - 1, 0) / 2, down = fmax(footprint.d - 1, 0) / 2;
    float brightest = 0;
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++)
            brightest = fmaxf(brightest, fog_brightness(fog, (isobake_point){middle.x + x * across,
                                                                             middle.y + y * down}));
    return brightest;
}
