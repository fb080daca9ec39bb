#include "client/view_fields.h"

#include "base/sized_struct.h"
#include "client/reply.h"
#include "client/sprite_moves.h"
#include "client/view_effects.h"

enum { DEFAULT_WIDTH = 390, DEFAULT_HEIGHT = 844 };

void isobake_view_follow(isobake_view *view, const isobake_camera *camera) {
    /* A snapped centre is half a pixel from where the daemon's rounding changes, so a small error
     * cannot move the picture. */
    isobake_camera snapped = isobake_camera_snapped(camera);
    isobake_point position =
        isobake_world_to_grid(isobake_camera_grid(camera), isobake_camera_center(&snapped), 0);
    isobake_rect viewport = isobake_camera_viewport(camera);
    view->x = position.x;
    view->y = position.y;
    view->z = 0;
    view->zoom = isobake_camera_zoom(camera);
    view->width = viewport.w > 0 ? (int32_t)viewport.w : -1; /* 0 by 0 would mean the default */
    view->height = (int32_t)viewport.h;
}

bool view_copy_with_defaults(isobake_view *view, const isobake_view *given, struct fault *fault) {
    if (!sized_read(view, sizeof *view, given, "view", fault) ||
        !sprite_moves_check(view->moves, view->move_count, fault) ||
        !sized_array_check(view->actors, view->actor_count, "actors", fault) ||
        !view_check_effects(view, fault))
        return false;
    if (view->visible_layer_count && !view->visible_layers)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "view.visible_layers is null, but has a count");
    if (view->zoom == 0)
        view->zoom = 1;
    if (!view->width && !view->height) {
        view->width = DEFAULT_WIDTH;
        view->height = DEFAULT_HEIGHT;
    }
    return format_word(view->format) ||
           FAIL(fault, ISOBAKE_BAD_REQUEST, "view.format %d is no format", (int)view->format);
}

void put_layer_names(struct wire_writer *out, const char *key, const char *const *names) {
    if (!names)
        return;
    wire_open_array(out, key);
    while (*names)
        wire_put_string(out, NULL, *names++);
    wire_close(out);
}

static void put_visible_layers(struct wire_writer *out, const isobake_view *view) {
    if (!view->visible_layers)
        return;
    wire_open_array(out, "visible_layers");
    for (size_t i = 0; i < view->visible_layer_count; i++)
        wire_put_int(out, NULL, view->visible_layers[i]);
    wire_close(out);
}

void view_put(struct wire_writer *out, const isobake_view *view) {
    if (view->map)
        wire_put_string(out, "map", view->map);
    wire_open_map(out, "camera");
    wire_put_double(out, "x", view->x);
    wire_put_double(out, "y", view->y);
    wire_put_double(out, "zoom", view->zoom);
    if (view->z != 0)
        wire_put_double(out, "z", view->z);
    wire_close(out);
    wire_open_map(out, "viewport");
    wire_put_int(out, "w", view->width);
    wire_put_int(out, "h", view->height);
    wire_close(out);
    if (view->time_ms != 0)
        wire_put_double(out, "time_ms", view->time_ms);
    if (view->without_sprites)
        wire_put_bool(out, "sprites", false);
    put_visible_layers(out, view);
    put_layer_names(out, "hide", view->hide);
    put_layer_names(out, "show", view->show);
}

void put_held_stamps(struct wire_writer *out, const struct picture_cache *cache) {
    enum { MOST = 1 << 16 }; /* the daemon's limit */
    wire_open_array(out, "have");
    for (size_t i = 0; i < cache->count && i < MOST && cache->parts[i]->stamp < OWN_STAMP; i++)
        wire_put_int(out, NULL, (int64_t)cache->parts[i]->stamp);
    wire_close(out);
}

void view_put_format(struct wire_writer *out, const isobake_view *view) {
    if (view->format != ISOBAKE_RGBA)
        wire_put_string(out, "format", format_word(view->format));
    if (view->quality)
        wire_put_int(out, "quality", view->quality);
}
