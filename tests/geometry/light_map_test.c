/* The light map's shortcuts, beside a plain twin that follows every ray from tile to tile. */
#include "support/testing.h"

#include "geometry/grid.h"
#include "geometry/light_map.h"

#include <isobake/grid.h>

enum { SIDE = 48, SCENES = 40, MOST_LIGHTS = 4, FOOTPRINTS = 100 };

struct scene {
    bool blocked[SIDE][SIDE];
    uint8_t cells[SIDE][SIDE];
    isobake_fog fog;
    struct light_source sources[MOST_LIGHTS];
    struct lighting lighting;
};

static bool blocks(void *context, int64_t x, int64_t y) {
    return box_contains((struct box){0, 0, SIDE, SIDE}, x, y) &&
           ((const struct scene *)context)->blocked[y][x];
}

/* Lights often stand on a tile's corner, side or centre. */
static double random_place(struct random *random) {
    return random_int(random, 0, 1) ? random_int(random, 20, 70) / 2.0
                                    : random_double(random, 10, 35);
}

static void move_light(struct light_source *source, struct random *random) {
    *source = (struct light_source){random_place(random), random_place(random),
                                    random_double(random, 0, random_int(random, 0, 5) ? 9 : 40),
                                    (uint32_t)random_int(random, 0, 0xffffff)};
}

static void make_scene(struct scene *scene, struct random *random) {
    int walls = random_int(random, 0, 40), patch = random_int(random, 1, 9);
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            scene->blocked[y][x] = random_int(random, 0, 99) < walls;
            scene->cells[y][x] = (uint8_t)((x / patch * 7 + y / patch * (y / patch)) % 4);
        }
    }
    for (int i = 0; i < MOST_LIGHTS; i++)
        move_light(&scene->sources[i], random);
    scene->fog = (isobake_fog){random_int(random, -5, 15), random_int(random, -5, 15), SIDE, SIDE,
                               scene->cells[0]};
    scene->lighting = (struct lighting){true, 0x302010, scene->sources, MOST_LIGHTS,
                                        random_int(random, 0, 1) ? &scene->fog : NULL};
}

/* A light on its tile's side counts as just within it. The result is in tiles, or INFINITY. */
static double trace(struct scene *scene, const struct light_source *source, double turn) {
    double dx = fabs(turn - 2) - 1, dy = turn < 2 ? 1 - fabs(dx) : fabs(dx) - 1;
    double x = floor(source->x), y = floor(source->y);
    double per_x = hypot(dx, dy) / fabs(dx), per_y = hypot(dx, dy) / fabs(dy);
    double next_x = per_x * fmax(fabs(x + (dx > 0) - source->x), 0x1p-16),
           next_y = per_y * fmax(fabs(y + (dy > 0) - source->y), 0x1p-16);
    while (fmin(next_x, next_y) < fmin(floor(source->radius) + 1, SHADOW_REACH) - 0.001) {
        double depth = fmin(next_x, next_y);
        if (next_x < next_y) {
            x += copysign(1, dx);
            next_x += per_x;
        } else {
            y += copysign(1, dy);
            next_y += per_y;
        }
        if (blocks(scene, (int64_t)x, (int64_t)y))
            return depth;
    }
    return INFINITY;
}

/* A ray that grazes a corner may go either way. */
static void check_depths(struct scene *scene, const struct light_patch *patch) {
    const struct shadow_map *map = &patch->shadows;
    for (int ray = 0; ray < map->rays; ray++) {
        double depth = map->depths[ray] / (double)SHADOW_UNITS;
        bool agrees = false;
        for (int side = -1; side <= 1 && !agrees; side++) {
            double plain = trace(scene, &patch->source, 4 * (ray + 0.5 + side * 0.01) / map->rays);
            agrees = isinf(plain) ? depth > 2 * SHADOW_REACH : fabs(plain - depth) < 0.01;
        }
        if (!agrees)
            fail_msg("ray %d of the light at %g, %g has depth %g", ray, patch->source.x,
                     patch->source.y, depth);
    }
}

static double plain_fog(const isobake_fog *fog, isobake_point place) {
    static const double brightness[] = {0, 0.4, 1};
    double x = floor(place.x - 0.5), y = floor(place.y - 0.5), sum = 0;
    for (int corner = 0; corner < 4; corner++) {
        int right = corner % 2, low = corner / 2;
        double u = 1 - fabs(place.x - 0.5 - x - right), v = 1 - fabs(place.y - 0.5 - y - low);
        sum += brightness[fog_at(fog, (int64_t)x + right, (int64_t)y + low)] * u * u * (3 - 2 * u) *
               v * v * (3 - 2 * v);
    }
    return sum;
}

