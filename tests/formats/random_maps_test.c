/* Any view of a map file equals the same crop of a plain picture of the whole map. That picture is
 * painted here, in Tiled's own coordinates, with none of the product's geometry or blending. */
#include "support/testing.h"

#include "engine/map/content_hash.h"
#include "engine/raster/bake.h"
#include "engine/tiled/tiled.h"
#include "support/map_files.h"
#include "support/pictures.h"

#include <math.h>
#include <stdlib.h>

enum { SHEETS = 3, SHEET_TILES = 4, MAX_LAYERS = 4, MAX_SIDE = 48, SEEDS = 40 };

struct test_sheet {
    int w, h, offset_x, offset_y;
    struct image image;
};

struct test_layer {
    double offset_x, offset_y, opacity;
    uint32_t tint; /* 0xrrggbb */
    bool hidden;
    uint32_t cells[MAX_SIDE * MAX_SIDE]; /* rows of the scene's area */
};

struct random_map {
    uint64_t seed;
    char stagger_axis; /* 'x', 'y' or 0 */
    bool stagger_even, infinite;
    int w, h, tile_w, tile_h;
    int left, top, columns, rows; /* the area that has cells */
    struct map_syntax syntax;
    struct test_sheet sheets[SHEETS];
    struct test_layer layers[MAX_LAYERS];
    int layer_count;

    struct box bounds; /* of the plain picture, in Tiled's pixels */
    struct image picture;
};

static uint32_t times(uint32_t a, uint32_t b) {
    return (a * b + 127) / 255;
}

/* Patches that are clear, opaque and translucent, each large enough to fill a vector. */
static void draw_sheet(struct test_sheet *sheet, struct random *random) {
    assert_true(image_init(&sheet->image, sheet->w * SHEET_TILES, sheet->h));
    uint64_t pattern = random_next(random);
    for (int y = 0; y < sheet->h; y++) {
        for (int x = 0; x < sheet->image.w; x++) {
            uint64_t kind = hash_with(pattern, (uint64_t)(x / 19) << 16 | (uint64_t)(y / 11)) % 4;
            uint32_t noise = (uint32_t)random_next(random);
            uint32_t alpha = kind == 0 ? 0 : kind == 1 ? noise >> 24 : 255, pixel = alpha << 24;
            for (int shift = 0; shift < 24; shift += 8)
                pixel |= times(noise >> shift & 255, alpha) << shift;
            image_row(&sheet->image, y)[x] = pixel;
        }
    }
}

static void write_sheet(FILE *file, const struct random_map *scene, int i) {
    const struct test_sheet *sheet = &scene->sheets[i];
    char name[32];
    snprintf(name, sizeof name, "sheet%d.png", i);
    write_png(scratch_path(name), &sheet->image);
    fprintf(file,
            scene->syntax.json ? "%s{\"firstgid\":%d,\"tilewidth\":%d,\"tileheight\":%d,"
                                 "\"tileoffset\":{\"x\":%d,\"y\":%d},\"image\":\"%s\"}\n"
                               : "%s<tileset firstgid='%d' tilewidth='%d' tileheight='%d'>"
                                 "<tileoffset x='%d' y='%d'/><image source='%s'/></tileset>\n",
            scene->syntax.json && i ? "," : "", 1 + i * SHEET_TILES, sheet->w, sheet->h,
            sheet->offset_x, sheet->offset_y, name);
}

static void write_layer(FILE *file, const struct random_map *scene, int i) {
    const struct test_layer *layer = &scene->layers[i];
    bool json = scene->syntax.json;
    fprintf(file,
            json ? "%s{\"type\":\"tilelayer\",\"offsetx\":%g,\"offsety\":%g,\"opacity\":%g,"
                   "\"tintcolor\":\"#%06x\",\"visible\":%s,"
                 : "%s<layer offsetx='%g' offsety='%g' opacity='%g' tintcolor='#%06x' "
                   "visible='%s'><data",
            json && i ? "," : "", layer->offset_x, layer->offset_y, layer->opacity, layer->tint,
            layer->hidden ? "false" : "true");
    write_encoding(file, scene->syntax);
    if (scene->infinite)
        fprintf(file,
                json ? "\"chunks\":[{\"x\":%d,\"y\":%d,\"width\":%d,\"height\":%d,"
                     : "><chunk x='%d' y='%d' width='%d' height='%d'",
                scene->left, scene->top, scene->columns, scene->rows);
    fputs(json ? "\"data\":" : ">", file);
    write_cells(file, layer->cells, (size_t)scene->columns * (size_t)scene->rows, scene->syntax);
    if (scene->infinite)
        fputs(json ? "}]" : "</chunk>", file);
    fputs(json ? "}\n" : "</data></layer>\n", file);
}

