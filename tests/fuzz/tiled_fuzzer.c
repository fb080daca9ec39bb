/* The Tiled readers, and the baker on whatever they accept.
 *
 * An input is up to four files with a line "====" between them: the map, and "a", "b" and "c" for
 * it to name as tilesets, templates or images.
 *
 * Keywords: server/engine/tiled server/engine/codecs */
#include "base/array.h"
#include "engine/map/content_hash.h"
#include "engine/map/object_art.h"
#include "engine/raster/bake.h"
#include "engine/tiled/limits.h"
#include "engine/tiled/tiled.h"
#include "fuzz/art.h"
#include "fuzz/fuzz.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>

enum { SIDE = 48 };

static _Alignas(CHUNK_ALIGNMENT) uint32_t whole[CHUNK_SIZE * CHUNK_SIZE];
static _Alignas(CHUNK_ALIGNMENT) uint32_t part[CHUNK_SIZE * SIDE];
static struct baker *baker;

static void write_files(struct text input) {
    static const char *const names[] = {"map", "a", "b", "c"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/%s", art_folder(), names[i]);
        fuzz_write_file(path, fuzz_cut(&input, "\n====\n"));
    }
}

/* As in "map:12: ...". */
static bool names_a_line(const char *message) {
    const char *colon = strchr(message, ':');
    return colon && colon > message && isdigit((unsigned char)colon[1]);
}

static void check_warning(void *context, const char *message) {
    (void)context;
    EXPECT(names_a_line(message));
}

/* A pixel does not depend on the box that it is baked in, and the content hash covers all ink. */
static void check_box(const struct map *map, const struct draw_params *params, int64_t x, int64_t y,
                      int inset) {
    struct box box = {x, y, x + SIDE, y + SIDE}, inner = {x + inset, y + inset, box.x1, box.y1};
    struct fault fault;
    EXPECT(bake_box(baker, map, params, box, whole, &fault));
    EXPECT(bake_box(baker, map, params, inner, part, &fault));
    static const uint32_t clear[SIDE];
    bool has_ink = false;
    for (int row = 0; row < SIDE; row++)
        has_ink |= memcmp(whole + row * CHUNK_SIZE, clear, sizeof clear) != 0;
    for (int row = inset; row < SIDE; row++)
        EXPECT(!memcmp(whole + row * CHUNK_SIZE + inset, part + (row - inset) * CHUNK_SIZE,
                       (size_t)(SIDE - inset) * sizeof *part));
    EXPECT(!has_ink || content_hash_of_box(map, params, box).count);
}

/* The budgets count pixels, and must hold the memory too. */
static void check_art_bytes(const struct map *map) {
    const struct map_def *def = map->def;
    size_t bytes = 0;
    for (size_t i = 0; i < def->animation_count; i++)
        for (uint32_t frame = 0; frame < def->animations[i]->frame_count; frame++)
            bytes += def->animations[i]->frames[frame]->bytes;
    for (size_t i = 0; i < def->layer_count; i++)
        EXPECT(bytes + map_objects(map, i)->bytes - map_objects(map, i)->data_bytes <=
               (size_t)MAP_MAX_ART_PIXELS * 10 +
                   map_objects(map, i)->decal_count * sizeof(struct decal));
    EXPECT(bytes <= (size_t)MAP_MAX_ART_PIXELS * 10);
}

static void check_map(const struct map *map, struct random *random) {
    struct draw_params params = draw_params_default(map->def);
    params.time_ms = random_int(random, 0, 1000);
    struct box bounds = visible_bounds(&params, map);
    int64_t x = (bounds.x0 + bounds.x1 - SIDE) / 2, y = (bounds.y0 + bounds.y1 - SIDE) / 2;
    check_box(map, &params, x, y, random_int(random, 1, SIDE - 1));
    check_box(map, &params, bounds.x0 - 1, bounds.y0 - 1, random_int(random, 1, SIDE - 1));

    /* A whole chunk costs far more than all the rest, so few inputs get one. */
    if (random_int(random, 0, 127) == 0) {
        int level = random_int(random, 1, 6);
        int64_t side = (int64_t)CHUNK_SIZE << level;
        struct chunk_key key = {floor_div(x, side), floor_div(y, side), level};
        struct fault fault;
        EXPECT(bake_chunk(baker, map, &params, key, NULL, whole, &fault));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (!baker)
        baker = baker_create();
    struct shared_set *shared = shared_set_create();
    write_files((struct text){(const char *)bytes, size});
    /* A third are plain loads, a third allow what is missing, and a third are checks. */
    struct tiled_options options = {.root = art_folder(),
                                    .allows_missing = size % 3 == 1,
                                    .shared = shared,
                                    .warn = check_warning,
                                    .report_error = size % 3 == 2 ? check_warning : NULL};
    struct fault fault = {0};
    struct map *map = tiled_load("map", &options, &fault);
    if (map) {
        struct random random = fuzz_random(bytes, size);
        check_art_bytes(map);
        check_map(map, &random);
    } else {
        EXPECT(fault.status == ISOBAKE_BAD_MAP || fault.status == ISOBAKE_TOO_LARGE);
        EXPECT(fault_is_explained(&fault));
        EXPECT(names_a_line(fault.message));
    }
    map_unref(map);
    EXPECT(!shared_set_bytes(shared));
    shared_set_unref(shared);
    return 0;
}
