#include "daemon/fields/height_fields.h"

#include <isobake/terrain.h>

#include <inttypes.h>

bool decode_height_scale(const wire_value *request, double *scale, struct fault *fault) {
    *scale = 1;
    return wire_optional_finite(request, "height_scale", scale, fault) &&
           (*scale > 0 || FAIL(fault, ISOBAKE_BAD_REQUEST, "height_scale must be above 0"));
}

static bool to_pixels(double units, double scale, int16_t *pixels, struct fault *fault) {
    return isobake_height_to_pixels(units, scale, pixels) == ISOBAKE_OK ||
           FAIL(fault, ISOBAKE_BAD_REQUEST, "a height of %g pixels is not from %d to %d",
                units * scale, INT16_MIN, INT16_MAX);
}

bool decode_height(const wire_value *value, double scale, int16_t *pixels, struct fault *fault) {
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

bool decode_grid_heights(struct call *call, struct palette_grid *grid) {
    struct fault *fault = &call->task.fault;
    const wire_value *field = wire_find(call->request, "heights");
    size_t stride = (size_t)grid->width + 1, corners = stride * ((size_t)grid->height + 1);
    double scale;
    wire_accept(call->request, "height_scale");
    if (!field)
        return true;
    if (!decode_height_scale(call->request, &scale, fault) || !check_count(field, corners, fault))
        return false;

    int16_t *pixels = task_new_array(&call->task, corners, sizeof *pixels);
    for (size_t i = 0; pixels && i < corners; i++) {
        if (field->type == MSGPACK_OBJECT_BIN
                ? !to_pixels(units_in_bin(field->via.bin, corners, i), scale, &pixels[i], fault)
                : !decode_height(&field->via.array.ptr[i], scale, &pixels[i], fault)) {
            fault_prefix(fault, "heights, at (%zu, %zu)", i % stride, i / stride);
            return false;
        }
    }
    grid->heights = pixels;
    return pixels != NULL;
}
