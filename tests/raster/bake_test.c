/* The baker against the plain renderer, with each set of kernels. */
#include "support/testing.h"

#include "engine/map/biome.h"
#include "engine/raster/bake.h"
#include "support/plain_render.h"

#include <stdlib.h>

static _Alignas(CHUNK_ALIGNMENT) uint32_t pixels[CHUNK_SIZE * CHUNK_SIZE];
static const struct image baked = {pixels, CHUNK_SIZE, CHUNK_SIZE, CHUNK_SIZE};

static void bake(struct baker *baker, const struct map *map, struct chunk_key key,
                 const struct box *changed) {
    struct fault fault;
    struct draw_params params = draw_params_default(map->def);
    assert_ok(bake_chunk(baker, map, &params, key, changed, pixels, &fault), fault);
}

static void assert_bakes_plainly(struct baker *baker, const struct map *map,
                                 struct random *random) {
    struct fault fault;
    struct draw_params params = draw_params_default(map->def);
    struct box bounds = visible_bounds(&params, map);
    int32_t w = random_int(random, 1, CHUNK_SIZE), h = random_int(random, 1, CHUNK_SIZE);
    int64_t x = random_int(random, (int)bounds.x0 - w, (int)bounds.x1);
    int64_t y = random_int(random, (int)bounds.y0 - h, (int)bounds.y1);
    struct box box = {x, y, x + w, y + h};
    memset(pixels, 0x5a, sizeof pixels);
    assert_ok(bake_box(baker, map, &params, box, pixels, &fault), fault);
    struct image expected = plain_render(map, box), actual = image_crop(&baked, 0, 0, w, h);
    assert_same_picture(&actual, &expected);
    image_finish(&expected);
}

static struct map *meadow(struct random *random, int size, int relief) {
    struct palette palette;
    biome_palette(BIOME_MEADOW, &palette);
    return random_palette_map(random, size, size, &palette, BIOME_TILE_END - 1, relief);
}

static void palette_maps_match(void **state) {
    struct random random = {1};
    for (int i = 0; i < 12; i++) {
        struct map *map = meadow(&random, 20, i % 3 * 40);
        for (int j = 0; j < 4; j++)
            assert_bakes_plainly(*state, map, &random);
        map_unref(map);
    }
}

/* Patches that are clear, opaque or translucent, so that vectors of every kind turn up. */
static struct image random_art(struct random *random, int most) {
    struct image image;
    assert_true(image_init(&image, random_int(random, 1, most), random_int(random, 1, most)));
    uint64_t seed = random_next(random);
    for (int32_t y = 0; y < image.h; y++) {
        for (int32_t x = 0; x < image.w; x++) {
            uint64_t kind = hash_with(hash_with(seed, (uint64_t)x / 19), (uint64_t)y / 7) % 4;
            uint32_t color = (uint32_t)random_next(random);
            image_row(&image, y)[x] = kind == 0   ? 0
                                      : kind == 1 ? pixel_premultiply(color)
                                                  : color | 0xff000000;
        }
    }
    return image;
}

static struct map *textured(struct random *random, isobake_grid grid, int size, int most) {
    enum { KINDS = 6, LAYERS = 3 };
    struct fault fault;
    struct map_def *def = map_def_create(grid);
    def->cells = (struct box){-size / 2, -3, size / 2, size - 3};
    for (uint32_t id = 1; id <= KINDS; id++) {
        struct tile *tile = tileset_add(&def->tileset, id, &fault);
        struct image art = random_art(random, most);
        tile->image = (struct image){.w = art.w, .h = art.h};
        tile->offset_x = random_int(random, -40, 40);
        tile->offset_y = random_int(random, -40, 40);
        tile->source = tileset_add_pixels(&def->tileset, shared_image_create(NULL, 0, art), &fault);
        assert_ok(tile->source, fault);
    }
    for (int i = 0; i < LAYERS; i++) {
        struct layer *layer = map_def_add_layer(def, LAYER_TILES, "layer", &fault);
        layer->offset_x = random_double(random, -90, 90);
        layer->offset_y = random_double(random, -90, 90);
        if (random_int(random, 0, 2) == 0)
            layer->tint = pixel_premultiply((uint32_t)random_next(random) | (uint32_t)i << 31);
    }
    struct map *map = map_create(def, &fault);
    for (int i = 0; i < size * size * LAYERS; i++) {
        uint32_t cell = (uint32_t)random_int(random, 0, KINDS) | (uint32_t)random_int(random, 0, 7)
                                                                     << CELL_FLIP_SHIFT;
        assert_ok(map_set_cell(map, (size_t)i % LAYERS, random_int(random, -size / 2, size / 2 - 1),
                               random_int(random, -3, size - 4), cell, &fault),
                  fault);
    }
    map_seal(map);
    return map;
}

