/* A map that is edited, exported and loaded again is the same map. */
#include "data/fixture.h"

#include "base/array.h"
#include "support/daemon.h"

#include <limits.h>
#include <sys/stat.h>

static const char *const formats[] = {"tmx", "tmj"};

/* Saves the map "m" under the scratch folder, and loads that as "again". */
static void save_and_load(const char *format) {
    struct wire_list files = field_list(
        peer_call(&peer, "{'op':'export_map','map':'m','format':'%s'}", format), "files");
    mkdir(scratch_path("saved"), 0777);
    for (size_t i = 0; i < files.count; i++) {
        struct text name = field_text(&files.items[i], "name");
        struct text bytes = field_text(&files.items[i], "bytes");
        char path[PATH_MAX];
        assert_null(memchr(name.bytes, '/', name.size));
        snprintf(path, sizeof path, "%s/saved/%.*s", scratch_folder(), TEXT_ARG(name));
        FILE *file = fopen(path, "wb");
        assert_non_null(file);
        assert_int_equal(fwrite(bytes.bytes, 1, bytes.size, file), bytes.size);
        fclose(file);
    }
    const char *from_root =
        local.service->engine.options.maps_folder[1] ? "." : scratch_folder() + 1;
    peer_call(&peer, "{'op':'load_map','map':'again','file':'%s/saved/m.%s'}", from_root, format);
}

/* The fields of a view that shows the middle of the map's art, or all of it. */
static const char *view_of_art(int time_ms) {
    static char view[256];
    const wire_value *map = peer_call(&peer, "{'op':'describe','map':'m'}");
    const wire_value *bounds = wire_find(map, "bounds");
    double w = field_double(bounds, "w"), h = field_double(bounds, "h");
    double across = (field_double(bounds, "x") + w / 2) / field_double(map, "tile_width");
    double down = (field_double(bounds, "y") + h / 2) / field_double(map, "tile_height");
    snprintf(view, sizeof view, "'camera':{'x':%f,'y':%f},'viewport':{'w':%d,'h':%d},'time_ms':%d",
             down + across, down - across, w < 2000 ? (int)w + 8 : 2000,
             h < 1000 ? (int)h + 8 : 1000, time_ms);
    return view;
}

static void assert_same_data(const char *tile_ids) {
    static const char *const keys[] = {"layers",      "class",      "properties", "bounds",
                                       "orientation", "tile_width", "infinite",   "next_object_id"};
    char request[1024];
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        assert_same_reply("m", "again", "'op':'describe'", keys[i]);
    assert_same_reply("m", "again", "'op':'get_objects'", "objects");
    assert_same_reply("m", "again", "'op':'get_tiles','x':-20,'y':-20,'w':60,'h':60", "tiles");
    snprintf(request, sizeof request, "'op':'describe_tiles','tiles':[%s]", tile_ids);
    assert_same_reply("m", "again", request, "tiles");
}

#define ONE_OF(random, ...)                                                                        \
    ((const char *[]){__VA_ARGS__})[random_int(                                                    \
        random, 0, (int)(sizeof(const char *[]){__VA_ARGS__} / sizeof(char *)) - 1)]

static const char *random_text(struct random *random) {
    return ONE_OF(random, "", "plain", "<a b=\"c\">&amp;</a>]]>", " two\r\nlines\t", "Größe 木 \\",
                  "../x");
}

static void put_random_members(struct wire_writer *out, struct random *random, int depth,
                               bool named) {
    for (int i = random_int(random, 0, 4); i > 0; i--) {
        const char *key = named ? (const char *[]){"a", "value", "<\">", "type"}[i - 1] : NULL;
        int kind = random_int(random, 0, depth < 2 ? 6 : 4);
        if (kind == 0)
            wire_put_string(out, key, random_text(random));
        else if (kind == 1)
            wire_put_int(out, key, (int64_t)random_next(random) >> 12);
        else if (kind < 4)
            wire_put_double(out, key, kind == 2 ? 3 : random_double(random, -1, 1) * 1e-7);
        else if (kind == 4)
            wire_put_bool(out, key, random_int(random, 0, 1));
        if (kind < 5)
            continue;
        (kind == 5 ? wire_open_map : wire_open_array)(out, key);
        put_random_members(out, random, depth + 1, kind == 5);
        wire_close(out);
    }
}

static void put_random_data(struct wire_writer *out, struct random *random) {
    wire_put_string(out, "class", random_text(random));
    wire_open_map(out, "properties");
    put_random_members(out, random, 0, true);
    wire_close(out);
}

