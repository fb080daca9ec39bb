/* `put_map` with tilesets and layers, and the keys that a request's operation ignored. */
#include "data/fixture.h"

#include "engine/tiled/document.h"

#include <libgen.h>
#include <unistd.h>

#define PUT_MAP "{'op':'put_map','map':'sent','width':2,'height':1,"
#define RED_SHEET "'tile_width':64,'tile_height':32,'image':{'$file':'%s'}"
#define CELLS_1_1 "'tiles':{'$base64':'AQAAAAEAAAA='}"

/* Of all the chunks in a view. */
static uint64_t sum_of_stamps(const char *map, const char *view) {
    struct wire_list chunks = field_list(
        peer_call(&peer, "{'op':'frame','map':'%s','wait_ms':0,%s}", map, view), "chunks");
    uint64_t sum = 0;
    assert_true(chunks.count > 0);
    for (size_t i = 0; i < chunks.count; i++)
        sum += (uint64_t)field_int(&chunks.items[i], "stamp");
    return sum;
}

static void write_sheet(void) {
    struct image sheet;
    struct random random = {1};
    assert_true(image_init(&sheet, 40, 30));
    for (int i = 0; i < 40 * 30; i++)
        sheet.pixels[i] = pixel_premultiply((uint32_t)random_next(&random));
    write_png(scratch_path("sheet.png"), &sheet);
    image_finish(&sheet);
}

static void a_sent_map_equals_its_file(void **state) {
    (void)state;
    write_sheet();
    load("<map orientation='staggered' staggeraxis='x' staggerindex='even' width='2' height='1' "
         "tilewidth='16' tileheight='8' class='cave' backgroundcolor='#80102030'><properties>"
         "<property name='depth' type='int' value='3'/></properties>"
         "<tileset firstgid='1' tilewidth='16' tileheight='24' margin='2' spacing='3' "
         "objectalignment='top'><tileoffset x='-3' y='5'/><image source='sheet.png'/>"
         "<tile id='0' type='water'><properties><property name='cost' type='float' value='2.5'/>"
         "<property name='loot' type='class'><properties><property name='rare' type='bool' "
         "value='true'/></properties></property></properties><animation><frame tileid='1' "
         "duration='50'/><frame tileid='0' duration='70'/></animation><objectgroup>"
         "<object x='1' y='2' width='3' height='4'><ellipse/></object><object><polygon "
         "points='0,0 4,0 0,4'/></object></objectgroup></tile></tileset>"
         "<tileset firstgid='9'><tile id='3'><image source='green.png'/></tile></tileset>"
         "<imagelayer name='sky' offsetx='-9' repeaty='1'><image source='blue.png'/></imagelayer>"
         "<group name='g' opacity='0.8' offsety='2'><layer name='a' tintcolor='#ff8040' class='c'>"
         "<data encoding='csv'>1,2684354562</data></layer></group>"
         "<layer name='b'><properties><property name='sorted' type='bool' "
         "value='true'/></properties>"
         "<data encoding='csv'>0,1</data></layer>"
         "<layer name='c' visible='0'><data encoding='csv'>12,0</data></layer>"
         "<objectgroup name='o'><object id='1' name='n' gid='2' x='16' y='12' width='20' "
         "height='9'/>"
         "</objectgroup></map>");
    const wire_value *reply = peer_call(
        &peer,
        PUT_MAP
        "'orientation':'staggered','stagger_axis':'x','stagger_index':'even',"
        "'tile_width':16,'tile_height':8,'class':'cave','background':'#10203080',"
        "'properties':{'depth':3},'tilesets':[{'tile_width':16,'tile_height':24,'margin':2,"
        "'spacing':3,'object_alignment':'top','offset':[-3,5],'image':{'$file':'%s'},"
        "'tiles':[{'id':0,'class':'water','properties':{'cost':2.5,'loot':{'rare':true}},"
        "'animation':[{'id':1,'duration_ms':50},{'id':0,'duration_ms':70}],"
        "'shapes':[{'shape':'ellipse','x':1,'y':2,'w':3,'h':4},{'points':[[0,0],[4,0],[0,4]]}]}]},"
        "{'first_tile':9,'tiles':[{'id':3,'image':{'$file':'%s'}}]}],"
        "'layers':[{'name':'sky','offset':[-9,0],'repeat_y':true,'image':{'$file':'%s'}},"
        "{'name':'g','opacity':0.8,'offset':[0,2],'layers':[{'name':'a','tint':'#ff8040',"
        "'class':'c','tiles':{'$base64':'AQAAAAIAAKA='}}]},"
        "{'name':'b','sorted':true,'tiles':{'$base64':'AAAAAAEAAAA='}},"
        "{'name':'c','visible':false,'tiles':{'$base64':'DAAAAAAAAAA='}},"
        "{'name':'o','objects':[{'name':'n','tile':2,'x':1.5,'y':1.5,'size':[20,9]}]}]}",
        scratch_path("sheet.png"), scratch_path("green.png"), scratch_path("blue.png"));
    assert_null(wire_find(reply, "ignored"));

    static const char *const views[] = {"'time_ms':0", "'time_ms':60",
                                        "'show':['c'],'sprites':false"};
    for (size_t i = 0; i < sizeof views / sizeof *views; i++) {
        assert_same_picture("m", "sent", views[i]);
        assert_int_equal(sum_of_stamps("m", views[i]), sum_of_stamps("sent", views[i]));
    }
    static const char *const keys[] = {"layers", "class", "properties", "background", "bounds"};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        assert_same_reply("m", "sent", "'op':'describe'", keys[i]);
    assert_same_reply("m", "sent", "'op':'describe_tiles','tiles':[1,2,12]", "tiles");
    assert_same_reply("m", "sent", "'op':'get_objects'", "objects");
}

