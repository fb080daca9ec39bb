/* Small things that stand about, indoors and out. */
#include "art.h"
#include "materials.h"

void build_boulder(struct model *model, int kind) {
    (void)kind;
    model->shadow = 0.62;
    for (int i = 0; i < 9; i++) {
        vec at = polar(i * 2.4, 0.04 * i, 0.16 - 0.015 * i);
        double size = 0.42 - 0.036 * i;
        beam(model, at, add(at, polar(model_random(model, 0, 6), size * 0.5, size * 0.7)), size,
             size, STONE);
    }
}

void build_grave(struct model *model, int kind) {
    model->shadow = 0.5;
    ellipsoid(model, V(0, 0.12, 0), V(0.2, 0.34, 0.07), ROUGH(0x7a6244));
    model_turn(model, 1, kind ? 0.1 : -0.06);
    if (kind) {
        box(model, V(-0.06, -0.3, 0), V(0.06, -0.2, 0.8), STONE);
        box(model, V(-0.23, -0.295, 0.5), V(0.23, -0.205, 0.62), STONE);
        return;
    }
    box(model, V(-0.2, -0.3, 0), V(0.2, -0.2, 0.45), STONE);
    rod(model, V(0, -0.299, 0.45), V(0, -0.201, 0.45), 0.2, STONE);
    for (int line = 0; line < 3; line++)
        box(model, V(-0.11, -0.2, 0.24 + 0.09 * line), V(0.11, -0.195, 0.265 + 0.09 * line), IRON);
}

static void add_barrel(struct model *model, vec at) {
    for (int stave = 0; stave < 14; stave++) {
        double angle = stave * 2 * M_PI / 14;
        for (int end = 0; end < 2; end++)
            beam(model, add(at, polar(angle, 0.2, 0.27)), add(at, polar(angle, 0.16, 0.54 * end)),
                 0.085, 0.03, WOOD);
    }
    rod(model, at, add(at, V(0, 0, 0.51)), 0.16, BOARDS);
    rod(model, add(at, V(0, 0, 0.1)), add(at, V(0, 0, 0.14)), 0.205, IRON);
    rod(model, add(at, V(0, 0, 0.4)), add(at, V(0, 0, 0.44)), 0.205, IRON);
}

void build_barrels(struct model *model, int kind) {
    (void)kind;
    model->shadow = 0.65;
    add_barrel(model, V(-0.2, 0.18, 0));
    add_barrel(model, V(0.2, -0.12, 0));
}

static void add_crate(struct model *model, double half, double z) {
    box(model, V(-half, -half, z), V(half, half, z + 2 * half), BOARDS);
    for (int side = 0; side < 4; side++, model_turn(model, 2, M_PI / 2)) {
        vec low = {half, -half, z}, high = {half, half, z + 2 * half};
        beam(model, low, V(half, -half, high.z), 0.06, 0.06, TIMBER);
        beam(model, V(half, -half, high.z), high, 0.06, 0.06, TIMBER);
        beam(model, low, high, 0.03, 0.06, TIMBER);
    }
}

void build_crates(struct model *model, int kind) {
    (void)kind;
    model->shadow = 0.68;
    add_crate(model, 0.28, 0);
    model_turn(model, 2, 0.5);
    add_crate(model, 0.17, 0.58);
}

void build_table(struct model *model, int kind) {
    (void)kind;
    model->shadow = 0.55;
    rod(model, V(0, 0, 0), V(0, 0, 0.42), 0.07, TIMBER);
    rod(model, V(0, 0, 0.42), V(0, 0, 0.48), 0.38, BOARDS);
    ellipsoid(model, V(0.14, 0.1, 0.52), V(0.12, 0.07, 0.05), ROUGH(0xe0a850));
    rod(model, V(-0.1, -0.05, 0.48), V(-0.1, -0.05, 0.64), 0.03, BONE);
    add_flame(model, V(-0.1, -0.05, 0.66), 0.04, 0);
}

