#include "scene/ground_blits.h"

#include "base/array.h"

/* `source` of a part, at a box of the world. */
struct ground_draw {
    const struct cached_part *part;
    isobake_area source;
    struct box world;
};

static bool place_ground(const struct nearby_ground *ground, const struct scene_view *view,
                         struct ground_draw *draw) {
    if (!ground->part || !box_meets(ground->box, view->world))
        return false;
    *draw = (struct ground_draw){ground->part, ground->source, ground->box};
    draw->source.x += ground->part->area.x;
    draw->source.y += ground->part->area.y;
    return true;
}

static size_t overlay_count(const struct nearby_ground *ground, const struct scene_view *view) {
    return ground->list && box_meets(ground->box, view->world)
               ? ground->list->list.item_counts[SECTION_OVERLAY]
               : 0;
}

static inline bool place_overlay(const struct nearby_ground *ground, size_t index,
                                 const struct scene_view *view, struct ground_draw *draw) {
    const struct scenery_item *item = &ground->list->list.items[index];
    const struct held_animation *animation = &ground->list->animations[item->animation];
    const struct cached_part *part = animation->part;
    struct box whole = box_moved(animation->box, ground->x + item->x, ground->y + item->y);
    struct box square = box_moved(scenery_square(item->square), ground->x, ground->y);
    struct box box = box_intersection(whole, box_intersection(square, ground->box));
    if (!part || !part->picture || !box_meets(box, view->world))
        return false;
    *draw = (struct ground_draw){part,
                                 {part->area.x + (int32_t)(box.x0 - whole.x0),
                                  part->area.y + (int32_t)(box.y0 - whole.y0),
                                  (int32_t)(box.x1 - box.x0), (int32_t)(box.y1 - box.y0)},
                                 box};
    return true;
}

/* There is room for it. */
static inline void add_blit(struct ground_blits *blits, const struct nearby_ground *ground,
                            const struct scene_view *view, const struct ground_draw *draw) {
    isobake_blit *blit = &blits->items[blits->count];
    *blit = (isobake_blit){.next = blit + 1,
                           .picture = draw->part->picture,
                           .source = draw->source,
                           .cx = ground->place.x,
                           .cy = ground->place.y,
                           .level = ground->place.level,
                           .stand_in = ground->stand_in};
    blits->count += scene_view_place(view, draw->world, &blit->target);
}

bool ground_blits_list(struct ground_blits *blits, const struct nearby *nearby,
                       const struct scene_view *view, isobake_frame *frame) {
    struct ground_draw draw;
    size_t most = nearby->ground_count;
    for (size_t i = 0; i < nearby->ground_count; i++)
        most += overlay_count(&nearby->grounds[i], view);
    if (!ARRAY_RESERVE(blits->items, blits->capacity, most))
        return false;
    blits->count = 0;
    for (size_t i = 0; i < nearby->ground_count; i++)
        if (place_ground(&nearby->grounds[i], view, &draw))
            add_blit(blits, &nearby->grounds[i], view, &draw);
    for (size_t i = 0; i < nearby->ground_count; i++)
        for (size_t j = 0, count = overlay_count(&nearby->grounds[i], view); j < count; j++)
            if (place_overlay(&nearby->grounds[i], j, view, &draw))
                add_blit(blits, &nearby->grounds[i], view, &draw);
    if (blits->count)
        blits->items[blits->count - 1].next = NULL;
    frame->blits = blits->count ? blits->items : NULL;
    frame->blit_count = blits->count;
    return true;
}

static inline void add_quad(struct quads *quads, const struct scene_view *view,
                            const struct ground_draw *draw) {
    quads_add_box(quads, view, draw->part->picture, texture_box_of(draw->part, draw->source),
                  draw->world, COLOR_WHITE);
}

/* Chunks do not overlap, so they may go page by page. The first pass only finds the first page. */
static void add_pages(struct quads *quads, const struct nearby *nearby,
                      const struct scene_view *view) {
    for (uintptr_t page = 0, next = 0; next != UINTPTR_MAX; page = next) {
        next = UINTPTR_MAX;
        for (size_t i = 0; i < nearby->ground_count; i++) {
            struct ground_draw draw;
            if (!place_ground(&nearby->grounds[i], view, &draw))
                continue;
            uintptr_t own = (uintptr_t)draw.part->picture;
            if (page && own == page)
                add_quad(quads, view, &draw);
            else if (own > page && own < next)
                next = own;
        }
    }
}

void ground_quads_add(struct quads *quads, const struct nearby *nearby,
                      const struct scene_view *view) {
    struct ground_draw draw;
    add_pages(quads, nearby, view);
    for (size_t i = 0; i < nearby->ground_count; i++)
        for (size_t j = 0, count = overlay_count(&nearby->grounds[i], view); j < count; j++)
            if (place_overlay(&nearby->grounds[i], j, view, &draw))
                add_quad(quads, view, &draw);
}
