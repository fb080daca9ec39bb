/* Reading objects, classes and collision shapes. */
#include "data/fixture.h"

#define STAGGERED                                                                                  \
    "<map orientation='staggered' width='8' height='8' tilewidth='64' tileheight='32'>"

static void the_small_cases_give_their_results(void **state) {
    (void)state;
    start_service(ISOBAKE_SOURCE_DIR "/tests/cases");
    peer_call(&peer, "{'op':'load_map','map':'m','file':'spawn-point.tmx'}");
    assert_json(object_named("start"), "'class':'spawn','shape':'point','x':2.5,'y':5.5,");
    assert_json(object_named("exit"), "'shape':'rectangle','x':6,'y':1,'w':1,'d':2,");

    peer_call(&peer, "{'op':'load_map','map':'m','file':'tile-class.tmx'}");
    assert_json(peer_call(&peer, "{'op':'get_tiles','map':'m','x':2,'y':1}"), "'tiles':[4]");
    assert_json(peer_call(&peer, "{'op':'describe_tiles','map':'m','tiles':[4]}"),
                "'properties':{'depth':3}");
    stop(state);
}

static void every_shape_is_read_alike_from_xml_and_json(void **state) {
    (void)state;
    load(MAP BOXES("type='box'>") //
         "<group name='g' offsetx='32' offsety='16'><objectgroup name='o' offsety='32'>"
         "<object id='1' name='e' x='32' y='64' width='16' height='96' "
         "visible='0'><ellipse/></object>"
         "<object id='2' name='p' x='32' y='32'><polygon points='0,0 32,0 -16,8.5'/></object>"
         "<object id='3' name='l' class='road'><polyline points='0,0 0,64'/></object>"
         "<object id='4' name='t' width='32' height='32'><text wrap='1'>a &lt;\nb</text></object>"
         "<object id='5' name='b' gid='2147483649' x='64' y='64' rotation='30'/>"
         "</objectgroup></group></map>");
    assert_json(object_named("e"), "'shape':'ellipse','x':3,'y':3,'w':0.5,'d':3,");
    assert_json(object_named("e"), "'visible':false");
    assert_json(object_named("p"), "'points':[[3,2],[4,2],[2.5,2.265625]]");
    assert_json(object_named("l"), "'class':'road','shape':'polyline'");
    assert_json(object_named("t"), "'text':'a <\\nb'");
    assert_json(object_named("b"),
                "'class':'box','shape':'tile','x':4,'y':3,'w':0,'d':0,'rotation':30");
    assert_json(object_named("b"), "'tile':2147483649,'visible':true,'size':[64,32]");

    write_text(
        scratch_path("m.tmj"), "%s",
        "{\"orientation\":\"isometric\",\"width\":8,\"height\":8,\"tilewidth\":64,\"tileheight\":"
        "32,"
        "\"tilesets\":[{\"tiles\":[{\"id\":0,\"class\":\"box\",\"image\":\"red.png\"}]}],"
        "\"layers\":[{\"type\":\"objectgroup\",\"name\":\"o\",\"offsetx\":32,\"offsety\":48,"
        "\"objects\":["
        "{\"id\":1,\"name\":\"e\",\"x\":32,\"y\":64,\"width\":16,\"height\":96,\"visible\":false,"
        "\"ellipse\":true},"
        "{\"id\":2,\"name\":\"p\",\"x\":32,\"y\":32,\"ellipse\":false,\"polygon\":[{\"x\":0,\"y\":"
        "0},"
        "{\"x\":32,\"y\":0},{\"x\":-16,\"y\":8.5}]},"
        "{\"id\":3,\"name\":\"l\",\"type\":\"road\",\"polyline\":[{\"x\":0,\"y\":0},{\"x\":0,\"y\":"
        "64}]},"
        "{\"id\":4,\"name\":\"t\",\"width\":32,\"height\":32,\"text\":{\"text\":\"a <\\nb\"}},"
        "{\"id\":5,\"name\":\"b\",\"type\":\"\",\"gid\":2147483649,\"x\":64,\"y\":64,\"rotation\":"
        "30}]}]}");
    peer_call(&peer, "{'op':'load_map','map':'json','file':'m.tmj'}");
    assert_same_reply("m", "json", "'op':'get_objects'", "objects");
}

