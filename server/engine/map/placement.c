#include "engine/map/placement.h"

#include "geometry/grid.h"

struct box decal_box(const struct layer *layer, const struct decal *decal) {
    struct box box = box_moved(decal->animation->extent.box, decal->x, decal->y);
    if (box_is_empty(box) || !decal->opacity)
        return (struct box){0};
    if (layer->repeat_w) {
        box.x0 = -WORLD_REACH;
        box.x1 = WORLD_REACH;
    }
    if (layer->repeat_h) {
        box.y0 = -WORLD_REACH;
        box.y1 = WORLD_REACH;
    }
    return box;
}
