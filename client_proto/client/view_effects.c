#include "client/view_effects.h"

#include "base/sized_struct.h"
#include "client/sprite_moves.h"
#include "geometry/sprite_style.h"

static isobake_light light_of(const isobake_view *view) {
    isobake_light light;
    sized_array_read(&light, sizeof light, view->light, 0);
    return light;
}

static size_t cell_count(const isobake_fog *fog) {
    return (size_t)fog->w * (size_t)fog->h;
}

static bool check_light(const isobake_view *view, struct fault *fault) {
    if (!sized_check(view->light, "view.light", fault))
        return false;
    isobake_light light = light_of(view);
    return light_count_check(light.source_count, fault) &&
           sized_array_check(light.sources, light.source_count, "light.sources", fault);
}

bool view_check_effects(const isobake_view *view, struct fault *fault) {
    const isobake_fog *fog = view->fog;
    return (!view->light || check_light(view, fault)) &&
           (!fog || fog_check(fog, fog->cells ? cell_count(fog) : 0, fault)) &&
           tint_count_check(view->tint_count, fault) &&
           sized_array_check(view->tints, view->tint_count, "tints", fault) &&
           reveal_count_check(view->reveal_count, fault) &&
           (view->reveal || !view->reveal_count ||
            FAIL(fault, ISOBAKE_BAD_REQUEST, "reveal is null"));
}

bool view_read_lighting(const isobake_view *view, struct lighting *lighting,
                        struct light_source *sources, const char **blocked_by,
                        struct fault *fault) {
    isobake_light light = view->light ? light_of(view) : (isobake_light){0};
    *lighting = (struct lighting){view->light != NULL, 0, sources, light.source_count, view->fog};
    *blocked_by = light.blocked_by;
    for (size_t i = 0; i < light.source_count; i++) {
        isobake_light_source known;
        sized_array_read(&known, sizeof known, light.sources, i);
        sources[i] = (struct light_source){known.x, known.y, known.radius, COLOR_WHITE};
        if (!light_source_check(&sources[i], i, fault) ||
            !color_read(known.color, "a light's color", &sources[i].color, fault))
            return false;
    }
    return color_read(light.ambient, "light.ambient", &lighting->ambient, fault);
}

static double opacity_or(double given, double fallback) {
    return given == ISOBAKE_ZERO ? 0 : given == 0 ? fallback : given;
}

bool view_read_tints(const isobake_view *view, struct tint *tints, struct fault *fault) {
    for (size_t i = 0; i < view->tint_count; i++) {
        isobake_tint known;
        uint32_t color = COLOR_WHITE;
        sized_array_read(&known, sizeof known, view->tints, i);
        tints[i].layer = text_of(known.layer ? known.layer : "");
        struct box cells = box_moved((struct box){0, 0, known.w, known.h}, known.x, known.y);
        if (!color_read(known.color, "color", &color, fault) ||
            !tint_read(&tints[i], cells, color, opacity_or(known.opacity, 1), fault)) {
            fault_prefix(fault, "tints[%zu]", i);
            return false;
        }
    }
    return true;
}

bool view_read_reveal_opacity(const isobake_view *view, uint8_t *opacity, struct fault *fault) {
    return opacity_read(opacity_or(view->reveal_opacity, REVEAL_OPACITY), "reveal.opacity", opacity,
                        fault);
}

static void put_area(struct wire_writer *out, isobake_area area) {
    wire_put_int(out, "x", area.x);
    wire_put_int(out, "y", area.y);
    wire_put_int(out, "w", area.w);
    wire_put_int(out, "h", area.h);
}

static void put_unless_null(struct wire_writer *out, const char *key, const char *value) {
    if (value)
        wire_put_string(out, key, value);
}

void view_put_presence(struct wire_writer *out, const isobake_view *view) {
    const isobake_fog *fog = view->fog;
    if (view->actor_count)
        sprites_put(out, "actors", view->actors, view->actor_count);
    if (!fog)
        return;
    wire_open_map(out, "fog");
    put_area(out, (isobake_area){fog->x, fog->y, fog->w, fog->h});
    wire_put_bin(out, "cells", fog->cells ? fog->cells : (const uint8_t *)"", cell_count(fog));
    wire_close(out);
}

static void put_light(struct wire_writer *out, isobake_light light) {
    wire_open_map(out, "light");
    put_unless_null(out, "ambient", light.ambient);
    put_unless_null(out, "blocked_by", light.blocked_by);
    wire_open_array(out, "sources");
    for (size_t i = 0; i < light.source_count; i++) {
        isobake_light_source known;
        sized_array_read(&known, sizeof known, light.sources, i);
        wire_open_map(out, NULL);
        wire_put_double(out, "x", known.x);
        wire_put_double(out, "y", known.y);
        wire_put_double(out, "radius", known.radius);
        put_unless_null(out, "color", known.color);
        wire_close(out);
    }
    wire_close(out);
    wire_close(out);
}

static void put_tints(struct wire_writer *out, const isobake_view *view) {
    wire_open_array(out, "tints");
    for (size_t i = 0; i < view->tint_count; i++) {
        isobake_tint known;
        sized_array_read(&known, sizeof known, view->tints, i);
        wire_open_map(out, NULL);
        put_unless_null(out, "layer", known.layer);
        if (known.w || known.h)
            put_area(out, (isobake_area){known.x, known.y, known.w, known.h});
        put_unless_null(out, "color", known.color);
        wire_put_double(out, "opacity", opacity_or(known.opacity, 1));
        wire_close(out);
    }
    wire_close(out);
}

void view_put_colors(struct wire_writer *out, const isobake_view *view) {
    if (view->light)
        put_light(out, light_of(view));
    if (view->tint_count)
        put_tints(out, view);
    if (!view->reveal_count)
        return;
    wire_open_map(out, "reveal");
    wire_open_array(out, "ids");
    for (size_t i = 0; i < view->reveal_count; i++)
        sprite_id_put(out, NULL, view->reveal[i]);
    wire_close(out);
    wire_put_double(out, "opacity", opacity_or(view->reveal_opacity, REVEAL_OPACITY));
    wire_close(out);
}
