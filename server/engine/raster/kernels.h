/* The loops that touch every pixel. The scalar ones define the result, and each SIMD set must match
 * them bit for bit. */
#pragma once

#include "engine/map/art_pieces.h"
#include "util/inline.h"

/* Here a cell is not a map's, but 8 rows of 8 vectors of 8 pixels. Bit 8 * row + vector of a mask
 * picks one vector. */
enum { VECTOR_PIXELS = 8, CELL_W = 64, CELL_H = 8, TARGET_STRIDE = 512 };

/* For each of a vector's columns, the rows [y0, y1) to fill. */
struct columns {
    int32_t y0[VECTOR_PIXELS], y1[VECTOR_PIXELS];
};

typedef void cell_kernel(uint32_t *target, const uint32_t *source, const uint32_t *places,
                         uint64_t mask);

enum { MERGE_MOST = 4 };

/* Room for a line that shrinks to a target's width, and for what is read past its end. */
enum { LINE_STRIDE = 2 * TARGET_STRIDE + 2 * VECTOR_PIXELS };

/* What a square shows: `back`, under the pixels of `front` whose alpha is 128 or more. */
struct piece_pair {
    const uint32_t *back, *front;
};

/* Writes two squares that lie side by side, a row of both at a time. A row of one square is only
 * two cache lines, and writes that short reach memory much more slowly. */
typedef void pair_kernel(uint32_t *target, const struct piece_pair pairs[2]);

/* Rows of `source`, laid out as a target's, times colours between those of `upper` and `lower`. */
struct shaded_rows {
    const uint32_t *source, *upper, *lower;
    const uint8_t *weights; /* of `lower` in each row, in 256ths */
    size_t w, h;            /* `w` is in pixels, and a multiple of a vector */
};

/* The columns [first, first + count) of a target's rows, and where they go. Zero is none. */
struct old_pixels {
    uint32_t *out;
    size_t stride, first, count;
};

/* A `target` is aligned to a vector and has rows of TARGET_STRIDE. Pieces and squares are
 * PIECE_PIXELS, and aligned too. Nothing else need be. */
struct kernels {
    const char *name;

    /* The masked vectors of one cell. `places` has the offset of each of the 64 from `source`. */
    void (*clear)(uint32_t *target, uint64_t mask);
    cell_kernel *copy, *blend;
    cell_kernel *stencil; /* `blend`, for a source whose every pixel is opaque or clear */
    void (*blend_tinted)(uint32_t *target, const uint32_t *source, const uint32_t *places,
                         uint64_t mask, uint32_t tint);

    pair_kernel *write_pairs;
    pair_kernel *stream_pairs; /* the same, as `stream` does it */

    /* Takes from 1 to MERGE_MOST pieces, from back to front. It copies the first, and then each
     * pixel of the others whose alpha is 128 or more. */
    void (*merge)(uint32_t *square, const uint32_t *const *pieces, size_t count);

    /* Blend the masked vectors of a piece. In the `hard` ones every pixel is opaque or clear. */
    void (*overlay)(uint32_t *square, const uint32_t *piece, uint64_t hard, uint64_t blended);
    void (*overlay_tinted)(uint32_t *square, const uint32_t *piece, uint64_t mask, uint32_t tint);

    /* Within rows [first, end), fills each column with `fill`, and its two ends with `ends`. */
    void (*fill_columns)(uint32_t *target, const struct columns *columns, int32_t first,
                         int32_t end, uint32_t fill, uint32_t ends);

    /* Rows of `count` pixels. Weights and the fractions of positions are in 256ths, and a
     * position is below 2^24. */
    void (*over)(uint32_t *out, const uint32_t *source, size_t count);
    void (*halve)(uint32_t *out, const uint32_t *upper, const uint32_t *lower, size_t count);
    void (*mix)(uint32_t *out, const uint32_t *a, const uint32_t *b, uint32_t weight, size_t count);
    void (*resample)(uint32_t *out, const uint32_t *line, const uint32_t *positions, size_t count);

    /* `resample` for several lines, LINE_STRIDE apart, to rows that are TARGET_STRIDE apart. Each
     * position is from 0 to 2 pixels after the one before. It reads up to 3 pixels past the last.
     */
    void (*resample_lines)(uint32_t *out, const uint32_t *lines, size_t line_count,
                           const uint32_t *positions, size_t count);

    /* Multiplies channel by channel. `out` may be `source`. */
    void (*multiply)(uint32_t *out, const uint32_t *source, uint32_t color, size_t count);

    /* Streams out what `old` names, and then fills the target as `rows` says. Done in one loop, the
     * arithmetic hides the wait for memory. */
    void (*shade)(uint32_t *target, const struct shaded_rows *rows, const struct old_pixels *old);

    /* `copy` and `blend`, of a source that is multiplied first. */
    void (*copy_multiplied)(uint32_t *target, const uint32_t *source, const uint32_t *places,
                            uint64_t mask, uint32_t color);
    void (*blend_multiplied)(uint32_t *target, const uint32_t *source, const uint32_t *places,
                             uint64_t mask, uint32_t color);

    /* A copy from a row of a chunk, when the row below it will be wanted next. */
    void (*copy_row)(uint32_t *out, const uint32_t *source, size_t count);

    /* A copy that bypasses the cache where the processor can. Finish with stream_fence(). */
    void (*stream)(uint32_t *out, const uint32_t *source, size_t count);
    void (*stream_fence)(void);
};

extern const struct kernels scalar_kernels;

/* The SIMD set for this processor, or null. */
const struct kernels *simd_kernels(void);

/* The fastest set, unless ISOBAKE_SIMD=scalar asks for the reference. */
const struct kernels *kernels_select(void);

/* The `places` of a target's cell. */
extern const uint32_t target_places[64];

/* The offset of the vector that a mask's lowest bit picks. A table is faster than arithmetic. */
static inline size_t vector_place(const uint32_t *places, uint64_t mask) {
    return places[(unsigned)__builtin_ctzll(mask)];
}

/* The same in a piece. */
static inline size_t piece_place(uint64_t mask) {
    return (size_t)(unsigned)__builtin_ctzll(mask) * VECTOR_PIXELS;
}

/* For loops whose count is a constant wherever they are inlined. */
#define UNROLLED _Pragma("GCC unroll 8")
