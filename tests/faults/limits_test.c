/* Each limit is told by `hello`, holds at exactly that figure, and leaves the daemon serving. */
#include "faults/requests.h"

#include "base/array.h"
#include "support/daemon.h"

#define SMALL_FRAME "{'op': 'frame', 'map': 'm', 'wait_ms': 50000, 'viewport': {'w': 9, 'h': 9}}"
#define WORLD "{'op': 'put_map', 'map': 'w', 'generate': {'seed': 1, 'verdicts': false}}"

static struct party *start(struct service_options options) {
    struct party *party = party_start(options);
    put_meadow(&party->a, "m", 16);
    return party;
}

static void still_serves_and_end(struct party *party) {
    assert_true(field_bool(peer_call(&party->b, SMALL_FRAME), "complete"));
    party_end(party);
}

static void the_manual_names_every_limit(void **state) {
    (void)state;
    struct party *party = start((struct service_options){0});
    char *manual = file_contents(ISOBAKE_SOURCE_DIR "/docs/limits.md", NULL);
    msgpack_object_map limits =
        wire_find(peer_call(&party->a, "{'op': 'hello'}"), "limits")->via.map;
    assert_true(limits.size > 20);
    for (uint32_t i = 0; i < limits.size; i++) {
        char name[64];
        msgpack_object_str key = limits.ptr[i].key.via.str;
        snprintf(name, sizeof name, "`%.*s`", (int)key.size, key.ptr);
        assert_contains(manual, name);
    }
    free(manual);
    party_end(party);
}

static const wire_value *send_nested(struct peer *peer, int64_t depth) {
    uint8_t bytes[64] = "\x82\xa2op\xa5hello\xa1x";
    memset(bytes + 12, 0x91, (size_t)depth - 1);
    return peer_send_bytes(peer, bytes, 12 + (size_t)depth);
}

static const wire_value *send_keys(struct peer *peer, int64_t count) {
    struct wire_writer *request = peer_begin(peer, "{'op': 'hello'}");
    for (int64_t i = 1; i < count; i++)
        wire_put_nil(request, "x");
    return peer_send(peer);
}

static void the_shape_of_a_request(void **state) {
    (void)state;
    struct party *party = start((struct service_options){0});
    struct peer *peer = &party->a;
    int64_t depth = peer_limit(peer, "nesting"), keys = peer_limit(peer, "keys");
    int side = (int)peer_limit(peer, "viewport");
    assert_succeeded(send_nested(peer, depth));
    assert_refused(send_nested(peer, depth + 1), "too_large", "nested");
    assert_succeeded(send_keys(peer, keys));
    assert_refused(send_keys(peer, keys + 1), "too_large", "keys");
    peer_call(peer, "{'op': 'frame', 'map': 'm', 'viewport': {'w': %d, 'h': 1}}", side);
    assert_refused(peer_try(peer, "{'op': 'frame', 'map': 'm', 'viewport': {'w': %d}}", side + 1),
                   "too_large", "viewport");
    assert_refused(peer_try(peer, "{'op': 'get_tiles', 'map': 'm', 'x': 0, 'y': 0, 'w': %d}",
                            (int)peer_limit(peer, "read_cells") + 1),
                   "too_large", "w times h");
    still_serves_and_end(party);
}

/* A request whose one list has so many copies of an item. */
struct list_limit {
    const char *limit, *before, *item, *after;
};

static const wire_value *send_list(struct peer *peer, const struct list_limit *list,
                                   int64_t count) {
    char *json = calloc((size_t)count + 256, strlen(list->item) + 1);
    char *end = stpcpy(stpcpy(json, "{'viewport': {'w': 9, 'h': 9}, "), list->before);
    for (int64_t i = 0; i < count; i++)
        end = stpcpy(stpcpy(end, i ? "," : "["), list->item);
    stpcpy(stpcpy(stpcpy(end, "]"), list->after), "}");
    peer_begin_long(peer, json);
    free(json);
    return peer_send(peer);
}

