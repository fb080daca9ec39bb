#include "geometry/light_patch.h"

#include "base/array.h"
#include "base/hash.h"
#include "platform/wide_vectors.h"

#include <stdlib.h>

void light_patch_finish(struct light_patch *patch) {
    shadow_map_finish(&patch->shadows);
    free(patch->lit);
}

size_t light_patch_bytes(const struct light_patch *patch) {
    return sizeof *patch + patch->capacity * sizeof *patch->lit +
           patch->shadows.wall_capacity * sizeof *patch->shadows.walls;
}

static struct box squares_in_reach(const struct light_source *source, struct box squares,
                                   double step) {
    double side = step * SQUARE_SIDE, reach = source->radius * M_SQRT2 / side;
    double i = (source->x - source->y) / side, j = (source->x + source->y) / side;
    struct box box = {whole_below(i - reach), whole_below(j - reach), whole_below(i + reach) + 1,
                      whole_below(j + reach) + 1};
    box = box_intersection(box, squares);
    return box_is_empty(box) || source->radius == 0 ? (struct box){0} : box;
}

/* The way from the light to the first point of the patch, in x - y and x + y. */
struct patch_origin {
    float across, down, step;
};

/* Lists the squares that some light may reach. The outcome is hard to predict, so nothing branches
 * on it. */
static inline size_t list_squares(struct light_patch *patch, struct patch_origin origin) {
    int w = (int)(patch->squares.x1 - patch->squares.x0),
        h = (int)(patch->squares.y1 - patch->squares.y0);
    float step = origin.step, half = (SQUARE_SIDE - 1) * step / 2,
          scale = per_radius2(&patch->source);
    struct lit_square *out = patch->lit;
    for (int row = 0; row < h; row++) {
        float down = origin.down + (float)(row * SQUARE_SIDE) * step,
              gap_down = gap_to(down + half, half);
        for (int column = 0; column < w; column++) {
            float across = origin.across + (float)(column * SQUARE_SIDE) * step;
            float gap_across = gap_to(across + half, half);
            float gap2 = (gap_across * gap_across + gap_down * gap_down) / 2;
            bool is_dark =
                shadow_map_is_dark(&patch->shadows, (down + across) / 2 + half, (down - across) / 2,
                                   half, sqrtf(gap2), greater(fabsf(gap_across), fabsf(gap_down)));
            out->column = (uint16_t)column;
            out->row = (uint16_t)row;
            out += (gap2 * scale < 1) & !is_dark;
        }
    }
    return (size_t)(out - patch->lit);
}

WIDE_VECTORS static void weigh_squares(struct light_patch *patch, struct patch_origin origin) {
    float step = origin.step, scale = per_radius2(&patch->source), xs[SQUARE_POINTS],
          ys[SQUARE_POINTS];
    for (int i = 0; i < SQUARE_POINTS; i++) {
        int column = i % SQUARE_SIDE, row = i / SQUARE_SIDE;
        xs[i] = (float)(row + column) * step / 2;
        ys[i] = (float)(row - column) * step / 2;
    }
    size_t count = patch->count = list_squares(patch, origin);
    for (struct lit_square *lit = patch->lit; lit < patch->lit + count; lit++) {
        float across = origin.across + (float)(lit->column * SQUARE_SIDE) * step;
        float down = origin.down + (float)(lit->row * SQUARE_SIDE) * step;
        struct square_weights weights;
        for (int i = 0; i < SQUARE_POINTS; i++) {
            float dx = (down + across) / 2 + xs[i], dy = (down - across) / 2 + ys[i];
            weights.at[i] = (uint16_t)rounded(light_falloff((dx * dx + dy * dy) * scale) *
                                              shadow_map_at(&patch->shadows, dx, dy) * FULL_WEIGHT);
        }
        lit->weights = weights;
    }
}

bool light_patch_update(struct light_patch *patch, const struct light_source *source,
                        const struct light_blockers *blockers, uint64_t version, struct box squares,
                        double step) {
    const double shape[] = {source->x, source->y, source->radius};
    uint64_t key = hash_bytes(blockers->blocks ? hash_with(1, version) : 0, shape, sizeof shape);
    if (key != patch->shadows_key && !shadow_map_cast(&patch->shadows, source, blockers, version))
        return false;
    patch->shadows_key = key;
    patch->source = *source;

    squares = squares_in_reach(source, squares, step);
    key = hash_bytes(hash_bytes(key, &squares, sizeof squares), &step, sizeof step);
    if (key == patch->weights_key)
        return true;
    if (!ARRAY_RESERVE(patch->lit, patch->capacity, box_area(squares)))
        return false;
    patch->squares = squares;
    patch->weights_key = key;
    patch->count = 0;
    if (box_is_empty(squares))
        return true;
    double side = step * SQUARE_SIDE;
    weigh_squares(
        patch, (struct patch_origin){(float)((double)squares.x0 * side - (source->x - source->y)),
                                     (float)((double)squares.y0 * side - (source->x + source->y)),
                                     (float)step});
    return true;
}
