#include "support/random_scenes.h"

#include "support/map_files.h"
#include "support/testing.h"

#include "base/array.h"

#include <math.h>
#include <stdlib.h>

/* The tileset has a row of 64x96 tiles. Ids are these plus 1. */
enum { TILE_W = 64, TILE_H = 96, GRASS = 0, WATER = 2, MIST = 6, WALL = 8, TREE = 9, TILES = 12 };
enum { FRAME_W = 24, FRAME_H = 40, SHEET_COLUMNS = 4, SHEET_ROWS = 5 };

static uint32_t random_color(struct random *random, uint32_t alpha) {
    return pixel_premultiply(((uint32_t)random_next(random) & 0xffffff) | alpha << 24);
}

/* Grass and water are opaque diamonds. Mist is soft, and the rest are tall, with soft edges. */
static uint32_t tile_alpha(int tile, int x, int y) {
    double diamond = fabs(x + 0.5 - 32) / 32 + fabs(y + 0.5 - 80) / 16;
    if (tile < MIST)
        return diamond <= 1 ? 255 : 0;
    if (tile < WALL)
        return diamond < 0.7 + 0.3 * (tile - MIST) ? 140 : 0;
    double edge = 12 + 4 * (tile - WALL) - fabs(x + 0.5 - 32);
    return y < 90 && y > 10 * (tile - WALL) ? (uint32_t)fmin(fmax(edge * 80, 0), 255) : 0;
}

static void write_tiles(struct random *random, const char *path) {
    struct image image;
    assert_true(image_init(&image, TILES * TILE_W, TILE_H));
    for (int tile = 0; tile < TILES; tile++) {
        uint32_t base = (uint32_t)random_next(random) & 0xbfbfbf;
        for (int y = 0; y < TILE_H; y++)
            for (int x = 0; x < TILE_W; x++)
                image_row(&image, y)[tile * TILE_W + x] =
                    pixel_premultiply((base + ((uint32_t)random_next(random) & 0x1f1f1f)) |
                                      tile_alpha(tile, x, y) << 24);
    }
    write_png(path, &image);
    image_finish(&image);
}

static void write_animation(FILE *file, int tile, int first, int count, int duration_ms) {
    fprintf(file, "<tile id='%d'><animation>", tile);
    for (int i = 0; i < count; i++)
        fprintf(file, "<frame tileid='%d' duration='%d'/>", first + (tile + i) % count,
                duration_ms + i);
    fputs("</animation></tile>", file);
}

static const struct {
    const char *name, *attributes;
    int first, count, percent;
    bool is_sorted;
} layers[] = {
    {"ground", "", GRASS, 6, 97, false},
    {"mist", "opacity='0.8'", MIST, 2, 15, false},
    {"bushes", "tintcolor='#c0ffa0'", TREE, 3, 6, false},
    {"walls", "", WALL, 4, 14, true},
    {"deck", "offsety='-48' opacity='0.9'", GRASS, 4, 5, true},
};

static uint32_t random_cell(struct random *random, size_t layer) {
    uint32_t flip = random_int(random, 0, 4) ? 0 : 0x80000000u;
    if (random_int(random, 1, 100) > layers[layer].percent)
        return 0;
    return flip |
           (uint32_t)(1 + layers[layer].first + random_int(random, 0, layers[layer].count - 1));
}

static void write_objects(FILE *file, struct random *random, const char *name, bool is_sorted) {
    fprintf(file,
            "<objectgroup name='%s'><properties><property name='sorted' type='bool' "
            "value='%s'/></properties>",
            name, is_sorted ? "true" : "false");
    for (int i = 0; i < 20; i++)
        fprintf(file, "<object id='%d' gid='%d' x='%d' y='%d' width='64' height='96'/>",
                1 + i + 100 * is_sorted, 1 + random_int(random, MIST, TILES - 1),
                random_int(random, 0, 32 * SCENE_SIDE), random_int(random, 0, 32 * SCENE_SIDE));
    fputs("</objectgroup>", file);
}

