/* Flat tiles. Each function gives the colour at a place in the cell, for a column of the sheet. */
#include "art.h"

static const vec UP = {0, 0, 1};

/* 1 at the corners that are in the set, and 0 at the others. */
static double cover(vec at, int corners) {
    double x = smoothstep(-0.15, 1.15, at.x), y = smoothstep(-0.15, 1.15, at.y);
    x = (x - 0.5) * 1.08 + 0.5, y = (y - 0.5) * 1.08 + 0.5;
    return (corners & 1 ? (1 - x) * (1 - y) : 0) + (corners & 2 ? x * (1 - y) : 0) +
           (corners & 4 ? x * y : 0) + (corners & 8 ? (1 - x) * y : 0);
}

static double ragged_cover(vec at, int corners) {
    return cover(at, corners) + 0.2 * (noise(at, 3) - 0.5) + 0.16 * (noise(at, 13) - 0.5);
}

/* Blades are noise that is stretched up the screen. */
static struct color grass(vec at, int kind) {
    vec own = V(at.x, at.y, kind);
    double blades = noise(V((at.x - at.y) / 2, (at.x + at.y) / 10, kind), 56);
    double tone = 0.5 * blades + 0.28 * noise(own, 6) + 0.22 * noise(own, 17);
    return (struct color){mix(rgb(0x3f7d35), rgb(0x9cc653), smoothstep(0.05, 1, tone)), 1};
}

static struct color flagstones(vec at, int kind) {
    int count = kind % 4 ? 2 : 3, x = (int)(at.x * count), y = (int)(at.y * count);
    double u = at.x * count - x, v = at.y * count - y;
    vec own = V(at.x, at.y, kind);
    double joint = fmin(fmin(u, 1 - u), fmin(v, 1 - v)) / count + 0.025 * (noise(own, 11) - 0.5);
    double tone = (0.8 + 0.25 * hash(x, y, kind) + 0.08 * (v - u)) * rough(own, UP);
    if (kind >= 13)
        tone *= 0.6 + 0.4 * smoothstep(0, 0.06, voronoi(add(at, V(kind * 0.3, 0, 0)), 2).border);
    vec stone = scale(rgb(0xa59d94), tone * (0.5 + 0.5 * smoothstep(0, 0.035, joint)));
    double moss = smoothstep(0.75, 0.98, noise(own, 3) + 0.2 * noise(own, 19) - joint);
    return (struct color){mix(stone, rgb(0x5c7a48), 0.7 * moss), 1};
}

static struct color shade(vec at, int corners) {
    return (struct color){rgb(0x0c2a30), 0.3 * smoothstep(0.15, 0.85, ragged_cover(at, corners))};
}

static struct color dirt(vec at, int corners) {
    double inside = ragged_cover(at, corners);
    struct voronoi pebble = voronoi(at, 9);
    double tone = 0.88 + 0.08 * noise(at, 6) + 0.16 * noise(at, 29);
    if (pebble.random > 0.85 && pebble.border > 0.35)
        tone *= 1.1 + 4 * (pebble.center.x - at.x);
    vec color = mix(rgb(0x8f7a45), rgb(0xc9a56e), smoothstep(0.4, 0.75, inside));
    return (struct color){scale(color, tone), smoothstep(0.3, 0.48, inside)};
}

static struct color cobbles(vec at, int corners) {
    struct voronoi stone = voronoi(at, 5);
    vec off = sub(at, stone.center);
    double tone = rough(at, UP) * (1 - 1.1 * off.x - 0.3 * off.y);
    vec color = scale(mix(rgb(0x9d9a9a), rgb(0xcfc2aa), stone.random), tone);
    double laid = smoothstep(0.42, 0.5, cover(at, corners) + 0.45 * (stone.random - 0.5));
    struct color joint = {rgb(0x6a6250), smoothstep(0.45, 0.7, cover(at, corners))};
    return blend(joint, (struct color){color, laid * smoothstep(0.04, 0.2, stone.border)});
}

static struct color planks(vec at, int corners) {
    int corner = at.y < 0.5 ? (at.x < 0.5 ? 1 : 2) : (at.x < 0.5 ? 8 : 4);
    return (struct color){scale(rgb(0xc4935c), boards(at, UP)), corners & corner ? 1 : 0};
}

/* The ripples are pushed round in circles, so that the animation loops. */
static struct color water(vec at, int corners, int frame) {
    double inside = cover(at, corners) + 0.14 * (noise(at, 3) - 0.5);
    double phase = 2 * M_PI * frame / WATER_FRAMES;
    vec pushed = add(at, polar(phase + 9 * noise(at, 3), 0.035, 0));
    double ripple = smoothstep(0.2, 0, voronoi(pushed, 3).border) * noise(pushed, 4);
    vec color = mix(rgb(0x62c2c0), rgb(0x2c7fb8), smoothstep(0.5, 1, inside));
    color = mix(color, rgb(0xb5ecf5), 0.34 * ripple + 0.1 * noise(pushed, 8));
    double foam = smoothstep(0.57, 0.5, inside + 0.025 * sin(phase + 12 * noise(at, 4)));
    color = mix(color, rgb(0xeefaf5), 0.7 * foam);

    vec sand = mix(rgb(0xc9b27c), rgb(0x7d6a48), smoothstep(0.3, 0.5, inside));
    struct color bank = {scale(sand, rough(at, UP)),
                         smoothstep(0.2, 0.3, ragged_cover(at, corners))};
    return blend(bank, (struct color){color, smoothstep(0.46, 0.5, inside)});
}

void draw_ground(struct canvas *canvas, int frame) {
    static struct color (*const still[])(vec at, int column) = {
        [ROW_GRASS] = grass, [ROW_FLAGSTONES] = flagstones, [ROW_SHADE] = shade,
        [ROW_DIRT] = dirt,   [ROW_COBBLES] = cobbles,       [ROW_PLANKS] = planks};
    int row = frame / GROUND_COLUMNS, column = frame % GROUND_COLUMNS;
    for (int y = 0; y < TILE_H; y++) {
        for (int x = 0; x < TILE_W; x++) {
            double across = (x + 0.5) / TILE_W - 0.5, down = (y + 0.5) / TILE_H;
            vec at = {down + across, down - across, 0};
            if (at.x > 0 && at.x < 1 && at.y > 0 && at.y < 1)
                canvas_set(canvas, frame, x, y,
                           row < ROW_WATER ? still[row](at, column)
                                           : water(at, column, row - ROW_WATER));
        }
    }
}