static void put_random_image(struct wire_writer *out, struct random *random, int w, int h) {
    struct image image;
    size_t size;
    assert_true(image_init(&image, w, h));
    for (int i = 0; i < w * h; i++)
        image.pixels[i] = pixel_premultiply((uint32_t)random_next(random) | 0x20000000);
    write_png(scratch_path("random.png"), &image);
    char *bytes = file_contents(scratch_path("random.png"), &size);
    wire_put_bin(out, "image", bytes, size);
    free(bytes);
    image_finish(&image);
}

static void put_random_points(struct wire_writer *out, struct random *random) {
    wire_open_array(out, "points");
    for (int i = 0; i < 3; i++) {
        wire_open_array(out, NULL);
        wire_put_double(out, NULL, random_double(random, -9, 9));
        wire_put_double(out, NULL, random_double(random, -9, 9));
        wire_close(out);
    }
    wire_close(out);
}

/* Its tiles have the ids `first` to `first` + 3. */
static void put_random_tileset(struct wire_writer *out, struct random *random, int first,
                               bool is_sheet) {
    int w = random_int(random, 4, 20), h = random_int(random, 4, 20),
        gap = random_int(random, 0, 2);
    wire_open_map(out, NULL);
    wire_put_int(out, "first_tile", first);
    wire_put_string(out, "name", random_text(random));
    wire_put_pair(out, "offset", random_int(random, -5, 5), random_int(random, -5, 5));
    wire_put_string(out, "object_alignment", ONE_OF(random, "bottom", "topleft", "right"));
    wire_put_string(out, "render_size", ONE_OF(random, "tile", "tile", "grid"));
    wire_put_string(out, "fill_mode", ONE_OF(random, "stretch", "preserve-aspect-fit"));
    if (is_sheet) {
        wire_put_int(out, "tile_width", w);
        wire_put_int(out, "tile_height", h);
        wire_put_int(out, "margin", gap);
        wire_put_int(out, "spacing", gap);
        put_random_image(out, random, 2 * w + 3 * gap, 2 * h + 3 * gap);
    }
    wire_open_array(out, "tiles");
    for (int id = 0; id < 4; id++) {
        wire_open_map(out, NULL);
        wire_put_int(out, "id", id);
        put_random_data(out, random);
        if (!is_sheet)
            put_random_image(out, random, w + id, h);
        wire_open_array(out, "animation");
        for (int frame = 0; id == 0 && frame < 3; frame++) {
            wire_open_map(out, NULL);
            wire_put_int(out, "id", random_int(random, 0, 3));
            wire_put_int(out, "duration_ms", random_int(random, 0, 4) * 20);
            wire_close(out);
        }
        wire_close(out);
        wire_open_array(out, "shapes");
        wire_open_map(out, NULL);
        wire_put_double(out, "rotation", random_int(random, -180, 180));
        put_random_points(out, random);
        wire_close(out);
        wire_close(out);
        wire_close(out);
    }
    wire_close(out);
    wire_close(out);
}

static uint32_t random_cell(struct random *random) {
    uint32_t id = (uint32_t)(random_int(random, 1, 4) + 10 * random_int(random, 0, 1));
    return id | (uint32_t)random_int(random, 0, 7) << 29;
}

static void put_random_objects(struct wire_writer *out, struct random *random, int first_id) {
    wire_open_array(out, "objects");
    for (int id = first_id; id < first_id + 6; id++) {
        const char *shape =
            ONE_OF(random, "tile", "tile", "rectangle", "point", "polyline", "text");
        wire_open_map(out, NULL);
        wire_put_int(out, "id", id);
        wire_put_string(out, "name", random_text(random));
        wire_put_string(out, "shape", shape);
        wire_put_double(out, "x", random_double(random, 0, 6));
        wire_put_double(out, "y", random_double(random, 0, 6));
        wire_put_bool(out, "visible", random_int(random, 0, 5));
        put_random_data(out, random);
        if (!strcmp(shape, "tile")) {
            wire_put_int(out, "tile", random_cell(random));
            wire_put_double(out, "rotation",
                            random_int(random, 0, 1) * random_double(random, 0, 360));
            wire_put_double(out, "opacity", random_double(random, 0.5, 1));
            wire_put_pair(out, "size", random_int(random, 0, 30), random_int(random, 0, 30));
        } else if (!strcmp(shape, "polyline")) {
            put_random_points(out, random);
        } else if (strcmp(shape, "point")) {
            bool is_text = !strcmp(shape, "text");
            wire_put_double(out, "w", is_text ? 0 : 1.5);
            wire_put_double(out, "d", is_text ? 0 : 0.3);
            wire_put_string(out, "text", is_text ? random_text(random) : "");
        }
        wire_close(out);
    }
    wire_close(out);
}

