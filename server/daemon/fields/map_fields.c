#include "daemon/fields/map_fields.h"

#include "geometry/grid.h"

static bool decode_name(struct call *call, struct text *name) {
    return wire_as_text(wire_find(call->request, "map"), "map", name, &call->task.fault);
}

static bool decode_revision(struct call *call, struct map_target *target) {
    const wire_value *field = wire_find(call->request, "if_revision");
    target->checks_revision = field != NULL;
    return !field || wire_as_int(field, "if_revision", 0, MAX_SAFE_INTEGER, &target->revision,
                                 &call->task.fault);
}

const struct map_entry *decode_map(struct call *call, struct text *name) {
    return decode_name(call, name) ? require_map(&call->task, *name) : NULL;
}

bool decode_target(struct call *call, struct map_target *target) {
    return decode_name(call, &target->name) && decode_revision(call, target);
}

const struct map_entry *decode_existing_target(struct call *call, struct map_target *target) {
    const struct map_entry *entry = decode_map(call, &target->name);
    return entry && decode_revision(call, target) ? entry : NULL;
}

bool decode_layer_names(struct call *call, const char *key, struct text_list *names) {
    struct fault *fault = &call->task.fault;
    const wire_value *field = wire_find(call->request, key);
    struct wire_list list;
    if (!field)
        return true;
    if (!wire_as_list(field, key, &list, fault))
        return false;
    if (list.count > MAP_MAX_LAYERS)
        return FAIL(fault, ISOBAKE_TOO_LARGE, "%s names more than %d layers", key, MAP_MAX_LAYERS);

    struct text *items = task_new_array(&call->task, list.count, sizeof *items);
    for (size_t i = 0; items && i < list.count; i++)
        if (!wire_as_text(&list.items[i], key, &items[i], fault))
            return FAIL(fault, ISOBAKE_BAD_REQUEST, "%s must be a list of layers' names", key);
    *names = (struct text_list){items, list.count};
    return items != NULL;
}

bool decode_optional_text(struct call *call, const char *key, struct text *text) {
    const wire_value *field = wire_find(call->request, key);
    return !field || wire_as_text(field, key, text, &call->task.fault);
}

bool decode_layer_choice(struct call *call, struct layer_choice *choice) {
    int64_t index = -1;
    bool ok = decode_optional_text(call, "layer", &choice->name) &&
              wire_optional_int(call->request, "layer_index", 0, MAP_MAX_LAYERS - 1, &index,
                                &call->task.fault);
    choice->has_index = index >= 0;
    choice->index = (size_t)index;
    return ok;
}

bool encode_revision(struct task *task, void *revision) {
    wire_put_int(&call_of(task)->reply, "revision", *(const int64_t *)revision);
    return true;
}

void encode_property(struct wire_writer *reply, const struct property *property) {
    switch (property->type) {
    case PROPERTY_STRING:
        wire_put_string(reply, property->name, property->string);
        break;
    case PROPERTY_INT:
        if (property->integer < -MAX_SAFE_INTEGER || property->integer > MAX_SAFE_INTEGER)
            wire_put_double(reply, property->name, (double)property->integer);
        else
            wire_put_int(reply, property->name, property->integer);
        break;
    case PROPERTY_FLOAT:
        wire_put_double(reply, property->name, property->number);
        break;
    case PROPERTY_BOOL:
        wire_put_bool(reply, property->name, property->boolean);
        break;
    case PROPERTY_CLASS:
        encode_properties(reply, property->name, &property->members);
        break;
    }
}

void encode_properties(struct wire_writer *reply, const char *key,
                       const struct properties *properties) {
    wire_open_map(reply, key);
    for (size_t i = 0; i < properties->count; i++)
        encode_property(reply, &properties->items[i]);
    wire_close(reply);
}

bool decode_box(const wire_value *request, struct box *box, struct fault *fault) {
    int64_t x, y, w = 1, h = 1;
    if (!wire_as_int(wire_find(request, "x"), "x", -GRID_LIMIT, GRID_LIMIT, &x, fault) ||
        !wire_as_int(wire_find(request, "y"), "y", -GRID_LIMIT, GRID_LIMIT, &y, fault) ||
        !wire_optional_int(request, "w", 1, GRID_LIMIT + 1 - x, &w, fault) ||
        !wire_optional_int(request, "h", 1, GRID_LIMIT + 1 - y, &h, fault))
        return false;
    *box = (struct box){x, y, x + w, y + h};
    return true;
}
