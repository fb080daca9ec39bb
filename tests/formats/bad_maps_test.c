/* What the reader says about bad files, and which files it will not read. */
#include "support/testing.h"

#include "engine/tiled/tiled.h"
#include "support/map_files.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SHAPE "width='2' height='2' tilewidth='8' tileheight='4'"
#define MAP "<map orientation='isometric' " SHAPE ">\n"
#define SHEET(name) MAP "<tileset tilewidth='2' tileheight='2'><image source='" name "'/></tileset>"
#define USED "<objectgroup><object gid='1'/></objectgroup>"
#define IMAGE(name) SHEET(name) USED
#define DATA(attributes, text)                                                                     \
    SHEET("tile.png") "\n<layer name='floor'><data " attributes ">" text "</data></layer></map>"
#define JSON_DATA(value)                                                                           \
    "{\"orientation\":\"isometric\",\"width\":2,\"height\":2,\"tilewidth\":8,\"tileheight\":4,\n"  \
    "\"layers\":[{\"type\":\"tilelayer\",\"name\":\"floor\",\n\"data\":" value

static const char *root;

static int make_folder(void **state) {
    (void)state;
    root = scratch_path("maps");
    assert_int_equal(mkdir(root, 0777), 0);
    write_plain_png(scratch_path("maps/tile.png"), 2, 2, PIXEL_WHITE);
    write_plain_png(scratch_path("outside.png"), 2, 2, PIXEL_WHITE);
    write_text(scratch_path("maps/text.png"), "not a picture");
    write_text(scratch_path("maps/broken.tsx"), "<tileset>\n\n<image");
    return mkfifo(scratch_path("maps/pipe"), 0666) ||
           symlink("../outside.png", scratch_path("maps/out.png")) ||
           symlink("..", scratch_path("maps/up")) ||
           symlink(scratch_path("maps/tile.png"), scratch_path("maps/in.png"));
}

static struct map *try_text(const char *text, struct file_list *files, struct fault *fault) {
    write_text(scratch_path("maps/a.tmx"), "%s", text);
    return tiled_load("a.tmx", &(struct tiled_options){.root = root, .files = files}, fault);
}

static void assert_refused(const char *text, isobake_status status, const char *message) {
    struct fault fault;
    if (try_text(text, NULL, &fault))
        fail_msg("this loaded: %.200s", text);
    assert_contains(fault.message, message);
    assert_int_equal(fault.status, status);
}

