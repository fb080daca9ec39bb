/* What the reader makes of good files. */
#include "support/testing.h"

#include "engine/tiled/tiled.h"
#include "support/map_files.h"
#include "support/pictures.h"

#include <stdlib.h>
#include <sys/stat.h>

#define RED 0xff0000ffu
#define GREEN 0xff00ff00u
#define BLUE 0xffff0000u

#define MAP "<map orientation='isometric' width='1' height='1' tilewidth='8' tileheight='4'>"
#define SHEET(more) "<tileset tilewidth='2' tileheight='2' " more "><image source='rgb.png'/>"
#define LAYER(cell) "<layer><data encoding='csv'>" cell "</data></layer>"
#define JSON_MAP "{'orientation':'isometric','width':1,'height':1,'tilewidth':8,'tileheight':4,"

static char warnings[2048];

static void note_warning(void *context, const char *message) {
    (void)context;
    size_t used = strlen(warnings);
    snprintf(warnings + used, sizeof warnings - used, "%s\n", message);
}

/* Single quotes become double ones, which keeps JSON readable here. */
static void save(const char *name, const char *text) {
    char *copy = strdup(text);
    for (char *quote = copy; (quote = strchr(quote, '\''));)
        *quote = '"';
    write_text(scratch_path(name), "%s", copy);
    free(copy);
}

static struct map *load_file(const char *name) {
    struct fault fault;
    struct map *map;
    *warnings = '\0';
    assert_ok(
        map = tiled_load(scratch_path(name), &(struct tiled_options){.warn = note_warning}, &fault),
        fault);
    return map;
}

static struct map *load(const char *text) {
    save("map", text);
    return load_file("map");
}

static uint32_t pixel_at(const struct map *map, int x, int y, int64_t time_ms) {
    struct draw_params params = draw_params_default(map->def);
    params.time_ms = time_ms;
    struct image picture = picture_of_map(map, &params, (struct box){x, y, x + 1, y + 1});
    uint32_t pixel = *picture.pixels;
    image_finish(&picture);
    return pixel;
}

/* The map's only art is one box of one colour. */
static void assert_shows_and_unref(struct map *map, struct box box, uint32_t color) {
    struct draw_params params = draw_params_default(map->def);
    struct box bounds = visible_bounds(&params, map);
    assert_memory_equal(&bounds, &box, sizeof box);
    assert_int_equal(pixel_at(map, (int)box.x0, (int)box.y0, 0), color);
    assert_int_equal(pixel_at(map, (int)box.x1 - 1, (int)box.y1 - 1, 0), color);
    map_unref(map);
}

static const struct box first_cell = {-4, 2, -2, 4};

static int write_art(void **state) {
    (void)state;
    uint32_t pixels[] = {RED, RED, GREEN, GREEN, BLUE, BLUE, RED, RED, GREEN, GREEN, BLUE, BLUE};
    write_png(scratch_path("rgb.png"), &(struct image){pixels, 6, 2, 6});
    return mkdir(scratch_path("Größe sets"), 0777);
}

static void every_encoding_gives_the_same_cells(void **state) {
    (void)state;
    struct map *first = NULL;
    for (int i = 0; i < 2 * CELL_ENCODINGS; i++) {
        write_textured_map(scratch_path("map"), (struct textured_map){190, 150, 2, {i % 2, i / 2}});
        struct map *map = load_file("map");
        first = first ? first : map_ref(map);
        assert_int_not_equal(map_cell(map, 0, 189, 149), 0);
        for (int at = 0; at < 2 * 190 * 150; at++)
            assert_int_equal(map_cell(map, (size_t)at % 2, at / 2 % 190, at / 380),
                             map_cell(first, (size_t)at % 2, at / 2 % 190, at / 380));
        map_unref(map);
    }
    map_unref(first);
}