static void write_scene(const char *path, const struct random_map *scene) {
    bool json = scene->syntax.json;
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fprintf(file,
            json ? "{\"orientation\":\"%s\",\"staggeraxis\":\"%s\",\"staggerindex\":\"%s\","
                   "\"infinite\":%s,\"width\":%d,\"height\":%d,\"tilewidth\":%d,\"tileheight\":%d,"
                   "\"tilesets\":["
                 : "<map orientation='%s' staggeraxis='%s' staggerindex='%s' infinite='%s' "
                   "width='%d' height='%d' tilewidth='%d' tileheight='%d'>\n",
            scene->stagger_axis ? "staggered" : "isometric", scene->stagger_axis == 'x' ? "x" : "y",
            scene->stagger_even ? "even" : "odd", scene->infinite ? "true" : "false", scene->w,
            scene->h, scene->tile_w, scene->tile_h);
    for (int i = 0; i < SHEETS; i++)
        write_sheet(file, scene, i);
    fputs(json ? "],\"layers\":[" : "", file);
    for (int i = 0; i < scene->layer_count; i++)
        write_layer(file, scene, i);
    fputs(json ? "]}" : "</map>", file);
    assert_int_equal(fclose(file), 0);
}

struct tile_draw {
    double x, y; /* the cell's bottom left corner */
    uint32_t cell;
};

static struct tile_draw tile_draw_at(const struct random_map *scene, int x, int y, uint32_t cell) {
    double tw = scene->tile_w, th = scene->tile_h;
    if (!scene->stagger_axis)
        return (struct tile_draw){(x - y - 1) * tw / 2 + floor(scene->h * tw / 2),
                                  (x + y + 2) * th / 2, cell};
    tw = 2 * floor(tw / 2);
    th = 2 * floor(th / 2);
    bool shifted = ((scene->stagger_axis == 'y' ? y : x) % 2 == 0) == scene->stagger_even;
    if (scene->stagger_axis == 'y')
        return (struct tile_draw){x * tw + shifted * tw / 2, y * th / 2 + th, cell};
    return (struct tile_draw){x * tw / 2, y * th + th + shifted * th / 2, cell};
}

static int by_rows_of_the_screen(const void *left, const void *right) {
    const struct tile_draw *a = left, *b = right;
    return a->y != b->y ? (a->y > b->y) - (a->y < b->y) : (a->x > b->x) - (a->x < b->x);
}

static uint32_t blend(uint32_t source, uint32_t under, const uint32_t tint[4]) {
    uint32_t alpha = source >> 24, cover = times(alpha, tint[3]), result = 0;
    bool colored = tint[0] != tint[3] || tint[1] != tint[3] || tint[2] != tint[3];
    for (int channel = 0; channel < 4; channel++) {
        uint32_t value = source >> 8 * channel & 255;
        if (colored) /* Tiled tints the art over white, and then cuts it out again */
            value = times(value + 255 - alpha, alpha);
        result |= (times(value, tint[channel]) + times(under >> 8 * channel & 255, 255 - cover))
                  << 8 * channel;
    }
    return result;
}

