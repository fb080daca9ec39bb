#include "engine/frame/view_sprites.h"

#include "engine/raster/compose.h"

/* With this many lists idle, one gives back what only an earlier, crowded view needed. */
enum { ENOUGH_SPARES = 8 };

struct draw_list draw_list_pool_take(struct draw_list_pool *pool) {
    return pool->count ? pool->spares[--pool->count] : (struct draw_list){0};
}

void draw_list_pool_return(struct draw_list_pool *pool, struct draw_list *list) {
    bool is_oversized = list->capacity > 4 * list->count + SPRITES_SORTED_AT_ONCE;
    if (pool->count == SPARE_DRAW_LISTS || (is_oversized && pool->count >= ENOUGH_SPARES)) {
        draw_list_finish(list);
        return;
    }
    draw_list_clear(list);
    pool->spares[pool->count++] = *list;
}

void draw_list_pool_finish(struct draw_list_pool *pool) {
    while (pool->count)
        draw_list_finish(&pool->spares[--pool->count]);
}

struct draw_list_view view_for_list(const struct view *view, size_t limit) {
    return (struct draw_list_view){
        view->map,
        &view->params,
        &view->viewport,
        limit,
        .margin = view->is_painted && view->has_sorted_layers ? compose_margin(&view->viewport) : 0,
        .fog = view->effects->lighting.fog};
}

bool view_list_sorted_layers(struct view *view, const struct map_entry *entry,
                             struct draw_list *list, struct fault *fault) {
    struct draw_list_view listed = view_for_list(view, VIEW_MAX_SORTED);
    return !view->shows_sprites ||
           draw_list_add_sorted_layers(list, &listed, &entry->sorted_layers,
                                       &view->params.layers) ||
           fail_no_memory(fault);
}

bool view_list_sprites(const struct view *view, const struct map_entry *entry,
                       struct draw_list *list, struct fault *fault) {
    struct draw_list_view listed = view_for_list(view, VIEW_MAX_SPRITES);
    return !view->shows_sprites || draw_list_add_sprites(list, &listed, entry->sprites) ||
           fail_no_memory(fault);
}
