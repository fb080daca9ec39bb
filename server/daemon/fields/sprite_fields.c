#include "daemon/fields/sprite_fields.h"

#include "base/array.h"
#include "daemon/fields/map_fields.h"

#include <stdlib.h>

static bool decode_name(const wire_value *value, const char *field, struct text *name,
                        struct fault *fault) {
    return wire_as_text(value, field, name, fault) && sprite_name_check(*name, field, fault);
}

bool decode_image_name(const wire_value *value, struct text *name, struct fault *fault) {
    return decode_name(value, "image", name, fault);
}

bool decode_sprite_id(const wire_value *value, struct sprite_id *id, struct fault *fault) {
    *id = (struct sprite_id){0};
    if (value && value->type == MSGPACK_OBJECT_STR)
        return decode_name(value, "id", &id->name, fault);
    return wire_as_int(value, "id", -MAX_SAFE_INTEGER, MAX_SAFE_INTEGER, &id->number, fault) ||
           FAIL(fault, ISOBAKE_BAD_REQUEST, "id must be a string, or a whole number below 2^53");
}

static bool decode_value(const wire_value *value, enum sprite_field field,
                         struct sprite_update *update, struct fault *fault) {
    update->given |= 1u << field;
    return wire_as_finite(value, sprite_field_names[field], &update->values[field], fault);
}

static bool decode_appearance(const wire_value *item, int64_t max_tile,
                              struct sprite_update *update, struct fault *fault) {
    const wire_value *color = wire_find(item, "color"), *image = wire_find(item, "image");
    const wire_value *tile = wire_find(item, "tile");
    if ((color != NULL) + (image != NULL) + (tile != NULL) > 1)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "it needs exactly one of color, image and tile");
    update->kind = color ? SPRITE_BOX : image ? SPRITE_IMAGE : tile ? SPRITE_TILE : SPRITE_NONE;
    if (color)
        return wire_as_color(color, "color", &update->color, fault);
    if (image)
        return decode_image_name(image, &update->image, fault);

    int64_t cell = 0;
    bool ok = !tile || wire_as_int(tile, "tile", 1, max_tile, &cell, fault);
    update->cell = (uint32_t)cell;
    return ok;
}

static bool decode_source(const wire_value *value, struct image_part *source, struct fault *fault) {
    static const char *const keys[] = {"x", "y", "w", "h"};
    bool is_list = value->type == MSGPACK_OBJECT_ARRAY && value->via.array.size == COUNT_OF(keys);
    int64_t parts[COUNT_OF(keys)];
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (!wire_as_int(is_list ? &value->via.array.ptr[i] : wire_find(value, keys[i]), "source",
                         INT32_MIN, INT32_MAX, &parts[i], fault))
            return FAIL(fault, ISOBAKE_BAD_REQUEST, "source must be [x, y, w, h], in whole pixels");
    return image_part_read(parts[0], parts[1], parts[2], parts[3], source, fault);
}

static bool decode_style_field(const wire_value *value, enum style_field field, const char *key,
                               struct sprite_update *update, struct fault *fault) {
    struct sprite_style *style = &update->style;
    struct text text;
    double number;
    bool visible = true;
    switch (field) {
    case STYLE_OPACITY:
        return wire_as_double(value, key, &number, fault) &&
               opacity_read(number, key, &style->opacity, fault);
    case STYLE_TINT:
        return wire_as_color(value, key, &style->tint, fault);
    case STYLE_FLIP:
        return wire_as_bool(value, key, &style->flip, fault);
    case STYLE_SCENERY:
        return wire_as_bool(value, key, &style->is_scenery, fault);
    case STYLE_HIDDEN:
        if (!wire_as_bool(value, key, &visible, fault))
            return false;
        style->hidden = !visible;
        return true;
    case STYLE_SOURCE:
        return decode_source(value, &style->source, fault);
    case STYLE_FACING:
        return wire_as_text(value, key, &text, fault) && facing_read(text, &style->facing, fault);
    case STYLE_ANIMATION:
        return wire_as_text(value, key, &update->animation, fault);
    default:
        return wire_as_double(value, key, &number, fault) &&
               start_time_read(number, &style->start_ms, fault);
    }
}

static bool decode_style(const wire_value *item, struct sprite_update *update,
                         struct fault *fault) {
    /* In the order of enum style_field. */
    static const char *const keys[] = {"opacity", "tint",      "flip",     "visible", "source",
                                       "facing",  "animation", "start_ms", "scenery"};
    for (unsigned i = 0; i < COUNT_OF(keys); i++) {
        const wire_value *value = wire_find(item, keys[i]);
        if (value && !decode_style_field(value, 1u << i, keys[i], update, fault))
            return false;
        update->styled |= value ? 1u << i : 0;
    }
    return true;
}

static bool is_triple(const wire_value *item) {
    return item->type == MSGPACK_OBJECT_ARRAY && item->via.array.size == 3;
}

static bool decode_fields(const wire_value *item, bool is_move, int64_t max_tile,
                          struct sprite_update *update, struct fault *fault) {
    update->given = update->styled = 0;
    update->kind = SPRITE_NONE;
    if (is_triple(item))
        return decode_value(&item->via.array.ptr[1], SPRITE_X, update, fault) &&
               decode_value(&item->via.array.ptr[2], SPRITE_Y, update, fault);

    for (enum sprite_field field = 0; field < SPRITE_FIELDS; field++) {
        const wire_value *value = wire_find(item, sprite_field_names[field]);
        bool is_required = !is_move && (field == SPRITE_X || field == SPRITE_Y);
        if ((value || is_required) && !decode_value(value, field, update, fault))
            return false;
    }
    return decode_appearance(item, max_tile, update, fault) && decode_style(item, update, fault);
}

