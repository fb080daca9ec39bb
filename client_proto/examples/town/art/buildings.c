/* Half-timbered houses, whose walls run through the middle of their cells, and dungeon walls. */
#include "art.h"
#include "materials.h"

#define PLASTER ((struct material){0xf5e6c8, .texture = rough})

static const double EAVES = 1.6, PLINTH = 0.4, HALF = 0.1; /* half a wall's thickness */

/* The second kind of each piece runs along y, with the same side towards the eye. */
static void orient(struct model *model, int kind) {
    model_turn(model, 2, kind % 2 ? -M_PI / 2 : 0);
}

static void add_post(struct model *model, double x, double half) {
    box(model, V(x - half, -HALF - 0.03, PLINTH), V(x + half, HALF + 0.03, EAVES), TIMBER);
}

static void add_lintel(struct model *model, double from, double to) {
    box(model, V(from, -HALF - 0.035, EAVES - 0.12), V(to, HALF + 0.035, EAVES + 0.005), TIMBER);
}

static void add_wall(struct model *model, double from, double to) {
    box(model, V(from, -HALF - 0.05, 0), V(to, HALF + 0.05, PLINTH), MASONRY);
    box(model, V(from, -HALF, PLINTH), V(to, HALF, EAVES), PLASTER);
    box(model, V(from, -HALF - 0.035, PLINTH), V(to, HALF + 0.035, PLINTH + 0.08), TIMBER);
    add_lintel(model, from, to);
    add_post(model, to - 0.035, 0.04);
    add_post(model, from + 0.035, 0.04);
}

void build_wall(struct model *model, int kind) {
    orient(model, kind);
    add_wall(model, -0.51, 0.51);
    for (int side = -1; side <= 1; side += 2)
        beam(model, V(0.44 * side, 0, PLINTH + 0.05), V(-0.44 * side, 0, EAVES - 0.1),
             2 * HALF + 0.04, 0.07, TIMBER);
}

void build_window(struct model *model, int kind) {
    orient(model, kind);
    add_wall(model, -0.51, 0.51);
    box(model, V(-0.25, 0, 0.66), V(0.25, HALF + 0.02, 1.26), TIMBER);
    for (int pane = 0; pane < 4; pane++) {
        vec low = {pane & 1 ? 0.02 : -0.2, 0, pane & 2 ? 0.98 : 0.72};
        box(model, low, add(low, V(0.18, HALF + 0.025, 0.22)),
            GLOW(pane & 2 ? 0xffd060 : 0xffe9a0));
    }
    for (int side = -1; side <= 1; side += 2)
        box(model, V(0.26 * side, 0, 0.68), V(0.41 * side, HALF + 0.05, 1.24), ROUGH(0x3f7f86));
    box(model, V(-0.3, HALF, 0.52), V(0.3, HALF + 0.15, 0.63), WOOD);
    for (int i = 0; i < 14; i++)
        ball(model,
             V(-0.26 + 0.04 * i, HALF + model_random(model, 0.06, 0.14), 0.65 + i % 2 * 0.03), 0.04,
             ROUGH(i % 2 ? 0xf0506a : 0x4f9a3c));
}

void build_door(struct model *model, int kind) {
    orient(model, kind);
    for (int side = -1; side <= 1; side += 2)
        box(model, V(0.4 * side, -HALF - 0.05, 0), V(0.51 * side, HALF + 0.05, EAVES), TIMBER);
    box(model, V(-0.4, -HALF - 0.03, 1.34), V(0.4, HALF + 0.03, EAVES), WOOD);
    add_lintel(model, -0.51, 0.51);
}

void build_corner(struct model *model, int kind) {
    model_turn(model, 2, kind * M_PI / 2);
    for (int arm = 0; arm < 2; arm++) {
        add_wall(model, 0.08, 0.51);
        model_turn(model, 2, M_PI / 2);
    }
    box(model, V(-0.17, -0.17, 0), V(0.17, 0.17, PLINTH + 0.02), MASONRY);
    box(model, V(-0.14, -0.14, PLINTH), V(0.14, 0.14, EAVES + 0.01), TIMBER);
}

