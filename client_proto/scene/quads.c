#include "scene/quads.h"

#include "base/array.h"
#include "base/color.h"

#include <stdlib.h>

#define WHITE_STAMP (OWN_STAMP | 1)

void quads_finish(struct quads *quads) {
    free(quads->vertices);
    free(quads->indices);
    free(quads->batches);
}

void quads_clear(struct quads *quads) {
    quads->count = quads->batch_count = 0;
    quads->page = NULL;
    quads->no_memory = false;
}

bool quads_make_room(struct quads *quads, const isobake_picture *page) {
    quads->no_memory |=
        !ARRAY_RESERVE(quads->vertices, quads->vertex_capacity, 4 * quads->count + 4) ||
        !ARRAY_RESERVE(quads->batches, quads->batch_capacity, quads->batch_count + 1);
    if (quads->no_memory)
        return false;
    if (page != quads->page)
        quads->batches[quads->batch_count++] =
            (isobake_batch){.picture = page, .quad_count = quads->count, .blend = quads->blend};
    quads->page = page;
    return true;
}

const struct cached_part *quads_white_pixel(struct picture_cache *cache, struct fault *fault) {
    static const uint32_t white = COLOR_WHITE;
    static const isobake_picture picture = {WHITE_STAMP, 1, 1, .pixels = &white, .pixels_size = 4};
    const struct cached_part *part = picture_cache_find(cache, WHITE_STAMP, PART_PICTURE);
    return part ? part : picture_cache_add_image(cache, &picture, NULL, fault);
}

void quads_add_faces(struct quads *quads, const isobake_face *faces, size_t count,
                     const struct cached_part *white) {
    for (const isobake_face *face = faces; white && face < faces + count; face++) {
        float u = (white->u0 + white->u1) / 2, v = (white->v0 + white->v1) / 2;
        isobake_vertex *out = quads_add(quads, white->picture);
        uint32_t color;
        memcpy(&color, face->rgba, sizeof color);
        color = color_premultiply(color);
        for (int i = 0; out && i < FACE_CORNERS; i++)
            vertex_set(&out[i], (float)face->points[i].x, (float)face->points[i].y, color, u, v);
    }
}

static bool extend_indices(struct quads *quads) {
    static const int32_t corners[] = {0, 1, 2, 0, 2, 3};
    if (!ARRAY_RESERVE(quads->indices, quads->index_capacity, 6 * quads->count))
        return false;
    for (; quads->indexed < 6 * quads->count; quads->indexed++)
        quads->indices[quads->indexed] =
            (int32_t)(quads->indexed / 6 * 4) + corners[quads->indexed % 6];
    return true;
}

bool quads_link(struct quads *quads, isobake_frame *frame) {
    if (quads->no_memory || !extend_indices(quads))
        return false;
    for (size_t i = quads->batch_count, end = quads->count; i-- > 0;) {
        isobake_batch *batch = &quads->batches[i];
        size_t first = batch->quad_count;
        batch->next = frame->batches;
        batch->vertices = &quads->vertices[4 * first];
        batch->indices = quads->indices;
        batch->quad_count = end - first;
        frame->batches = batch;
        end = first;
    }
    frame->batch_count = quads->batch_count;
    return true;
}