void scene_write_files(struct random_scene *scene, const char *folder) {
    struct random *random = &scene->random;
    char path[1024];
    snprintf(path, sizeof path, "%s/%s.png", folder, scene->map);
    write_tiles(random, path);
    snprintf(path, sizeof path, "%s/%s.tmx", folder, scene->map);
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fprintf(
        file,
        "<map orientation='isometric' width='%d' height='%d' tilewidth='64' tileheight='32'>"
        "<tileset firstgid='1' name='t' tilewidth='64' tileheight='96' columns='%d' tilecount='%d'>"
        "<image source='%s.png'/>",
        SCENE_SIDE, SCENE_SIDE, TILES, TILES, scene->map);
    for (int i = 0; i < 4; i++)
        write_animation(file, WATER + i, WATER, 4, (const int[]){70, 110, 130, 170}[i]);
    write_animation(file, MIST + 1, MIST, 2, 230);
    write_animation(file, TREE + 2, TREE, 3, 190);
    fputs(scene->is_flat
              ? "</tileset>"
              : "<tile id='8'><properties><property name='footprint_w' type='float' value='0.4'/>"
                "</properties></tile></tileset>",
          file);
    for (size_t i = 0; i < COUNT_OF(layers); i++) {
        fprintf(file,
                "<layer name='%s' width='%d' height='%d' %s><properties><property name='sorted' "
                "type='bool' value='%s'/></properties><data encoding='csv'>",
                layers[i].name, SCENE_SIDE, SCENE_SIDE,
                scene->is_flat && layers[i].is_sorted ? "" : layers[i].attributes,
                layers[i].is_sorted ? "true" : "false");
        for (int cell = 0; cell < SCENE_SIDE * SCENE_SIDE; cell++)
            fprintf(file, "%s%u", cell ? "," : "", random_cell(random, i));
        fputs("</data></layer>", file);
    }
    write_objects(file, random, "litter", false);
    write_objects(file, random, "props", true);
    fputs("</map>", file);
    assert_int_equal(fclose(file), 0);
}

static void begin(struct wire_writer *out, const struct random_scene *scene, const char *op) {
    wire_writer_reset(out);
    wire_open_map(out, NULL);
    wire_put_string(out, "op", op);
    wire_put_string(out, "map", scene->map);
}

static void put_map(struct random_scene *scene, struct wire_writer *out) {
    uint8_t tiles[SCENE_SIDE * SCENE_SIDE];
    int16_t heights[(SCENE_SIDE + 1) * (SCENE_SIDE + 1)];
    char file[300];
    begin(out, scene, scene->kind == SCENE_TILED ? "load_map" : "put_map");
    if (scene->kind == SCENE_TILED) {
        snprintf(file, sizeof file, "%s.tmx", scene->map);
        wire_put_string(out, "file", file);
        return;
    }
    for (size_t i = 0; i < COUNT_OF(tiles); i++)
        tiles[i] = (uint8_t)random_int(&scene->random, 0, 18);
    for (size_t i = 0; i < COUNT_OF(heights); i++)
        heights[i] = (int16_t)(i % (SCENE_SIDE + 1) * 3 + random_int(&scene->random, -6, 6));
    wire_put_int(out, "width", SCENE_SIDE);
    wire_put_int(out, "height", SCENE_SIDE);
    wire_put_int(out, "biome", 1);
    wire_put_bin(out, "tiles", tiles, sizeof tiles);
    wire_put_bin(out, "heights", heights, sizeof heights);
}

static void put_image(struct random_scene *scene, bool is_sheet, struct wire_writer *out) {
    uint32_t pixels[SHEET_ROWS * FRAME_H][SHEET_COLUMNS * FRAME_W];
    int w = is_sheet ? SHEET_COLUMNS * FRAME_W : 31, h = is_sheet ? SHEET_ROWS * FRAME_H : 45;
    uint32_t *pixel = pixels[0];
    for (int y = 0; y < h; y++)
        for (int x = 0; x < w; x++)
            *pixel++ = x % FRAME_W > y / FRAME_H && y % FRAME_H > x / FRAME_W && (x + y) % 11
                           ? random_color(&scene->random, x % 7 ? 255 : 120)
                           : 0;
    begin(out, scene, "put_image");
    wire_put_string(out, "image", is_sheet ? "knight" : "crate");
    wire_put_int(out, "w", w);
    wire_put_int(out, "h", h);
    wire_put_bin(out, "pixels", pixels, (size_t)w * h * 4);
    if (!is_sheet)
        return;
    wire_put_pair(out, "anchor", FRAME_W / 2, FRAME_H - 3);
    wire_put_int(out, "frame_width", FRAME_W);
    wire_put_int(out, "frame_height", FRAME_H);
    wire_open_array(out, "facings");
    for (int i = 0; i < SHEET_ROWS; i++)
        wire_put_string(out, NULL, (const char *[]){"n", "ne", "e", "se", "s"}[i]);
    wire_close(out);
    wire_open_array(out, "animations");
    for (int i = 0; i < 2; i++) {
        wire_open_map(out, NULL);
        wire_put_string(out, "name", i ? "walk" : "stand");
        wire_put_int(out, "first", i);
        wire_put_int(out, "count", i ? 3 : 1);
        wire_close(out);
    }
    wire_close(out);
}

