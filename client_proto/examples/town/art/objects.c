/* What the game knows as objects: chests, lights and portals. */
#include "art.h"
#include "materials.h"

void add_flame(struct model *model, vec base, double size, int frame) {
    static const uint32_t colors[] = {0xff7a1e, 0xffb52e, 0xff9426, 0xffe680};
    ball(model, base, size * 0.9, GLOW(0xffc83c));
    for (int i = 0; i < 8; i++) {
        double sway = 2 * M_PI * frame / FLAME_FRAMES + i * 2.2;
        vec foot = add(base, polar(i * 2.4, size * 0.55, 0));
        cone(model, foot, add(foot, polar(sway, size * 0.35, size * (2.4 + 0.9 * sin(sway)))),
             size * 0.55, GLOW(colors[i % 4]));
    }
}

void build_chest(struct model *model, int kind) {
    struct material wood = {0xa85a30, .texture = boards};
    vec lid = kind ? V(0, -0.27, 0.5) : V(0, 0, 0.3), thick = kind ? V(0, 0.03, 0) : V(0, 0.2, 0);
    model->shadow = 0.6;
    box(model, V(-0.32, -0.21, 0), V(0.32, 0.21, 0.3), wood);
    box(model, V(-0.33, -0.22, 0.26), V(0.33, 0.22, 0.305), GOLD);
    box(model, V(-0.05, 0.2, 0.17), V(0.05, 0.24, 0.32), GOLD);
    if (kind) {
        box(model, V(-0.28, -0.17, 0.2), V(0.28, 0.17, 0.31), MATTE(0x2a1810));
        box(model, sub(lid, V(0.32, thick.y, 0.2)), add(lid, V(0.32, thick.y, 0.2)), wood);
    } else {
        rod(model, sub(lid, V(0.315, 0, 0)), add(lid, V(0.315, 0, 0)), thick.y, wood);
    }
    for (int side = -1; side <= 1; side += 2) {
        box(model, V(0.19 * side, -0.22, 0), V(0.26 * side, 0.22, 0.3), GOLD);
        if (!kind)
            rod(model, V(0.19 * side, 0, 0.3), V(0.26 * side, 0, 0.3), 0.215, GOLD);
    }
}

void build_lamp(struct model *model, int kind) {
    double z = kind ? 0.9 : 1.45; /* of the lantern */
    model->shadow = 0.3;
    cone(model, V(0, 0, 0), V(0, 0, 0.45), 0.12, IRON);
    rod(model, V(0, 0, 0), V(0, 0, z), 0.03, IRON);
    box(model, V(-0.1, -0.1, z - 0.03), V(0.1, 0.1, z), IRON);
    box(model, V(-0.085, -0.085, z), V(0.085, 0.085, z + 0.26), GLOW(0xffe9a0));
    for (int bar = 0; bar < 4; bar++) {
        double angle = (bar + 0.5) * M_PI / 2;
        rod(model, polar(angle, 0.12, z), polar(angle, 0.13, z + 0.26), 0.012, IRON);
    }
    cone(model, V(0, 0, z + 0.26), V(0, 0, z + 0.44), 0.17, IRON);
}

void build_brazier(struct model *model, int kind) {
    model->shadow = 0.4;
    for (int leg = 0; leg < 3; leg++)
        rod(model, polar(leg * 2.1, 0.22, 0), polar(leg * 2.1, 0.08, 0.45), 0.025, IRON);
    cone(model, V(0, 0, 0.6), V(0, 0, 0.3), 0.26, IRON);
    rod(model, V(0, 0, 0.59), V(0, 0, 0.61), 0.21, GLOW(0xc8401a));
    add_flame(model, V(0, 0, 0.66), 0.15, kind);
}

/* A ring of stones around a whirl that turns by one of its three arms in a loop. */
void build_portal(struct model *model, int kind) {
    static const uint32_t colors[] = {0xffffff, 0xb8f4ff, 0x6fd0ff, 0x8f8cff, 0xa060f0};
    const double middle = 1.02;
    model->shadow = 0.85;
    model_turn(model, 2, -M_PI / 8);
    for (int i = 0; i < 14; i++) {
        double angle = i * M_PI / 7;
        vec from = {0.8 * cos(angle), 0, middle + 0.92 * sin(angle)};
        vec to = {0.8 * cos(angle + 0.43), 0, middle + 0.92 * sin(angle + 0.43)};
        beam(model, from, add(to, V(0.001, 0, 0)), 0.3, 0.24, ROUGH(0x9a9ab0));
        ball(model, add(mix(from, to, 0.5), V(0, 0.13, 0)), 0.045, GLOW(0x9ff0ff));
    }
    ellipsoid(model, V(0, 0, middle), V(0.72, 0.02, 0.84), GLOW(0x4a2cb0));
    for (int i = 0; i < 150; i++) {
        double out = i / 150.0;
        double angle = (i % 3 - (double)kind / PORTAL_FRAMES) * 2 * M_PI / 3 + 5.5 * out;
        double size = 0.03 + 0.06 * sin(out * M_PI);
        ellipsoid(model, V(0.66 * out * cos(angle), 0.03, middle + 0.78 * out * sin(angle)),
                  V(size, 0.02, size), GLOW(colors[i / 30]));
    }
}
