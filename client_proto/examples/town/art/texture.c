#include "texture.h"

double hash(int a, int b, int c) {
    uint32_t h = (uint32_t)a * 0x9e3779b1u + (uint32_t)b * 0x85ebca77u + (uint32_t)c * 0xc2b2ae3du;
    h = (h ^ h >> 15) * 0x2c1b3c6du + 1;
    h = (h ^ h >> 12) * 0x297a2d39u;
    return (h ^ h >> 15) / 4294967296.0;
}

static int wrap(int value, int period) {
    return (value % period + period) % period;
}

double noise(vec at, int bumps) {
    vec p = scale(at, bumps);
    int x = (int)floor(p.x), y = (int)floor(p.y), z = (int)floor(p.z);
    vec t = {smoothstep(x, x + 1, p.x), smoothstep(y, y + 1, p.y), smoothstep(z, z + 1, p.z)};
    double sum = 0;
    for (int i = 0; i < 8; i++)
        sum += hash(wrap(x + (i & 1), bumps), wrap(y + (i >> 1 & 1), bumps), z + (i >> 2)) *
               (i & 1 ? t.x : 1 - t.x) * (i & 2 ? t.y : 1 - t.y) * (i & 4 ? t.z : 1 - t.z);
    return sum;
}

struct voronoi voronoi(vec at, int count) {
    struct voronoi found = {0};
    double nearest = 9, second = 9;
    for (int i = 0; i < 9; i++) {
        int x = (int)floor(at.x * count) + i % 3 - 1, y = (int)floor(at.y * count) + i / 3 - 1;
        int a = wrap(x, count), b = wrap(y, count);
        vec point = {x + 0.15 + 0.7 * hash(a, b, 1), y + 0.15 + 0.7 * hash(a, b, 2), 0};
        double distance = hypot(point.x - at.x * count, point.y - at.y * count);
        second = fmin(second, fmax(distance, nearest));
        if (distance < nearest) {
            nearest = distance;
            found = (struct voronoi){scale(point, 1.0 / count), 0, hash(a, b, 3)};
        }
    }
    found.border = second - nearest;
    return found;
}

double rough(vec at, vec normal) {
    (void)normal;
    return 0.8 + 0.22 * noise(at, 5) + 0.18 * noise(at, 23);
}

double grained(vec at, vec normal) {
    (void)normal;
    return 0.8 + 0.4 * noise(V(at.x, at.y, at.z / 8), 30);
}

/* A surface's own two coordinates. On a wall, x runs along it and y up it. */
static vec flatten(vec at, vec normal) {
    if (fabs(normal.z) > 0.7)
        return V(at.y, at.x, 0);
    return V(fabs(normal.x) > fabs(normal.y) ? at.y : at.x, at.z, 0);
}

double boards(vec at, vec normal) {
    vec p = flatten(at, normal);
    double board = floor(p.y * 6), across = p.y * 6 - board;
    double tone =
        0.8 + 0.2 * hash(wrap((int)board, 6), 0, 4) + 0.25 * noise(V(p.y, 0, p.x / 10 + board), 36);
    return tone * (0.55 + 0.45 * smoothstep(0.05, 0.22, across));
}

double masonry(vec at, vec normal) {
    vec p = flatten(at, normal);
    double row = floor(p.y * 5), v = p.y * 5 - row;
    double along = p.x * 3 + hash((int)row, 0, 5), u = along - floor(along);
    double joint = fmin(fmin(u, 1 - u) * 1.7, fmin(v, 1 - v));
    double tone = 0.78 + 0.3 * hash(wrap((int)floor(along), 3), (int)row, 6) + 0.14 * v;
    return rough(at, normal) * (0.5 + (tone - 0.5) * smoothstep(0.02, 0.16, joint));
}