static void the_lengths_of_lists(void **state) {
    (void)state;
#define RENDER "'op': 'render', 'map': 'm', "
#define SCENERY "'op': 'scenery', 'map': 'm', "
#define PUT_MAP "'op': 'put_map', 'map': 'n', 'width': 1, 'height': 1, "
    static const struct list_limit lists[] = {
        {"actors", RENDER "'actors':", "0", ""},
        {"lights", RENDER "'light': {'sources':", "{'x': 0, 'y': 0, 'radius': 1}", "}"},
        {"tints", RENDER "'tints':", "{'x': 0}", ""},
        {"tinted_layers", RENDER "'tints':", "{'layer': 'ground', 'color': '#ff0000'}", ""},
        {"revealed", RENDER "'reveal': {'ids':", "1", "}"},
        {"scenery_held", SCENERY "'held':", "0,0,0", ""},
        {"scenery_tiles", SCENERY "'want_tiles':", "1", ""},
        {"scenery_blocks", SCENERY "'want_terrain':", "0,0", ""},
        {"collision_tiles", "'op': 'get_costs', 'map': 'm', 'collision_tiles':", "1", ""},
        {"layers", PUT_MAP "'layers':", "{'objects': []}", ""},
        {"object_points", PUT_MAP "'layers': [{'objects': [{'points':", "[0,0]", "}]}]"},
        {"properties", PUT_MAP "'layers': [], 'properties': {'list':", "0", "}"},
    };
    struct party *party = start((struct service_options){0});
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        int64_t most = peer_limit(&party->a, lists[i].limit);
        assert_succeeded(send_list(&party->a, &lists[i], most));
        assert_refused(send_list(&party->a, &lists[i], most + 1), "too_large", "");
    }
    still_serves_and_end(party);
}

static void the_sizes_of_rectangles(void **state) {
    (void)state;
    static const char *const rectangles[][3] = {
        {"cost_cells", "'op': 'get_costs',", ""},
        {"edit_cells", "'op': 'set_tiles', 'tiles': [{'tile': 1,", "}]"},
        {"tinted_cells", "'op': 'render', 'tints': [{'color': '#ff0000',", "}]"}};
    struct party *party = start((struct service_options){0});
    for (size_t i = 0; i < COUNT_OF(rectangles); i++) {
        int most = (int)peer_limit(&party->a, rectangles[i][0]);
        char figure[16];
        snprintf(figure, sizeof figure, " %d ", most);
        assert_refused(peer_try(&party->a, "{'map': 'm', %s 'x': 0, 'y': 0, 'w': %d %s}",
                                rectangles[i][1], most + 1, rectangles[i][2]),
                       "too_large", figure);
    }
    still_serves_and_end(party);
}

static void the_number_of_maps(void **state) {
    (void)state;
    struct party *party = start((struct service_options){.engine = {.max_maps = 2}});
    assert_int_equal(peer_limit(&party->a, "maps"), 2);
    put_meadow(&party->a, "n", 1);
    assert_refused(peer_try(&party->a, WORLD), "too_large", "2 maps");
    put_meadow(&party->a, "n", 2);
    peer_call(&party->a, "{'op': 'drop_map', 'map': 'n'}");
    peer_call(&party->a, WORLD);
    still_serves_and_end(party);
}

static void the_memory_of_maps(void **state) {
    (void)state;
    struct party *party = start((struct service_options){.engine = {.max_map_bytes = 512 << 10}});
    struct peer *peer = &party->a;
    assert_int_equal(peer_limit(peer, "map_bytes"), 512 << 10);
    peer_call(peer, WORLD);
    int64_t bytes = peer_stat(peer, "map_bytes");

    add_tiles(peer_begin(peer, "{'op': 'put_map', 'map': 'm', 'biome': 1}"), 400);
    assert_refused(peer_send(peer), "too_large", "limit");
    add_sprites(peer_begin(peer, "{'op': 'put_sprites', 'map': 'm'}"), 10000);
    assert_refused(peer_send(peer), "too_large", "limit");
    struct wire_writer *request = peer_begin(peer, "{'op': 'set_tiles', 'map': 'w'}");
    wire_open_array(request, "tiles");
    for (int64_t i = 0; i < 1000; i++) {
        wire_open_array(request, NULL);
        wire_put_int(request, NULL, i * BLOCK_SIZE);
        wire_put_int(request, NULL, 0);
        wire_put_int(request, NULL, 14);
        wire_close(request);
    }
    wire_close(request);
    assert_refused(peer_send(peer), "too_large", "left for this map");
    assert_int_equal(peer_stat(peer, "map_bytes"), bytes);
    still_serves_and_end(party);
}

static void the_number_of_sprites(void **state) {
    (void)state;
    struct party *party = start((struct service_options){.engine = {.max_sprites = 10}});
    struct peer *peer = &party->a;
    assert_int_equal(peer_limit(peer, "sprites"), 10);
    add_sprites(peer_begin(peer, "{'op': 'put_sprites', 'map': 'm'}"), 11);
    assert_refused(peer_send(peer), "too_large", "10 sprites");
    add_sprites(peer_begin(peer, "{'op': 'put_sprites', 'map': 'm'}"), 10);
    assert_int_equal(field_int(assert_succeeded(peer_send(peer)), "count"), 10);
    still_serves_and_end(party);
}