static void files_load_as_people_save_them(void **state) {
    (void)state;
    write_plain_png(scratch_path("Größe sets/Blue Tile.PNG"), 2, 2, BLUE);
    save("Größe sets/a.JSON", "\xef\xbb\xbf{'tilewidth':2,\r\n'tileheight':2,'name':null,"
                              "'image':'.\\\\blue tile.png'}\r\n");
    save("MAP.TMX",
         "\xef\xbb\xbf\r\n<?xml version='1.0'?>\r\n<!DOCTYPE map SYSTEM 'map.dtd'>\r\n" MAP
         "<tileset source='nowhere\\..\\Größe sets\\a.JSON'/>" LAYER("\r\n1\r\n") "</map>");
    assert_shows_and_unref(load_file("MAP.TMX"), first_cell, BLUE);

    struct map *map = load("<?xml version='1.0' encoding='windows-1252'?>" MAP
                           "<group name='\x80 caf\xe9'/></map>");
    assert_string_equal(map->def->layers[0].name, "€ café");
    map_unref(map);

    assert_shows_and_unref(load(JSON_MAP
                                "'layers':[{'data':'AgAA\\nAA\\u003d\\u003d','encoding':'base64',"
                                "'type':'tilelayer'}],'tilesets':[{'tilewidth':2,'tileheight':2,"
                                "'image':'rgb.png'}]}"),
                           first_cell, GREEN);
}

static void images_may_be_embedded_cut_or_keyed(void **state) {
    (void)state;
    uint32_t bytes[64] = {0};
    FILE *file = fopen(scratch_path("rgb.png"), "r");
    assert_in_range(fread(bytes, 1, sizeof bytes, file), 1, sizeof bytes - 1);
    fclose(file);
    file = fopen(scratch_path("map"), "w");
    fputs(MAP "<tileset tilewidth='2' tileheight='2'><image format='png'><data encoding='base64'>",
          file);
    write_cells(file, bytes, 64, (struct map_syntax){false, CELLS_BASE64});
    fputs("</data></image></tileset>" LAYER("3") "</map>", file);
    fclose(file);
    assert_shows_and_unref(load_file("map"), first_cell, BLUE);

    assert_shows_and_unref(load(MAP "<tileset firstgid='5'><tile id='70' x='2' y='1' width='2' "
                                    "height='1'><image source='rgb.png'/></tile></tileset>" //
                                LAYER("75") "</map>"),
                           (struct box){-4, 3, -2, 4}, GREEN);
    assert_shows_and_unref(load(JSON_MAP "'tilesets':[{'tilewidth':4,'tileheight':2,"
                                         "'image':'rgb.png','transparentcolor':'#ff0000'}],"
                                         "'layers':[{'type':'tilelayer','data':[1]}]}"),
                           (struct box){-2, 2, 0, 4}, GREEN);
}

static void a_sheet_that_grew_leaves_the_next_its_ids(void **state) {
    (void)state;
    struct map *map = load(MAP SHEET("columns='1'") "</tileset>" SHEET("firstgid='2'") //
                           "</tileset>" LAYER("2") "</map>");
    assert_contains(warnings, "saved with 1 columns, but its image now has 3");
    assert_shows_and_unref(map, first_cell, RED);
}

static void tiles_can_be_drawn_at_the_size_of_the_grid(void **state) {
    (void)state;
    assert_shows_and_unref(
        load(MAP SHEET("tilerendersize='grid'") "<tileoffset x='1' y='1'/>"
                                                "</tileset>" LAYER("1") "</map>"),
        (struct box){0, 2, 8, 6}, RED);
    assert_shows_and_unref(load(MAP SHEET("tilerendersize='grid' fillmode='preserve-aspect-fit'") //
                                "</tileset>" LAYER("1") "</map>"),
                           (struct box){-2, 0, 2, 4}, RED);
    assert_shows_and_unref(load(MAP SHEET("fillmode='preserve-aspect-fit'") //
                                "</tileset><objectgroup><object gid='1' width='20' height='10'/>"
                                "</objectgroup></map>"),
                           (struct box){-5, -10, 5, 0}, RED);
}

