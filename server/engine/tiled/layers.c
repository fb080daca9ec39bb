#include "engine/tiled/loader.h"

#include "base/array.h"

#include <math.h>

enum {
    MIN_REPEAT = 256 /* a smaller image is tiled up to this first, or it would take many blits */
};

/* What groups hand down. The tint is not premultiplied, and is rounded only at the end. */
struct inherited {
    int parent;
    double x, y;
    double tint[4], opacity;
};

static bool find_kind(const struct element *element, enum layer_kind *kind) {
    static const struct {
        const char *name;
        enum layer_kind kind;
    } kinds[] = {{"layer", LAYER_TILES},
                 {"tilelayer", LAYER_TILES},
                 {"objectgroup", LAYER_OBJECTS},
                 {"imagelayer", LAYER_IMAGE},
                 {"group", LAYER_GROUP}};
    const char *name =
        element->kind == ELEMENT_TAG ? element->name : element_string(element, "type", "");
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (!strcmp(name, kinds[i].name)) {
            *kind = kinds[i].kind;
            return true;
        }
    }
    return false;
}

static bool inherit_offset(const struct element *element, struct layer *layer,
                           struct inherited *inherited, struct fault *fault) {
    const double most = MAP_MAX_OFFSET;
    /* Before layers had offsets, an image layer had a position in pixels. */
    bool old = layer->kind == LAYER_IMAGE && !element_child(element, "offsetx") &&
               !element_child(element, "offsety");
    double x = 0, y = 0;
    if (!element_number(element, old ? "x" : "offsetx", -most, most, &x, fault) ||
        !element_number(element, old ? "y" : "offsety", -most, most, &y, fault))
        return false;
    layer->own.offset_x = x;
    layer->own.offset_y = y;
    inherited->x += x;
    inherited->y += y;
    return (fabs(inherited->x) <= most && fabs(inherited->y) <= most) ||
           FAIL_AT(element, fault, ISOBAKE_TOO_LARGE,
                   "layer '%s' and its groups are offset by more than %.0f pixels", layer->name,
                   most);
}

static bool inherit_tint(const struct element *element, struct layer_settings *own,
                         struct inherited *inherited, struct fault *fault) {
    if (!element_color(element, "tintcolor", &own->tint, fault) ||
        !element_number(element, "opacity", -HUGE_VAL, HUGE_VAL, &own->opacity, fault))
        return false;
    for (int channel = 0; channel < 4; channel++)
        inherited->tint[channel] *= (own->tint >> 8 * channel & 0xff) / 255.0;
    inherited->opacity *= fmax(0, fmin(own->opacity, 1));
    return true;
}

/* Tiled rounds an opacity down twice, which adds up where faint tiles overlap. */
static uint32_t premultiplied(const struct inherited *inherited) {
    double alpha = inherited->tint[3] * floor(floor(inherited->opacity * 256) * 255 / 256);
    uint32_t pixel = (uint32_t)lround(alpha) << 24;
    for (int channel = 0; channel < 3; channel++)
        pixel |= (uint32_t)lround(inherited->tint[channel] * alpha) << 8 * channel;
    return pixel;
}

static bool read_effects(struct loader *loader, const struct element *element,
                         struct layer *layer) {
    struct layer_settings *own = &layer->own;
    if (!element_number(element, "parallaxx", -HUGE_VAL, HUGE_VAL, &own->parallax_x,
                        loader->fault) ||
        !element_number(element, "parallaxy", -HUGE_VAL, HUGE_VAL, &own->parallax_y, loader->fault))
        return false;
    if (own->parallax_x != 1 || own->parallax_y != 1)
        loader_warn(loader, WARNING_PARALLAX, element,
                    "layer '%s': parallax is not drawn; the layer moves with the map", layer->name);
    const char *mode = element_string(element, "mode", "normal");
    if (strcmp(mode, "normal"))
        loader_warn(loader, WARNING_BLEND_MODE, element,
                    "layer '%s': the blend mode '%.40s' is drawn as 'normal'", layer->name, mode);
    return read_name(loader, element, "mode", &own->blend_mode);
}

static struct art *tiled_art(const struct image *image, int32_t w, int32_t h) {
    if (w == image->w && h == image->h)
        return art_create(image, 0, 0);
    struct image tiled;
    if (!image_init(&tiled, w, h))
        return NULL;
    for (int32_t y = 0; y < h; y++)
        for (int32_t x = 0; x < w; x += image->w)
            memcpy(image_row(&tiled, y) + x, image_row(image, y % image->h), (size_t)image->w * 4);
    struct art *art = art_create(&tiled, 0, 0);
    image_finish(&tiled);
    return art;
}

