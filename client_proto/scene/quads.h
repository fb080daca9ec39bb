/* The vertices of a frame, in batches of quads that show the same page. */
#pragma once

#include "scene/picture_cache.h"
#include "scene/scene_view.h"

#include <isobake/batch.h>

#include <string.h>

/* Zero it to start. Its memory is reused from frame to frame. */
struct quads {
    isobake_vertex *vertices;
    size_t count, vertex_capacity; /* `count` is in quads */
    int32_t *indices;
    size_t indexed, index_capacity;
    /* Until quads_link(), each one's `quad_count` is the number of quads before it. */
    isobake_batch *batches;
    size_t batch_count, batch_capacity;
    const isobake_picture *page; /* of the last batch */
    isobake_blend blend;
    bool no_memory;
};

/* A rectangle of a page, in texture coordinates from 0 to 1. `u0` is the greater if it is
 * mirrored. */
struct texture_box {
    float u0, v0, u1, v1;
};

void quads_finish(struct quads *quads);
void quads_clear(struct quads *quads);

/* For the quads that are added from now on. */
static inline void quads_set_blend(struct quads *quads, isobake_blend blend) {
    quads->page = quads->batch_count && quads->batches[quads->batch_count - 1].blend == blend
                      ? quads->batches[quads->batch_count - 1].picture
                      : NULL;
    quads->blend = blend;
}

/* The slow part of quads_add(). */
bool quads_make_room(struct quads *quads, const isobake_picture *page);

/* Four vertices to fill. Null without memory. */
static inline isobake_vertex *quads_add(struct quads *quads, const isobake_picture *page) {
    if ((page != quads->page || 4 * quads->count + 4 > quads->vertex_capacity) &&
        !quads_make_room(quads, page))
        return NULL;
    return &quads->vertices[4 * quads->count++];
}

static inline void vertex_set(isobake_vertex *vertex, float x, float y, uint32_t color, float u,
                              float v) {
    vertex->x = x;
    vertex->y = y;
    memcpy(vertex->rgba, &color, sizeof color);
    vertex->u = u;
    vertex->v = v;
}

/* Edges are not rounded to the screen's pixels, so art that meets in the world meets there too. */
static inline void quads_add_box(struct quads *quads, const struct scene_view *view,
                                 const isobake_picture *page, struct texture_box from,
                                 struct box world, uint32_t color) {
    isobake_vertex *out = quads_add(quads, page);
    if (!out)
        return;
    double zoom = view->zoom, left = (double)view->left, top = (double)view->top;
    float x0 = (float)((double)world.x0 * zoom - left),
          x1 = (float)((double)world.x1 * zoom - left);
    float y0 = (float)((double)world.y0 * zoom - top), y1 = (float)((double)world.y1 * zoom - top);
    vertex_set(&out[0], x0, y0, color, from.u0, from.v0);
    vertex_set(&out[1], x1, y0, color, from.u1, from.v0);
    vertex_set(&out[2], x1, y1, color, from.u1, from.v1);
    vertex_set(&out[3], x0, y1, color, from.u0, from.v1);
}

static inline __attribute__((always_inline)) struct texture_box
texture_box_of(const struct cached_part *part, isobake_area source) {
    if (source.w == part->area.w && source.h == part->area.h)
        return (struct texture_box){part->u0, part->v0, part->u1, part->v1};
    float w = (float)part->picture->w, h = (float)part->picture->h;
    return (struct texture_box){(float)source.x / w, (float)source.y / h,
                                (float)(source.x + source.w) / w, (float)(source.y + source.h) / h};
}

/* A white texture, for filling polygons with a colour. Null on failure. */
const struct cached_part *quads_white_pixel(struct picture_cache *cache, struct fault *fault);

/* Adds nothing if `white` is null. */
void quads_add_faces(struct quads *quads, const isobake_face *faces, size_t count,
                     const struct cached_part *white);

/* Sets the frame's `batches`. False, with none, if memory ran out. */
bool quads_link(struct quads *quads, isobake_frame *frame);
