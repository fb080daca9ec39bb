#include "engine/map/change_list.h"

/* In world pixels. Repainting a box of this size costs about one bake. */
enum { CLUSTER_SIDE = 512 };

static bool is_small(struct box box) {
    return box.x1 - box.x0 <= CLUSTER_SIDE && box.y1 - box.y0 <= CLUSTER_SIDE;
}

void change_list_add(struct change_list *list, struct box box) {
    if (box_is_empty(box))
        return;
    list->bounds = box_union(list->bounds, box);
    /* The latest first, since an edit mostly goes on where it was. */
    for (size_t i = list->count; i-- > 0;) {
        struct box both = box_union(list->boxes[i], box);
        if (is_small(both) || box_encloses(list->boxes[i], box)) {
            list->boxes[i] = both;
            return;
        }
    }
    if (list->count == CHANGE_LIST_LENGTH) {
        list->count = 0;
        box = list->bounds;
    }
    list->boxes[list->count++] = box;
}
