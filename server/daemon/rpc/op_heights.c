/* Writing the heights of a map's corners. */
#include "daemon/rpc/heights.h"

#include "daemon/ops/operations.h"
#include "daemon/rpc/change.h"
#include "geometry/terrain_internal.h"

#include <inttypes.h>
#include <stdlib.h>

enum { BLOCKS_AT_A_CORNER = 4 };

static bool read_scale(const wire_value *request, double *scale, struct fault *fault) {
    *scale = 1;
    return wire_optional_finite(request, "height_scale", scale, fault) &&
           (*scale > 0 || FAIL(fault, ISOBAKE_BAD_REQUEST, "height_scale must be above 0"));
}

static bool to_pixels(double units, double scale, int16_t *pixels, struct fault *fault) {
    return isobake_height_to_pixels(units, scale, pixels) == ISOBAKE_OK ||
           FAIL(fault, ISOBAKE_BAD_REQUEST, "a height of %g pixels is not from %d to %d",
                units * scale, INT16_MIN, INT16_MAX);
}

static bool read_height(const wire_value *value, double scale, int16_t *pixels,
                        struct fault *fault) {
    double units;
    return wire_as_finite(value, "a height", &units, fault) &&
           to_pixels(units, scale, pixels, fault);
}

static bool check_count(const wire_value *field, size_t corners, struct fault *fault) {
    if (field->type == MSGPACK_OBJECT_ARRAY)
        return field->via.array.size == corners ||
               FAIL(fault, ISOBAKE_BAD_REQUEST,
                    "heights has %" PRIu32 " numbers, but width + 1 times height + 1 is %zu",
                    field->via.array.size, corners);
    if (field->type != MSGPACK_OBJECT_BIN)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "heights must be a list of numbers, or bin");
    return field->via.bin.size == corners || field->via.bin.size == 2 * corners ||
           FAIL(fault, ISOBAKE_BAD_REQUEST,
                "heights has %" PRIu32 " bytes, not 1 or 2 for each of %zu corners: width + 1 "
                "times height + 1",
                field->via.bin.size, corners);
}

/* An unsigned byte, or a signed pair with its low byte first. */
static int units_in_bin(msgpack_object_bin bin, size_t corners, size_t index) {
    const uint8_t *bytes = (const uint8_t *)bin.ptr;
    return bin.size == corners ? bytes[index]
                               : (int16_t)(bytes[2 * index] | bytes[2 * index + 1] << 8);
}

bool heights_from_request(const wire_value *request, int32_t width, int32_t height,
                          int16_t **pixels, struct fault *fault) {
    const wire_value *field = wire_find(request, "heights");
    size_t stride = (size_t)width + 1, corners = stride * ((size_t)height + 1);
    double scale;
    *pixels = NULL;
    if (!field)
        return true;
    if (!read_scale(request, &scale, fault) || !check_count(field, corners, fault))
        return false;
    *pixels = malloc(corners * sizeof **pixels);
    if (!*pixels)
        return fail_no_memory(fault);
    for (size_t i = 0; i < corners; i++) {
        if (field->type == MSGPACK_OBJECT_BIN
                ? !to_pixels(units_in_bin(field->via.bin, corners, i), scale, *pixels + i, fault)
                : !read_height(&field->via.array.ptr[i], scale, *pixels + i, fault)) {
            fault_prefix(fault, "heights, at (%zu, %zu)", i % stride, i / stride);
            return false;
        }
    }
    return true;
}

static bool has_corner(const struct map_def *def, int64_t x, int64_t y) {
    for (int i = 0; i < 4; i++)
        if (map_def_contains(def, x - i % 2, y - i / 2))
            return true;
    return false;
}

static bool write_height(const wire_value *item, double scale, struct map *draft,
                         struct fault *fault) {
    struct wire_list triple;
    int64_t x, y;
    int16_t pixels;
    if (!wire_as_list(item, "", &triple, fault) || triple.count != 3)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "an edit must be [x, y, height]");
    if (!wire_as_int(&triple.items[0], "x", -GRID_LIMIT, GRID_LIMIT, &x, fault) ||
        !wire_as_int(&triple.items[1], "y", -GRID_LIMIT, GRID_LIMIT, &y, fault) ||
        !read_height(&triple.items[2], scale, &pixels, fault))
        return false;
    if (!has_corner(draft->def, x, y))
        return FAIL(fault, ISOBAKE_BAD_REQUEST,
                    "(%" PRId64 ", %" PRId64 ") is outside the map, whose last corner is (%" PRId64
                    ", %" PRId64 ")",
                    x, y, draft->def->cells.x1, draft->def->cells.y1);
    return map_set_height(draft, (int32_t)x, (int32_t)y, pixels, fault);
}

static bool write_heights(struct call *call, struct map *draft, size_t room) {
    struct fault *fault = &call->fault;
    struct wire_list edits;
    double scale;
    if (!draft->def->has_palette)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "a Tiled map is flat: it cannot have heights");
    if (!wire_as_list(wire_find(call->request, "heights"), "heights", &edits, fault) ||
        !read_scale(call->request, &scale, fault))
        return false;
    for (size_t i = 0; i < edits.count; i++) {
        if (!write_height(&edits.items[i], scale, draft, fault) ||
            !change_fits(&draft->trees[0], room, fault)) {
            fault_prefix(fault, "heights[%zu]", i);
            return false;
        }
    }
    return true;
}

bool op_set_heights(struct call *call) {
    struct wire_list edits;
    return wire_as_list(wire_find(call->request, "heights"), "heights", &edits, &call->fault) &&
           change_edit(call, edits.count * BLOCKS_AT_A_CORNER, write_heights, op_set_heights);
}