static void art_of_any_size_and_place_matches(void **state) {
    struct random random = {2};
    for (int i = 0; i < 10; i++) {
        isobake_grid grid = {random_int(&random, 30, 111), random_int(&random, 15, 65)};
        struct map *map = textured(&random, grid, 18, i == 0 ? 300 : 90);
        for (int j = 0; j < 3; j++)
            assert_bakes_plainly(*state, map, &random);
        map_unref(map);
    }
}

static void more_draws_than_one_batch_match(void **state) {
    struct random random = {3};
    struct map *map = textured(&random, (isobake_grid){5, 3}, 90, 12);
    struct image expected = plain_render(map, chunk_box((struct chunk_key){-1, 0, 0}));
    bake(*state, map, (struct chunk_key){-1, 0, 0}, NULL);
    assert_same_picture(&baked, &expected);
    image_finish(&expected);
    map_unref(map);
}

static void a_patch_equals_a_whole_bake_at_every_level(void **state) {
    static uint32_t patched[CHUNK_SIZE * CHUNK_SIZE];
    struct random random = {4};
    struct fault fault;
    for (int i = 0; i < 28; i++) {
        struct chunk_key key = {0, 0, i % 7};
        struct map *map = meadow(&random, 16, i / 7 % 2 * 30), *next = map_draft(map, &fault);
        int32_t y = random_int(&random, 0, 6), x = y + random_int(&random, 0, 8);
        assert_ok(map_set_cell(next, 0, x, y, map_cell(map, 0, x, y) == TILE_PEAK ? 0 : TILE_PEAK,
                               &fault),
                  fault);
        map_seal(next);
        bake(*state, map, key, NULL);
        bake(*state, next, key, &next->changed.bounds);
        memcpy(patched, pixels, sizeof patched);
        bake(*state, next, key, NULL);
        assert_same_picture(&(struct image){patched, CHUNK_SIZE, CHUNK_SIZE, CHUNK_SIZE}, &baked);
        map_unref(next);
        map_unref(map);
    }
}

static int mean_channel(const struct image *fine, int x0, int y0, int size, int shift) {
    int sum = 0;
    for (int y = y0; y < y0 + size; y++)
        for (int x = x0; x < x0 + size; x++)
            sum += (int)(image_row(fine, y)[x] >> shift & 0xff);
    return (sum + size * size / 2) / (size * size);
}

static void coarse_levels_are_the_mean_of_the_picture(void **state) {
    enum { SIDE = 1024 };
    struct random random = {5};
    struct map *map = meadow(&random, 70, 0);
    struct image fine = plain_render(map, (struct box){0, 0, SIDE, SIDE});
    for (int level = 1; level <= 6; level++) {
        int size = 1 << level, count = SIDE / size, worst = 0, total = 0;
        bake(*state, map, (struct chunk_key){0, 0, level}, NULL);
        for (int i = 0; i < count * count * 4; i++) {
            int x = i / 4 % count, y = i / 4 / count, shift = i % 4 * 8;
            int error = abs((int)(image_row(&baked, y)[x] >> shift & 0xff) -
                            mean_channel(&fine, x * size, y * size, size, shift));
            worst = (int)max64(worst, error);
            total += error;
        }
        if (level <= 4)
            assert_in_range(worst, 0, 2);
        else /* these two are sampled, and this map is all noise */
            assert_in_range(total / (count * count * 4), 0, 5);
    }
    image_finish(&fine);
    map_unref(map);
}

static int start(void **state) {
    *state = baker_create();
    return !*state;
}

static int stop(void **state) {
    baker_destroy(*state);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(palette_maps_match),
        cmocka_unit_test(art_of_any_size_and_place_matches),
        cmocka_unit_test(more_draws_than_one_batch_match),
        cmocka_unit_test(a_patch_equals_a_whole_bake_at_every_level),
        cmocka_unit_test(coarse_levels_are_the_mean_of_the_picture),
    };
    int failures = cmocka_run_group_tests_name("fastest kernels", tests, start, stop);
    setenv("ISOBAKE_SIMD", "scalar", 1);
    return failures + cmocka_run_group_tests_name("scalar kernels", tests, start, stop);
}