static double random_place(struct random_scene *scene) {
    double place = random_double(&scene->random, -1, SCENE_SIDE);
    return random_int(&scene->random, 0, 3) ? place : floor(place);
}

static void put_sprites(struct random_scene *scene, int first, int count, struct wire_writer *out) {
    begin(out, scene, "put_sprites");
    wire_open_array(out, "sprites");
    for (int id = first; id < first + count; id++) {
        wire_open_map(out, NULL);
        wire_put_int(out, "id", id);
        wire_put_double(out, "x", random_place(scene));
        wire_put_double(out, "y", random_place(scene));
        if (id % 4 == 0)
            wire_put_int(out, "tile", random_int(&scene->random, 1, TILES));
        else if (id % 4 == 1)
            wire_put_string(out, "color", "#d03030");
        else
            wire_put_string(out, "image", id % 4 == 2 ? "knight" : "crate");
        wire_put_int(out, "height", 30);
        wire_put_bool(out, "flip", random_int(&scene->random, 0, 1));
        wire_put_string(out, "tint", random_int(&scene->random, 0, 1) ? "#ffffff" : "#80ffc0e0");
        wire_close(out);
    }
    wire_close(out);
}

void scene_put_setup(struct random_scene *scene, int step, struct wire_writer *out) {
    if (step == 0)
        put_map(scene, out);
    else if (step < 3)
        put_image(scene, step == 1, out);
    else
        put_sprites(scene, 0, SCENE_SPRITES, out);
    wire_close(out);
}

static void put_cells(struct random_scene *scene, bool of_heights, struct wire_writer *out) {
    struct random *random = &scene->random;
    size_t layer = (size_t)random_int(random, 0, COUNT_OF(layers) - 1);
    begin(out, scene, of_heights ? "set_heights" : "set_tiles");
    if (scene->kind == SCENE_TILED)
        wire_put_string(out, "layer", layers[layer].name);
    wire_open_array(out, of_heights ? "heights" : "tiles");
    for (int count = random_int(random, 1, 12); count > 0; count--) {
        wire_open_array(out, NULL);
        wire_put_int(out, NULL, random_int(random, 0, SCENE_SIDE - 1));
        wire_put_int(out, NULL, random_int(random, 0, SCENE_SIDE - 1));
        wire_put_int(out, NULL,
                     scene->kind == SCENE_TILED ? random_int(random, 0, TILES)
                                                : random_int(random, 0, of_heights ? 90 : 18));
        wire_close(out);
    }
    wire_close(out);
}

void scene_put_edit(struct random_scene *scene, struct wire_writer *out) {
    int choice = random_int(&scene->random, 0, 9);
    if (choice == 0)
        put_image(scene, random_int(&scene->random, 0, 1), out);
    else if (choice < 3)
        put_sprites(scene, random_int(&scene->random, 0, SCENE_SPRITES - 2), 2, out);
    else
        put_cells(scene, scene->kind == SCENE_HILLS && choice < 6, out);
    wire_close(out);
}

static isobake_sprite random_actor(struct random_scene *scene, int number) {
    struct random *random = &scene->random;
    isobake_sprite actor = {
        sizeof actor, {100 + number, number ? NULL : "hero"}, .w = 0.5, .d = 0.5};
    actor.x = random_place(scene);
    actor.y = random_place(scene);
    actor.z = random_int(random, 0, 5) ? 0 : 48;
    actor.opacity = random_int(random, 0, 5) ? 0 : 0.6;
    actor.tint = random_int(random, 0, 5) ? NULL : "#ff8040";
    actor.flip = !random_int(random, 0, 3);
    actor.hidden = number && !random_int(random, 0, 15);
    if (number % 8 == 5) {
        actor.color = number % 16 == 5 ? "#3050e0" : "#30e05080";
        actor.w = random_double(random, 0.2, 3);
        actor.height = random_int(random, 0, 60);
    } else if (number % 8 == 6) {
        actor.tile = (uint32_t)random_int(random, 1, TILES);
    } else if (number % 8 == 7) {
        actor.image = number % 16 == 7 ? "crate" : "knight";
        actor.source = (isobake_area){3, 5, random_int(random, 1, 25), 30};
    } else {
        actor.image = "knight";
        actor.facing = (isobake_facing)random_int(random, 0, ISOBAKE_FACINGS - 1);
        actor.animation = random_int(random, 0, 3) ? "walk" : NULL;
        actor.start_ms = random_int(random, 0, 500);
    }
    if (scene->is_flat) {
        actor.z = 0;
        actor.w = actor.d = number % 2 ? 1 : 0.5;
    }
    return actor;
}

