#include "engine/frame/view_sprites.h"

#include "daemon/rpc/sprite_change.h"

#include <stdlib.h>

enum { LIGHT_PIXELS = 8 << 20 };

/* With this many calls idle, one gives back what only an earlier, crowded view needed. */
enum { ENOUGH_SPARE_CALLS = 8 };

/* None if they are malformed or too many, which cast_open() reports. */
static struct wire_list moves_of(const struct call *call) {
    const wire_value *field = wire_find(call->request, "moves");
    struct wire_list moves;
    struct fault reported_later;
    bool allowed = field && !call->service->options.read_only &&
                   wire_as_list(field, "", &moves, &reported_later) &&
                   moves.count <= SPRITE_WRITES_AT_ONCE;
    return allowed ? moves : (struct wire_list){0};
}

bool cast_must_wait(struct call *call) {
    struct wire_list moves = moves_of(call);
    const struct map_entry *entry = moves.count ? call_map(call) : NULL;
    return entry && (entry->sprite_editor || sprites_need_art(moves, entry->map->def));
}

struct preparation {
    struct map_def *def;
    struct wire_list moves;
};

static void finish_preparation(struct call *call) {
    map_def_unref(((struct preparation *)call->state)->def);
}

static bool prepare_art(struct call *call) {
    const struct preparation *preparation = call->state;
    return sprites_prepare_art(preparation->moves, preparation->def, &call->fault);
}

bool cast_wait(struct call *call, call_step *again) {
    const struct map_entry *entry = call_map(call);
    if (!entry || entry->sprite_editor)
        return entry && call_park(call, again);
    call_drop_state(call);
    struct preparation *preparation =
        call_make_state(call, sizeof *preparation, finish_preparation);
    if (!preparation)
        return false;
    *preparation = (struct preparation){map_def_ref(entry->map->def), moves_of(call)};
    return call_chore(call, prepare_art, again);
}

bool cast_list_scenery(struct draw_list *list, const struct map_entry *entry, struct view *view,
                       struct fault *fault) {
    struct draw_list_view listed = {view->map, &view->params, &view->viewport, CAST_MAX_SCENERY};
    return !view->shows_sprites ||
           draw_list_add_sorted_layers(list, &listed, &entry->sorted_layers,
                                       &view->params.layers) ||
           fail_no_memory(fault);
}

bool cast_list_sprites(struct draw_list *list, const struct map_entry *entry,
                       const struct view *view, struct fault *fault) {
    struct draw_list_view listed = {view->map, &view->params, &view->viewport, CAST_MAX_SPRITES};
    return !view->shows_sprites || draw_list_add_sprites(list, &listed, entry->sprites) ||
           fail_no_memory(fault);
}

static bool read_moves(struct call *call, const wire_value *field, struct cast *cast) {
    struct sprite_target target = {.set = cast->entry->sprites, .def = cast->entry->map->def};
    struct wire_list moves;
    if (!wire_as_list(field, "moves", &moves, &call->fault))
        return false;
    if (moves.count && call->service->options.read_only)
        return FAIL(&call->fault, ISOBAKE_READ_ONLY, "moves is refused: the daemon is read-only");
    if (moves.count > SPRITE_WRITES_AT_ONCE)
        return FAIL(&call->fault, ISOBAKE_TOO_LARGE,
                    "moves may have %d sprites here: send more with move_sprites",
                    SPRITE_WRITES_AT_ONCE);
    return sprite_batch_read_moves(&cast->moves, moves, &target, &call->fault);
}

bool cast_open(struct call *call, struct map_entry *entry) {
    struct cast *cast = &call->gather.cast;
    const wire_value *moves = wire_find(call->request, "moves");
    cast->entry = entry;
    cast->shown = call->gather.view.params.layers;
    return (!moves || read_moves(call, moves, cast)) &&
           cast_list_scenery(&cast->list, entry, &call->gather.view, &call->fault);
}

bool cast_enter(struct call *call) {
    struct cast *cast = &call->gather.cast;
    sprite_batch_apply(&cast->moves, cast->entry->sprites, cast->entry->map->def);
    return cast_list_sprites(&cast->list, cast->entry, &call->gather.view, &call->fault);
}

bool cast_is_light(const struct call *call) {
    const struct draw_list *list = &call->gather.cast.list;
    struct box screen = {0, 0, call->gather.view.w, call->gather.view.h};
    int64_t pixels = 0;
    for (size_t i = 0; i < list->count && pixels <= LIGHT_PIXELS; i++) {
        struct box part = box_intersection(list->items[i].on_screen.box, screen);
        pixels += (part.x1 - part.x0) * (part.y1 - part.y0);
    }
    return pixels <= LIGHT_PIXELS;
}

bool cast_paint(struct call *call) {
    const struct finished_frame *frame = &call->gather.frame;
    struct draw_list *list = &call->gather.cast.list;
    if (!list->count)
        return true;
    struct render_target target = {kernels_select(), frame->image,
                                   .smooth = frame->composition.smooth};
    draw_list_sort(list);
    for (size_t place = 0; place < list->count; place++) {
        if (call->client->gone)
            return FAIL(&call->fault, ISOBAKE_IO_ERROR, "the client has left");
        screen_sprite_paint(&draw_list_at(list, place)->on_screen, &target);
    }
    return true;
}

void cast_release(struct call *call) {
    struct cast *cast = &call->gather.cast;
    size_t needed = cast->list.count + cast->moves.count;
    draw_list_clear(&cast->list);
    sprite_batch_clear(&cast->moves);
    if (cast->list.capacity + cast->moves.capacity > 4 * needed + CAST_AT_ONCE &&
        call->service->spare_call_count >= ENOUGH_SPARE_CALLS)
        cast_finish(cast);
}

void cast_finish(struct cast *cast) {
    draw_list_finish(&cast->list);
    sprite_batch_finish(&cast->moves);
    free(cast->images);
    free(cast->seen);
    *cast = (struct cast){0};
}
