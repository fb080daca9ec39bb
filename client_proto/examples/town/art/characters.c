/* The hero and the enemies. They face along x, and their right hand is towards y. */
#include "art.h"
#include "materials.h"

struct pose {
    double stride; /* from -1 to 1: how far the right foot is ahead */
    double lift;   /* from -1 to 1: how far it is raised, or else the left one */
    double bob;    /* how far the body is raised */
    double swing;  /* the weapon's angle from straight ahead, towards the right */
    double raise;  /* its angle above the level */
    double lunge;  /* from 0 to 1 */
    double fall;   /* from 0 to 1 */
};

static struct pose pose_of(int frame) {
    static const double swings[] = {1.5, 1.9, 0.7, -0.5, -1, 0.2};
    struct pose pose = {.swing = 0.4, .raise = 0.8};
    if (frame >= POSE_FALL) {
        pose.fall = (frame - POSE_FALL + 1.0) / (POSES - POSE_FALL);
    } else if (frame >= POSE_ATTACK) {
        pose.lunge = sin(M_PI * (frame - POSE_ATTACK) / (POSE_FALL - POSE_ATTACK));
        pose.swing = swings[frame - POSE_ATTACK];
        pose.raise = 0.7 - 0.7 * pose.lunge;
        pose.stride = 0.7 * pose.lunge;
    } else if (frame >= POSE_WALK) {
        double phase = 2 * M_PI * (frame - POSE_WALK) / (POSE_ATTACK - POSE_WALK);
        pose.stride = sin(phase);
        pose.lift = cos(phase);
        pose.bob = 0.035 * fabs(pose.lift);
        pose.swing += 0.3 * pose.stride;
    } else {
        pose.bob = 0.012 * sin(2 * M_PI * frame / POSE_WALK);
    }
    return pose;
}

/* One who falls over backwards comes to lie on the middle of the cell. */
static void lean(struct model *model, struct pose pose) {
    model->origin = scale(add(scale(model->axes[0], 0.55), V(0, 0, 0.08)), pose.fall);
    model_turn(model, 1, 0.18 * pose.lunge - 1.5 * pose.fall);
}

static void add_limb(struct model *model, vec from, vec to, double radius,
                     struct material material) {
    rod(model, from, to, radius, material);
    ball(model, to, radius * 1.25, material);
}

static void add_legs(struct model *model, struct pose pose, double radius, struct material cloth,
                     struct material boot) {
    for (int side = -1; side <= 1; side += 2) {
        vec hip = {0, 0.08 * side, 0.44 + pose.bob};
        vec foot = {0.22 * pose.stride * side, hip.y, 0.05 + 0.1 * fmax(pose.lift * side, 0)};
        vec knee = add(mix(hip, foot, 0.5), V(0.02 + foot.z / 2, 0, 0));
        add_limb(model, hip, knee, radius, cloth);
        rod(model, knee, foot, radius, boot);
        ellipsoid(model, add(foot, V(0.04, 0, 0)), V(0.1, radius * 1.15, 0.05), boot);
    }
}

static void add_sword_arm(struct model *model, struct pose pose, double radius,
                          struct material sleeve, struct material blade) {
    vec shoulder = {0, 0.19, 0.74 + pose.bob};
    vec hand = add(shoulder, polar(pose.swing, 0.2 + 0.08 * pose.lunge, 0.14 * pose.lunge - 0.2));
    vec along = polar(pose.swing, cos(pose.raise), sin(pose.raise));
    vec guard = add(hand, scale(along, 0.07)), tip = add(hand, scale(along, 0.52));
    add_limb(model, shoulder, hand, radius, sleeve);
    beam(model, guard, add(guard, scale(along, 0.035)), 0.2, 0.05, GOLD);
    beam(model, guard, tip, 0.075, 0.035, blade);
    cone(model, tip, add(tip, scale(along, 0.1)), 0.035, blade);
}

