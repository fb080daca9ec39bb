/* Three numbers: a place in tiles with z upwards, a direction, or a colour from 0 to 1. */
#pragma once

#include <math.h>
#include <stddef.h>
#include <stdint.h>

typedef struct vec {
    double x, y, z;
} vec;

#define V(x, y, z) ((vec){x, y, z})

static inline vec add(vec a, vec b) {
    return V(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline vec sub(vec a, vec b) {
    return V(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline vec mul(vec a, vec b) {
    return V(a.x * b.x, a.y * b.y, a.z * b.z);
}

static inline vec scale(vec a, double k) {
    return V(a.x * k, a.y * k, a.z * k);
}

static inline vec mix(vec a, vec b, double share) {
    return add(a, scale(sub(b, a), share));
}

static inline double dot(vec a, vec b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vec cross(vec a, vec b) {
    return V(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline vec unit(vec a) {
    return scale(a, 1 / sqrt(dot(a, a)));
}

static inline vec polar(double angle, double radius, double z) {
    return V(cos(angle) * radius, sin(angle) * radius, z);
}

static inline vec rgb(uint32_t hex) {
    return scale(V(hex >> 16, hex >> 8 & 255, hex & 255), 1.0 / 255);
}

/* Rises smoothly from 0 at `from` to 1 at `to`. */
static inline double smoothstep(double from, double to, double value) {
    double t = (value - from) / (to - from);
    return t < 0 ? 0 : t > 1 ? 1 : t * t * (3 - 2 * t);
}