isobake_view scene_next_view(struct random_scene *scene) {
    static const char *const hidden[] = {"mist", "deck", NULL};
    struct random *random = &scene->random;
    isobake_view view = {sizeof view,
                         scene->map,
                         .zoom = 1,
                         .actors = scene->actors,
                         .actor_count = SCENE_ACTORS,
                         .moves = scene->moves,
                         .pickable = true};
    view.x = random_place(scene);
    view.y = random_place(scene);
    view.width = random_int(random, 300, 700);
    view.height = random_int(random, 200, 500);
    view.time_ms =
        random_int(random, 0, 3) ? random_double(random, -1e3, 1e6) : 70 * random_int(random, 0, 2);
    view.hide = scene->kind == SCENE_TILED && !random_int(random, 0, 7) ? hidden : NULL;
    view.move_count = random_int(random, 0, 1) ? COUNT_OF(scene->moves) : 0;
    for (int i = 0; i < SCENE_ACTORS; i++)
        scene->actors[i] = random_actor(scene, i);
    for (size_t i = 0; i < COUNT_OF(scene->moves); i++) {
        scene->moves[i] = (isobake_move){sizeof *scene->moves, .id.number = (int64_t)i};
        scene->moves[i].x = random_place(scene);
        scene->moves[i].y = random_place(scene);
    }
    return view;
}

void scene_add_tints(struct random_scene *scene, isobake_view *view) {
    static const isobake_sprite_id revealed[] = {{0, "hero"}, {101, NULL}, {2, NULL}};
    int x = (int)view->x, y = (int)view->y;
    double opacity = random_double(&scene->random, 0.2, 1);
    isobake_tint *tints = scene->tints;
    tints[0] = (isobake_tint){sizeof *tints, NULL, x - 2, y, 3, 2, .color = "#80ff80"};
    tints[1] = (isobake_tint){sizeof *tints, "deck", .opacity = opacity};
    tints[2] = (isobake_tint){sizeof *tints, "walls", x, y - 4, 4, 4, "#ff8080", opacity};
    tints[3] = (isobake_tint){sizeof *tints, "ground", x + 1, y + 1, 2, 2, .color = "#4040ff"};
    tints[4] = (isobake_tint){sizeof *tints, "mist", .color = "#ffc0c0", .opacity = opacity};
    view->tints = tints;
    view->tint_count = scene->kind == SCENE_TILED ? (size_t)random_int(&scene->random, 4, 5) : 1;
    view->reveal = revealed;
    view->reveal_count = COUNT_OF(revealed);
}

void scene_add_light_and_fog(struct random_scene *scene, isobake_view *view) {
    struct random *random = &scene->random;
    for (int i = 0; i < SCENE_LIGHTS; i++) {
        isobake_light_source *source = &scene->sources[i];
        *source = (isobake_light_source){sizeof *source, .color = i % 2 ? "#ffc070" : "#5080ff"};
        source->x = view->x + random_double(random, -7, 7);
        source->y = view->y + random_double(random, -7, 7);
        source->radius = random_double(random, 3, 9);
    }
    for (int i = 0; i < SCENE_SIDE * SCENE_SIDE; i++) {
        int row = i / SCENE_SIDE;
        double distance = hypot(i % SCENE_SIDE - view->x, row - view->y);
        scene->fog_cells[i] = distance < 6   ? ISOBAKE_IN_SIGHT
                              : distance < 9 ? ISOBAKE_REMEMBERED
                                             : ISOBAKE_UNSEEN;
    }
    scene->light = (isobake_light){sizeof scene->light, "#303050", scene->sources, SCENE_LIGHTS,
                                   scene->kind == SCENE_TILED ? "walls" : NULL};
    scene->fog = (isobake_fog){0, 0, SCENE_SIDE, SCENE_SIDE, scene->fog_cells};
    view->light = &scene->light;
    view->fog = &scene->fog;
}