void build_hero(struct model *model, int kind) {
    struct material steel = METAL(0x9aa8bd), tunic = MATTE(0x3570d8), red = MATTE(0xe0353a);
    struct pose pose = pose_of(kind);
    vec chest = {0, 0, 0.66 + pose.bob}, head = add(chest, V(0.02, 0, 0.32));
    lean(model, pose);
    add_legs(model, pose, 0.058, MATTE(0x4a4258), MATTE(0x7a4a2a));
    cone(model, add(chest, V(0, 0, -0.32)), add(chest, V(0, 0, 0.4)), 0.2, tunic);
    rod(model, add(chest, V(0, 0, -0.17)), add(chest, V(0, 0, -0.12)), 0.165, GOLD);
    ellipsoid(model, chest, V(0.15, 0.18, 0.18), tunic);
    ball(model, add(chest, V(0, 0.19, 0.11)), 0.09, steel);
    ball(model, add(chest, V(0, -0.19, 0.11)), 0.09, steel);
    for (int fold = -2; fold <= 2; fold++) {
        double flap = 0.1 * fabs(pose.stride) + 0.025 * sin(kind * M_PI / 2 + fold * 2);
        add_limb(model, add(chest, V(-0.1, 0.045 * fold, 0.15)),
                 add(chest, V(-0.24 - flap, 0.075 * fold, flap - 0.38)), 0.04, red);
    }

    ball(model, head, 0.155, MATTE(0xffcfa3));
    ellipsoid(model, add(head, V(-0.035, 0, 0.045)), V(0.165, 0.172, 0.155), steel);
    for (int side = -1; side <= 1; side += 2)
        ellipsoid(model, add(head, V(0.14, 0.058 * side, -0.015)), V(0.02, 0.02, 0.032), IRON);
    for (int i = 0; i < 5; i++)
        ball(model, add(head, V(-0.055 * i, 0, 0.22 - 0.008 * i * i)), 0.055, red);

    add_sword_arm(model, pose, 0.05, tunic, METAL(0xf4f8ff));
    vec hand = add(chest, V(0.16 + 0.07 * pose.stride, -0.29, -0.03));
    add_limb(model, add(chest, V(0, -0.19, 0.08)), hand, 0.05, tunic);
    rod(model, add(hand, V(-0.02, 0, -0.1)), add(hand, V(0.05, -0.03, 0.28)), 0.025, TIMBER);
    add_flame(model, add(hand, V(0.05, -0.03, 0.32)), 0.065, kind);
}

void build_skeleton(struct model *model, int kind) {
    struct pose pose = pose_of(kind);
    vec chest = {0.02, 0, 0.66 + pose.bob}, head = add(chest, V(0.04, 0, 0.3));
    lean(model, pose);
    add_legs(model, pose, 0.03, BONE, BONE);
    cone(model, V(0, 0, 0.33 + pose.bob), chest, 0.15, MATTE(0x6a3a78));
    rod(model, V(0, 0, 0.44), head, 0.03, BONE);
    for (int rib = 0; rib < 3; rib++)
        ellipsoid(model, add(chest, V(0, 0, 0.09 - 0.08 * rib)),
                  V(0.11 - 0.012 * rib, 0.18 - 0.03 * rib, 0.026), BONE);
    ball(model, head, 0.145, BONE);
    box(model, add(head, V(0, -0.065, -0.16)), add(head, V(0.12, 0.065, -0.08)), BONE);
    for (int side = -1; side <= 1; side += 2) {
        ball(model, add(head, V(0.108, 0.058 * side, 0.01)), 0.046, MATTE(0x201820));
        if (pose.fall == 0)
            ball(model, add(head, V(0.142, 0.066 * side, 0.02)), 0.019, GLOW(0xff4030));
    }
    add_sword_arm(model, pose, 0.026, BONE, METAL(0xa88f80));
    vec hand = add(chest, V(0.14 + 0.07 * pose.stride, -0.22, -0.1));
    add_limb(model, add(chest, V(0, -0.18, 0.08)), hand, 0.026, BONE);
    rod(model, hand, add(hand, V(0.04, -0.025, 0)), 0.16, WOOD);
    ball(model, add(hand, V(0.04, -0.025, 0)), 0.05, IRON);
}

void build_slime(struct model *model, int kind) {
    struct material jelly = {0xc05ae0, .shine = 0.55};
    struct pose pose = pose_of(kind);
    double tall = (1 + 0.18 * pose.lift + 6 * pose.bob - 0.2 * pose.lunge) * (1 - 0.88 * pose.fall);
    double wide = 0.27 / pow(tall, 0.2), hop = 0.16 * fmax(pose.stride, 0);
    vec body = {0.3 * pose.lunge, 0, 0.18 * tall + hop};
    ellipsoid(model, body, V(wide, wide, 0.22 * tall), jelly);
    ellipsoid(model, add(body, V(-0.04, 0, 0.17 * tall)), V(0.11, 0.11, 0.11 * tall), jelly);
    for (int side = -1; side <= 1 && pose.fall < 0.6; side += 2) {
        vec eye = add(body, V(wide * 0.72, 0.095 * side, 0.09 * tall));
        ball(model, eye, 0.062, MATTE(0xffffff));
        ball(model, add(eye, V(0.04, 0.005 * side, 0.012)), 0.034, MATTE(0x201030));
    }
}
