#include "daemon/ops/operations.h"

#include "daemon/fields/map_fields.h"
#include "daemon/fields/warning_fields.h"
#include "engine/registry/map_watcher.h"
#include "engine/worldgen/world.h"

#include <stdio.h>

static void encode_generator(struct wire_writer *reply, const struct worldgen_params *worldgen) {
    wire_open_map(reply, "generate");
    for (enum worldgen_setting setting = 0; setting < WORLDGEN_SETTINGS; setting++) {
        double value = worldgen->values[setting];
        if (worldgen_setting_is_whole(setting))
            wire_put_int(reply, worldgen_setting_name(setting), (int64_t)value);
        else
            wire_put_double(reply, worldgen_setting_name(setting), value);
    }
    wire_put_bool(reply, "verdicts", !worldgen->without_verdicts);
    wire_close(reply);
}

static void encode_box(struct wire_writer *reply, const char *key, struct box box) {
    wire_open_map(reply, key);
    wire_put_int(reply, "x", box.x0);
    wire_put_int(reply, "y", box.y0);
    wire_put_int(reply, "w", box.x1 - box.x0);
    wire_put_int(reply, "h", box.y1 - box.y0);
    wire_close(reply);
}

static void encode_color(struct wire_writer *reply, const char *key, uint32_t color) {
    char text[sizeof "#rrggbbaa"];
    snprintf(text, sizeof text, "#%08x", __builtin_bswap32(color));
    if (color >> 24 == 255)
        text[sizeof "#rrggbb" - 1] = '\0';
    if (color)
        wire_put_string(reply, key, text);
    else
        wire_put_nil(reply, key);
}

/* What encode_data() needs. Properties can be long, so that may run on another thread. */
struct describe_op {
    struct map_def *def;
    struct layer_set visible, sorted;
};

static void encode_layers(struct wire_writer *reply, const struct describe_op *op) {
    static const char *const kinds[] = {[LAYER_TILES] = "tiles",
                                        [LAYER_OBJECTS] = "objects",
                                        [LAYER_IMAGE] = "image",
                                        [LAYER_GROUP] = "group"};
    const struct map_def *def = op->def;
    wire_open_array(reply, "layers");
    for (size_t i = 0; i < def->layer_count; i++) {
        const struct layer *layer = &def->layers[i];
        wire_open_map(reply, NULL);
        wire_put_string(reply, "name", layer->name);
        wire_put_string(reply, "class", name_or_empty(layer->class_name));
        wire_put_string(reply, "kind", kinds[layer->kind]);
        wire_put_bool(reply, "visible", layer_set_has(&op->visible, i));
        wire_put_bool(reply, "own_visible", layer->visible);
        wire_put_bool(reply, "sorted", layer_set_has(&op->sorted, i));
        if (layer->parent != LAYER_NO_PARENT)
            wire_put_int(reply, "parent", layer->parent);
        encode_properties(reply, "properties", &layer->properties);
        wire_close(reply);
    }
    wire_close(reply);
}

static void encode_palette(struct wire_writer *reply, const struct tileset *tileset) {
    wire_open_array(reply, "palette");
    for (uint32_t id = 1; id < tileset->capacity; id++) {
        const struct tile *tile = tileset_find(tileset, id);
        if (!tile)
            continue;
        wire_open_map(reply, NULL);
        wire_put_int(reply, "tile", id);
        encode_color(reply, "color", tile->color);
        wire_put_int(reply, "elevation", tile->elevation);
        wire_put_int(reply, "cost", tile->cost);
        wire_close(reply);
    }
    wire_close(reply);
}

static void encode_orientation(struct wire_writer *reply, enum stagger stagger) {
    wire_put_string(reply, "orientation", stagger == STAGGER_NONE ? "isometric" : "staggered");
    if (stagger == STAGGER_NONE)
        return;
    wire_put_string(reply, "stagger_axis",
                    stagger == STAGGER_X_ODD || stagger == STAGGER_X_EVEN ? "x" : "y");
    wire_put_string(reply, "stagger_index",
                    stagger == STAGGER_X_ODD || stagger == STAGGER_Y_ODD ? "odd" : "even");
}

static bool encode_data(struct task *task, void *state) {
    const struct describe_op *op = state;
    struct wire_writer *reply = &call_of(task)->reply;
    wire_put_string(reply, "class", name_or_empty(op->def->class_name));
    encode_properties(reply, "properties", &op->def->properties);
    encode_layers(reply, op);
    return true;
}

static void clean_up(struct task *task, void *state) {
    (void)task;
    map_def_unref(((struct describe_op *)state)->def);
}

bool op_describe(struct call *call) {
    struct text name;
    struct describe_op *op = task_new_state(&call->task, sizeof *op, clean_up);
    const struct map_entry *entry = op ? decode_map(call, &name) : NULL;
    if (!entry)
        return false;
    const struct map_def *def = entry->map->def;
    struct wire_writer *reply = &call->reply;
    wire_put_int(reply, "revision", entry->revision);
    wire_put_int(reply, "load_revision", (int64_t)entry->history.load_id);
    encode_orientation(reply, def->stagger);
    wire_put_int(reply, "width", def->cells.x1 - def->cells.x0);
    wire_put_int(reply, "height", def->cells.y1 - def->cells.y0);
    wire_put_int(reply, "tile_width", def->grid.tile_w);
    wire_put_int(reply, "tile_height", def->grid.tile_h);
    wire_put_bool(reply, "animated", def->tileset.clocks != NULL);
    wire_put_bool(reply, "infinite", def->infinite);
    wire_put_bool(reply, "endless", map_is_generated(entry->map));
    if (map_is_generated(entry->map))
        encode_generator(reply, worldgen_params_of(entry->map));
    encode_box(reply, "bounds", visible_bounds(&entry->params, entry->map));
    encode_box(reply, "tile_bounds", map_def_tile_bounds(def));
    encode_color(reply, "background", def->background);
    wire_put_int(reply, "next_object_id", entry->map->next_object_id);
    wire_put_int(reply, "sprite_count", (int64_t)sprite_set_count(entry->sprites));
    encode_warnings(reply, def);
    const char *error = map_watcher_error(&engine_of(&call->task)->watchers, entry);
    if (error)
        wire_put_string(reply, "reload_error", error);
    else
        wire_put_nil(reply, "reload_error");
    if (def->has_palette)
        encode_palette(reply, &def->tileset);
    *op = (struct describe_op){map_def_ref(entry->map->def), entry->params.layers,
                               entry->sorted_layers.layers};
    return task_add(&call->task, thread_for_data(def), encode_data, op);
}
