/* Maps that name things which are missing or unusable. */
#include "support/testing.h"

#include "base/array.h"
#include "engine/map/draw_params.h"
#include "engine/tiled/canvas.h"
#include "engine/tiled/tiled.h"
#include "support/daemon.h"
#include "support/map_files.h"
#include "support/pictures.h"

#include <stdlib.h>
#include <unistd.h>

#define RED 0xff0000ffu
#define BLUE 0xffff0000u
#define MAGENTA 0xffff00ffu
#define MAP "<map orientation='isometric' width='1' height='1' tilewidth='32' tileheight='16'>"
#define TILE(id, image) "<tile id='" #id "'><image source='" image "'/></tile>"
#define ONLY(image) "<tileset>" TILE(0, image) "</tileset>"
#define LAYER(more, id) "<layer name='l' " more "><data encoding='csv'>" #id "</data></layer>"

static int write_art(void **state) {
    (void)state;
    write_plain_png(scratch_path("red.png"), 32, 16, RED);
    write_plain_png(scratch_path("cut.png"), 32, 16, RED);
    write_text(scratch_path("lfs"), "version https://git-lfs.github.com/spec/v1\noid sha256:0\n");
    write_text(scratch_path("cut.tsx"), "<tileset><tile");
    return truncate(scratch_path("cut.png"), 50);
}

static struct map *try_map(const char *text, bool allows_missing, struct fault *fault) {
    write_text(scratch_path("a.tmx"), "%s", text);
    return tiled_load("a.tmx",
                      &(struct tiled_options){scratch_folder(), .allows_missing = allows_missing},
                      fault);
}

static uint32_t pixel_at(const struct map *map, int x, int y) {
    struct draw_params params = draw_params_default(map->def);
    struct image picture = picture_of_map(map, &params, (struct box){x, y, x + 1, y + 1});
    uint32_t pixel = *picture.pixels;
    image_finish(&picture);
    return pixel;
}

static struct map *load_with_warning(const char *text, bool allows_missing, const char *kind,
                                     const char *cause, const char *ending) {
    struct fault fault;
    struct map *map;
    assert_ok(map = try_map(text, allows_missing, &fault), fault);
    assert_int_equal(map->def->warning_count, 1);
    assert_string_equal(map->def->warnings->kind, kind);
    assert_contains(map->def->warnings->message, cause);
    assert_contains(map->def->warnings->message, ending);
    return map;
}

/* In each, tile 1 cannot be drawn. */
static const struct {
    const char *tilesets, *kind, *cause;
} faults[] = {
    {ONLY("gone.png"), "image", "a.tmx:1: cannot read gone.png: No such file"},
    {ONLY("cut.png"), "image", "cut.png: broken PNG: the file is truncated"},
    {ONLY("lfs"), "image", "lfs: the image is a Git LFS pointer"},
    {ONLY("../red.png"), "image", "is outside the maps folder"},
    {ONLY("a.tmx"), "image", "a cycle: the map a.tmx is used as an image inside itself"},
    {"<tileset><tile id='0' x='40'><image source='red.png'/></tile></tileset>", "tile", "x is 40"},
    {"<tileset tilewidth='8' tileheight='8'><image source='gone.png'/></tileset>", "image",
     "gone.png"},
    {"<tileset tilewidth='0' tileheight='8'><image source='red.png'/></tileset>", "tileset",
     "tilewidth is 0"},
    {"<tileset source='gone.tsx'/>", "tileset", "cannot read gone.tsx"},
    {"<tileset source='cut.tsx'/>", "tileset", "cut.tsx:1: the XML is truncated"},
    {"<tileset source='lfs'/>", "tileset", "the file is a Git LFS pointer"},
    {"<tileset source=':/automap-tiles.tsx'/>", "tileset", "is built into Tiled"},
    {"<tileset><tile id='0'><image source='red.png'/><animation><frame tileid='1' duration='5'/>"
     "</animation></tile>" TILE(1, "gone.png") "</tileset>",
     "image", "gone.png"},
};

static const char *map_with(size_t fault, const char *layers) {
    static char text[1024];
    snprintf(text, sizeof text, MAP "%s%s</map>", faults[fault].tilesets, layers);
    return text;
}

