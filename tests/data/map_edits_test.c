/* Edits of objects, of several layers and of rectangles, and Tiled's own cells. */
#include "data/fixture.h"

#define EMPTY_LAYER(name)                                                                          \
    "<layer name='" name                                                                           \
    "'><data encoding='csv'><chunk width='1' height='1'>0</chunk></data></layer>"
#define PUT(objects) "{'op':'put_objects','map':'m','objects':[" objects "]}"
#define SET(fields) "{'op':'set_tiles','map':'m'," fields "}"

static void load_chest(const char *layer_fields) {
    char xml[1024];
    snprintf(xml, sizeof xml,
             MAP BOXES(">") "<objectgroup name='things'>%s<object id='1' name='chest' gid='1' "
                            "x='64' y='64' width='64' height='32'><properties><property "
                            "name='gold' type='float' "
                            "value='2.5'/><property name='trap' value='yes'/></properties></object>"
                            "<object id='2' gid='3' x='3200' y='64'/></objectgroup>"
                            "<objectgroup name='raised' offsety='-32'/></map>",
             layer_fields);
    load(xml);
}

static int64_t stamp_at(int x, int y) {
    const wire_value *reply = peer_call(
        &peer, "{'op':'frame','map':'m','camera':{'x':%d.5,'y':%d.5},'viewport':{'w':1,'h':1}}", x,
        y);
    struct wire_list chunks = field_list(reply, "chunks");
    return chunks.count ? field_int(chunks.items, "stamp") : 0;
}

static void a_chest_opens_moves_and_goes(const char *layer_fields) {
    load_chest(layer_fields);
    assert_int_equal(color_at(1.5, 1.5), RED);
    assert_int_equal(color_at(0.5, 0.5), 0);

    peer_call(&peer, PUT("{'id':1,'tile':2,'properties':{'open':true,'trap':null,'gold':0}}"));
    assert_int_equal(color_at(0.5, 0.5), GREEN);
    assert_json(object_named("chest"), "'x':2,'y':2");
    assert_json(object_named("chest"), "'properties':{'gold':0,'open':true}");

    peer_call(&peer, PUT("{'id':1,'x':6,'layer':'raised'},{'id':7,'x':2,'y':2,'tile':3}"));
    assert_int_equal(color_at(5.5, 1.5), GREEN);
    assert_int_equal(color_at(1.5, 1.5), BLUE);
    assert_int_equal(color_at(0.5, 0.5), 0);
    assert_json(object_named("chest"), "'x':6,'y':2");

    peer_call(&peer, PUT("{'id':7,'visible':false}"));
    assert_int_equal(color_at(1.5, 1.5), 0);
    peer_call(&peer, "{'op':'drop_objects','map':'m','ids':[1]}");
    assert_int_equal(color_at(5.5, 1.5), 0);
    assert_int_equal(color_at(99.5, 1.5), BLUE);
    assert_int_equal(find_objects("")->via.array.size, 2);
}

static void baked_objects_follow_edits(void **state) {
    (void)state;
    a_chest_opens_moves_and_goes("");
}

static void sorted_objects_follow_edits(void **state) {
    (void)state;
    a_chest_opens_moves_and_goes("<properties><property name='sorted' value='true'/></properties>");
    peer_call(&peer, PUT("{'id':8,'name':'new','x':2,'y':2,'tile':1}"));
    assert_json(
        peer_call(&peer, "{'op':'pick','map':'m','camera':{'x':1.5,'y':1.5},'x':195,'y':422}"),
        "'sprite_tile':1,'object':{'id':8,'name':'new'}");
}

static void stamps_follow_only_the_pixels(void **state) {
    (void)state;
    load_chest("");
    int64_t closed = stamp_at(1, 1), far = stamp_at(99, 1);
    peer_call(&peer, PUT("{'id':1,'name':'box'}"));
    assert_int_equal(stamp_at(1, 1), closed);
    peer_call(&peer, PUT("{'id':1,'tile':3}"));
    assert_int_not_equal(stamp_at(1, 1), closed);
    assert_int_equal(stamp_at(99, 1), far);
    peer_call(&peer, PUT("{'id':1,'tile':1}"));
    assert_int_equal(stamp_at(1, 1), closed);
}

static void sending_objects_back_changes_nothing(void **state) {
    (void)state;
    static const char *const orientations[] = {"isometric", "staggered"};
    for (int i = 0; i < 2; i++) {
        char xml[1024];
        snprintf(xml, sizeof xml,
                 "<map orientation='%s' width='8' height='8' tilewidth='58' tileheight='27'>" BOXES(
                     ">") //
                 "<objectgroup offsetx='7' offsety='-3.5'>"
                 "<object x='10.1' y='20' width='33' height='7'/>"
                 "<object x='10' y='20' width='33.3' height='7' rotation='-100'><ellipse/></object>"
                 "<object x='1' y='2' height='9' rotation='45'/><object x='5' y='6'/>"
                 "<object x='3' y='4' rotation='20'><polygon points='1,1 9,0 0,9.25'/></object>"
                 "<object x='3' y='4'><point/></object><object gid='2' x='9' y='7' rotation='5'/>"
                 "</objectgroup></map>",
                 orientations[i]);
        load(xml);
        int64_t before = revision();
        char *objects = json_of(find_objects(""));
        const wire_value *reply =
            peer_call(&peer, "{'op':'put_objects','map':'m','objects':%s}", objects);
        assert_int_equal(field_int(reply, "revision"), before);
        assert_null(wire_find(reply, "ignored"));
        free(objects);
    }
}