static void objects_override_their_templates(void **state) {
    (void)state;
    save("rgb.tsx", SHEET("") "</tileset>");
    save("Größe sets/tree.tx",
         "<template><tileset firstgid='10' source='../rgb.tsx'/><object name='tree' gid='11' "
         "width='4' height='6'><properties><property name='a' value='1'/><property name='b' "
         "value='2'/></properties></object></template>");
    save("rock.tj", "{'type':'template','tileset':{'firstgid':1,'source':'rgb.tsx'},"
                    "'object':{'gid':3,'visible':false}}");

    struct map *map =
        load(MAP "<tileset firstgid='40' source='rgb.tsx'/><objectgroup>"
                 "<object id='7' template='Größe sets/tree.tx' x='8' y='4' height='2'>"
                 "<properties><property name='b' value='3'/></properties></object>"
                 "<object template='rock.tj'/></objectgroup></map>");
    const struct map_object *tree = map_objects(map, 0)->objects[0];
    assert_int_equal(tree->id, 7);
    assert_int_equal(tree->cell, 41);
    assert_string_equal(tree->name, "tree");
    assert_true(tree->position.x == 2 && tree->position.y == 1);
    assert_string_equal(properties_find(&tree->properties, "a")->string, "1");
    assert_string_equal(properties_find(&tree->properties, "b")->string, "3");
    assert_shows_and_unref(map, (struct box){2, 4, 6, 6}, GREEN);

    /* The map need not list the template's tileset. */
    assert_shows_and_unref(load(JSON_MAP "'layers':[{'type':'objectgroup','objects':["
                                         "{'template':'rock.tj','visible':true}]}]}"),
                           (struct box){-1, -2, 1, 0}, BLUE);
}

static void objects_turn_about_their_position_and_share_art(void **state) {
    (void)state;
    struct map *map = load(MAP SHEET("objectalignment='left'") //
                           "</tileset><objectgroup><object gid='1' width='40' rotation='45'/>"
                           "<object gid='1' width='40' rotation='45' x='400' y='400'/>"
                           "</objectgroup></map>");
    assert_int_equal(pixel_at(map, 25, 25, 0), RED);
    assert_int_equal(pixel_at(map, 25, 20, 0), 0);
    assert_int_equal(pixel_at(map, 30, 30, 0), 0);
    assert_int_equal(pixel_at(map, 25, 425, 0), RED);
    assert_ptr_equal(map_objects(map, 0)->objects[0]->art, map_objects(map, 0)->objects[1]->art);
    map_unref(map);
}

static void tiles_and_objects_are_animated(void **state) {
    (void)state;
    struct map *map =
        load(MAP SHEET("") "<tile id='0'><animation><frame tileid='1' duration='100'/>"
                           "<frame tileid='2' duration='50'/></animation></tile>"
                           "</tileset>" LAYER("1") //
             "<objectgroup><object gid='1' width='8'/></objectgroup></map>");
    const int64_t times[] = {0, 100, 101, 150, 151};
    const uint32_t colors[] = {GREEN, GREEN, BLUE, BLUE, GREEN};
    for (int i = 0; i < 5; i++) {
        assert_int_equal(pixel_at(map, -4, 3, times[i]), colors[i]);
        assert_int_equal(pixel_at(map, 3, -1, times[i]), colors[i]);
    }
    map_unref(map);
}

static void assert_properties_and_unref(struct map *map) {
    const struct properties *all = &map->def->properties;
    assert_string_equal(properties_find(all, "data")->string, "two\nlines");
    assert_int_equal(properties_find(all, "lives")->type, PROPERTY_INT);
    assert_int_equal(properties_find(all, "lives")->integer, -3);
    assert_int_equal(properties_find(all, "wind")->type, PROPERTY_FLOAT);
    assert_true(properties_find(all, "wind")->number == 2);
    const struct property *open = properties_find(&properties_find(all, "door")->members, "open");
    assert_int_equal(open->type, PROPERTY_BOOL);
    assert_true(open->boolean);
    assert_int_equal(tileset_find(&map->def->tileset, 1)->cost, 1);
    assert_int_equal(tileset_find(&map->def->tileset, 2)->cost, 0);
    map_unref(map);
}

