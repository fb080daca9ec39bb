/* A service in the test's own process that loads maps from the scratch folder, and checks of its
 * replies. */
#pragma once

#include "support/testing.h"

#include "cli/json_message.h"
#include "support/map_files.h"
#include "support/peer.h"

#include <stdlib.h>

#define RED 0xff0000ffu
#define GREEN 0xff00ff00u
#define BLUE 0xffff0000u

/* An isometric map of 8 by 8 cells. Its tile 1 is a red box, 2 a taller green one and 3 blue. */
#define MAP "<map orientation='isometric' width='8' height='8' tilewidth='64' tileheight='32'>"
#define BOXES(first_tile)                                                                          \
    "<tileset firstgid='1'><tile id='0' " first_tile "<image source='red.png'/></tile>"            \
    "<tile id='1'><image source='green.png'/></tile><tile id='2'><image "                          \
    "source='blue.png'/></tile>"                                                                   \
    "</tileset>"

static struct local local;
static struct peer peer;

static inline void start_service(const char *maps_folder) {
    struct fault fault;
    struct service_options options = {.engine = {.workers = 1, .maps_folder = maps_folder}};
    assert_ok(local_init(&local, options, &fault), fault);
    peer_join(&peer, &local);
}

static inline int start(void **state) {
    (void)state;
    write_plain_png(scratch_path("red.png"), 64, 32, RED);
    write_plain_png(scratch_path("green.png"), 64, 64, GREEN);
    write_plain_png(scratch_path("blue.png"), 64, 32, BLUE);
    start_service(scratch_folder());
    return 0;
}

static inline int stop(void **state) {
    (void)state;
    peer_finish(&peer);
    local_finish(&local);
    peer = (struct peer){0};
    return 0;
}

#define TEST(function) cmocka_unit_test_setup_teardown(function, start, stop)

/* As the map "m". */
static inline void load(const char *xml) {
    write_text(scratch_path("m.tmx"), "%s", xml);
    peer_call(&peer, "{'op':'load_map','map':'m','file':'m.tmx'}");
}

/* Compact, with ' for ". The caller frees it. */
static inline char *json_of(const wire_value *value) {
    char *text;
    size_t size;
    struct fault fault;
    FILE *out = open_memstream(&text, &size);
    assert_non_null(value);
    assert_ok(json_print(out, value, (struct json_style){0}, &fault), fault);
    fclose(out);
    text[size - 1] = '\0';
    for (char *quote = strchr(text, '"'); quote; quote = strchr(quote, '"'))
        *quote = '\'';
    return text;
}

/* That the value's JSON contains `part`. */
#define assert_json(value, part)                                                                   \
    do {                                                                                           \
        char *json = json_of(value);                                                               \
        if (!strstr(json, part))                                                                   \
            fail_msg("%s\nlacks\n%s", json, part);                                                 \
        free(json);                                                                                \
    } while (0)

static inline const wire_value *find_objects(const char *fields) {
    return wire_find(peer_call(&peer, "{'op':'get_objects','map':'m'%s}", fields), "objects");
}

/* The only object with that name. */
static inline const wire_value *object_named(const char *name) {
    struct wire_list list =
        field_list(peer_call(&peer, "{'op':'get_objects','map':'m','name':'%s'}", name), "objects");
    assert_int_equal(list.count, 1);
    return list.items;
}

static inline int64_t revision(void) {
    return field_int(peer_call(&peer, "{'op':'describe','map':'m'}"), "revision");
}

/* The pixel that shows this place of the grid. */
static inline uint32_t color_at(double x, double y) {
    struct image picture = peer_render(
        &peer, "{'op':'render','map':'m','camera':{'x':%g,'y':%g},'viewport':{'w':1,'h':1}}", x, y);
    uint32_t color = *picture.pixels;
    image_finish(&picture);
    return color;
}

/* That two maps look the same through a view. It must show something. */
static inline void assert_same_picture(const char *one, const char *other, const char *view) {
    struct image a = peer_render(&peer, "{'op':'render','map':'%s',%s}", one, view);
    struct image b = peer_render(&peer, "{'op':'render','map':'%s',%s}", other, view);
    size_t count = (size_t)a.w * (size_t)a.h, inked = 0, differing = 0;
    for (size_t i = 0; i < count; i++) {
        inked += a.pixels[i] != 0;
        differing += a.pixels[i] != b.pixels[i];
    }
    assert_true(inked > 0);
    assert_int_equal(differing, 0);
    image_finish(&a);
    image_finish(&b);
}

/* That a request gets the same `key` for two maps. `fields` are the rest of the request. */
static inline void assert_same_reply(const char *one, const char *other, const char *fields,
                                     const char *key) {
    char *a = json_of(wire_find(peer_call(&peer, "{'map':'%s',%s}", one, fields), key));
    char *b = json_of(wire_find(peer_call(&peer, "{'map':'%s',%s}", other, fields), key));
    assert_string_equal(a, b);
    free(a);
    free(b);
}
