#include "art.h"
#include "materials.h"

#define LEAF(hex) ((struct material){hex, rough, .variety = 0.14})

static vec random_direction(struct model *model, double lowest) {
    double z = model_random(model, lowest, 1);
    return polar(model_random(model, 0, 2 * M_PI), sqrt(1 - z * z), z);
}

/* A dark ball that is covered with leaves, of which the upper ones are lighter. */
static void add_foliage(struct model *model, vec center, double radius, const uint32_t colors[3]) {
    ball(model, center, radius * 0.92, LEAF(colors[0]));
    for (int leaf = 0; leaf < radius * 200; leaf++) {
        vec out = random_direction(model, -0.5);
        double size = model_random(model, 0.06, 0.11);
        ellipsoid(model, add(center, scale(out, radius * 0.95)), V(size, size, size * 0.55),
                  LEAF(colors[out.z + model_random(model, -0.3, 0.3) > 0.5 ? 2 : 1]));
    }
}

static const uint32_t greens[][3] = {{0x2c6330, 0x4c9238, 0x7fb845},
                                     {0x28603c, 0x3f8a46, 0x68ad50},
                                     {0x9a4420, 0xd9772a, 0xf2ab3c},
                                     {0xa85578, 0xe58aa8, 0xfac0cf}};

void build_oak(struct model *model, int kind) {
    model->shadow = 0.85;
    rod(model, V(0, 0, 0), V(0.03, -0.03, 1.5), 0.12, TIMBER);
    for (int i = 0; i < 5; i++) {
        double angle = i * 2 * M_PI / 5 + kind;
        vec crown = polar(angle, model_random(model, 0.52, 0.68), model_random(model, 1.55, 1.95));
        cone(model, V(0, 0, 0.16), polar(angle, 0.36, -0.03), 0.1, TIMBER);
        rod(model, V(0, 0, 0.85), crown, 0.05, TIMBER);
        add_foliage(model, crown, model_random(model, 0.42, 0.52), greens[kind]);
    }
    add_foliage(model, V(0, 0, 2.25), 0.6, greens[kind]);
}

void build_pine(struct model *model, int kind) {
    double top = kind ? 2.8 : 3.4;
    model->shadow = 0.8;
    rod(model, V(0, 0, 0), V(0, 0, 1), 0.1, TIMBER);
    cone(model, V(0, 0, 0.65), V(0, 0, top + 0.1), 0.5, LEAF(0x1f5540));
    for (int i = 0; i < 260; i++) {
        double down = sqrt((i + 1) / 260.0), angle = i * 2.4, z = top - (top - 0.75) * down;
        double reach = 0.1 + down * model_random(model, 0.7, 0.9);
        cone(model, polar(angle, reach * 0.35, z + 0.1), polar(angle, reach, z - 0.22),
             0.06 + 0.07 * down, LEAF(i % 3 ? 0x35805a : 0x519e62));
    }
}

void build_bush(struct model *model, int kind) {
    model->shadow = 0.6;
    for (int i = 0; i < 3; i++)
        add_foliage(model, polar(i * 2.1 + kind, 0.17, 0.2 + 0.05 * i), 0.24, greens[kind]);
    for (int berry = 0; kind && berry < 24; berry++)
        ball(model, add(V(0, 0, 0.22), scale(random_direction(model, 0), 0.42)), 0.03,
             METAL(0xe8384a));
}

static vec add_stalk(struct model *model, double spread, double height, uint32_t color) {
    vec foot = mul(random_direction(model, -1), V(spread, spread, 0));
    vec tip = add(scale(foot, 1.25), V(0, 0, height * model_random(model, 0.6, 1)));
    cone(model, foot, tip, 0.022, LEAF(color));
    return tip;
}

void build_flowers(struct model *model, int kind) {
    static const uint32_t petals[] = {0xfff6e0, 0xffd23c, 0xb48cf5};
    for (int i = 0; i < 30; i++) {
        vec tip = add_stalk(model, 0.34, 0.24, 0x62a840);
        if (i % 3 == 0)
            ellipsoid(model, tip, V(0.04, 0.04, 0.025), MATTE(petals[kind]));
    }
}

void build_reeds(struct model *model, int kind) {
    (void)kind;
    for (int i = 0; i < 36; i++) {
        vec tip = add_stalk(model, 0.26, 0.75, 0x86ad48);
        if (i % 5 == 0)
            ellipsoid(model, tip, V(0.025, 0.025, 0.075), MATTE(0x7a4a28));
    }
}

void build_lilies(struct model *model, int kind) {
    (void)kind;
    for (int i = 0; i < 5; i++) {
        double size = model_random(model, 0.08, 0.14);
        ellipsoid(model, polar(i * 2.4, 0.1 + 0.06 * i, 0), V(size, size, 0.01), LEAF(0x58a84a));
    }
    for (int petal = 0; petal < 7; petal++)
        cone(model, V(0.1, 0, 0.02), add(V(0.1, 0, 0), polar(petal * 0.9, 0.09, 0.1)), 0.03,
             MATTE(0xffc4dc));
}
