/* Paints draws whose anchors all lie on the lattice of half tiles, as tiles of 64x32 and its
 * multiples do. Their art is cut to fit the target's squares, so little needs a mask.
 *
 * A pass from front to back lists the pieces that show in each square. Most ground has at most two,
 * with hard edges, and they go straight to the target. Any other square is first painted in scratch
 * memory. The target is written once, two squares at a time, so that the scratch stays in the
 * nearest cache and memory is kept busy. */
#pragma once

#include "engine/map/art.h"
#include "engine/raster/kernels.h"

enum {
    LATTICE_COLUMNS = TARGET_STRIDE / PIECE_W,
    LATTICE_ROWS = TARGET_STRIDE / PIECE_H,
    LATTICE_MAX_PIECES = 8192,
};

struct draw {
    const struct art *art;
    int32_t x, y; /* of the art's anchor on the target */
    uint32_t tint;
};

/* An entry in a square's list, which runs from back to front. */
struct shown_piece {
    const uint32_t *pixels;
    uint64_t hard, blended; /* the vectors that show, by whether they need arithmetic */
    uint32_t tint;
    uint32_t next; /* an index, or 0 */
};

struct lattice_painter {
    _Alignas(64) uint32_t scratch[2][PIECE_PIXELS];
    uint64_t hidden[LATTICE_ROWS][LATTICE_COLUMNS];
    uint16_t lists[LATTICE_ROWS][LATTICE_COLUMNS];
    struct shown_piece shown[LATTICE_MAX_PIECES];
};

/* Lists what shows in `clip`, a box of whole squares in an even number of columns, of draws that
 * all meet it. False if one is off the lattice or cannot be cut, or if too much shows. */
bool lattice_list(struct lattice_painter *painter, const struct draw *draws, size_t count,
                  struct box clip);

/* Writes all of the same clip. With `streams`, call the kernels' stream_fence() afterwards. */
void lattice_paint(struct lattice_painter *painter, const struct kernels *kernels, uint32_t *target,
                   struct box clip, bool streams);