static bool decode_id_of(const wire_value *item, bool is_move, struct sprite_id *id,
                         struct fault *fault) {
    if (is_move && is_triple(item))
        return decode_sprite_id(&item->via.array.ptr[0], id, fault);
    if (item->type != MSGPACK_OBJECT_MAP)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "it must be a map%s",
                    is_move ? " or [id, x, y]" : "");
    return decode_sprite_id(wire_find(item, "id"), id, fault);
}

static bool decode_update(const wire_value *item, size_t index, int64_t max_tile,
                          const struct sprite_updates *updates, struct fault *fault) {
    struct sprite_update *update = &updates->items[updates->count];
    if (decode_id_of(item, updates->are_moves, &update->id, fault))
        return decode_fields(item, updates->are_moves, max_tile, update, fault) ||
               sprite_blame(update->id, fault);
    fault_prefix(fault, "%s[%zu]",
                 updates->are_moves  ? "moves"
                 : updates->left_out ? "actors"
                                     : "sprites",
                 index);
    return false;
}

static bool decode_sprite_updates(struct task *task, struct wire_list list, int64_t max_tile,
                                  struct sprite_updates *updates) {
    updates->items = task_new_array(task, list.count, sizeof *updates->items);
    updates->count = 0;
    for (size_t i = 0; updates->items && i < list.count; i++) {
        if (decode_update(&list.items[i], i, max_tile, updates, &task->fault))
            updates->count++;
        else if (!sprite_updates_leave_out(updates, &task->fault))
            return false;
    }
    return updates->items != NULL;
}

struct list_decoding {
    struct wire_list list;
    int64_t max_tile;
    struct sprite_updates *updates;
};

static bool decode_list(struct task *task, void *state) {
    const struct list_decoding *decoding = state;
    return decode_sprite_updates(task, decoding->list, decoding->max_tile, decoding->updates);
}

/* Looking up a field reads every key, known or not, so the time follows the bytes. */
static enum task_thread thread_for_updates(const struct call *call, size_t count) {
    enum { BYTES_AT_ONCE = 64 << 10, BYTES_ON_WORKER = 1 << 20 };
    if (call->body.size > BYTES_ON_WORKER)
        return ON_BACKGROUND;
    return call->body.size <= BYTES_AT_ONCE && thread_for_list(count) == ON_FRAME_THREAD
               ? ON_FRAME_THREAD
               : ON_WORKER;
}

bool add_sprite_decoding(struct call *call, struct wire_list list, const struct map_entry *entry,
                         struct sprite_updates *updates) {
    struct task *task = &call->task;
    enum task_thread thread = thread_for_updates(call, list.count);
    if (thread == ON_FRAME_THREAD)
        return decode_sprite_updates(task, list, max_tile_of(entry), updates);
    struct list_decoding *decoding = task_new_state(task, sizeof *decoding, NULL);
    if (!decoding)
        return false;
    *decoding = (struct list_decoding){list, max_tile_of(entry), updates};
    return task_add(task, thread, decode_list, decoding);
}

bool decode_view_moves(struct call *call, const struct map_entry *entry,
                       struct sprite_updates *moves) {
    struct fault *fault = &call->task.fault;
    const wire_value *field = wire_find(call->request, "moves");
    struct wire_list list;
    *moves = (struct sprite_updates){.are_moves = true};
    if (!field)
        return true;
    if (!wire_as_list(field, "moves", &list, fault))
        return false;
    if (list.count && call->service->options.read_only)
        return FAIL(fault, ISOBAKE_READ_ONLY, "moves is refused: the daemon is read-only");
    if (list.count > SPRITE_WRITES_AT_ONCE)
        return FAIL(fault, ISOBAKE_TOO_LARGE,
                    "moves may have %d sprites here: send more with move_sprites",
                    SPRITE_WRITES_AT_ONCE);
    return add_sprite_decoding(call, list, entry, moves);
}

bool decode_image_target(struct call *call, struct image_request *request) {
    struct fault *fault = &call->task.fault;
    if (!wire_optional_bool(call->request, "shared", &request->is_shared, fault))
        return false;
    if (request->is_shared &&
        (wire_find(call->request, "map") || wire_find(call->request, "if_revision")))
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "a shared image takes neither map nor if_revision");
    return (request->is_shared || decode_existing_target(call, &request->target)) &&
           decode_image_name(wire_find(call->request, "image"), &request->name, fault);
}

bool encode_sprite_count(struct task *task, void *count) {
    encode_count(&call_of(task)->reply, "count", *(const size_t *)count);
    return true;
}

/* Writes backwards from `end`, several times faster than snprintf(). */
static char *prepend_number(char *end, int64_t number) {
    int64_t rest = llabs(number);
    do
        *--end = (char)('0' + rest % 10);
    while (rest /= 10);
    if (number < 0)
        *--end = '-';
    return end;
}

void encode_sprite_id(struct wire_writer *reply, const char *key, const struct map_def *def,
                      const struct draw_item *item) {
    if (item->layer == NO_LAYER) {
        if (item->name)
            wire_put_text(reply, key, shared_string_text(item->name));
        else
            wire_put_int(reply, key, item->number);
        return;
    }
    char text[48], *end = text + sizeof text, *start;
    if (def->layers[item->layer].kind == LAYER_TILES) {
        start = prepend_number(end, item->tile.y);
        *--start = ',';
        start = prepend_number(start, item->tile.x);
        *--start = ':';
    } else {
        start = prepend_number(end, item->decal);
        *--start = '#';
    }
    start = prepend_number(start, item->layer);
    wire_put_text(reply, key, (struct text){start, (size_t)(end - start)});
}
