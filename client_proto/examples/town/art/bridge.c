/* The bridge runs along x. Its pieces are three flights up, three down, the deck, and a pier. The
 * deck and its rails are drawn at height 0, since their layer is raised. */
#include "art.h"
#include "materials.h"

enum { DECK = PROP_DECK - PROP_STAIRS, PIER = PROP_PIER - PROP_STAIRS };

static const double RISE = 0.4; /* of one flight */

static double height_at(int piece, double x) {
    return piece >= DECK ? 0 : RISE * (piece < 3 ? piece + 0.5 + x : 5.5 - piece - x);
}

void build_walkway(struct model *model, int kind) {
    if (kind == PIER) {
        box(model, V(-0.2, -0.5, 0), V(0.2, 0.5, 3 * RISE - 0.1), MASONRY);
        return;
    }
    for (int plank = 0; plank < 5; plank++) {
        double x = -0.4 + 0.2 * plank, z = height_at(kind, x);
        box(model, V(x - 0.09, -0.505, z - 0.04), V(x + 0.09, 0.505, z),
            (struct material){0xcfa068, rough, .variety = 0.13});
        box(model, V(x - 0.105, -0.5, z - 0.12), V(x + 0.105, 0.5, z - 0.03), TIMBER);
    }
}

static void add_railing(struct model *model, double y, double z0, double z1) {
    double z = (z0 + z1) / 2;
    box(model, V(-0.05, y - 0.05, z - 0.05), V(0.05, y + 0.05, z + 0.56), TIMBER);
    ball(model, V(0, y, z + 0.59), 0.06, WOOD);
    beam(model, V(-0.505, y, z0 + 0.45), V(0.505, y, z1 + 0.45), 0.07, 0.06, WOOD);
    beam(model, V(-0.505, y, z0 + 0.22), V(0.505, y, z1 + 0.22), 0.04, 0.05, WOOD);
}

/* A rail stands in the cell beside the walkway, at the edge that they share. */
static void add_side(struct model *model, int piece, double y) {
    if (piece == PIER) {
        box(model, V(-0.24, y - 0.12, 0), V(0.24, y + 0.14, 3 * RISE - 0.16), MASONRY);
        rod(model, V(0, y + 0.1, 0), V(0, y + 0.1, 0.3), 0.28, STONE);
        return;
    }
    double z0 = height_at(piece, -0.5), z1 = height_at(piece, 0.5);
    for (int i = 0; piece < DECK && i < 5; i++) {
        double x = -0.4 + 0.2 * i;
        box(model, V(x - 0.105, y - 0.08, 0), V(x + 0.105, y + 0.06, height_at(piece, x)), MASONRY);
    }
    beam(model, V(-0.51, y, z0 - 0.04), V(0.51, y, z1 - 0.04), 0.18, 0.18, TIMBER);
    add_railing(model, y, z0, z1);
}

void build_far_rail(struct model *model, int kind) {
    add_side(model, kind, 0.42);
}

void build_near_rail(struct model *model, int kind) {
    add_side(model, kind, -0.42);
}

void build_fence(struct model *model, int kind) {
    model_turn(model, 2, kind * M_PI / 2);
    add_railing(model, 0, 0, 0);
}
