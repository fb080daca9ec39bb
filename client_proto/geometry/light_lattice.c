#include "geometry/light_lattice.h"

#include "geometry/lighting.h"
#include "geometry/terrain_internal.h"

#include <math.h>

enum { MIN_SCREEN_SPACING = 12, MAX_POINTS = 1 << 16, GROUND_ROW_STEP = 2 };

static void cover(double from, double to, int64_t *first, int64_t *end) {
    *first = floor_div(whole_below(from), LATTICE_ALIGNMENT) * LATTICE_ALIGNMENT;
    *end = *first + (ceil_div((int64_t)(to - from) + 2, LATTICE_ALIGNMENT) + 1) * LATTICE_ALIGNMENT;
}

struct light_lattice light_lattice_over(isobake_grid grid, struct box world, double zoom) {
    for (int level = -1;; level++) {
        double step = ldexp(1, level);
        isobake_point spacing = {step * grid.tile_w / 2, step * grid.tile_h / 2};
        struct box points;
        cover((double)world.x0 / spacing.x, (double)world.x1 / spacing.x, &points.x0, &points.x1);
        cover((double)world.y0 / spacing.y, (double)world.y1 / spacing.y, &points.y0, &points.y1);
        if (spacing.x * zoom >= MIN_SCREEN_SPACING && box_area(points) <= MAX_POINTS)
            return (struct light_lattice){points, step, spacing};
    }
}

/* The row at which the ground of a point shows. */
static double shown_row(const struct light_lattice *lattice, const isobake_terrain *terrain,
                        int64_t i, int64_t j) {
    isobake_surface surface;
    bool found = isobake_terrain_surface(terrain, lattice_place(lattice, i, (double)j), &surface) ==
                 ISOBAKE_OK;
    double lowest = fmin(terrain->source.lowest, 0), highest = fmax(terrain->source.highest, 0);
    return (double)j -
           (found ? fmin(fmax(surface.elevation, lowest), highest) : 0) / lattice->spacing.y;
}

/* A row of a column whose ground shows just below the lattice. */
static int64_t find_front(const struct light_lattice *lattice, const isobake_terrain *terrain,
                          int64_t i) {
    int64_t bottom = lattice->points.y1;
    int64_t above = bottom + whole_below(fmin(terrain->source.lowest, 0) / lattice->spacing.y) - 1;
    int64_t below = bottom + whole_below(fmax(terrain->source.highest, 0) / lattice->spacing.y) + 1;
    while (below - above > 1) {
        int64_t middle = above + (below - above) / 2;
        if (shown_row(lattice, terrain, i, middle) < (double)bottom)
            above = middle;
        else
            below = middle;
    }
    return below;
}

/* Each column is walked from the front, so nearer ground hides what lies behind it. */
void lattice_find_ground(const struct light_lattice *lattice, const isobake_terrain *terrain,
                         float *rows) {
    struct box points = lattice->points;
    for (int64_t i = points.x0; i < points.x1; i++) {
        int64_t j = ceil_div(find_front(lattice, terrain, i), GROUND_ROW_STEP) * GROUND_ROW_STEP;
        double near = fmax(shown_row(lattice, terrain, i, j), (double)points.y1);
        for (int64_t row = points.y1 - 1; row >= points.y0;) {
            j -= GROUND_ROW_STEP;
            double far = shown_row(lattice, terrain, i, j);
            for (; row >= points.y0 && (double)row >= far; row--)
                rows[(row - points.y0) * (points.x1 - points.x0) + i - points.x0] =
                    (float)((double)(j - points.y0) +
                            GROUND_ROW_STEP * ((double)row - far) / (near - far));
            near = far;
        }
    }
}
