#include "engine/tiled/canvas.h"

#include <math.h>

/* Around the map's cells, in the editor's pixels. */
static struct box editor_canvas(const struct map_def *def) {
    int64_t tw = def->grid.tile_w, th = def->grid.tile_h;
    int64_t x = def->cells.x0, y = def->cells.y0, w = def->cells.x1 - x, h = def->cells.y1 - y;
    switch (def->stagger) {
    case STAGGER_NONE:
        return box_moved((struct box){0, 0, (w + h) * tw / 2, (w + h) * th / 2},
                         floor_div((x - y - h + def->editor_height) * tw, 2), (x + y) * th / 2);
    case STAGGER_ORTHOGONAL:
        return (struct box){x * tw, y * th, (x + w) * tw, (y + h) * th};
    case STAGGER_Y_ODD:
    case STAGGER_Y_EVEN:
        return box_moved((struct box){0, 0, w * tw + (h > 1 ? tw / 2 : 0), (h + 1) * th / 2},
                         x * tw, y * th / 2);
    default:
        return box_moved((struct box){0, 0, (w + 1) * tw / 2, h * th + (w > 1 ? th / 2 : 0)},
                         x * tw / 2, y * th);
    }
}

static struct box grown_by_offset(struct box canvas, struct box bare, const struct layer *layer) {
    return box_union(canvas, (struct box){bare.x0 + (int64_t)floor(layer->offset_x),
                                          bare.y0 + (int64_t)floor(layer->offset_y),
                                          bare.x1 + (int64_t)ceil(layer->offset_x),
                                          bare.y1 + (int64_t)ceil(layer->offset_y)});
}

struct box canvas_of_tiled_1_8(const struct map_def *def) {
    struct box bare = editor_canvas(def), canvas = bare;
    for (size_t i = 0; i < def->layer_count; i++)
        if (def->layers[i].kind != LAYER_GROUP)
            canvas = grown_by_offset(canvas, bare, &def->layers[i]);
    return box_moved(canvas, -def->editor_origin, 0);
}

/* Grows the box by an image layer, along each axis on which that does not repeat. A layer without
 * an image still adds its corner. */
static struct box grown_by_picture(struct box box, const struct layer *layer) {
    if (!layer->repeat_w) {
        box.x0 = min64(box.x0, (int64_t)floor(layer->offset_x));
        box.x1 = max64(box.x1, (int64_t)ceil(layer->offset_x + layer->picture.image.w));
    }
    if (!layer->repeat_h) {
        box.y0 = min64(box.y0, (int64_t)floor(layer->offset_y));
        box.y1 = max64(box.y1, (int64_t)ceil(layer->offset_y + layer->picture.image.h));
    }
    return box;
}

struct box canvas_of_tiled_1_9(const struct map_def *def) {
    struct box bare = editor_canvas(def);
    /* If a map's only row or column is a shifted one, the canvas shifts with it. */
    if (def->stagger == STAGGER_Y_EVEN && def->cells.y1 - def->cells.y0 == 1)
        bare = box_moved(bare, def->grid.tile_w / 2, 0);
    if (def->stagger == STAGGER_X_EVEN && def->cells.x1 - def->cells.x0 == 1)
        bare = box_moved(bare, 0, def->grid.tile_h / 2);
    for (size_t i = 0; i < def->layer_count; i++)
        if (def->layers[i].kind == LAYER_IMAGE)
            bare = grown_by_picture(bare, &def->layers[i]);
    struct box canvas = bare;
    for (size_t i = 0; i < def->layer_count; i++)
        if (def->layers[i].kind == LAYER_TILES)
            canvas = grown_by_offset(canvas, bare, &def->layers[i]);
    return box_moved(canvas, -def->editor_origin, 0);
}