void build_bed(struct model *model, int kind) {
    (void)kind;
    box(model, V(-0.48, -0.3, 0), V(0.48, 0.3, 0.2), TIMBER);
    box(model, V(-0.5, -0.32, 0), V(-0.44, 0.32, 0.55), WOOD);
    box(model, V(-0.18, -0.32, 0.12), V(0.45, 0.32, 0.3), ROUGH(0xb83c48));
    box(model, V(-0.44, -0.28, 0.2), V(-0.18, 0.28, 0.27), BONE);
    ellipsoid(model, V(-0.32, 0, 0.3), V(0.11, 0.2, 0.06), BONE);
}

void build_well(struct model *model, int kind) {
    (void)kind;
    model->shadow = 0.75;
    for (int i = 0; i < 30; i++) {
        int course = i / 10;
        double angle = (i + course * 0.5) * M_PI / 5, z = 0.07 + 0.14 * course;
        beam(model, polar(angle, 0.4, z), polar(angle + 0.6, 0.4, z), 0.15, 0.125, STONE);
    }
    rod(model, V(0, 0, 0), V(0, 0, 0.25), 0.38, MATTE(0x24588a));
    rod(model, V(-0.45, 0, 0.85), V(0.52, 0, 0.85), 0.04, WOOD);
    rod(model, V(0, 0, 0.5), V(0, 0, 0.66), 0.08, WOOD);
    for (int side = -1; side <= 1; side += 2) {
        box(model, V(0.36 * side, -0.04, 0.4), V(0.44 * side, 0.04, 1.4), TIMBER);
        for (int x = -2; x <= 2; x++)
            beam(model, V(0.21 * x, 0, 1.5), V(0.21 * x, 0.42 * side, 1.18), 0.2, 0.04,
                 ROUGH(0xc9573a));
    }
}

void build_stall(struct model *model, int kind) {
    static const uint32_t fruit[] = {0xe23b34, 0xf5a623, 0x8cc63f};
    (void)kind;
    model->shadow = 0.8;
    box(model, V(-0.5, -0.2, 0), V(0.5, 0.4, 0.42), BOARDS);
    for (int i = 0; i < 36; i++) {
        int heap = i / 12;
        vec at = {-0.32 + 0.32 * heap, 0.2, 0.46};
        ball(model, add(at, polar(i * 2.4, 0.012 * (i % 12), 0.08 - 0.007 * (i % 12))), 0.05,
             METAL(fruit[heap]));
    }
    for (int post = 0; post < 4; post++) {
        vec foot = {post & 1 ? 0.52 : -0.52, post & 2 ? 0.4 : -0.4, 0};
        rod(model, foot, add(foot, V(0, 0, post & 2 ? 1.2 : 1.45)), 0.03, TIMBER);
    }
    for (int stripe = -3; stripe <= 3; stripe++) {
        struct material cloth = MATTE(stripe % 2 ? 0xd8433c : 0xf7efdc);
        double x = 0.17 * stripe;
        beam(model, V(x, -0.45, 1.48), V(x, 0.48, 1.2), 0.17, 0.02, cloth);
        ellipsoid(model, V(x, 0.48, 1.17), V(0.085, 0.015, 0.08), cloth);
    }
}

void build_pillar(struct model *model, int kind) {
    (void)kind;
    model->shadow = 0.65;
    box(model, V(-0.3, -0.3, 0), V(0.3, 0.3, 0.16), STONE);
    for (int flute = 0; flute < 10; flute++)
        rod(model, polar(flute * M_PI / 5, 0.15, 0), polar(flute * M_PI / 5, 0.13, 1.5), 0.06,
            STONE);
    box(model, V(-0.26, -0.26, 1.5), V(0.26, 0.26, 1.64), STONE);
}

void build_bones(struct model *model, int kind) {
    (void)kind;
    for (int i = 0; i < 4; i++) {
        vec from = polar(i * 1.9, 0.25, 0.02), to = add(from, polar(i * 4.1 + 2, 0.24, 0));
        rod(model, from, to, 0.018, BONE);
        ball(model, from, 0.032, BONE);
        ball(model, to, 0.032, BONE);
    }
    ball(model, V(0, 0, 0.08), 0.09, BONE);
    ball(model, V(0.07, 0.02, 0.1), 0.028, IRON);
    ball(model, V(0.02, 0.07, 0.1), 0.028, IRON);
}