/* Until there is a picture, this only measures. */
static void paint_tile(struct random_map *scene, const struct test_layer *layer,
                       struct tile_draw stamp) {
    uint32_t index = (stamp.cell & 0xfffffff) - 1, tint[4];
    for (int channel = 0; channel < 4; channel++)
        tint[channel] = times((uint32_t)(layer->opacity * 256) * 255 / 256,
                              channel == 3 ? 255 : layer->tint >> (16 - 8 * channel) & 255);
    const struct test_sheet *sheet = &scene->sheets[index / SHEET_TILES];
    bool transposed = stamp.cell >> 29 & 1;
    int w = transposed ? sheet->h : sheet->w, h = transposed ? sheet->w : sheet->h;
    int64_t left = (int64_t)floor(stamp.x + sheet->offset_x + layer->offset_x + 0.5);
    int64_t top = (int64_t)floor(stamp.y + sheet->offset_y + layer->offset_y + 0.5) - h;
    /* There, an image that is upside down loses its last row and repeats its first. */
    bool between_rows = !scene->stagger_axis && scene->tile_h % 2 &&
                        (int64_t)floor(2 * (stamp.y + layer->offset_y)) & 1;
    if (!scene->picture.pixels) {
        scene->bounds = box_union(scene->bounds, (struct box){left, top, left + w, top + h});
        return;
    }
    for (int y = 0; y < h; y++) {
        uint32_t *out =
            image_row(&scene->picture, top + y - scene->bounds.y0) + (left - scene->bounds.x0);
        for (int x = 0; x < w; x++) {
            int u = stamp.cell >> 31 ? w - 1 - x : x,
                v = stamp.cell >> 30 & 1 ? (int)max64(0, h - 1 - y - between_rows) : y;
            const uint32_t *row = image_row(&sheet->image, transposed ? u : v);
            out[x] = blend(row[(int)(index % SHEET_TILES) * sheet->w + (transposed ? v : u)],
                           out[x], tint);
        }
    }
}

/* Whether Tiled's drawing of a layer on a grid of odd height starts in the upper half of a cell. */
static bool is_lowered(const struct random_map *scene, const struct test_layer *layer) {
    double tw = scene->tile_w, th = scene->tile_h, longest = 0, right = 0, up = 0;
    for (int at = 0; at < scene->columns * scene->rows; at++) {
        if (!layer->cells[at])
            continue;
        const struct test_sheet *sheet =
            &scene->sheets[((layer->cells[at] & CELL_ID_MASK) - 1) / SHEET_TILES];
        longest = fmax(longest, fmax(sheet->w, sheet->h));
        right = fmax(right, sheet->offset_x);
        up = fmax(up, sheet->offset_y);
    }
    double left = fmax(0, longest + right - tw);
    double row =
        floor((-up * tw - left * th) / (tw * th)) + floor((left * th - up * tw) / (tw * th));
    return !scene->stagger_axis && scene->tile_h % 2 && (row + 2) * th / 2 + up > floor(th / 2);
}

static void paint_layers(struct random_map *scene) {
    for (int i = 0; i < scene->layer_count; i++) {
        const struct test_layer *layer = &scene->layers[i];
        struct tile_draw stamps[MAX_SIDE * MAX_SIDE];
        size_t count = 0;
        for (int at = 0; at < scene->columns * scene->rows && !layer->hidden; at++)
            if (layer->cells[at])
                stamps[count++] = tile_draw_at(scene, scene->left + at % scene->columns,
                                               scene->top + at / scene->columns, layer->cells[at]);
        qsort(stamps, count, sizeof *stamps, by_rows_of_the_screen);
        double lowering = is_lowered(scene, layer) ? 0.5 : 0;
        for (size_t at = 0; at < count; at++) {
            stamps[at].y += lowering;
            paint_tile(scene, layer, stamps[at]);
        }
    }
}

/* Tiled's x of the world's origin, as docs/maps.md gives it. */
static int64_t origin_of(const struct random_map *scene) {
    if (!scene->stagger_axis)
        return scene->h * scene->tile_w / 2;
    return scene->tile_w / 2 * (scene->stagger_even ? 2 : 1);
}