/* A point of the roof's slope: 0 is the ridge, and 1 or -1 the eaves. */
static vec on_slope(double x, double share, double lift) {
    return V(x, 1.85 * share, 1.5 - 1.65 * fabs(share) + lift);
}

static void add_shingles(struct model *model, int side, uint32_t color) {
    enum { ROWS = 9, COLUMNS = 16 };
    struct material clay = {color, rough, .variety = 0.13};
    double half = 2.35, width = 2 * half / COLUMNS;
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; column < COLUMNS + row % 2; column++) {
            double left = -half + (column - row % 2 * 0.5) * width;
            double from = fmax(left, -half), to = fmin(left + width, half), x = (from + to) / 2;
            double end = (row + model_random(model, 1.05, 1.2)) / ROWS;
            beam(model, on_slope(x, side * (row + 0.01) / ROWS, 0.03),
                 on_slope(x, side * end, 0.11), to - from - 0.015, 0.045, clay);
        }
    }
    beam(model, on_slope(0, 0, -0.02), on_slope(0, side, -0.02), 2 * half - 0.04, 0.05, TIMBER);
    beam(model, on_slope(half, 0, 0), on_slope(half, side * 1.02, 0), 0.07, 0.15, TIMBER);
    beam(model, on_slope(-half, 0, 0), on_slope(-half, side * 1.02, 0), 0.07, 0.15, TIMBER);
}

/* Its origin is the middle of the house, at the top of the walls. */
void build_roof(struct model *model, int kind) {
    static const uint32_t colors[ROOFS] = {0xc9573a, 0x5578a8, 0xc79a4a, 0xb8503f};
    orient(model, kind);
    gable(model, V(-2.1, -1.62, 0), V(2.1, 1.62, 1.44), PLASTER);
    for (int post = -1; post <= 1; post++)
        box(model, V(-2.13, 0.7 * post - 0.05, 0), V(2.13, 0.7 * post + 0.05, post ? 0.7 : 1.3),
            TIMBER);
    box(model, V(-2.135, -0.8, 0.62), V(2.135, 0.8, 0.72), TIMBER);
    add_shingles(model, 1, colors[kind]);
    add_shingles(model, -1, colors[kind]);
    for (int i = 0; i < 12; i++)
        rod(model, V(-2.4 + 0.4 * i, 0, 1.55), V(-2.01 + 0.4 * i, 0, 1.56), 0.085,
            ROUGH(colors[kind]));
    box(model, V(-1.3, 0.3, 0.7), V(-0.8, 0.8, 1.85), MASONRY);
    box(model, V(-1.35, 0.25, 1.85), V(-0.75, 0.85, 1.95), STONE);
    box(model, V(-1.2, 0.4, 1.9), V(-0.9, 0.7, 1.96), MATTE(0x201c1c));
}

void build_rock_wall(struct model *model, int kind) {
    struct material blocks = {0x9a98a8, .texture = masonry};
    box(model, V(-0.505, -0.505, 0), V(0.505, 0.505, 1.2), blocks);
    for (int slab = 0; slab < 4; slab++) {
        vec low = {slab & 1 ? 0.01 : -0.51, slab & 2 ? 0.01 : -0.51, 1.2};
        box(model, low, add(low, V(0.5, 0.5, model_random(model, 0.06, 0.11))), ROUGH(0x5f5e70));
    }
    for (int face = 0; face < 2; face++, model_turn(model, 2, -M_PI / 2)) {
        for (int leaf = 0; kind == 2 && leaf < 60; leaf++) {
            double drop = model_random(model, 0, 1), x = model_random(model, -0.45, 0.45);
            ball(model, V(x * (1 - drop * 0.6), 0.5, 1.2 - drop * drop * 0.8), 0.04,
                 ROUGH(0x5a8a48));
        }
        if (kind == 3) {
            box(model, V(-0.2, 0.5, 0.45), V(0.2, 0.52, 1.1), ROUGH(0xa82c34));
            rod(model, V(-0.28, 0.53, 1.1), V(0.28, 0.53, 1.1), 0.025, GOLD);
            ellipsoid(model, V(0, 0.52, 0.8), V(0.09, 0.02, 0.12), GOLD);
        }
    }
}