static void open_random_layer(struct wire_writer *out, struct random *random, const char *name) {
    wire_open_map(out, NULL);
    wire_put_string(out, "name", name);
    wire_put_double(out, "opacity", random_double(random, 0.5, 1));
    wire_put_string(out, "tint", ONE_OF(random, "#ffffff", "#80ff40", "#ff8040c0"));
    wire_put_pair(out, "offset", random_int(random, -9, 9), random_int(random, -9, 9));
    wire_put_bool(out, "sorted", !random_int(random, 0, 3));
    put_random_data(out, random);
}

static void put_random_map(struct random *random) {
    enum { WIDTH = 7, HEIGHT = 5 };
    struct wire_writer *out = peer_begin(
        &peer, "{'op':'put_map','map':'m','width':%d,'height':%d,'background':'#10203040'}", WIDTH,
        HEIGHT);
    wire_put_int(out, "tile_width", random_int(random, 8, 21));
    wire_put_int(out, "tile_height", 2 * random_int(random, 2, 6));
    wire_put_string(out, "orientation", ONE_OF(random, "isometric", "staggered"));
    wire_put_string(out, "stagger_axis", ONE_OF(random, "x", "y"));
    wire_put_string(out, "stagger_index", ONE_OF(random, "odd", "even"));
    wire_put_bool(out, "infinite", random_int(random, 0, 1));
    put_random_data(out, random);
    wire_open_array(out, "tilesets");
    put_random_tileset(out, random, 1, true);
    put_random_tileset(out, random, 11, false);
    wire_close(out);

    wire_open_array(out, "layers");
    open_random_layer(out, random, random_text(random));
    put_random_image(out, random, 30, 20);
    wire_close(out);
    open_random_layer(out, random, "group");
    wire_open_array(out, "layers");
    for (int layer = 0; layer < 2; layer++) {
        uint32_t cells[WIDTH * HEIGHT];
        for (int i = 0; i < WIDTH * HEIGHT; i++)
            cells[i] = random_int(random, 0, 2) ? random_cell(random) : 0;
        open_random_layer(out, random, layer ? "walls" : "floor");
        wire_put_bool(out, "visible", !layer || random_int(random, 0, 3));
        wire_put_bin(out, "tiles", cells, sizeof cells);
        wire_close(out);
    }
    wire_close(out);
    wire_close(out);
    open_random_layer(out, random, "things");
    wire_put_string(out, "draw_order", ONE_OF(random, "topdown", "index"));
    put_random_objects(out, random, 1);
    wire_close(out);
    wire_close(out);
    assert_null(wire_find(assert_succeeded(peer_send(&peer)), "ignored"));
}

static void edit_at_random(struct random *random) {
    bool infinite = field_bool(peer_call(&peer, "{'op':'describe','map':'m'}"), "infinite");
    peer_call(&peer,
              "{'op':'set_tiles','map':'m','tiled_cells':true,'tiles':[[0,0,0],[%d,1,%u,'walls'],"
              "{'x':1,'y':%d,'w':3,'h':2,'tile':%u}]}",
              infinite ? 19 : 6, random_cell(random), infinite ? -17 : 2, random_cell(random));
    put_random_objects(peer_begin(&peer, "{'op':'put_objects','map':'m'}"), random, 5);
    assert_succeeded(peer_send(&peer));
    peer_call(&peer, "{'op':'drop_objects','map':'m','ids':[2,10]}");
}

static void random_maps_come_back_the_same(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 30; seed++) {
        struct random random = {seed};
        put_random_map(&random);
        assert_same_picture("m", "m", view_of_art(0)); /* so that the edits must patch its chunks */
        edit_at_random(&random);
        save_and_load(formats[seed % 2]);
        assert_same_data("1,2,3,4,11,12,13,14,2684354561");
        assert_same_picture("m", "again", view_of_art(0));
        assert_same_picture("m", "again", view_of_art(random_int(&random, 1, 300)));
    }
}