static int64_t int_in(const struct element *element, const char *name) {
    return strtol(element_string(element, name, "0"), NULL, 10);
}

static void put_tileset(struct wire_writer *out, const struct element *tileset,
                        const char *folder) {
    static char bytes[4 << 20];
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder,
             element_string(element_child(tileset, "image"), "source", ""));
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);

    const struct element *offset = element_child(tileset, "tileoffset");
    wire_open_map(out, NULL);
    wire_put_int(out, "first_tile", int_in(tileset, "firstgid"));
    wire_put_int(out, "tile_width", int_in(tileset, "tilewidth"));
    wire_put_int(out, "tile_height", int_in(tileset, "tileheight"));
    wire_put_pair(out, "offset", int_in(offset, "x"), int_in(offset, "y"));
    wire_put_bin(out, "image", bytes, size);
    wire_close(out);
}

static void a_real_level_from_memory_is_the_same_to_the_byte(void **state) {
    const char *name = "clintbellanger+flare/tiled/frontier/frontier_outpost.tmx";
    char *path = strdup(public_map(name));
    struct fault fault;
    struct document *document = document_load(&(struct sources){0}, path, 1 << 20, &fault);
    assert_ok(document, fault);
    start_service(public_map(""));
    peer_call(&peer, "{'op':'load_map','map':'m','file':'%s'}", name);

    const char *folder = dirname(path);
    struct wire_writer *out =
        peer_begin(&peer, "{'op':'put_map','map':'sent','width':64,'height':64}");
    wire_open_array(out, "tilesets");
    element_for_each (tileset, document->root, NULL, "tileset")
        put_tileset(out, tileset, folder);
    wire_close(out);
    wire_open_array(out, "layers");
    element_for_each (layer, document->root, NULL, "layer") {
        const struct payload *cells = element_child(layer, "data")->payload;
        wire_open_map(out, NULL);
        wire_put_string(out, "name", element_string(layer, "name", ""));
        wire_put_bool(out, "visible", strcmp(element_string(layer, "visible", ""), "0"));
        wire_put_bin(out, "tiles", cells->bytes, cells->size);
        wire_close(out);
    }
    wire_close(out);
    assert_succeeded(peer_send(&peer));

    const char *view = "'camera':{'x':32,'y':32},'viewport':{'w':4200,'h':2400}";
    assert_same_picture("m", "sent", view);
    assert_int_equal(sum_of_stamps("m", view), sum_of_stamps("sent", view));
    document_destroy(document);
    free(path);
    stop(state);
}

#define ON_SHARED(map)                                                                             \
    "{'op':'put_map','map':'" map "','width':2,'height':1,'tilesets':[{'tileset':'paint'}],"       \
    "'layers':[{" CELLS_1_1 "}]}"