/* Returns whether the view has any ink. */
static bool check_view(const struct random_map *scene, const struct map *map, struct box view) {
    struct draw_params params = draw_params_default(map->def);
    struct image actual = picture_of_map(map, &params, view);
    struct box crop = box_moved(view, origin_of(scene) - scene->bounds.x0, -scene->bounds.y0);
    struct box whole = {0, 0, scene->picture.w, scene->picture.h};
    bool inked = false;
    for (int64_t y = crop.y0; y < crop.y1; y++) {
        for (int64_t x = crop.x0; x < crop.x1; x++) {
            uint32_t wanted = box_contains(whole, x, y) ? image_row(&scene->picture, y)[x] : 0;
            uint32_t got = image_row(&actual, y - crop.y0)[x - crop.x0];
            inked |= wanted != 0;
            if (got != wanted)
                fail_msg("seed %d: world pixel (%d, %d) is %08x, not %08x", (int)scene->seed,
                         (int)(view.x0 + x - crop.x0), (int)(view.y0 + y - crop.y0), got, wanted);
        }
    }
    image_finish(&actual);
    if (inked)
        assert_true(content_hash_of_box(map, &params, view).count > 0);
    return inked;
}

static void check_and_destroy(struct random_map *scene) {
    struct random random = {scene->seed};
    for (int i = 0; i < SHEETS; i++)
        draw_sheet(&scene->sheets[i], &random);
    paint_layers(scene);
    assert_true(image_init(&scene->picture, (int32_t)(scene->bounds.x1 - scene->bounds.x0),
                           (int32_t)(scene->bounds.y1 - scene->bounds.y0)));
    paint_layers(scene);

    struct fault fault;
    struct map *map;
    write_scene(scratch_path("scene"), scene);
    assert_ok(map = tiled_load(scratch_path("scene"), NULL, &fault), fault);

    struct box world = box_moved(scene->bounds, -origin_of(scene), 0);
    bool inked = false;
    for (int64_t cy = floor_div(world.y0 - 1, CHUNK_SIZE); cy * CHUNK_SIZE <= world.y1; cy++)
        for (int64_t cx = floor_div(world.x0 - 1, CHUNK_SIZE); cx * CHUNK_SIZE <= world.x1; cx++)
            inked |= check_view(scene, map, chunk_box((struct chunk_key){cx, cy, 0}));
    assert_true(inked);
    /* Small views show art whose own cell is far outside them. */
    for (int i = 0; i < 60; i++) {
        int x = random_int(&random, (int)world.x0 - 20, (int)world.x1);
        int y = random_int(&random, (int)world.y0 - 20, (int)world.y1), most = i ? 40 : 700;
        check_view(
            scene, map,
            (struct box){x, y, x + random_int(&random, 1, most), y + random_int(&random, 1, most)});
    }
    map_unref(map);
    for (int i = 0; i < SHEETS; i++)
        image_finish(&scene->sheets[i].image);
    image_finish(&scene->picture);
    free(scene);
}

enum { FLAT = 1, WIDE = FLAT + SHEET_TILES, TALL = WIDE + SHEET_TILES };

/* An empty isometric map of 64x32 cells, with flat, wide and tall tiles to put on it. */
static struct random_map *plain_scene(int side) {
    struct random_map *scene = malloc(sizeof *scene);
    assert_non_null(scene);
    *scene = (struct random_map){
        .w = side,
        .h = side,
        .tile_w = 64,
        .tile_h = 32,
        .columns = side,
        .rows = side,
        .sheets = {{.w = 64, .h = 32}, {.w = 200, .h = 48, .offset_x = -68}, {.w = 64, .h = 256}},
        .layer_count = 1};
    for (int i = 0; i < MAX_LAYERS; i++)
        scene->layers[i] = (struct test_layer){.opacity = 1, .tint = 0xffffff};
    return scene;
}

static void a_tall_tile_shows_where_its_cell_does_not(void **state) {
    (void)state;
    struct random_map *scene = plain_scene(24);
    scene->layers[0].cells[20 * 24 + 18] = TALL; /* it stands at y = 640, and reaches up to 384 */
    check_and_destroy(scene);
}

static void a_layer_is_offset_by_300_pixels(void **state) {
    (void)state;
    struct random_map *scene = plain_scene(17);
    scene->layer_count = 3;
    scene->layers[1].offset_x = scene->layers[1].offset_y = 300;
    scene->layers[2].offset_x = scene->layers[2].offset_y = -300;
    for (int i = 0; i < 3 * 17 * 17; i++)
        scene->layers[i % 3].cells[i / 3] = FLAT + (uint32_t)i % SHEET_TILES;
    check_and_destroy(scene);
}

