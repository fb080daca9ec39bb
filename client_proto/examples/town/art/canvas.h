/* A sheet of equal frames, to be saved as a PNG file. */
#pragma once

#include "vec.h"

#include <stdbool.h>

struct canvas {
    int frame_w, frame_h, columns, rows;
    uint8_t *pixels;
};

/* A colour that is not premultiplied. */
struct color {
    vec rgb;
    double alpha;
};

struct color blend(struct color under, struct color over);

void canvas_set(struct canvas *canvas, int frame, int x, int y, struct color color);

/* Fills every frame with `draw`, and writes the file. It says why if that fails. */
bool canvas_draw(struct canvas canvas, void (*draw)(struct canvas *canvas, int frame),
                 const char *path);