static bool is_plain_color(const struct placed_lights *lights, isobake_footprint under,
                           uint32_t color) {
    isobake_point middle = footprint_middle(under);
    double sums[3] = {0}, fog = lights->fog ? plain_fog(lights->fog, middle) : 1;
    bool agrees = color >> 24 == 255;
    for (size_t i = 0; i < lights->count; i++) {
        struct light_source source = lights->patches[i].source;
        double left = 1 - pow(hypot(middle.x - source.x, middle.y - source.y) / source.radius, 2);
        double dx = fmin(fmax(source.x, under.x), under.x + under.w) - source.x;
        double dy = fmin(fmax(source.y, under.y), under.y + under.d) - source.y;
        double lit = left > 0 ? left * left *
                                    shadow_map_at(&lights->patches[i].shadows, (float)dx, (float)dy)
                              : 0;
        for (int channel = 0; channel < 3; channel++)
            sums[channel] += lit * channel_of(source.color, channel);
    }
    for (int channel = 0; channel < 3; channel++)
        agrees &= fabs(fmin(sums[channel] + channel_of(lights->ambient, channel), 255) * fog -
                       channel_of(color, channel)) <= 3;
    return agrees;
}

static void check_picture(const struct light_map *map, isobake_grid grid) {
    for (int32_t j = 0; j < map->h; j++) {
        for (int32_t i = 0; i < map->w; i++) {
            isobake_point world = {map->world.x + (i + 0.5) * map->world.w / map->w,
                                   map->world.y + (j + 0.5) * map->world.h / map->h};
            isobake_point at = isobake_world_to_grid(grid, world, 0);
            if (!is_plain_color(&map->lights, (isobake_footprint){at.x, at.y, 0, 0},
                                map->pixels[j * map->w + i]))
                fail_msg("the light at %g, %g is wrong", at.x, at.y);
        }
    }
}

static void check_footprints(const struct light_map *map, struct random *random) {
    isobake_footprint footprints[FOOTPRINTS];
    uint32_t colors[FOOTPRINTS];
    for (int i = 0; i < FOOTPRINTS; i++)
        footprints[i] =
            (isobake_footprint){random_place(random), random_place(random),
                                random_double(random, 0, 1), random_double(random, 0, 1)};
    light_colors(&map->lights, footprints, FOOTPRINTS, colors);
    for (int i = 0; i < FOOTPRINTS; i++)
        assert_true(is_plain_color(&map->lights, footprints[i], colors[i]));
}

static void change_a_little(struct scene *scene, struct light_view *view, struct random *random) {
    move_light(&scene->sources[0], random);
    scene->sources[1].x += random_double(random, 0, 0.3);
    scene->sources[2].color ^= 0x404040;
    scene->cells[random_int(random, 10, 20)][random_int(random, 10, 20)] ^= 2;
    view->world = box_moved(view->world, random_int(random, 0, 1) ? 150 : 0, 0);
}

/* One map serves all scenes, so whatever it wrongly kept would show. */
static void a_light_map_equals_its_plain_twin(void **state) {
    (void)state;
    static struct scene scene;
    struct random random = {1};
    struct light_map map = {0};
    for (int number = 0; number < SCENES; number++) {
        struct light_view view = {{64, 32}, {-500, 400, 400, 1000}, ldexp(1, -(number % 4)),
                                  NULL,     {blocks, &scene},       (uint64_t)number};
        make_scene(&scene, &random);
        for (int frame = 0; frame < 3; frame++) {
            assert_true(light_map_update(&map, &scene.lighting, &view));
            for (size_t i = 0; i < MOST_LIGHTS; i++)
                check_depths(&scene, &map.lights.patches[i]);
            check_picture(&map, view.grid);
            check_footprints(&map, &random);
            change_a_little(&scene, &view, &random);
        }
    }
    light_map_finish(&map);
}

static bool blocks_by_turns(void *context, int64_t x, int64_t y) {
    (void)context;
    return (x ^ y) % 3 == 0;
}

static void the_most_lights_of_any_size_work_anywhere(void **state) {
    (void)state;
    static const double radii[] = {0, 1e-30, 0.3, 6, ISOBAKE_MAX_LIGHT_RADIUS};
    static const isobake_grid grids[] = {{2, 1}, {64, 32}, {4096, 4096}};
    static struct light_source sources[ISOBAKE_MAX_LIGHTS];
    struct lighting lighting = {true, 0, sources, ISOBAKE_MAX_LIGHTS, NULL};
    struct light_map map = {0};
    for (int number = 0; number < 6; number++) {
        double far = number % 2 * (GRID_LIMIT - 9.0), zoom = number % 2 ? 1.0 / 64 : 1;
        isobake_grid grid = grids[number / 2];
        struct box world =
            box_moved((struct box){-200, -200, 200, 200}, 0, (int64_t)far * grid.tile_h);
        struct light_view view = {grid, world, zoom, NULL, {blocks_by_turns, NULL}, 1};
        isobake_footprint footprints[] = {{far, far, 1, 1}, {-GRID_LIMIT, GRID_LIMIT, 4096, 0}};
        uint32_t colors[2];
        for (int i = 0; i < ISOBAKE_MAX_LIGHTS; i++)
            sources[i] =
                (struct light_source){i % 2 ? far : -GRID_LIMIT, far, radii[i % 5], COLOR_WHITE};
        assert_true(light_map_update(&map, &lighting, &view));
        light_colors(&map.lights, footprints, 2, colors);
        assert_int_equal(colors[0], COLOR_WHITE);
    }
    light_map_finish(&map);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_light_map_equals_its_plain_twin),
        cmocka_unit_test(the_most_lights_of_any_size_work_anywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
