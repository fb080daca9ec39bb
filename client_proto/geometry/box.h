/* Rectangles of whole pixels or tiles, and the integer arithmetic that goes with them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* [x0, x1) by [y0, y1). A zeroed box is empty. */
struct box {
    int64_t x0, y0, x1, y1;
};

static inline int64_t min64(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t max64(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static inline int64_t clamp64(int64_t value, int64_t low, int64_t high) {
    return min64(max64(value, low), high);
}

/* Both take a positive divisor. */
static inline int64_t floor_div(int64_t a, int64_t b) {
    return a / b - (a % b < 0);
}

static inline int64_t ceil_div(int64_t a, int64_t b) {
    return a / b + (a % b > 0);
}

/* floor(), with neither a call nor a branch on processors that lack the instruction. */
static inline int64_t whole_below(double value) {
    int64_t whole = (int64_t)value;
    return whole - (value < (double)whole);
}

static inline bool box_is_empty(struct box box) {
    return box.x0 >= box.x1 || box.y0 >= box.y1;
}

static inline size_t box_area(struct box box) {
    return box_is_empty(box) ? 0 : (size_t)((box.x1 - box.x0) * (box.y1 - box.y0));
}

static inline bool box_contains(struct box box, int64_t x, int64_t y) {
    return x >= box.x0 && x < box.x1 && y >= box.y0 && y < box.y1;
}

static inline struct box box_moved(struct box box, int64_t dx, int64_t dy) {
    return (struct box){box.x0 + dx, box.y0 + dy, box.x1 + dx, box.y1 + dy};
}

static inline struct box box_intersection(struct box a, struct box b) {
    return (struct box){max64(a.x0, b.x0), max64(a.y0, b.y0), min64(a.x1, b.x1), min64(a.y1, b.y1)};
}

static inline bool box_meets(struct box a, struct box b) {
    return !box_is_empty(box_intersection(a, b));
}

static inline struct box box_union(struct box a, struct box b) {
    if (box_is_empty(a) || box_is_empty(b))
        return box_is_empty(a) ? b : a;
    return (struct box){min64(a.x0, b.x0), min64(a.y0, b.y0), max64(a.x1, b.x1), max64(a.y1, b.y1)};
}

static inline bool box_encloses(struct box outer, struct box inner) {
    return outer.x0 <= inner.x0 && outer.y0 <= inner.y0 && inner.x1 <= outer.x1 &&
           inner.y1 <= outer.y1;
}