static void errors_name_the_file_the_line_and_the_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", "a.tmx:1: the file is empty"},
        {"hello", "neither Tiled's XML nor its JSON"},
        {"<tileset/>", "holds a 'tileset', not a Tiled map"},
        {"{}", "a.tmx:1: orientation is missing"},
        {"<map orientation='orthogonal' " SHAPE "/>", "a.tmx:1: the map is orthogonal"},
        {"<map orientation='hexagonal' " SHAPE "/>", "a.tmx:1: the map is hexagonal"},
        {"<map orientation='isometric' tilewidth='0' tileheight='4'/>", "tilewidth is 0, but"},
        {MAP "<layer", "a.tmx:2: the XML is truncated"},
        {MAP "\n</layer>", "a.tmx:3: broken XML: mismatched tag"},
        {MAP "<group opacity='0,5'/></map>", "a.tmx:2: opacity is '0,5', which is not a number"},
        {MAP "<group offsetx='nan'/></map>", "offsetx is 'nan', which is not a number"},
        {MAP "<group tintcolor='rot'/></map>", "tintcolor is 'rot', which is not a colour"},
        {MAP "<tileset source='gone.tsx'/>" USED "</map>",
         "a.tmx:2: cannot read gone.tsx: No such file"},
        {MAP "<tileset source='broken.tsx'/>" USED "</map>",
         "a.tmx:2: broken.tsx:3: the XML is truncated"},
        {MAP "<tileset source='a.tmx'/>" USED "</map>", "holds a 'map', not a Tiled tileset"},
        {MAP "<objectgroup name='o'><object gid='9'/></objectgroup></map>",
         "a.tmx:2: layer 'o': an object's tile id 9 is outside every tileset"},
        {IMAGE("gone.png") "</map>", "a.tmx:2: cannot read gone.png: No such file"},
        {IMAGE("text.png") "</map>", "a.tmx:2: text.png: the image is not a PNG or a JPEG"},
        {IMAGE("pipe") "</map>", "cannot read pipe: it is not a regular file"},
        {DATA("encoding='csv'", "1,1,1,2"),
         "a.tmx:3: layer 'floor': tile id 2 at (1, 1) is outside every tileset"},
        {DATA("encoding='csv'", "1,1,1"), "layer 'floor': the data is truncated: it has 3 of 4"},
        {DATA("encoding='csv'", "1,1,1,1,1"), "more than the 4 cells"},
        {DATA("encoding='csv'", "1,1\n1,1"), "a.tmx:4: a comma is missing"},
        {DATA("encoding='csv'", "1,1,1,4294967297"), "does not fit 32 bits"},
        {DATA("encoding='hex'", ""), "the encoding 'hex'"},
        {DATA("encoding='base64'", "AQ*A"), "'*' cannot be part of base64"},
        {DATA("encoding='base64' compression='lzma'", "AAAA"), "the compression 'lzma'"},
        {DATA("encoding='base64' compression='zlib'", "eJxjYA=="), "compressed data is truncated"},
        {DATA("encoding='base64' compression='gzip'", "AAAAAAAA"), "compressed data is broken"},
        {DATA("encoding='base64' compression='zstd'", "KLUv/SA="), "compressed data is truncated"},
        {JSON_DATA("[0,0"), "a.tmx:3: the JSON is truncated"},
        {JSON_DATA("\"AAAA"), "a.tmx:3: the JSON is truncated"},
        {JSON_DATA("[0,0,\n0,]}]}"), "a.tmx:4: broken JSON"},
        {JSON_DATA("1\"AAAA\"}]}"), "a.tmx:3: broken JSON"},
        {JSON_DATA("[],\"x\":0},{\"type\":\"mesh\"}]}"), "the unknown type 'mesh'"},
        {JSON_DATA("[0,0,0,-1]}]}"), "'-' cannot be part of a tile id"},
        {JSON_DATA("[0,0,0,7]}]}"), "a.tmx:3: layer 'floor': tile id 7 at (1, 1)"},
        {"<!DOCTYPE map [<!ENTITY e SYSTEM 'text.png'>]>" MAP "&e;</map>", "not declare entities"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_refused(cases[i][0], ISOBAKE_BAD_MAP, cases[i][1]);
}

static void assert_repeats_refused(const char *start, const char *part, int count, const char *end,
                                   const char *message) {
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    fputs(start, stream);
    for (int i = 0; i < count; i++)
        fputs(part, stream);
    fputs(end, stream);
    fclose(stream);
    assert_refused(text, ISOBAKE_TOO_LARGE, message);
    free(text);
}

static void limits_refuse_before_the_work_is_done(void **state) {
    (void)state;
    assert_refused("<map orientation='isometric' width='99999' height='99999' tilewidth='8' "
                   "tileheight='4'/>",
                   ISOBAKE_TOO_LARGE, "the map is 99999x99999");
    assert_refused(DATA("encoding='csv'", "<chunk width='99999' height='99999'>1</chunk>"),
                   ISOBAKE_TOO_LARGE, "it has 9999800001 cells");
    assert_refused(IMAGE("tile.png") "<objectgroup><object gid='1' width='30000' height='30000'/>"
                                     "</objectgroup></map>",
                   ISOBAKE_TOO_LARGE, "cover more than");
    write_plain_png(scratch_path("maps/fine.png"), 1024, 1024, 0);
    assert_refused(
        MAP "<tileset tilewidth='1' tileheight='1'><image source='fine.png'/></tileset></map>",
        ISOBAKE_TOO_LARGE, "more than 524288 tiles");
    assert_repeats_refused(MAP, "<group>", 200, "", "nests more than 128");
    assert_repeats_refused("{\"a\":", "[", 200, "", "nests more than 128");
    assert_repeats_refused(MAP, "<group/>", 1025, "</map>", "more than 1024 layers");
}

