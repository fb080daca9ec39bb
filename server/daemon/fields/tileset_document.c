#include "daemon/fields/tileset_document.h"

#include "daemon/fields/document_fields.h"
#include "daemon/fields/object_fields.h"
#include "daemon/fields/property_fields.h"

/* As an object with an x and a y. */
static bool copy_pair(struct builder *builder, const wire_value *value, const char *key,
                      const char *tiled_name) {
    isobake_point pair;
    if (!decode_point(value, key, &pair, builder->fault) ||
        !builder_open(builder, ELEMENT_OBJECT, tiled_name) || !add_number(builder, "x", pair.x) ||
        !add_number(builder, "y", pair.y))
        return false;
    builder_close(builder);
    return (fabs(pair.x) <= MAP_MAX_OFFSET && fabs(pair.y) <= MAP_MAX_OFFSET) ||
           FAIL(builder->fault, ISOBAKE_BAD_REQUEST, "%s must be within %d pixels", key,
                MAP_MAX_OFFSET);
}

static bool copy_points(struct builder *builder, const wire_value *field, enum shape_kind kind) {
    struct wire_list list;
    if (!wire_as_list(field, "points", &list, builder->fault))
        return false;
    if (list.count > OBJECT_MAX_POINTS)
        return FAIL(builder->fault, ISOBAKE_TOO_LARGE, "points may have %d at most",
                    OBJECT_MAX_POINTS);
    if (!builder_open(builder, ELEMENT_ARRAY, shape_kind_name(kind)))
        return false;
    for (size_t i = 0; i < list.count; i++)
        if (!copy_pair(builder, &list.items[i], "each of points", ""))
            return false;
    builder_close(builder);
    return true;
}

static bool copy_shape(struct builder *builder, const wire_value *item, void *context) {
    enum { MOST = MAP_MAX_OFFSET };
    static const struct document_field fields[] = {
        {"id", "id", FIELD_INT, 0, .max = INT32_MAX},
        {"name", "name", .kind = FIELD_TEXT},
        {"class", "class", .kind = FIELD_TEXT},
        {"x", "x", FIELD_NUMBER, -MOST, .max = MOST},
        {"y", "y", FIELD_NUMBER, -MOST, .max = MOST},
        {"w", "width", FIELD_NUMBER, 0, .max = MOST},
        {"h", "height", FIELD_NUMBER, 0, .max = MOST},
        {"rotation", "rotation", FIELD_NUMBER, -360, .max = 360},
        {0}};
    const wire_value *shape = wire_find(item, "shape"), *points = wire_find(item, "points");
    enum shape_kind kind = points ? SHAPE_POLYGON : SHAPE_RECTANGLE;
    (void)context;
    if ((shape && !decode_shape_kind(shape, &kind, builder->fault)) ||
        !copy_fields(builder, item, fields) || !copy_properties(builder, item, false))
        return false;
    if (kind == SHAPE_TILE || kind == SHAPE_TEXT)
        return FAIL(builder->fault, ISOBAKE_BAD_REQUEST, "a collision shape cannot be a %s",
                    shape_kind_name(kind));
    if (shape_has_points(kind))
        return copy_points(builder, points, kind);
    return builder_add(builder, ELEMENT_BOOL, shape_kind_name(kind), text_of("true"));
}

static bool copy_frame(struct builder *builder, const wire_value *item, void *context) {
    static const struct document_field fields[] = {
        {"id", "tileid", FIELD_INT, 0, TILESET_MAX_ID, .is_required = true},
        {"duration_ms", "duration", FIELD_INT, 0, INT32_MAX, .is_required = true},
        {0}};
    (void)context;
    return copy_fields(builder, item, fields);
}

static bool copy_tile(struct builder *builder, const wire_value *item, void *context) {
    static const struct document_field fields[] = {
        {"id", "id", FIELD_INT, 0, TILESET_MAX_ID, .is_required = true},
        {"class", "class", .kind = FIELD_TEXT},
        {0}};
    if (!copy_fields(builder, item, fields) || !copy_image(builder, item) ||
        !copy_properties(builder, item, false) ||
        !copy_list(builder, item, "animation", "animation", copy_frame, context) ||
        !builder_open(builder, ELEMENT_OBJECT, "objectgroup") ||
        !copy_list(builder, item, "shapes", "objects", copy_shape, context))
        return false;
    builder_close(builder);
    return true;
}

static bool copy_offset(struct builder *builder, const wire_value *value) {
    isobake_point offset;
    return !value ||
           (decode_point(value, "offset", &offset, builder->fault) &&
            ((offset.x == floor(offset.x) && offset.y == floor(offset.y)) ||
             FAIL(builder->fault, ISOBAKE_BAD_REQUEST, "offset must be in whole pixels")) &&
            copy_pair(builder, value, "offset", "tileoffset"));
}

static bool copy_tileset(struct builder *builder, const wire_value *item) {
    bool is_sheet = wire_find(item, "image") != NULL;
    const struct document_field fields[] = {
        {"name", "name", .kind = FIELD_TEXT},
        {"class", "class", .kind = FIELD_TEXT},
        {"tile_width", "tilewidth", FIELD_INT, 1, IMAGE_MAX_SIDE, .is_required = is_sheet},
        {"tile_height", "tileheight", FIELD_INT, 1, IMAGE_MAX_SIDE, .is_required = is_sheet},
        {"margin", "margin", FIELD_INT, 0, .max = IMAGE_MAX_SIDE},
        {"spacing", "spacing", FIELD_INT, 0, .max = IMAGE_MAX_SIDE},
        {"object_alignment", "objectalignment", FIELD_WORD,
         .words = "topleft, top, topright, left, center, right, bottomleft, bottom, bottomright"},
        {"render_size", "tilerendersize", FIELD_WORD, .words = "tile, grid"},
        {"fill_mode", "fillmode", FIELD_WORD, .words = "stretch, preserve-aspect-fit"},
        {0}};
    if (!is_sheet && !wire_find(item, "tiles"))
        return FAIL(builder->fault, ISOBAKE_BAD_REQUEST,
                    "image is missing: a tileset needs one, or tiles with their own");
    return copy_fields(builder, item, fields) && copy_image(builder, item) &&
           copy_offset(builder, wire_find(item, "offset")) &&
           copy_properties(builder, item, false) &&
           copy_list(builder, item, "tiles", "tiles", copy_tile, NULL);
}

struct document *decode_tileset(const wire_value *fields, const char *name, struct fault *fault) {
    struct builder builder = {0};
    if (builder_start(&builder, name, fault) && copy_tileset(&builder, fields))
        return builder.document;
    document_destroy(builder.document);
    return NULL;
}
