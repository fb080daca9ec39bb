/* A frame as quads on a few atlas pages, for a client that was created with `quads`. */
#ifndef ISOBAKE_BATCH_H
#define ISOBAKE_BATCH_H

#include <isobake/client.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A corner of a quad. It has the layout of SDL2's SDL_Vertex, and will not grow. */
typedef struct isobake_vertex {
    float x, y;      /* In screen pixels. */
    uint8_t rgba[4]; /* Premultiplied. It multiplies the picture's pixels. */
    float u, v;      /* From 0 to 1 across the picture. */
} isobake_vertex;

typedef enum isobake_blend {
    /* source + destination * (1 - source's alpha): ONE, ONE_MINUS_SRC_ALPHA. */
    ISOBAKE_OVER = 0,
    /* The destination's colour times the source's, and its alpha as it was. Filter it linearly. */
    ISOBAKE_MULTIPLY = 1,
} isobake_blend;

/* Quads that take one call to draw. It lasts as long as the frame. */
typedef struct isobake_batch {
    /* The next to draw, or null. */
    const struct isobake_batch *next;
    /* The atlas page that the quads show, or the frame's `light`. Never null. */
    const isobake_picture *picture;
    /* Four for each quad, going round it. */
    const isobake_vertex *vertices;
    /* Six for each quad, into `vertices`: two triangles. All batches share one such array. */
    const int32_t *indices;
    /* The number of quads. */
    size_t quad_count;
    /* How to blend the quads with what is drawn already. */
    isobake_blend blend;
} isobake_batch;

#ifdef __cplusplus
}
#endif
#endif
