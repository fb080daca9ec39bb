/* What an editor needs beyond a game: layers by their index, and pictures of the tiles. */
#include "engine/codecs/decode.h"
#include "support/map_files.h"
#include "support/peer.h"
#include "support/testing.h"

#define RED 0xff0000ffu
#define BLUE 0xffff0000u

static struct local local;
static struct peer peer;

static int start(void **state) {
    (void)state;
    struct fault fault;
    write_plain_png(scratch_path("red.png"), 64, 32, RED);
    write_plain_png(scratch_path("blue.png"), 64, 512, BLUE);
    write_text(scratch_path("m.tmx"),
               "<map orientation='isometric' width='1' height='1' tilewidth='64' tileheight='32'>"
               "<tileset firstgid='1'><tile id='0'><image source='red.png'/></tile>"
               "<tile id='6'><image source='blue.png'/></tile></tileset>"
               "<layer name='a' width='1' height='1'><data encoding='csv'>1</data></layer>"
               "<group name='g' visible='0'><layer name='a' width='1' height='1'>"
               "<data encoding='csv'>7</data></layer></group></map>");
    struct service_options options = {.engine = {.workers = 1, .maps_folder = scratch_folder()}};
    assert_ok(local_init(&local, options, &fault), fault);
    peer_join(&peer, &local);
    peer_call(&peer, "{'op': 'load_map', 'map': 'm', 'file': 'm.tmx'}");
    return 0;
}

static int stop(void **state) {
    (void)state;
    peer_finish(&peer);
    local_finish(&local);
    return 0;
}

#define VIEW                                                                                       \
    "'op': 'render', 'map': 'm', 'camera': {'x': 0.5, 'y': 0.5}, 'viewport': {'w': 1, 'h': 1}"

static uint32_t color_with(const char *fields) {
    struct image image = peer_render(&peer, "{" VIEW ", %s}", fields);
    uint32_t color = image.pixels[0];
    image_finish(&image);
    return color;
}

static int64_t tile_of_layer(int index) {
    const wire_value *reply = peer_call(
        &peer, "{'op': 'get_tiles', 'map': 'm', 'x': 0, 'y': 0, 'layer_index': %d}", index);
    return field_list(reply, "tiles").items[0].via.i64;
}

static void layers_of_one_name_are_told_apart_by_index(void **state) {
    (void)state;
    const wire_value *described = peer_call(&peer, "{'op': 'describe', 'map': 'm'}");
    const wire_value *inner = &field_list(described, "layers").items[2];
    assert_true(field_bool(inner, "own_visible") && !field_bool(inner, "visible"));
    assert_false(field_bool(described, "animated"));
    int64_t loaded = field_int(described, "load_revision");

    assert_int_equal(color_with("'visible_layers': [0, 1]"), RED);
    assert_int_equal(color_with("'visible_layers': [0, 2]"), BLUE);
    assert_int_equal(color_with("'visible_layers': []"), 0);
    assert_int_equal(color_with("'visible_layers': [2], 'hide': ['a']"), 0);
    assert_refused(peer_try(&peer, "{" VIEW ", 'visible_layers': [3]}"), "bad_request", "0 to 2");

    peer_call(&peer, "{'op': 'set_tiles', 'map': 'm', 'layer_index': 2, 'tiles': [[0, 0, 0]]}");
    assert_int_equal(tile_of_layer(0), 1);
    assert_int_equal(tile_of_layer(2), 0);
    assert_refused(
        peer_try(&peer, "{'op': 'set_tiles', 'map': 'm', 'layer_index': 1, 'tiles': []}"),
        "bad_request", "layer 1 is no tile layer");
    assert_int_equal(field_int(peer_call(&peer, "{'op': 'describe', 'map': 'm'}"), "load_revision"),
                     loaded);
}

static void assert_thumbnail(const wire_value *reply, int tile, int w, int h, uint32_t color) {
    struct wire_list tiles = field_list(reply, "tiles");
    assert_int_equal(tiles.count, 1);
    assert_int_equal(field_int(tiles.items, "tile"), tile);
    struct text png = field_text(tiles.items, "image");
    struct image image;
    struct fault fault;
    assert_ok(decode_image(png.bytes, png.size, 1 << 20, &image, &fault), fault);
    assert_true(image.w == w && image.h == h && image.pixels[0] == color);
    image_finish(&image);
}

static void thumbnails_come_page_by_page_and_small(void **state) {
    (void)state;
    const wire_value *reply = peer_call(&peer, "{'op': 'get_thumbnails', 'map': 'm', 'count': 1}");
    assert_thumbnail(reply, 1, 64, 32, RED);
    assert_int_equal(field_int(reply, "next"), 7);
    reply = peer_call(&peer, "{'op': 'get_thumbnails', 'map': 'm', 'first': 2}");
    assert_thumbnail(reply, 7, 16, 128, BLUE);
    assert_null(wire_find(reply, "next"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(layers_of_one_name_are_told_apart_by_index),
        cmocka_unit_test(thumbnails_come_page_by_page_and_small),
    };
    return cmocka_run_group_tests(tests, start, stop);
}