static int32_t repeat_period(int32_t size) {
    return size * (int32_t)ceil_div(MIN_REPEAT, size);
}

static bool read_picture(struct loader *loader, const struct element *element,
                         struct layer *layer) {
    struct source_image *source;
    struct problem *problem;
    bool across = false, down = false;
    if (!read_image(loader, element, &source, &problem) ||
        !element_bool(element, "repeatx", &across, loader->fault) ||
        !element_bool(element, "repeaty", &down, loader->fault))
        return false;
    if (source && !loader->only_measures && !read_pixels(loader, source, &problem))
        return false;
    if (problem && !loader->only_measures) {
        enum use use = use_of_layer(loader->def, layer);
        if (!use_problem(loader, problem, use))
            return false;
        source = use == USE_DRAWN ? &problem->marker : NULL;
    }
    /* Even without an image, repeating changes the canvas. */
    struct image image = {.w = source ? source->w : 0, .h = source ? source->h : 0};
    layer->repeat_w = across ? repeat_period(source ? image.w : 1) : 0;
    layer->repeat_h = down ? repeat_period(source ? image.h : 1) : 0;
    layer->picture.image = image;
    if (!source || loader->only_measures)
        return true;
    int32_t w = across ? layer->repeat_w : image.w, h = down ? layer->repeat_h : image.h;
    if (!object_art_set_charge(&loader->art, w, h, loader->fault) ||
        !tileset_read_image(&loader->def->tileset, source, &image, loader->fault))
        return element_blame(element, loader->fault);
    struct art *art = tiled_art(&image, w, h);
    struct tile_animation *animation =
        art ? tile_animation_create(loader->def->grid, &art, NULL, NULL) : NULL;
    art_unref(art);
    if (!map_def_keep_animation(
            loader->def, tile_animation_share(animation, loader->options->shared), loader->fault))
        return false;
    layer->picture = (struct layer_picture){
        image, animation, (int64_t)floor(layer->offset_x + 0.5) - loader->def->editor_origin,
        (int64_t)floor(layer->offset_y + 0.5)};
    return true;
}

static bool read_layer(struct loader *loader, const struct element *element, enum layer_kind kind,
                       struct inherited *inherited) {
    struct fault *fault = loader->fault;
    struct layer *layer =
        map_def_add_layer(loader->def, kind, element_string(element, "name", ""), fault);
    if (!layer)
        return element_blame(element, fault);
    layer->parent = inherited->parent;
    if (!inherit_offset(element, layer, inherited, fault) ||
        !inherit_tint(element, &layer->own, inherited, fault) ||
        !element_bool(element, "visible", &layer->visible, fault) ||
        !read_effects(loader, element, layer) ||
        !read_name(loader, element, "class", &layer->class_name) ||
        !read_properties(loader, element, &layer->properties))
        return false;
    layer->offset_x = inherited->x;
    layer->offset_y = inherited->y;
    layer->tint = premultiplied(inherited);
    layer->draws_in_file_order = !strcmp(element_string(element, "draworder", ""), "index");
    if (kind != LAYER_IMAGE || read_picture(loader, element, layer))
        return true;
    if (loader->in_memory) /* there is no line to say which layer it is */
        fault_prefix(fault, "layer '%s'", layer->name);
    return false;
}

static bool read_group(struct loader *loader, const struct element *group,
                       struct inherited inherited, const struct element **elements) {
    element_for_each (element, group, "layers", NULL) {
        struct inherited own = inherited;
        enum layer_kind kind;
        if (!find_kind(element, &kind)) {
            if (element->kind == ELEMENT_TAG)
                continue; /* in XML, other tags lie among the layers */
            return FAIL_AT(
                element, loader->fault, ISOBAKE_BAD_MAP, "layer '%s' has the unknown type '%.40s'",
                element_string(element, "name", ""), element_string(element, "type", ""));
        }
        if (!read_layer(loader, element, kind, &own) && !loader_carry_on(loader))
            return false;
        own.parent = (int)loader->def->layer_count - 1;
        elements[own.parent] = element;
        if (kind == LAYER_GROUP && !read_group(loader, element, own, elements))
            return false;
    }
    return true;
}

bool read_layers(struct loader *loader, const struct element *map,
                 const struct element *elements[MAP_MAX_LAYERS]) {
    return read_group(loader, map,
                      (struct inherited){LAYER_NO_PARENT, .tint = {1, 1, 1, 1}, .opacity = 1},
                      elements);
}