static void what_nothing_draws_is_a_warning(void **state) {
    (void)state;
    static const char *const hidden[] = {
        LAYER("visible='0'", 1), LAYER("opacity='0'", 1),
        "<group visible='0'><group>" LAYER("", 1) "</group></group>",
        "<objectgroup visible='0'><object gid='1'/></objectgroup>"};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        const char *kind = faults[i].kind, *cause = faults[i].cause;
        map_unref(load_with_warning(map_with(i, ""), false, kind, cause, "nothing that is drawn"));
        for (size_t j = 0; j < COUNT_OF(hidden); j++)
            map_unref(load_with_warning(map_with(i, hidden[j]), false, kind, cause, "is hidden"));
    }
}

static void what_is_drawn_is_an_error_or_a_marker(void **state) {
    (void)state;
    static const char *const drawn[] = {
        LAYER("visible='0'", 1) LAYER("", 1),
        "<objectgroup><object gid='1' x='16' y='16'/></objectgroup>"};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        for (size_t j = 0; j < COUNT_OF(drawn); j++) {
            struct fault fault;
            assert_null(try_map(map_with(i, drawn[j]), false, &fault));
            assert_contains(fault.message, faults[i].cause);
            assert_contains(fault.message, "; allow_missing");
            struct map *map = load_with_warning(map_with(i, drawn[j]), true, faults[i].kind,
                                                faults[i].cause, "a marker is drawn");
            assert_int_equal(pixel_at(map, 0, 9), MAGENTA);
            map_unref(map);
        }
    }
}

static void a_deleted_tile_keeps_its_id_and_shows_a_marker(void **state) {
    (void)state;
    const char *path = ISOBAKE_SOURCE_DIR "/tests/cases/deleted-tile.tmx";
    struct fault fault;
    struct map *map;
    assert_null(tiled_load(path, NULL, &fault));
    assert_contains(fault.message, "tile id 2 at (1, 0) is outside every tileset; allow_missing");
    assert_ok(map = tiled_load(path, &(struct tiled_options){.allows_missing = true}, &fault),
              fault);
    assert_int_equal(map_cell(map, 0, 1, 0), 2);
    assert_int_equal(pixel_at(map, 32, 34), MAGENTA);
    map_unref(map);

    map = load_with_warning(MAP LAYER("", 7) "<objectgroup><object gid='7'/></objectgroup></map>",
                            true, "tile", "tile id 7", "a marker");
    map_unref(map);
}

static void layers_and_templates_may_lack_their_contents(void **state) {
    (void)state;
    const char *sketch =
        MAP "<imagelayer visible='0'><image source='gone.png'/></imagelayer></map>";
    map_unref(load_with_warning(sketch, false, "image", "gone.png", "is hidden"));
    map_unref(load_with_warning(MAP "<layer name='l'/></map>", false, "layer_data", "layer 'l'",
                                "no data"));
    struct map *map = load_with_warning(
        MAP "<objectgroup><object template='gone.tx' name='door'/><object template='gone.tx'/>"
            "</objectgroup></map>",
        false, "template", "gone.tx", "only what the map says");
    assert_int_equal(map_objects(map, 0)->count, 2);
    assert_string_equal(map_objects(map, 0)->objects[0]->name, "door");
    map_unref(map);

    struct fault fault;
    assert_null(
        try_map(MAP "<imagelayer><image source='gone.png'/></imagelayer></map>", false, &fault));
    assert_contains(fault.message, "allow_missing");
}

static void a_tile_without_its_image_keeps_its_data_and_refuses_edits(void **state) {
    (void)state;
    struct map *map = load_with_warning(
        MAP
        "<tileset tilewidth='8' tileheight='8'><image source='gone.png'/><tile id='2'><properties>"
        "<property name='cost' value='9'/></properties></tile></tileset></map>",
        false, "image", "gone.png", "");
    struct fault fault;
    assert_int_equal(tileset_find(&map->def->tileset, 3)->cost, 9);
    assert_null(tileset_prepare(&map->def->tileset, 3, &fault));
    assert_contains(fault.message, "cannot read gone.png");
    map_unref(map);
}

static void write_level(int level, const char *image) {
    char name[32];
    snprintf(name, sizeof name, "level-%d.tmx", level);
    write_text(scratch_path(name), MAP ONLY("%s") LAYER("", 1) "</map>", image);
}

