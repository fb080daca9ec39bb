#include "bench/bake_scene.h"

#include "base/array.h"
#include "engine/map/content_hash.h"
#include "engine/map/layer_walk.h"
#include "engine/tiled/tiled.h"
#include "support/map_files.h"
#include "support/pictures.h"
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

static void add_blit(struct blit_lister *lister, const struct placed_art *placed,
                     const struct art *art) {
    struct scene_chunk *chunk = lister->chunk;
    if (!art_has_ink_in(art, box_moved(lister->box, -placed->x, -placed->y)))
        return;
    assert_true(ARRAY_RESERVE(chunk->blits, chunk->blit_capacity, chunk->blit_count + 1));
    chunk->blits[chunk->blit_count++] = (struct blit){
        image_index(lister->scene, art), (int32_t)(placed->x + art->x - lister->box.x0),
        (int32_t)(placed->y + art->y - lister->box.y0)};
}

static void list_tile(const struct placed_art *placed, void *lister) {
    add_blit(lister, placed, placed->animation->frames[0]);
}

static void list_pit_walls(const struct placed_art *placed, void *lister) {
    add_blit(lister, placed, placed->animation->backdrop);
}

static struct scene_chunk *list_blits(struct bake_scene *scene, struct box box) {
    const struct map_def *def = scene->map->def;
    assert_true(ARRAY_RESERVE(scene->chunks, scene->chunk_capacity, scene->chunk_count + 1));
    struct scene_chunk *chunk = &scene->chunks[scene->chunk_count++];
    for (size_t layer = 0; layer < def->layer_count; layer++) {
        struct layer_walk walk = layer_walk_prepare(scene->map, layer, box);
        struct blit_lister lister = {scene, chunk, box};
        if (!layer_is_baked(&scene->params, def, layer))
            continue;
        layer_walk_backdrops(&walk, list_pit_walls, &lister);
        layer_walk_forward(&walk, list_tile, &lister);
    }
    return chunk;
}

static void add_chunk(struct bake_scene *scene, struct baker *baker, struct chunk_key key) {
    struct scene_chunk *chunk = list_blits(scene, chunk_box(key));
    struct fault fault;
    chunk->key = key;
    assert_ok(bake_chunk(baker, scene->map, &scene->params, key, NULL, chunk_buffer(0), &fault),
              fault);
    for (int i = 0; i < CHUNK_SIZE * CHUNK_SIZE; i++)
        chunk->has_gaps |= chunk_buffer(0)[i] >> 24 != 255;
}

void bake_scene_init(struct bake_scene *scene, struct map *map) {
    *scene = (struct bake_scene){map, draw_params_default(map->def), CHUNK_SIZE, .h = CHUNK_SIZE};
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

void bake_scene_init_screen(struct bake_scene *scene, struct map *map, struct draw_params params,
                            struct box box) {
    *scene = (struct bake_scene){map, params, (int32_t)(box.x1 - box.x0),
                                 .h = (int32_t)(box.y1 - box.y0)};
    struct scene_chunk *chunk = list_blits(scene, box);
    struct image picture = picture_of_map(map, &params, box);
    for (size_t i = 0; i < box_area(box); i++)
        chunk->has_gaps |= picture.pixels[i] >> 24 != 255;
    image_finish(&picture);
}

void bake_scene_add(struct bake_scene *scene, const struct art *art, int32_t x, int32_t y) {
    struct blit_lister lister = {scene, scene->chunks, {0, 0, scene->w, scene->h}};
    add_blit(&lister, &(struct placed_art){.x = x - art->x, .y = y - art->y}, art);
}

void bake_scene_finish(struct bake_scene *scene) {
    for (size_t i = 0; i < scene->chunk_count; i++)
        free(scene->chunks[i].blits);
    free(scene->chunks);
    free(scene->images);
    map_unref(scene->map);
}
