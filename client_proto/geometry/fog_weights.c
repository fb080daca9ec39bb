#include "geometry/fog_weights.h"

#include "base/array.h"
#include "base/hash.h"

#include <stdlib.h>

enum { BITS_FOR_A_CELL = 2, MAX_PATTERN_CELLS = 31, KNOWN_PATTERNS = 128 };

/* Every square starts on a tile's corner, so squares among the same pattern of cells have the same
 * weights. Most lie among equal cells, or along a straight edge. */
struct known_pattern {
    uint64_t pattern; /* 0 if it is free */
    struct square_weights weights;
};

void fog_weights_finish(struct fog_weights *weights) {
    free(weights->squares);
}

/* The cells that decide the brightness at some squares' points. */
static struct box cells_near(const struct light_lattice *lattice, struct box squares) {
    int64_t left = squares.x0 * SQUARE_SIDE, right = squares.x1 * SQUARE_SIDE - 1;
    double top = (double)squares.y0 * SQUARE_SIDE, bottom = (double)squares.y1 * SQUARE_SIDE - 1;
    return (struct box){whole_below(lattice_place(lattice, left, top).x - 0.5),
                        whole_below(lattice_place(lattice, right, top).y - 0.5),
                        whole_below(lattice_place(lattice, right, bottom).x - 0.5) + 2,
                        whole_below(lattice_place(lattice, left, bottom).y - 0.5) + 2};
}

static struct box cells_of(const isobake_fog *fog) {
    return box_moved((struct box){0, 0, fog->w, fog->h}, fog->x, fog->y);
}

/* It is never equal to `former` where looking at all the cells would take longer than weighing the
 * points again. */
static uint64_t hash_fog(const isobake_fog *fog, const struct light_lattice *lattice,
                         struct box squares, uint64_t former) {
    uint64_t hash = hash_bytes(fog != NULL, &squares, sizeof squares);
    hash = hash_bytes(hash, &lattice->step, sizeof lattice->step);
    if (!fog)
        return hash;
    struct box cells = box_intersection(cells_near(lattice, squares), cells_of(fog));
    if (box_area(cells) > 64 * box_area(squares) * SQUARE_POINTS)
        return hash_with(former, 0);
    hash = hash_bytes(hash, &cells, sizeof cells);
    /* A sum lets the processor work on several rows at once. */
    for (int64_t y = cells.y0; cells.x0 < cells.x1 && y < cells.y1; y++)
        hash += hash_bytes((uint64_t)y, fog->cells + (y - fog->y) * fog->w + (cells.x0 - fog->x),
                           (size_t)(cells.x1 - cells.x0));
    return hash;
}

static uint64_t pattern_of(const isobake_fog *fog, struct box cells) {
    uint64_t pattern = 1;
    for (int64_t y = cells.y0; y < cells.y1; y++)
        for (int64_t x = cells.x0; x < cells.x1; x++)
            pattern = pattern << BITS_FOR_A_CELL | fog_at(fog, x, y);
    return pattern;
}

static struct square_weights
weigh_square(const isobake_fog *fog, const struct light_lattice *lattice, int64_t i, int64_t j) {
    struct square_weights weights;
    for (int at = 0; at < SQUARE_POINTS; at++) {
        int64_t row = j * SQUARE_SIDE + at / SQUARE_SIDE;
        isobake_point place =
            lattice_place(lattice, i * SQUARE_SIDE + at % SQUARE_SIDE, (double)row);
        weights.at[at] =
            fog ? (uint16_t)rounded(FULL_WEIGHT * fog_brightness(fog, place)) : FULL_WEIGHT;
    }
    return weights;
}

static void weigh_squares(struct square_weights *out, const isobake_fog *fog,
                          const struct light_lattice *lattice, struct box squares) {
    struct known_pattern known[KNOWN_PATTERNS] = {0};
    struct box near = cells_near(lattice, (struct box){0, 0, 1, 1});
    int64_t tiles = (int64_t)(lattice->step * SQUARE_SIDE / 2);
    for (int64_t j = squares.y0; j < squares.y1; j++) {
        for (int64_t i = squares.x0; i < squares.x1; i++) {
            if (fog && box_area(near) > MAX_PATTERN_CELLS) {
                *out++ = weigh_square(fog, lattice, i, j);
                continue;
            }
            uint64_t pattern =
                fog ? pattern_of(fog, box_moved(near, (j + i) * tiles, (j - i) * tiles)) : 1;
            struct known_pattern *slot = &known[hash_mix(pattern) % KNOWN_PATTERNS];
            if (slot->pattern != pattern)
                *slot = (struct known_pattern){pattern, weigh_square(fog, lattice, i, j)};
            *out++ = slot->weights;
        }
    }
}

bool fog_weights_update(struct fog_weights *weights, const isobake_fog *fog,
                        const struct light_lattice *lattice, struct box squares) {
    uint64_t key = hash_fog(fog, lattice, squares, weights->key);
    if (key == weights->key)
        return true;
    if (!ARRAY_RESERVE(weights->squares, weights->capacity, box_area(squares)))
        return false;
    weights->key = key;
    weigh_squares(weights->squares, fog, lattice, squares);
    return true;
}