static void the_number_of_clients(void **state) {
    (void)state;
    struct party *party = start((struct service_options){.max_clients = 2});
    assert_int_equal(peer_limit(&party->a, "clients"), 2);
    assert_refused(peer_try(&party->c, SMALL_FRAME), "busy", "2 clients");
    local_leave(&party->local, party->a.client);
    peer_call(&party->c, SMALL_FRAME);
    party->a.client = local_join(&party->local);
    assert_refused(peer_try(&party->a, SMALL_FRAME), "busy", "2 clients");
    still_serves_and_end(party);
}

static struct peer *crowd_join(struct local *local, size_t count) {
    struct peer *crowd = calloc(count, sizeof *crowd);
    for (size_t i = 0; i < count; i++)
        peer_join(&crowd[i], local);
    return crowd;
}

static void crowd_finish(struct peer *crowd, size_t count) {
    for (size_t i = 0; i < count; i++)
        peer_finish(&crowd[i]);
    free(crowd);
}

static void the_queue_of_chores(void **state) {
    (void)state;
    struct party *party = start((struct service_options){0});
    size_t room = (size_t)peer_limit(&party->a, "queued_chores");
    struct peer *crowd = crowd_join(&party->local, room + 1);
    struct blockade *blockade = local_hold_background(&party->local, 0);
    for (size_t i = 0; i <= room; i++) {
        peer_ask(&crowd[i], "{'op': 'path', 'map': 'm', 'from': [0, 0], 'to': [0, 1]}");
        assert_int_equal(crowd[i].exchange.ended, i == room);
    }
    assert_refused(peer_await(&crowd[room]), "busy", "queue");
    peer_call(&party->b, SMALL_FRAME);
    local_free_workers(&party->local, blockade);
    for (size_t i = 0; i < room; i++)
        assert_true(field_bool(peer_await(&crowd[i]), "found"));
    crowd_finish(crowd, room + 1);
    still_serves_and_end(party);
}

/* Runs the loop until no view is being hashed any more. */
static void finish_hashing(struct local *local) {
    while (!list_is_empty(&local->service->engine.runner.yielded))
        uv_run(&local->loop, UV_RUN_NOWAIT);
}

static void ask_for_vast_view(struct peer *peer, int place, const char *fields) {
    peer_ask(peer,
             "{'map': 'w', 'camera': {'x': %d, 'zoom': 0.501}, 'viewport': {'w': 8192, 'h': 8192}, "
             "%s}",
             place * 2000, fields);
    finish_hashing(peer->local);
}

static void the_queue_of_bakes(void **state) {
    (void)state;
    enum { CLIENTS = 9 };
    struct party *party = start((struct service_options){0});
    struct peer *crowd = crowd_join(&party->local, CLIENTS);
    peer_call(&party->a, WORLD);
    struct blockade *blockade = local_hold_workers(&party->local);
    for (int i = 0; i < CLIENTS; i++)
        ask_for_vast_view(&crowd[i], i, "'op': 'frame', 'format': 'lz4', 'wait_ms': 50000");
    assert_false(crowd[0].exchange.ended);
    assert_refused(peer_await(&crowd[CLIENTS - 1]), "busy", "queue");
    int64_t room = peer_limit(&party->a, "queued_bakes");
    assert_in_range(peer_stat(&party->a, "queued"), room - 33 * 33, room);
    crowd_finish(crowd, CLIENTS);
    assert_int_equal(peer_stat(&party->a, "queued"), 0);
    local_free_workers(&party->local, blockade);
    still_serves_and_end(party);
}

static void one_clients_unread_replies(void **state) {
    (void)state;
    struct party *party = start((struct service_options){0});
    struct peer second = {.local = &party->local, .client = party->a.client};
    assert_int_equal(peer_limit(&party->a, "unread_bytes"), 8192 * 8192 * 4);
    struct blockade *blockade = local_hold_workers(&party->local);
    peer_ask(&party->a, "{'op': 'render', 'map': 'm', 'viewport': {'w': 8192, 'h': 8192}}");
    finish_hashing(&party->local);
    assert_refused(peer_try(&second, SMALL_FRAME), "busy", "unread");
    peer_call(&party->b, "{'op': 'frame', 'map': 'm', 'wait_ms': 0}");
    peer_finish(&second);
    party->a.client = local_join(&party->local);
    local_free_workers(&party->local, blockade);
    still_serves_and_end(party);
}

#define WIDE_VIEW "'map': 'w', 'viewport': {'w': 5120, 'h': 4096}" /* 80 chunks, or a few more */