static void properties_load_in_every_form(void **state) {
    (void)state;
    assert_properties_and_unref(
        load(MAP "<properties><property name='data'>two\nlines</property>"
                 "<property name='lives' type='int' value='-3'/>"
                 "<property name='wind' type='float' value='2'/>"
                 "<property name='door' type='class'><properties>"
                 "<property name='open' type='bool' value='true'/></properties></property>"
                 "</properties>" SHEET("") "<tile id='1'><properties><property name='cost' "
                                           "value='0'/></properties></tile></tileset></map>"));
    assert_properties_and_unref(
        load(JSON_MAP "'properties':[{'name':'data','type':'string','value':'two\\nlines'},"
                      "{'name':'lives','type':'int','value':-3},"
                      "{'name':'wind','type':'float','value':2},"
                      "{'name':'door','type':'class','value':{'open':true}}],"
                      "'tilesets':[{'tilewidth':2,'tileheight':2,'image':'rgb.png','tiles':["
                      "{'id':1,'properties':[{'name':'cost','type':'int','value':0}]}]}]}"));
    assert_properties_and_unref(load(
        JSON_MAP "'properties':{'data':'two\\nlines','lives':-3,'wind':2,'door':{'open':true}},"
                 "'propertytypes':{'wind':'float'},'tilesets':[{'tiles':{"
                 "'0':{'image':'rgb.png'},'1':{'image':'rgb.png'}},"
                 "'tileproperties':{'1':{'cost':'0'}}}]}"));
}

static void what_is_not_drawn_gets_one_warning(void **state) {
    (void)state;
    map_unref(load(MAP "\n<group name='far' parallaxx='0.5'/>\n<group parallaxy='2' name='glow' "
                       "mode='add'/><group mode='add'/></map>"));
    char expected[512];
    snprintf(expected, sizeof expected,
             "%s:2: layer 'far': parallax is not drawn; the layer moves with the map\n"
             "%s:3: layer 'glow': the blend mode 'add' is drawn as 'normal'\n",
             scratch_path("map"), scratch_path("map"));
    assert_string_equal(warnings, expected);
}

static void an_infinite_map_is_framed_by_its_used_areas(void **state) {
    (void)state;
    struct map *map =
        load("<map orientation='isometric' infinite='1' width='9' height='5' "
             "tilewidth='8' tileheight='4'>" SHEET("") //
             "</tileset><layer><data encoding='csv'/></layer><layer>"
             "<data encoding='csv'><chunk x='-1' y='16' width='1' height='1'>1</chunk>"
             "<chunk x='64' y='0' width='1' height='1'>0</chunk></data></layer></map>");
    assert_memory_equal(&map->def->cells, (&(struct box){-16, 16, 0, 32}), sizeof(struct box));
    assert_memory_equal(&map->def->canvas, (&(struct box){-192, 0, -64, 64}), sizeof(struct box));
    map_unref(map);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_encoding_gives_the_same_cells),
        cmocka_unit_test(files_load_as_people_save_them),
        cmocka_unit_test(images_may_be_embedded_cut_or_keyed),
        cmocka_unit_test(a_sheet_that_grew_leaves_the_next_its_ids),
        cmocka_unit_test(tiles_can_be_drawn_at_the_size_of_the_grid),
        cmocka_unit_test(objects_override_their_templates),
        cmocka_unit_test(objects_turn_about_their_position_and_share_art),
        cmocka_unit_test(tiles_and_objects_are_animated),
        cmocka_unit_test(properties_load_in_every_form),
        cmocka_unit_test(what_is_not_drawn_gets_one_warning),
        cmocka_unit_test(an_infinite_map_is_framed_by_its_used_areas),
    };
    return cmocka_run_group_tests(tests, write_art, NULL);
}
