#include "engine/map/object_shape.h"

#include "engine/map/object_art.h"
#include "geometry/grid.h"

#include <math.h>

static struct affine screen_to_grid(isobake_grid grid) {
    return (struct affine){.x_axis = isobake_world_to_grid(grid, (isobake_point){1, 0}, 0),
                           .y_axis = isobake_world_to_grid(grid, (isobake_point){0, 1}, 0)};
}

/* On an isometric grid, Tiled measures along both axes with a tile's height as the unit. */
static struct affine isometric_pixels_to_screen(isobake_grid grid) {
    double across = grid.tile_w / (2.0 * grid.tile_h);
    return (struct affine){.x_axis = {across, 0.5}, .y_axis = {-across, 0.5}};
}

struct affine object_pixels_to_screen(const struct map_def *def) {
    return def->stagger == STAGGER_NONE ? isometric_pixels_to_screen(def->grid)
                                        : affine_scaling(1, 1);
}

isobake_point layer_offset_on_grid(const struct map_def *def, const struct layer *layer) {
    return isobake_world_to_grid(def->grid, (isobake_point){layer->offset_x, layer->offset_y}, 0);
}

struct affine layer_pixels_to_grid(const struct map_def *def, const struct layer *layer) {
    struct affine to_world =
        affine_moved(object_pixels_to_screen(def), layer->offset_x + map_def_stagger_shift(def),
                     layer->offset_y);
    return affine_then(to_world, screen_to_grid(def->grid));
}

/* Takes a shape's own pixels to those that it is stored in, by way of the screen. */
static struct affine shape_placement(const struct shape *shape, struct affine to_screen) {
    struct affine turn = affine_scaling(1, 1);
    if (shape->degrees != 0)
        turn = affine_then(affine_then(to_screen, affine_rotation(shape->degrees)),
                           affine_inverse(to_screen));
    return affine_moved(turn, shape->x, shape->y);
}

struct grid_shape shape_on_layer(const struct map_def *def, const struct layer *layer,
                                 const struct shape *shape) {
    return grid_shape_of(shape, affine_then(shape_placement(shape, object_pixels_to_screen(def)),
                                            layer_pixels_to_grid(def, layer)));
}

/* Takes a collision shape's own pixels to those of its tile's image. A tileset with an isometric
 * grid has its shapes on one cell of that grid, at the image's bottom left. */
static struct affine shape_to_image(const struct map_def *def, uint32_t cell,
                                    const struct shape *shape) {
    isobake_grid grid = map_def_tileset_of(def, cell)->shape_grid;
    if (!grid.tile_w)
        return shape_placement(shape, affine_scaling(1, 1));
    struct affine to_screen = isometric_pixels_to_screen(grid);
    return affine_moved(affine_then(shape_placement(shape, to_screen), to_screen),
                        grid.tile_w / 2.0,
                        tileset_find(&def->tileset, cell)->image.h - grid.tile_h);
}

/* Takes the pixels of a tile's image to the screen, from the top corner of its cell. */
static struct affine image_to_cell(const struct map_def *def, uint32_t cell) {
    const struct tile *tile = tileset_find(&def->tileset, cell);
    struct object_transform box = tile_transform(tile, cell);
    struct image_fit fit = tile_fit(tile, &box);
    struct affine centred =
        affine_moved(affine_scaling(fit.scale_x, fit.scale_y), -tile->image.w * fit.scale_x / 2,
                     -tile->image.h * fit.scale_y / 2);
    return affine_moved(affine_then(centred, affine_of_flips(cell)), fit.x - def->grid.tile_w / 2.0,
                        fit.y + def->grid.tile_h);
}

static struct grid_shape collision_shape(const struct map_def *def, uint32_t cell, size_t index,
                                         struct affine image_to_screen, isobake_point origin) {
    const struct shape *shape = &tileset_find(&def->tileset, cell)->shapes[index]->shape;
    struct affine to_screen = affine_then(shape_to_image(def, cell, shape), image_to_screen);
    return grid_shape_of(
        shape, affine_moved(affine_then(to_screen, screen_to_grid(def->grid)), origin.x, origin.y));
}

struct grid_shape shape_of_tile(const struct map_def *def, uint32_t cell, size_t index,
                                isobake_point corner) {
    return collision_shape(def, cell, index, image_to_cell(def, cell), corner);
}

struct grid_shape shape_of_tile_object(const struct map_def *def, const struct layer *layer,
                                       const struct map_object *object, size_t index) {
    return collision_shape(def, object->cell, index, object_image_to_screen(def, object),
                           shape_on_layer(def, layer, &object->shape).to_grid.origin);
}

isobake_tile tile_holding(isobake_point point) {
    return (isobake_tile){(int32_t)fmin(fmax(floor(point.x), -GRID_LIMIT), GRID_LIMIT),
                          (int32_t)fmin(fmax(floor(point.y), -GRID_LIMIT), GRID_LIMIT)};
}

/* The centre of a square with this front corner. One on an edge stays in the cell that begins
 * there, whatever the rounding. */
static double centre_behind(double front) {
    return front - 0.5 + 1e-6;
}

isobake_tile tile_object_cell(const struct map_def *def, const struct map_object *object,
                              isobake_point position) {
    isobake_point foot = isobake_world_to_grid(def->grid, object_foot_on_screen(def, object), 0);
    return tile_holding(
        (isobake_point){centre_behind(position.x + foot.x), centre_behind(position.y + foot.y)});
}

const char *object_class(const struct map_def *def, const struct map_object *object) {
    const struct tile *tile = tileset_find(&def->tileset, object->cell);
    return name_or_empty(object->class_name || !tile ? object->class_name : tile->class_name);
}