static void all_replies_in_progress(void **state) {
    (void)state;
    struct party *party = start(
        (struct service_options){.engine = {.cache_bytes = 4 << 20, .max_reply_bytes = 120 << 20}});
    assert_int_equal(peer_limit(&party->a, "reply_bytes"), 120 << 20);
    peer_call(&party->a, WORLD);
    struct blockade *blockade = local_hold_workers(&party->local);
    assert_refused(peer_try(&party->a, "{'op': 'render', " WIDE_VIEW "}"), "too_large", "MiB");
    peer_ask(&party->a, "{'op': 'frame', 'wait_ms': 50000, " WIDE_VIEW "}");
    assert_refused(peer_try(&party->b, "{'op': 'frame', 'camera': {'x': 900}, " WIDE_VIEW "}"),
                   "busy", "replies in progress");
    peer_call(&party->b, "{'op': 'frame', 'map': 'm', 'wait_ms': 0}");
    peer_rejoin(&party->a);
    local_free_workers(&party->local, blockade);
    still_serves_and_end(party);
}

static void chunks_that_nobody_fetches_keep_nobody_out(void **state) {
    (void)state;
    struct party *party = start(
        (struct service_options){.engine = {.cache_bytes = 4 << 20, .max_reply_bytes = 120 << 20}});
    peer_call(&party->a, WORLD);
    struct blockade *blockade = local_hold_workers(&party->local);
    for (int poll = 0; poll < 2; poll++)
        peer_call(&party->a, "{'op': 'frame', 'wait_ms': 0, " WIDE_VIEW "}");
    local_free_workers(&party->local, blockade);
    local_settle(&party->local);
    assert_true(peer_stat(&party->a, "overflow_bytes") > 64 << 20);
    blockade = local_hold_workers(&party->local);
    peer_call(&party->c, "{'op': 'frame', 'wait_ms': 0, 'camera': {'x': 900}, " WIDE_VIEW "}");
    peer_rejoin(&party->c);
    local_free_workers(&party->local, blockade);
    still_serves_and_end(party);
}

static void a_full_cache_makes_way_for_a_picture(void **state) {
    (void)state;
    struct party *party =
        start((struct service_options){.engine = {.cache_bytes = 8 << 20, .max_reply_bytes = 1}});
    put_meadow(&party->a, "n", 48);
    peer_call(&party->a,
              "{'op': 'frame', 'map': 'n', 'wait_ms': 50000, 'camera': {'x': 24, 'y': 24, "
              "'z': 256}, 'viewport': {'w': 2048, 'h': 1024}}");
    assert_int_equal(peer_stat(&party->a, "cache_bytes"), 8 << 20);
    peer_call(&party->b, "{'op': 'render', 'map': 'm', 'viewport': {'w': 9, 'h': 9}}");
    still_serves_and_end(party);
}

static struct blob *unread;

/* As a listener does with what its socket has no room for. */
static void leave_unread(struct net_request *request, const struct net_part *parts, size_t count) {
    assert_int_equal(count, 1);
    unread = blob_ref(parts->blob);
    ((struct exchange *)request)->ended = true;
}

static void long_replies_count_like_pixels(void **state) {
    (void)state;
    struct party *party = start(
        (struct service_options){.engine = {.cache_bytes = 2 << 20, .max_reply_bytes = 3 << 20}});
    struct service_options *options = &party->local.service->options, usual = *options;
    put_wordy_map(&party->a, 3);
    options->reply = leave_unread;
    peer_ask(&party->a, "{'op': 'describe', 'map': 'wordy'}");
    local_await(&party->local, &party->a.exchange);
    *options = usual;
    assert_refused(peer_try(&party->b, "{'op': 'describe', 'map': 'wordy'}"), "busy", "replies");
    blob_unref(unread);
    peer_call(&party->b, "{'op': 'describe', 'map': 'wordy'}");
    put_wordy_map(&party->a, 6);
    assert_refused(peer_try(&party->b, "{'op': 'describe', 'map': 'wordy'}"), "too_large", "5 MiB");
    still_serves_and_end(party);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_manual_names_every_limit),
        cmocka_unit_test(the_shape_of_a_request),
        cmocka_unit_test(the_lengths_of_lists),
        cmocka_unit_test(the_sizes_of_rectangles),
        cmocka_unit_test(the_number_of_maps),
        cmocka_unit_test(the_memory_of_maps),
        cmocka_unit_test(the_number_of_sprites),
        cmocka_unit_test(the_number_of_clients),
        cmocka_unit_test(the_queue_of_chores),
        cmocka_unit_test(the_queue_of_bakes),
        cmocka_unit_test(one_clients_unread_replies),
        cmocka_unit_test(all_replies_in_progress),
        cmocka_unit_test(chunks_that_nobody_fetches_keep_nobody_out),
        cmocka_unit_test(a_full_cache_makes_way_for_a_picture),
        cmocka_unit_test(long_replies_count_like_pixels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