static void turned_and_staggered_frames_give_their_corners(void **state) {
    (void)state;
    /* A half turn about its position puts a rectangle on the other side of it. */
    load(MAP "<objectgroup><object name='r' x='128' y='128' width='32' height='64' rotation='180'/>"
             "</objectgroup></map>");
    assert_json(object_named("r"), "'x':3,'y':2,'w':1,'d':2,'rotation':180,"
                                   "'points':[[4,4],[3,4],[3,2],[4,2]]");

    /* Tiled's cell (3, 5) is the grid's tile (6, -1), and its centre is at pixel (256, 96). */
    load(STAGGERED "<objectgroup><object name='p' x='256' y='96'><point/></object>"
                   "<object name='r' x='224' y='80' width='64' height='32'/></objectgroup></map>");
    assert_json(object_named("p"), "'x':6.5,'y':-0.5");
    assert_json(object_named("r"), "'x':5.5,'y':-1.5,'w':2,'d':2,'rotation':0,"
                                   "'points':[[5.5,-0.5],[6.5,-1.5],[7.5,-0.5],[6.5,0.5]]");
    assert_json(find_objects(",'tiled_cells':true,'x':3,'y':5,'name':'r'"), "'cell':[3,5]");
    assert_int_equal(find_objects(",'tiled_cells':true,'x':3,'y':6")->via.array.size, 0);
}

static void templates_and_tiles_fill_in_what_an_object_lacks(void **state) {
    (void)state;
    write_text(scratch_path("door.tx"), "%s",
               "<template><object name='door' type='portal'><properties><property name='to' "
               "value='cave'/><property name='key' value='none'/></properties>"
               "<polygon points='0,0 32,0 0,32'/></object></template>");
    load(MAP BOXES("><properties><property name='hp' type='int' value='3'/></properties>") //
         "<objectgroup><object id='9' template='door.tx' x='32'><properties><property name='key' "
         "value='gold'/></properties></object><object name='box' gid='1'/>"
         "<object name='far' x='1e30'/><object name='bad'><polygon points='1,2 3'/></object>"
         "</objectgroup></map>");
    assert_json(object_named("door"), "'class':'portal','shape':'polygon','x':1,'y':0");
    assert_json(object_named("door"), "'properties':{'to':'cave','key':'gold'}");
    assert_json(object_named("box"), "'id':10,");
    assert_json(object_named("box"), "'properties':{'hp':3}");
    assert_int_equal(find_objects("")->via.array.size, 2);
}

static void assert_ids(const wire_value *objects, const char *expected) {
    char ids[16] = "";
    for (uint32_t i = 0; i < objects->via.array.size; i++)
        ids[i] = (char)('0' + field_int(&objects->via.array.ptr[i], "id"));
    assert_string_equal(ids, expected);
}

static void a_request_narrows_the_list(void **state) {
    (void)state;
    load(
        "<map orientation='isometric' width='8' height='8' tilewidth='64' tileheight='32' "
        "class='level'><group name='g'><objectgroup name='a' class='marks' visible='0'>"
        "<object id='2' type='chest' x='32' y='32' width='32' height='32'/></objectgroup></group>"
        "<objectgroup name='b'><object id='1' x='64' y='32'><point/></object></objectgroup></map>");
    assert_ids(find_objects(""), "21");
    assert_ids(find_objects(",'layer':'g'"), "2");
    assert_ids(find_objects(",'layer':'b'"), "1");
    assert_ids(find_objects(",'class':'chest'"), "2");
    assert_ids(find_objects(",'class':''"), "1");
    assert_ids(find_objects(",'x':1,'y':1"), "2");
    assert_ids(find_objects(",'x':2,'y':0,'w':1,'h':2"), "1");
    assert_ids(find_objects(",'x':1.5,'y':0,'w':1,'d':2"), "21");
    assert_refused(peer_try(&peer, "{'op':'get_objects','map':'m','layer':'c'}"), "bad_request",
                   "'c'");
    assert_refused(peer_try(&peer, "{'op':'get_objects','map':'m','x':1}"), "bad_request",
                   "y is missing");

    const wire_value *reply = peer_call(&peer, "{'op':'describe','map':'m'}");
    assert_true(text_is(field_text(reply, "class"), "level"));
    assert_json(&field_list(reply, "layers").items[1], "'class':'marks'");
}

#define SHAPES_OF(tile) peer_call(&peer, "{'op':'describe_tiles','map':'m','tiles':[" tile "]}")