static void naming_a_file_many_times_does_not_multiply_the_work(void **state) {
    (void)state;
    write_text(scratch_path("maps/wordy.tsx"), "<tileset name='%1000000s'/>", "");
    assert_repeats_refused(MAP, "<tileset source='wordy.tsx'/>", 600, "</map>",
                           "wordy.tsx is used so often");

    /* Each hides the million tiles of the one before it. The last has too many. */
    write_plain_png(scratch_path("maps/fine.png"), 1024, 1024, 0);
    write_text(scratch_path("maps/fine.tsx"),
               "<tileset tilewidth='1' tileheight='1'><image source='fine.png'/></tileset>");
    assert_repeats_refused(MAP, "<tileset firstgid='4194000' source='fine.tsx'/>", 100000, "</map>",
                           "tile id");
}

static void nothing_outside_the_root_is_read(void **state) {
    (void)state;
    static const char *const names[] = {"../outside.png", "..\\outside.png", "../absent.png",
                                        "out.png",        "up/outside.png",  NULL};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const char *name = names[i] ? names[i] : scratch_path("outside.png");
        char text[512];
        snprintf(text, sizeof text, IMAGE("%s") "</map>", name);
        assert_refused(text, ISOBAKE_BAD_MAP, "is outside the maps folder");

        struct fault fault;
        assert_null(tiled_load(name, &(struct tiled_options){.root = root}, &fault));
        assert_contains(fault.message, "is outside the maps folder");
    }
    struct fault fault;
    struct map *map;
    assert_ok(map = try_text(IMAGE("in.png") "</map>", NULL, &fault), fault);
    map_unref(map);
}

static void a_failed_load_lists_the_file_that_it_missed(void **state) {
    (void)state;
    struct file_list files = {0};
    struct fault fault;
    assert_null(try_text(IMAGE("art/later.png") "</map>", &files, &fault));
    assert_int_equal(files.count, 2);
    assert_contains(files.items[0].path, "/maps/a.tmx");
    assert_contains(files.items[1].path, "/maps/art/later.png");
    file_list_finish(&files);
}

/* Under the sanitizers this also shows that no path through an error leaks or strays. */
static void a_cut_file_never_loads_and_a_damaged_one_never_crashes(void **state) {
    (void)state;
    struct random random = {1};
    for (int i = 0; i < 2 * CELL_ENCODINGS; i++) {
        char whole[2048] = "", text[sizeof whole];
        const char *path = scratch_path("maps/a.tmx");
        write_textured_map(path, (struct textured_map){3, 3, 1, {i % 2, i / 2}});
        write_plain_png(scratch_path("maps/ground.png"), 1024, 32, 0);
        FILE *file = fopen(path, "r");
        int size = (int)fread(whole, 1, sizeof whole - 1, file);
        fclose(file);
        for (int round = 0; round < 60; round++) {
            struct fault fault;
            memcpy(text, whole, sizeof text);
            text[random_int(&random, 0, size - 1)] =
                "0179-\"<>{}[],:\\e"[random_int(&random, 0, 15)];
            map_unref(try_text(text, NULL, &fault));
            snprintf(text, sizeof text, "%.*s", random_int(&random, 0, size - 2), whole);
            assert_refused(text, ISOBAKE_BAD_MAP, "a.tmx:");
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_name_the_file_the_line_and_the_cause),
        cmocka_unit_test(limits_refuse_before_the_work_is_done),
        cmocka_unit_test(naming_a_file_many_times_does_not_multiply_the_work),
        cmocka_unit_test(nothing_outside_the_root_is_read),
        cmocka_unit_test(a_failed_load_lists_the_file_that_it_missed),
        cmocka_unit_test(a_cut_file_never_loads_and_a_damaged_one_never_crashes),
    };
    return cmocka_run_group_tests(tests, make_folder, NULL);
}