static void new_shapes_read_back_as_they_were_given(void **state) {
    (void)state;
    load(MAP "<objectgroup offsetx='5'/></map>");
    for (int round = 0; round < 2; round++)
        assert_int_equal(
            field_int(
                peer_call(&peer, PUT("{'id':1,'name':'r','class':'c','x':1.1,'y':2,'w':3,'d':0.5},"
                                     "{'id':2,'name':'p','points':[[1,1],[2,1],[1,3]]},{'id':3,'"
                                     "name':'s','x':4,'y':5}")),
                "revision"),
            2);
    assert_json(object_named("r"), "'class':'c','shape':'rectangle','x':1.1,'y':2,'w':3,'d':0.5");
    assert_json(object_named("s"), "'shape':'point','x':4,'y':5");
    peer_call(&peer, PUT("{'id':2,'x':2}"));
    assert_json(object_named("p"), "'points':[[2,1],[3,1],[2,3]]");

    load("<map orientation='staggered' width='8' height='8' tilewidth='64' tileheight='32'>"
         "<objectgroup/></map>");
    peer_call(&peer, PUT("{'id':1,'name':'r','x':1,'y':2,'w':3,'d':1}"));
    assert_json(object_named("r"), "'points':[[1,2],[4,2],[4,3],[1,3]]");
}

static void a_bad_object_changes_nothing(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"{'id':5,'name':'x'}", "objects[1]: the map has no object 5"},
        {"{'x':1,'y':1}", "id is missing"},
        {"{'id':1}", "the id 1 twice"},
        {"{'id':2,'tile':9}", "tile 9"},
        {"{'id':2,'layer':'roofs'}", "no object layer 'roofs'"},
        {"{'id':2,'x':1e300}", "within"},
        {"{'id':2,'shape':'star'}", "'star'"},
        {"{'id':2,'shape':'polygon'}", "needs points"},
        {"{'id':2,'shape':'ellipse','points':[[0,0],[1,0],[5,5],[0,1]]}", "these corners"},
        {"{'id':2,'name':'a\\u0000'}", "name must be UTF-8"},
        {"{'id':2,'properties':{'a':{'b':[null]}}}", "properties: 'a': 'b': '0'"},
    };
    load_chest("");
    int64_t before = revision();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_refused(peer_try(&peer, PUT("{'id':1,'tile':3},%s"), cases[i][0]), "bad_request",
                       cases[i][1]);
    assert_refused(peer_try(&peer, PUT("{'id':1,'size':[40000,9]}")), "too_large", "objects[0]");
    assert_refused(peer_try(&peer, "{'op':'drop_objects','map':'m','ids':[1,3]}"), "bad_request",
                   "no object 3");
    assert_int_equal(revision(), before);
    assert_int_equal(color_at(1.5, 1.5), RED);

    /* Dropping twice is as dropping once. */
    for (int round = 0; round < 2; round++)
        assert_int_equal(
            field_int(peer_call(&peer, "{'op':'drop_objects','map':'m','ids':[2]}"), "revision"),
            before + 1);
}

static const wire_value *tiles_of(const char *layer, const char *fields) {
    return peer_call(&peer, "{'op':'get_tiles','map':'m','layer':'%s',%s}", layer, fields);
}

static void one_edit_fills_several_layers_or_none(void **state) {
    (void)state;
    load(MAP BOXES(">") EMPTY_LAYER("art") EMPTY_LAYER("walls") "</map>");
    peer_call(&peer, SET("'tiles':[{'x':1,'y':0,'w':2,'h':2,'tile':1},[1,1,2,'walls'],[2,1,3]]"));
    assert_json(tiles_of("art", "'x':0,'y':0,'w':4,'h':2"), "[0,1,1,0,0,1,3,0]");
    assert_json(tiles_of("walls", "'x':0,'y':1,'w':3"), "[0,2,0]");

    int64_t before = revision();
    assert_refused(peer_try(&peer, SET("'tiles':[[0,0,1],[0,0,1,'roofs']]")), "bad_request",
                   "tiles[1]: layer: the map has no tile layer 'roofs'");
    assert_refused(peer_try(&peer, SET("'tiles':[[0,0,1,'walls'],{'x':7,'y':7,'w':2,'tile':1}]")),
                   "bad_request", "tiles[1]: (8, 7) is outside");
    assert_refused(peer_try(&peer, SET("'tiles':[{'x':0,'y':0,'w':1e9,'h':1e9,'tile':1}]")),
                   "too_large", "cells at most");
    assert_int_equal(revision(), before);
    assert_json(tiles_of("art", "'x':0,'y':0"), "'tiles':[0]");
}