/* Blocks meet between rows 15 and 16 and the same columns, and chunks at (0, 512), among them. */
static void tiles_of_different_sizes_overlap_across_borders(void **state) {
    (void)state;
    struct random_map *scene = plain_scene(32);
    for (uint32_t y = 12; y < 20; y++)
        for (uint32_t x = 12; x < 20; x++)
            scene->layers[0].cells[y * 32 + x] = 1 + (x * 5 + y * 7) % (SHEETS * SHEET_TILES);
    check_and_destroy(scene);
}

static void an_infinite_map_has_one_piece_at_0_16(void **state) {
    (void)state;
    struct random_map *scene = plain_scene(16);
    scene->infinite = true;
    scene->top = 16;
    for (uint32_t i = 0; i < 16 * 16; i++)
        scene->layers[0].cells[i] = i % 29 ? FLAT : TALL;
    check_and_destroy(scene);
}

static void fill_layer(struct test_layer *layer, int count, bool first, struct random *random) {
    int reach = random_int(random, 0, 2) * 600, percent = random_int(random, 10, 100);
    layer->offset_x = random_int(random, -reach, reach) / 4.0;
    layer->offset_y = random_int(random, -reach, reach) / 4.0;
    layer->opacity = random_int(random, 0, 2) ? 1 : random_int(random, 5, 15) / 16.0;
    layer->tint = random_int(random, 0, 3) ? 0xffffff : (uint32_t)random_next(random) >> 8;
    layer->hidden = !first && !random_int(random, 0, 5);
    for (int i = 0; i < count; i++) {
        int dice = random_int(random, 0, 39), sheet = dice == 0 ? TALL : dice < 4 ? WIDE : FLAT;
        uint32_t flips = random_int(random, 0, 3) ? 0 : (uint32_t)random_int(random, 0, 15) << 28;
        if (!i || random_int(random, 1, 100) <= percent)
            layer->cells[i] = (uint32_t)(sheet + random_int(random, 0, SHEET_TILES - 1)) | flips;
    }
}

static struct random_map *random_scene(uint64_t seed) {
    struct random random = {seed};
    struct random_map *scene = plain_scene(1);
    scene->seed = seed;
    scene->stagger_axis = "\0\0xy"[seed % 4];
    scene->stagger_even = seed / 4 % 2;
    scene->infinite = seed % 3 == 0;
    scene->syntax =
        (struct map_syntax){random_int(&random, 0, 1), random_int(&random, 0, CELL_ENCODINGS - 1)};
    scene->columns = scene->w = random_int(&random, 1, 36);
    scene->rows = scene->h = random_int(&random, 1, 36);
    if (scene->infinite) {
        scene->left = random_int(&random, -40, 40);
        scene->top = random_int(&random, -40, 40);
        scene->h = random_int(&random, 1, 99);
    }
    int tw = scene->tile_w = random_int(&random, 5, 41);
    int th = scene->tile_h = random_int(&random, 3, 33);
    scene->sheets[0] = (struct test_sheet){.w = tw, .h = th + random_int(&random, 0, 9)};
    scene->sheets[1] = (struct test_sheet){.w = random_int(&random, tw, 150), .h = th};
    scene->sheets[2] = (struct test_sheet){.w = random_int(&random, 9, 70), .h = 256};
    for (int i = 0; i < SHEETS; i++) {
        scene->sheets[i].offset_x = random_int(&random, -40, 40);
        scene->sheets[i].offset_y = random_int(&random, -40, 40);
    }
    scene->layer_count = random_int(&random, 1, MAX_LAYERS);
    for (int i = 0; i < scene->layer_count; i++)
        fill_layer(&scene->layers[i], scene->columns * scene->rows, !i, &random);
    return scene;
}

static void any_view_of_a_random_map_is_a_crop_of_its_picture(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= SEEDS; seed++)
        check_and_destroy(random_scene(seed));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tall_tile_shows_where_its_cell_does_not),
        cmocka_unit_test(a_layer_is_offset_by_300_pixels),
        cmocka_unit_test(tiles_of_different_sizes_overlap_across_borders),
        cmocka_unit_test(an_infinite_map_has_one_piece_at_0_16),
        cmocka_unit_test(any_view_of_a_random_map_is_a_crop_of_its_picture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