static void a_tileset_is_sent_once_for_many_maps(void **state) {
    (void)state;
    static const char put[] = "{'op':'put_tileset','tileset':'paint'," RED_SHEET "}";
    assert_refused(peer_try(&peer, ON_SHARED("m")), "bad_request", "no tileset 'paint'");
    assert_int_equal(field_int(peer_call(&peer, put, scratch_path("red.png")), "count"), 1);
    peer_call(&peer, ON_SHARED("m"));
    peer_call(&peer, ON_SHARED("other"));
    assert_same_picture("m", "other", "'time_ms':0");

    /* A map keeps the tileset that it was made with. */
    assert_refused(peer_try(&peer, put, ISOBAKE_SOURCE_DIR "/README.md"), "bad_request",
                   "tileset 'paint': ");
    assert_int_equal(field_int(peer_call(&peer, put, scratch_path("blue.png")), "count"), 1);
    assert_int_equal(color_at(0.5, 0.5), RED);
    peer_call(&peer, ON_SHARED("m"));
    assert_int_equal(
        field_int(peer_call(&peer, "{'op':'drop_tileset','tileset':'paint'}"), "count"), 0);
    assert_int_equal(color_at(0.5, 0.5), BLUE);

    peer_call(&peer, "{'op':'drop_map','map':'m'}");
    peer_call(&peer, "{'op':'drop_map','map':'other'}");
    assert_int_equal(peer_stat(&peer, "map_bytes"), 0);
}

#define PAINTS                                                                                     \
    "'tiles':[{'id':0,'image':{'$file':'%s'}},{'id':1,'image':{'$file':'%s'}},{'id':2,'image':{'$" \
    "file':'%s'}}]"

static void a_large_collection_is_decoded_as_it_is_used(void **state) {
    (void)state;
    enum { SIDE = 2100, IMAGE_BYTES = SIDE * SIDE * 4 }; /* two pass the limit on spare images */
    static const char put[] = PUT_MAP "'tilesets':[{" PAINTS "}],'layers':[{" CELLS_1_1 "}]}";
    const char *red = scratch_path("red.png"), *large = scratch_path("large.png"),
               *cut = scratch_path("cut.png");
    write_plain_png(large, SIDE, SIDE, BLUE);
    write_plain_png(cut, SIDE, SIDE, GREEN);
    assert_int_equal(truncate(cut, 200), 0);
    peer_call(&peer, put, red, large, cut);
    assert_in_range(peer_stat(&peer, "map_bytes"), 1, IMAGE_BYTES / 8);

    assert_refused(peer_try(&peer, "{'op':'set_tiles','map':'sent','tiles':[[0,0,3]]}"), "bad_map",
                   "truncated");
    peer_call(&peer, "{'op':'set_tiles','map':'sent','tiles':[[0,0,2]]}");
    assert_true(peer_stat(&peer, "map_bytes") > IMAGE_BYTES);
    assert_refused(
        peer_try(&peer, "{'op':'put_tileset','tileset':'t'," PAINTS "}", red, cut, large),
        "bad_request", "truncated");
    peer_call(&peer, "{'op':'drop_map','map':'sent'}");
    assert_int_equal(peer_stat(&peer, "map_bytes"), 0);
}