static void cells_can_be_tileds_own(void **state) {
    (void)state;
    load("<map orientation='staggered' width='8' height='8' tilewidth='64' tileheight='32'>" BOXES(
        ">") EMPTY_LAYER("art") "</map>");
    peer_call(&peer,
              SET("'tiled_cells':true,'tiles':[{'x':0,'y':0,'w':8,'h':8,'tile':1},[3,5,3]]"));
    assert_json(tiles_of("art", "'x':6,'y':-1"), "'tiles':[3]");
    assert_json(tiles_of("art", "'tiled_cells':true,'x':2,'y':5,'w':7"), "[1,3,1,1,1,1,0]");
    assert_json(peer_call(&peer,
                          "{'op':'pick','map':'m','camera':{'x':6.5,'y':-0.5},'x':195,'y':422,"
                          "'tiled_cells':true}"),
                "'tile':[3,5]");
    assert_refused(peer_try(&peer, SET("'tiled_cells':true,'tiles':[[8,0,1]]")), "bad_request",
                   "tiles[0]: (8, 0) is outside");
}

static void fog_and_tints_can_be_in_tileds_cells(void **state) {
    (void)state;
    static const char *const views[][2] = {
        {"'tints':[{'x':3,'y':5,'color':'#404040','tiled_cells':true}]",
         "'tints':[{'x':6,'y':-1,'color':'#404040'}]"},
        /* Cells (3, 4) and (3, 5) are the tiles (5, -1) and (6, -1). */
        {"'fog':{'x':3,'y':4,'w':1,'h':2,'cells':{'$base64':'AQI='},'tiled_cells':true}",
         "'fog':{'x':5,'y':-1,'w':2,'h':1,'cells':{'$base64':'AQI='}}"}};
    load("<map orientation='staggered' width='8' height='8' tilewidth='64' tileheight='32'>" BOXES(
        ">") EMPTY_LAYER("art") "</map>");
    peer_call(&peer, SET("'tiled_cells':true,'tiles':[{'x':0,'y':0,'w':8,'h':8,'tile':1}]"));
    for (int i = 0; i < 2; i++) {
        struct image pictures[2];
        for (int j = 0; j < 2; j++)
            pictures[j] = peer_render(&peer,
                                      "{'op':'render','map':'m','camera':{'x':6.5,'y':-0.5},"
                                      "'viewport':{'w':200,'h':100},%s}",
                                      views[i][j]);
        assert_memory_equal(pictures[0].pixels, pictures[1].pixels, sizeof(uint32_t) * 200 * 100);
        assert_int_not_equal(image_row(pictures, 50)[100], *pictures->pixels);
        image_finish(&pictures[0]);
        image_finish(&pictures[1]);
    }
}

static void a_watch_hears_only_of_real_changes_to_sprites(void **state) {
    (void)state;
    static const struct {
        const char *request;
        bool changes;
    } steps[] = {
        {"'op':'put_sprites','sprites':[]", false},
        {"'op':'drop_sprites','all':true", false},
        {"'op':'put_sprites','sprites':[{'id':1,'x':1,'y':1,'tile':1}]", true},
        {"'op':'put_sprites','sprites':[{'id':1,'x':1,'y':1,'tile':2}]", true},
        {"'op':'move_sprites','moves':[[1,2,2]]", true},
        {"'op':'move_sprites','moves':[{'id':1,'opacity':0.5}]", true},
        {"'op':'put_image','image':'dot','w':1,'h':1,'pixels':{'$base64':'AAAA/w=='}", true},
        {"'op':'drop_image','image':'dot'", true},
        {"'op':'drop_sprites','ids':[7,1]", true}};
    load(MAP BOXES(">") "</map>");
    for (size_t i = 0; i < 2 * sizeof steps / sizeof *steps; i++) {
        static const char watch[] = "{'op':'watch','map':'m','wait_ms':0}";
        int64_t before = field_int(peer_call(&peer, watch), "sprite_revision");
        peer_call(&peer, "{'map':'m',%s}", steps[i / 2].request);
        int64_t after = field_int(peer_call(&peer, watch), "sprite_revision");
        /* Each request is sent twice, and the second time it changes nothing. */
        assert_int_equal(after > before, i % 2 == 0 && steps[i / 2].changes);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(baked_objects_follow_edits),
        TEST(sorted_objects_follow_edits),
        TEST(stamps_follow_only_the_pixels),
        TEST(sending_objects_back_changes_nothing),
        TEST(new_shapes_read_back_as_they_were_given),
        TEST(a_bad_object_changes_nothing),
        TEST(one_edit_fills_several_layers_or_none),
        TEST(cells_can_be_tileds_own),
        TEST(fog_and_tints_can_be_in_tileds_cells),
        TEST(a_watch_hears_only_of_real_changes_to_sprites),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