static void collision_shapes_lie_on_their_cell(void **state) {
    (void)state;
    load(MAP "<tileset firstgid='1'><tile id='0'><image source='green.png'/><objectgroup>"
             "<object type='wall' x='32' y='32'><polygon points='0,0 32,16 0,16'/></object>"
             "</objectgroup></tile></tileset>"
             "<tileset firstgid='2'><tileoffset x='32' y='16'/>"
             "<grid orientation='isometric' width='64' height='32'/>"
             "<tile id='0'><image source='green.png'/><objectgroup>"
             "<object x='8' width='16' height='32'/></objectgroup></tile></tileset></map>");
    assert_json(SHAPES_OF("1"), "'class':'wall'");
    assert_json(SHAPES_OF("1"), "'points':[[0,0],[1,0],[0.5,0.5]]");
    assert_json(SHAPES_OF("2147483649"), "'points':[[0,0],[0,1],[0.5,0.5]]");
    assert_json(SHAPES_OF("2"), "'x':1.25,'y':0,'w':0.5,'d':1,'rotation':0,'points':[]");
    assert_json(SHAPES_OF("0"), "'shapes':[]");
    assert_refused(peer_try(&peer, "{'op':'describe_tiles','map':'m','tiles':[1,3]}"),
                   "bad_request", "tiles[1]: tile 3");
}

static const wire_value *pick(double x, double y) {
    return peer_call(&peer,
                     "{'op':'pick','map':'m','camera':{'x':%g,'y':%g},'viewport':{'w':2,'h':2},"
                     "'x':1,'y':1}",
                     x, y);
}

static void pick_names_the_shapes_under_a_point(void **state) {
    (void)state;
    load(MAP BOXES(
        ">") "<objectgroup visible='0'><object id='1' width='128' height='128'/>"
             "<object id='2' width='128' height='128'><ellipse/></object>"
             "<object id='3'><polygon points='0,0 128,0 0,128'/></object>"
             "<object id='4' y='128' width='128' height='64'><capsule/></object></objectgroup>"
             "<objectgroup><object id='5' gid='1' x='224' y='224'/></objectgroup></map>");
    assert_json(pick(1.5, 1.5), "'objects':[3,2,1]");
    assert_json(pick(0.25, 0.25), "'objects':[3,1]");
    assert_json(pick(3.75, 3.75), "'objects':[1]");
    assert_json(pick(1, 4.25), "'objects':[4]");
    assert_json(pick(0.125, 4.125), "'objects':[]");
    assert_json(pick(6.5, 6.5), "'objects':[5]");
}

/* Each of these draws the tall box just as cell (3, 4) would. */
static void a_tile_object_stands_on_the_cell_where_it_shows(void **state) {
    (void)state;
    static const char isometric[] = "'isometric'",
                      staggered[] = "'staggered' staggeraxis='y' staggerindex='odd'";
    static const struct {
        const char *orientation, *alignment;
        int x, y;
    } cases[] = {{isometric, "unspecified", 128, 160},
                 {isometric, "center", 96, 128},
                 {staggered, "unspecified", 192, 96},
                 {staggered, "topright", 256, 32}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_text(scratch_path("m.tmx"),
                   "<map orientation=%s width='8' height='8' tilewidth='64' tileheight='32'>"
                   "<tileset firstgid='1' objectalignment='%s'><tile id='0'><image "
                   "source='green.png'/></tile></tileset>"
                   "<layer width='8' height='8'/><objectgroup name='o'><object id='1' gid='1' "
                   "x='%d' y='%d'/></objectgroup></map>",
                   cases[i].orientation, cases[i].alignment, cases[i].x, cases[i].y);
        peer_call(&peer, "{'op':'load_map','map':'m','file':'m.tmx'}");
        assert_json(find_objects(",'tiled_cells':true"), "'cell':[3,4]");
        assert_json(peer_call(&peer,
                              "{'op':'path','map':'m','from':[0,0],'to':[3,4],'tiled_cells':true,"
                              "'collision_layer':'o','collision_only':true}"),
                    "goal_blocked");

        const wire_value *cell = field_list(find_objects("")->via.array.ptr, "cell").items;
        assert_json(peer_call(&peer,
                              "{'op':'pick','map':'m','camera':{'x':%g,'y':%g},"
                              "'viewport':{'w':1,'h':1},'x':0,'y':0,'tiled_cells':true}",
                              (double)cell[0].via.i64 + 0.5, (double)cell[1].via.i64 + 0.5),
                    "'layer':'o','cell':[3,4]");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_small_cases_give_their_results),
        TEST(every_shape_is_read_alike_from_xml_and_json),
        TEST(turned_and_staggered_frames_give_their_corners),
        TEST(templates_and_tiles_fill_in_what_an_object_lacks),
        TEST(a_request_narrows_the_list),
        TEST(collision_shapes_lie_on_their_cell),
        TEST(pick_names_the_shapes_under_a_point),
        TEST(a_tile_object_stands_on_the_cell_where_it_shows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