static void palette_maps_get_a_drawn_tileset(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 6; seed++) {
        struct random random = {seed};
        uint8_t tiles[12 * 12];
        char fields[512];
        for (size_t i = 0; i < sizeof tiles; i++)
            tiles[i] = (uint8_t)random_int(&random, seed % 2 ? 0 : 5, 8);
        snprintf(
            fields, sizeof fields,
            "'biome':1,'tile_width':%d,'tile_height':%d,'palette':[{'tile':7,'color':'#204080',"
            "'elevation':%d},{'tile':8,'color':'#804020','elevation':%d,'cost':9}]",
            2 * random_int(&random, 4, 32), 2 * random_int(&random, 2, 16),
            random_int(&random, -60, -1), random_int(&random, -30, 30));
        peer_put_map(&peer, "m", 12, 12, tiles, fields);
        save_and_load(formats[seed / 2 % 2]);
        assert_same_picture("m", "again", view_of_art(0));
        assert_same_reply("m", "again", "'op':'get_tiles','x':0,'y':0,'w':12,'h':12", "tiles");
        assert_json(peer_call(&peer, "{'op':'describe_tiles','map':'again','tiles':[8]}"),
                    "'cost':9");
    }
}

static void what_only_the_editor_uses_is_kept(void **state) {
    (void)state;
    static const char *const kept[] = {
        "type=\"color\" value=\"#ff102030\"",
        "type=\"file\" value=\"a.ogg\"",
        "type=\"object\" value=\"4\"",
        "type=\"class\" propertytype=\"Loot\"",
        "type=\"float\" value=\"2\"",
        "<grid orientation=\"isometric\" width=\"64\" height=\"32\"/>",
        "parallaxx=\"0.5\"",
        "mode=\"add\"",
        "<text pixelsize=\"9\" bold=\"1\">hi</text>",
        "<capsule/>",
        "<property name=\"sorted\" type=\"bool\" value=\"true\"/>",
        "source=\"missing.png\"",
        "<chunk x=\"32\" y=\"0\""};
    write_text(scratch_path("m.tmx"), "%s",
               MAP
               "<tileset firstgid='1'><grid orientation='isometric' width='64' height='32'/>"
               "<tile id='0'><image source='red.png'/></tile><tile id='1'><image "
               "source='gone.png'/></tile></tileset>"
               "<layer name='far'><data encoding='csv'><chunk x='40' width='1' "
               "height='1'>1</chunk></data></layer>"
               "<objectgroup name='o' parallaxx='0.5' mode='add'><object id='1'><properties>"
               "<property name='c' type='color' value='#ff102030'/><property name='f' type='file' "
               "value='a.ogg'/>"
               "<property name='o' type='object' value='3'/><property name='l' type='class' "
               "propertytype='Loot'>"
               "<properties><property name='n' type='float' "
               "value='2'/></properties></property></properties>"
               "<text bold='1' pixelsize='9'>hi</text></object><object id='2'><capsule/></object>"
               "</objectgroup></map>");
    peer_call(&peer, "{'op':'load_map','map':'m','file':'m.tmx','sorted':['o']}");
    peer_call(&peer, "{'op':'put_objects','map':'m','objects':[{'id':1,'properties':{'o':4}}]}");
    save_and_load("tmj");
    struct text file = field_text(
        field_list(peer_call(&peer, "{'op':'export_map','map':'again'}"), "files").items, "bytes");
    char *xml = strndup(file.bytes, file.size);
    for (size_t i = 0; i < sizeof kept / sizeof *kept; i++)
        assert_contains(xml, kept[i]);
    free(xml);
}

#define EXPORT "{'op':'export_map','map':'m'}"

static void what_a_file_cannot_hold_is_refused_by_name(void **state) {
    (void)state;
    peer_put_map(&peer, "m", 1, 1, (const uint8_t[]){1}, "'biome':1,'heights':[0,0,0,5]");
    assert_refused(peer_try(&peer, EXPORT), "bad_request", "heights, as at (1, 1)");
    peer_call(&peer, "{'op':'set_heights','map':'m','heights':[[1,1,0]]}");
    peer_call(&peer, EXPORT);
    assert_refused(peer_try(&peer, "{'op':'export_map','map':'m','format':'png'}"), "bad_request",
                   "'png'");

    peer_call(&peer, "{'op':'put_map','map':'m','generate':{'seed':1}}");
    assert_refused(peer_try(&peer, EXPORT), "bad_request", "endless");

    peer_call(&peer,
              "{'op':'put_map','map':'m','width':1,'height':1,'layers':[],'class':'bell\\u0007'}");
    assert_refused(peer_try(&peer, EXPORT), "bad_request", "use the format tmj");
    save_and_load("tmj");
    assert_same_reply("m", "again", "'op':'describe'", "class");

    peer_call(&peer, "{'op':'put_map','map':'../-a b.c','width':1,'height':1,'layers':[]}");
    assert_json(peer_call(&peer, "{'op':'export_map','map':'../-a b.c'}"), "'name':'___-a_b_c-");
}