#define WALL(more)                                                                                 \
    "<map orientation='orthogonal' width='1' height='1' tilewidth='32' tileheight='16' " more      \
    ">" ONLY("red.png") LAYER("", 1) "</map>"

static void an_orthogonal_map_may_be_an_image(void **state) {
    (void)state;
    struct fault fault;
    struct map *map;
    write_text(scratch_path("wall.tmx"), WALL(""));
    assert_ok(map = try_map(MAP ONLY("wall.tmx") LAYER("", 1) "</map>", false, &fault), fault);
    assert_int_equal(pixel_at(map, -16, 0), RED);
    assert_int_equal(pixel_at(map, 15, 15), RED);
    map_unref(map);
    write_text(scratch_path("wall.tmx"), WALL("renderorder='left-up'"));
    assert_null(try_map(MAP ONLY("wall.tmx") LAYER("", 1) "</map>", false, &fault));
    assert_contains(fault.message, "the render order is left-up");
}

static void maps_as_images_nest_only_so_deep(void **state) {
    (void)state;
    for (int level = 0; level < 9; level++) {
        char inner[32];
        snprintf(inner, sizeof inner, "level-%d.tmx", level - 1);
        write_level(level, level ? inner : "red.png");
    }
    struct fault fault;
    struct map *map;
    assert_ok(map = try_map(MAP ONLY("level-7.tmx") LAYER("", 1) "</map>", false, &fault), fault);
    assert_int_equal(pixel_at(map, 0, 8), RED);
    map_unref(map);
    assert_null(try_map(MAP ONLY("level-8.tmx") LAYER("", 1) "</map>", false, &fault));
    assert_contains(fault.message, "nest more than 8 deep");
    write_level(0, "level-1.tmx");
    assert_null(try_map(MAP ONLY("level-1.tmx") LAYER("", 1) "</map>", false, &fault));
    assert_contains(fault.message, "a cycle: the map level-1.tmx");

    /* A map may use the tileset that holds it, if it does not show itself. */
    write_text(scratch_path("all.tsx"),
               "<tileset>" TILE(0, "red.png") TILE(1, "hut.tmx") "</tileset>");
    write_text(scratch_path("hut.tmx"), MAP "<tileset source='all.tsx'/>" LAYER("", 1) "</map>");
    assert_ok(map = try_map(MAP "<tileset source='all.tsx'/>" LAYER("", 2) "</map>", false, &fault),
              fault);
    assert_int_equal(map->def->warning_count, 0);
    assert_int_equal(pixel_at(map, 0, 8), RED);
    map_unref(map);
}

static void urls_short_colors_and_plain_lists_are_read(void **state) {
    (void)state;
    write_plain_png(scratch_path("a b.png"), 32, 16, BLUE);
    char text[1024];
    snprintf(text, sizeof text,
             "{\"orientation\":\"isometric\",\"width\":1,\"height\":1,\"tilewidth\":32,"
             "\"tileheight\":16,\"backgroundcolor\":\"#f80\","
             "\"properties\":{\"loot\":[3,\"key\",[true],{\"name\":\"gem\"}]},"
             "\"tilesets\":[{\"tiles\":{\"0\":{\"image\":\"file://%s/a%%20b.png\"}}}],"
             "\"layers\":[{\"type\":\"tilelayer\",\"data\":[1]}]}",
             scratch_folder());
    struct fault fault;
    struct map *map;
    assert_ok(map = try_map(text, false, &fault), fault);
    assert_int_equal(pixel_at(map, 0, 8), BLUE);
    assert_int_equal(map->def->background, 0xff0088ffu);
    const struct properties *loot = &properties_find(&map->def->properties, "loot")->members;
    assert_int_equal(properties_find(loot, "0")->integer, 3);
    assert_string_equal(properties_find(loot, "1")->string, "key");
    assert_true(properties_find(&properties_find(loot, "2")->members, "0")->boolean);
    assert_string_equal(properties_find(&properties_find(loot, "3")->members, "name")->string,
                        "gem");
    map_unref(map);
}

static struct map *load_case(const char *name) {
    char path[1024];
    struct fault fault;
    struct map *map;
    snprintf(path, sizeof path, ISOBAKE_SOURCE_DIR "/tests/cases/%s.tmx", name);
    assert_ok(map = tiled_load(path, NULL, &fault), fault);
    return map;
}