static void a_bad_map_is_refused_by_name(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"", "{'name':'floor','tiles':{'$base64':'AQAAAA=='}}", "layer 'floor': tiles has 4 bytes"},
        {"", "{'name':'floor','tiles':{'$base64':'AQAAAAcAAAA='}}",
         "layer 'floor': tile id 7 at (1, 0)"},
        {"", "{'name':'floor'}", "layer 'floor': tiles is missing"},
        {"", "{'objects':[]," CELLS_1_1 "}", "only one of"},
        {"", "{'objects':[{'x':0,'y':0}]},{'name':'o','objects':[{'x':0,'y':0,'tile':5}]}",
         "layer 'o': objects[0]: tile 5"},
        {"", "{'name':'sky','image':{'$base64':'AQ=='}}", "'sky'"},
        {",{'first_tile':5,'tile_width':1,'tile_height':1,'image':{'$base64':'AQ=='}}", "",
         "tilesets[1]: "},
        {",{'first_tile':5,'image':{'$base64':'AQ=='}}", "", "tilesets[1]: tile_width is missing"},
        {",{'first_tile':5,'image':'red.png','tile_width':1,'tile_height':1}", "",
         "image must be bin"},
        {",{'first_tile':5,'tiles':[{'id':2,'class':'c'}]}", "",
         "tilesets[1]: tiles: the tileset has no tile with the id 2"},
        {",{'tiles':[]}", "", "tilesets[1]: first_tile is missing"},
        {",{'first_tile':1,'tiles':[]}", "", "tilesets[1]: first_tile is 1, as is that of"},
    };
    static const char request[] = PUT_MAP "'tilesets':[{" RED_SHEET "}%s],'layers':[%s]}";
    int64_t before =
        field_int(peer_call(&peer, request, scratch_path("red.png"), "", ""), "revision");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_refused(peer_try(&peer, request, scratch_path("red.png"), cases[i][0], cases[i][1]),
                       "bad_request", cases[i][2]);
    assert_refused(
        peer_try(&peer, "{'op':'put_map','map':'sent','width':9000,'height':9000,'layers':[]}"),
        "too_large", "width and height");
    assert_refused(peer_try(&peer,
                            "{'op':'put_tileset','tileset':'t','tile_width':999,'tile_height':9,"
                            "'image':{'$file':'%s'}}",
                            scratch_path("red.png")),
                   "bad_request", "holds no tile of 999x9");
    assert_int_equal(field_int(peer_call(&peer, "{'op':'describe','map':'sent'}"), "revision"),
                     before);
}

static void replies_name_the_keys_that_they_ignored(void **state) {
    (void)state;
    load(MAP "</map>");
    assert_json(peer_call(&peer, "{'op':'hello','colour':1,'unset':null,'v':1,'token':'t'}"),
                "'ignored':['colour']");
    assert_json(
        peer_call(&peer, "{'op':'frame','map':'m','camera':{'x':1,'zom':2},'extra':{'x':1,'q':2}}"),
        "'ignored':['extra','zom']");
    assert_json(peer_call(&peer, "{'op':'put_sprites','map':'m','sprites':["
                                 "{'id':1,'x':0,'y':0,'color':'#ff0000','glow':1},"
                                 "{'id':2,'x':0,'y':0,'color':'#ff0000','glow':1,'spin':1}]}"),
                "'ignored':['glow','spin']");
    assert_null(wire_find(peer_try(&peer, "{'op':'describe','map':'none','x':1}"), "ignored"));

    struct wire_writer *out = peer_begin(&peer, "{'op':'stats'}");
    for (int i = 0; i < 1000; i++)
        wire_put_int(out, (char[]){(char)('A' + i % 26), (char)('A' + i / 26), 0}, i);
    assert_int_equal(field_list(peer_send(&peer), "ignored").count, 32);
}

static void a_valid_key_is_not_named_where_it_has_no_effect(void **state) {
    (void)state;
    static const char *const requests[] = {
        "'op':'put_map','map':'p','width':1,'height':1,'tiles':{'$base64':'AQ=='},'biome':1,'"
        "height_scale':2",
        "'op':'render','map':'p','quality':50,'viewport':{'w':0,'h':0},'filter':'nearest'",
        "'op':'frame','map':'p','format':'png','quality':50,'sprites':false,'moves':[],'shm':{'"
        "hold':[]}",
        "'op':'drop_sprites','map':'p','all':true,'ids':[]",
        "'op':'set_heights','map':'p','heights':[],'tiled_cells':true",
        "'op':'drop_map','map':'none','if_revision':0",
    };
    for (size_t i = 0; i < sizeof requests / sizeof *requests; i++)
        assert_null(wire_find(peer_call(&peer, "{%s}", requests[i]), "ignored"));
    assert_null(wire_find(peer_call(&peer,
                                    "{'op':'put_image','map':'p','image':'i','format':'png',"
                                    "'w':64,'h':32,'pixels':{'$file':'%s'}}",
                                    scratch_path("red.png")),
                          "ignored"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_sent_map_equals_its_file),
        cmocka_unit_test(a_real_level_from_memory_is_the_same_to_the_byte),
        TEST(a_tileset_is_sent_once_for_many_maps),
        TEST(a_large_collection_is_decoded_as_it_is_used),
        TEST(a_bad_map_is_refused_by_name),
        TEST(replies_name_the_keys_that_they_ignored),
        TEST(a_valid_key_is_not_named_where_it_has_no_effect),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
