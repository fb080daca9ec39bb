#include "bench/bake_scene.h"

#include "base/array.h"
#include "engine/map/content_hash.h"
#include "engine/map/layer_walk.h"
#include "engine/tiled/tiled.h"
#include "support/map_files.h"
#include "support/testing.h"

#include <stdlib.h>

uint32_t *chunk_buffer(size_t index) {
    static _Alignas(4096) uint32_t buffers[COLD_BUFFERS][CHUNK_SIZE * CHUNK_SIZE];
    return buffers[index];
}

struct map *textured_scene_map(int layers) {
    struct fault fault;
    const char *path = scratch_path("scene.tmx");
    write_textured_map(path, (struct textured_map){.w = 120, .h = 90, .layers = layers});
    struct map *map = tiled_load(path, NULL, &fault);
    assert_ok(map, fault);
    return map;
}

struct blit_lister {
    struct bake_scene *scene;
    struct scene_chunk *chunk;
    struct box box;
    struct placer placer;
};

static int image_index(struct bake_scene *scene, const struct art *art) {
    size_t i = 0;
    while (i < scene->image_count && scene->images[i] != art)
        i++;
    assert_true(ARRAY_RESERVE(scene->images, scene->image_capacity, i + 1));
    scene->images[i] = art;
    scene->image_count += i == scene->image_count;
    return (int)i;
}

static void list_blit(const struct placed *placed, void *context) {
    struct blit_lister *lister = context;
    struct scene_chunk *chunk = lister->chunk;
    const struct art *art = placed->animation->frames[0];
    if (!placed_has_ink_in(&lister->placer, placed, lister->box))
        return;
    assert_true(ARRAY_RESERVE(chunk->blits, chunk->blit_capacity, chunk->blit_count + 1));
    chunk->blits[chunk->blit_count++] = (struct blit){
        image_index(lister->scene, art), (int32_t)(placed->x + art->x - lister->box.x0),
        (int32_t)(placed->y + art->y - lister->box.y0)};
}

static void add_face(struct scene_chunk *chunk, struct face face) {
    assert_true(ARRAY_RESERVE(chunk->faces, chunk->face_capacity, chunk->face_count + 1));
    chunk->faces[chunk->face_count++] = face;
}

/* Whether the tiles behind are as deep, and so hide a pit's wall, which a peer then need not draw.
 */
static bool wall_is_hidden(const struct blit_lister *lister, int32_t x, int32_t y, int32_t depth) {
    const struct tile *behind =
        tileset_find(lister->placer.tileset, map_cell(lister->scene->map, 0, x, y));
    return behind && behind->elevation <= depth;
}

static void list_faces(const struct placed *placed, void *context) {
    struct blit_lister *lister = context;
    if (!placed_has_ink_in(&lister->placer, placed, lister->box))
        return;
    isobake_grid grid = lister->placer.grid;
    const struct tile *tile = tileset_find(lister->placer.tileset, placed->cell);
    struct palette_colors colors = palette_colors(grid, tile, placed->facet);
    double up = tile->elevation, left = (double)(placed->x - lister->box.x0);
    double middle = left + grid.tile_w / 2.0, right = left + grid.tile_w;
    double front = (double)(placed->y - lister->box.y0), back = front - grid.tile_h;
    double waist = (front + back) / 2, tip = up > 0 ? front : back;
    for (int side = 0; side < 2 && up != 0; side++) {
        double edge = side ? right : left;
        if (up > 0 ||
            !wall_is_hidden(lister, placed->tile.x - !side, placed->tile.y - side, tile->elevation))
            add_face(lister->chunk, (struct face){{edge, middle, middle, edge},
                                                  {waist, tip, tip - up, waist - up},
                                                  colors.sides[side],
                                                  0});
    }
    add_face(lister->chunk, (struct face){{left, middle, right, middle},
                                          {waist - up, back - up, waist - up, front - up},
                                          colors.top,
                                          colors.outline});
}

static void add_chunk(struct bake_scene *scene, struct baker *baker, struct chunk_key key) {
    const struct map_def *def = scene->map->def;
    assert_true(ARRAY_RESERVE(scene->chunks, scene->chunk_capacity, scene->chunk_count + 1));
    struct scene_chunk *chunk = &scene->chunks[scene->chunk_count++];
    chunk->key = key;
    for (size_t layer = 0; layer < def->layer_count; layer++) {
        struct layer_walk walk = layer_walk_prepare(scene->map, layer, chunk_box(key));
        struct blit_lister lister = {scene, chunk, chunk_box(key), walk.placer};
        if (layer_is_baked(&scene->params, def, layer))
            layer_walk_forward(&walk, def->has_palette ? list_faces : list_blit, &lister);
    }
    struct fault fault;
    assert_ok(bake_chunk(baker, scene->map, &scene->params, key, NULL, chunk_buffer(0), &fault),
              fault);
    for (int i = 0; i < CHUNK_SIZE * CHUNK_SIZE; i++)
        chunk->has_gaps |= chunk_buffer(0)[i] >> 24 != 255;
}

void bake_scene_init(struct bake_scene *scene, struct map *map) {
    *scene = (struct bake_scene){.map = map, .params = draw_params_default(map->def)};
    struct box bounds = visible_bounds(&scene->params, map);
    struct baker *baker = baker_create();
    for (int64_t cy = floor_div(bounds.y0, CHUNK_SIZE); cy * CHUNK_SIZE < bounds.y1; cy++) {
        for (int64_t cx = floor_div(bounds.x0, CHUNK_SIZE); cx * CHUNK_SIZE < bounds.x1; cx++) {
            struct chunk_key key = {cx, cy, 0};
            if (content_hash_of_box(map, &scene->params, chunk_box(key)).count)
                add_chunk(scene, baker, key);
        }
    }
    baker_destroy(baker);
}

void bake_scene_finish(struct bake_scene *scene) {
    for (size_t i = 0; i < scene->chunk_count; i++) {
        free(scene->chunks[i].blits);
        free(scene->chunks[i].faces);
    }
    free(scene->chunks);
    free(scene->images);
    map_unref(scene->map);
}