static void the_stale_cases_load_with_at_most_a_warning(void **state) {
    (void)state;
    static const char *const names[] = {"automap-tiles",        "hidden-bmp", "template-missing",
                                        "unused-image-missing", "jpeg-sos",   "metatile"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct map *map = load_case(names[i]);
        assert_in_range(map->def->warning_count, 0, 1);
        assert_int_equal(map_cell(map, 0, 0, 0), 1);
        map_unref(map);
    }
}

static void frames_fill_their_tile_and_newer_canvases_hold_image_layers(void **state) {
    (void)state;
    struct map *map = load_case("frame-sizes");
    struct box frame = art_box(tileset_animation(&map->def->tileset, 1)->frames[0]);
    assert_memory_equal(&frame, (&(struct box){0, -32, 64, 0}), sizeof frame);
    map_unref(map);
    map = load_case("canvas-image");
    struct box canvas = canvas_of_tiled_1_9(map->def);
    assert_memory_equal(&canvas, (&(struct box){-64, 0, 336, 300}), sizeof canvas);
    assert_memory_equal(&map->def->canvas, (&(struct box){-64, 0, 64, 64}), sizeof canvas);
    map_unref(map);
}

#define CHECK(...) ARGUMENTS(ISOBAKE_PROGRAM, "check", "--maps", scratch_folder(), __VA_ARGS__)

static void check_lists_every_problem_at_once(void **state) {
    (void)state;
    write_text(scratch_path("good.tmx"), MAP ONLY("red.png") LAYER("", 1) "</map>");
    write_text(scratch_path("stale.tmx"), MAP ONLY("gone.png") "</map>");
    write_text(
        scratch_path("bad.tmx"), MAP
        "<tileset>" TILE(0, "gone.png") TILE(1, "cut.png") "</tileset>\n" LAYER("", 1) "\n" LAYER(
            "", 5) "\n<layer name='a&#10;b'><data encoding='csv'>1,1</data></layer>\n"
                   "<group opacity='x'/><objectgroup><object gid='x'/></objectgroup></map>");
    struct outcome outcome;
    program_run(&outcome, CHECK("good.tmx", "stale.tmx"));
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.out, "good.tmx: ok\nwarning: stale.tmx:1: cannot read gone.png");
    program_run(&outcome, CHECK("--strict", "stale.tmx"));
    assert_int_equal(outcome.status, 1);

    program_run(&outcome, CHECK("bad.tmx", "absent.tmx", "good.tmx"));
    assert_int_equal(outcome.status, 1);
    static const char *const lines[] = {"error: bad.tmx:1: cannot read gone.png",
                                        "warning: bad.tmx:1: cut.png: broken PNG",
                                        "error: bad.tmx:3: layer 'l': tile id 5",
                                        "error: bad.tmx:4: layer 'a\\x0ab': the data has more",
                                        "error: bad.tmx:5: opacity is 'x'",
                                        "error: bad.tmx:5: gid is 'x'",
                                        "bad.tmx: 5 errors, 1 warning\n",
                                        "error: cannot read absent.tmx",
                                        "good.tmx: ok\n"};
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        assert_contains(outcome.out, lines[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_nothing_draws_is_a_warning),
        cmocka_unit_test(what_is_drawn_is_an_error_or_a_marker),
        cmocka_unit_test(a_deleted_tile_keeps_its_id_and_shows_a_marker),
        cmocka_unit_test(layers_and_templates_may_lack_their_contents),
        cmocka_unit_test(a_tile_without_its_image_keeps_its_data_and_refuses_edits),
        cmocka_unit_test(an_orthogonal_map_may_be_an_image),
        cmocka_unit_test(maps_as_images_nest_only_so_deep),
        cmocka_unit_test(urls_short_colors_and_plain_lists_are_read),
        cmocka_unit_test(the_stale_cases_load_with_at_most_a_warning),
        cmocka_unit_test(frames_fill_their_tile_and_newer_canvases_hold_image_layers),
        cmocka_unit_test(check_lists_every_problem_at_once),
    };
    return cmocka_run_group_tests(tests, write_art, NULL);
}