static void maps_of_different_names_never_share_a_file(void **state) {
    (void)state;
    static const char *const maps[] = {"日本", "中国", "______", "a b", "a.b", "a_b"};
    char *names[COUNT_OF(maps)];
    for (size_t i = 0; i < COUNT_OF(maps); i++) {
        peer_call(&peer, "{'op':'put_map','map':'%s','width':1,'height':1,'layers':[]}", maps[i]);
        const wire_value *reply = peer_call(&peer, "{'op':'export_map','map':'%s'}", maps[i]);
        names[i] = json_of(wire_find(field_list(reply, "files").items, "name"));
        for (size_t j = 0; j < i; j++)
            assert_string_not_equal(names[i], names[j]);
    }
    assert_string_equal(names[COUNT_OF(maps) - 1], "'a_b.tmx'");
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        free(names[i]);
}

/* Copies one of the map's tiles to its corner, and moves and changes an object. */
static uint32_t edit_public_map(void) {
    struct wire_list cells = field_list(
        peer_call(&peer,
                  "{'op':'get_tiles','map':'m','tiled_cells':true,'x':0,'y':0,'w':32,'h':32}"),
        "tiles");
    uint32_t cell = 0;
    for (size_t i = 0; i < cells.count; i++)
        cell = cells.items[i].via.u64 ? (uint32_t)cells.items[i].via.u64 : cell;
    peer_call(&peer,
              "{'op':'set_tiles','map':'m','tiled_cells':true,'tiles':[[2,0,0],"
              "{'x':0,'y':0,'w':2,'tile':%u}]}",
              cell ? cell ^ 0x80000000u : 0);
    const wire_value *objects = find_objects("");
    if (objects->via.array.size)
        peer_call(&peer,
                  "{'op':'put_objects','map':'m','objects':[{'id':%d,'x':1.25,"
                  "'properties':{'open':true}}]}",
                  (int)field_int(objects->via.array.ptr, "id"));
    return cell;
}

static void public_maps_come_back_the_same(void **state) {
    char *list = file_contents(public_map("SOURCES.tsv"), NULL), tile_id[16];
    size_t count = 0;
    start_service("/");
    for (char *line = strchr(list, '\n'); line && line[1]; line = strchr(line + 1, '\n')) {
        char *name = strndup(line + 1, strcspn(line + 1, "\t")),
             *path = realpath(public_map(name), NULL);
        peer_call(&peer, "{'op':'load_map','map':'m','file':'%s'}", path + 1);
        snprintf(tile_id, sizeof tile_id, "%u", edit_public_map());
        save_and_load(formats[count++ % 2]);
        assert_same_data(tile_id);
        assert_same_picture("m", "again", view_of_art(0));
        free(path);
        free(name);
    }
    assert_true(count > 0);
    free(list);
    stop(state);
}

static void the_command_saves_a_served_map(void **state) {
    (void)state;
    struct daemon daemon;
    struct outcome outcome;
    const char *saved = scratch_path("saves/slot 1.tmj");
    daemon_start(&daemon,
                 ARGUMENTS(ISOBAKE_SOURCE_DIR "/tests/cases/spawn-point.tmx", "--workers=1"));
    program_run(&outcome,
                ARGUMENTS(ISOBAKE_PROGRAM, "export", "--connect", daemon.url, "-o", saved));
    assert_int_equal(outcome.status, 0);
    peer_call(&peer, "{'op':'load_map','map':'m','file':'saves/slot 1.tmj'}");
    assert_json(object_named("start"), "'x':2.5,'y':5.5");
    assert_int_not_equal(color_at(1.5, 1.5), 0);

    program_run(&outcome, ARGUMENTS(ISOBAKE_PROGRAM, "export", "--connect", daemon.url, "--map",
                                    "none", "-o", saved));
    assert_int_not_equal(outcome.status, 0);
    assert_contains(outcome.err, "'none'");
    program_run(&outcome, ARGUMENTS(ISOBAKE_PROGRAM, "export", "-o", "map.png"));
    assert_contains(outcome.err, ".tmx or .tmj");
    daemon_stop(&daemon);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(random_maps_come_back_the_same),
        TEST(palette_maps_get_a_drawn_tileset),
        TEST(what_only_the_editor_uses_is_kept),
        TEST(what_a_file_cannot_hold_is_refused_by_name),
        TEST(maps_of_different_names_never_share_a_file),
        cmocka_unit_test(public_maps_come_back_the_same),
        TEST(the_command_saves_a_served_map),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
