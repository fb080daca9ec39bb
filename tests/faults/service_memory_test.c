/* Fails each of the daemon's own allocations in turn, and counts those of the frame path. */
#include "faults/requests.h"

#include "base/array.h"
#include "cli/command.h"
#include "cli/supervisor.h"
#include "daemon/http/picture_url.h"
#include "daemon/ops/operations.h"
#include "engine/codecs/decode.h"
#include "support/counted_allocations.h"
#include "support/daemon.h"
#include "support/map_files.h"
#include "support/stitch.h"
#include "support/waiting.h"

#include <fcntl.h>
#include <signal.h>
#include <xxhash.h>

WRAP(void *, aligned_alloc, (size_t alignment, size_t size), (alignment, size))
WRAP(msgpack_zone *, msgpack_zone_new, (size_t size), (size))

/* It lies within one chunk, so that each of the many tries is quick. */
#define VIEW "'camera': {'x': 6, 'y': 2}, 'viewport': {'w': 200, 'h': 200}"

enum ground { NO_MAP, MEADOW, WORLD, TILED, PEOPLED };

struct scenario {
    const char *name;
    enum ground ground;
    const char *fields;
    void (*add)(struct wire_writer *request);
    bool reply_varies;
    bool may_be_made; /* though it fails: a frame's moves come before its pixels */
};

static void add_grid(struct wire_writer *request) {
    add_tiles(request, 18);
}

static void add_hills(struct wire_writer *request) {
    static const uint8_t heights[7 * 7] = {[11] = 9, [19] = 20};
    add_tiles(request, 6);
    wire_put_bin(request, "heights", heights, sizeof heights);
}

static void add_many_tiles(struct wire_writer *request) {
    add_edits(request, "tiles", 18, 14);
}

static void add_many_heights(struct wire_writer *request) {
    add_edits(request, "heights", 18, 7);
}

static void add_crowd(struct wire_writer *request) {
    add_sprites(request, 2100);
}

static void add_bulk(struct wire_writer *request) {
    static const uint8_t bulk[2 << 20];
    wire_put_bin(request, "bulk", bulk, sizeof bulk);
}

static void add_sheet(struct wire_writer *request) {
    size_t size;
    char *bytes = file_contents(scratch_path("art.png"), &size);
    wire_put_bin(request, "image", bytes, size);
    wire_put_int(request, "tile_width", 64);
    wire_put_int(request, "tile_height", 32);
    free(bytes);
}

static void add_tilesets(struct wire_writer *request) {
    wire_open_array(request, "tilesets");
    wire_open_map(request, NULL);
    add_sheet(request);
    wire_close(request);
    wire_close(request);
}

static const struct scenario scenarios[] = {
    {"put a grid", NO_MAP, "'op': 'put_map', 'biome': 2", .add = add_grid},
    {"put hills under sprites", PEOPLED, "'op': 'put_map', 'biome': 2", .add = add_hills},
    {"generate", NO_MAP, "'op': 'put_map', 'generate': {'seed': 3}", .add = NULL},
    {"load XML", NO_MAP, "'op': 'load_map', 'file': 'rich.tmx'", .add = NULL},
    {"load JSON", MEADOW, "'op': 'load_map', 'file': 'plain.tmj', 'sorted': ['']", .add = NULL},
    {"put layers", MEADOW,
     "'op': 'put_map', 'width': 1, 'height': 1, 'properties': {'a': ['b']}, 'layers': ["
     "{'tiles': {'$base64': 'AQAAAA=='}}, {'sorted': true, 'objects': [{'x': 6, 'y': 2, 'tile': "
     "1}]}]",
     .add = add_tilesets},
    {"put a tileset", MEADOW, "'op': 'put_tileset', 'tileset': 't'", .add = add_sheet},
    {"put objects", TILED,
     "'op': 'put_objects', 'objects': [{'id': 1, 'tile': 1, 'properties': {'a': {'b': 'c'}}}, "
     "{'id': 2, 'name': 'zone', 'points': [[0, 0], [1, 0], [0, 1]]}]",
     .add = NULL},
    {"drop objects", TILED, "'op': 'drop_objects', 'ids': [1]", .add = NULL},
    {"read objects", TILED, "'op': 'get_objects'", .add = NULL},
    {"export XML", TILED, "'op': 'export_map'", .add = NULL},
    {"export JSON of a grid", MEADOW, "'op': 'export_map', 'format': 'tmj'", .add = NULL},
    {"drop a tileset", MEADOW, "'op': 'drop_tileset', 'tileset': 't'", .add = NULL},
    {"describe tiles", TILED, "'op': 'describe_tiles', 'tiles': [1, 2]", .add = NULL},
    {"thumbnails", TILED, "'op': 'get_thumbnails'", .add = NULL},
    {"read costs", TILED, "'op': 'get_costs', 'collision_layer': 'things'", .add = NULL},
    {"hello", NO_MAP, "'op': 'hello'", .add = NULL},
    {"stats", MEADOW, "'op': 'stats'", .reply_varies = true},
    {"watch", MEADOW, "'op': 'watch', 'wait_ms': 0, 'watcher': 1", .add = NULL},
    {"drop", PEOPLED, "'op': 'drop_map'", .add = NULL},
    {"edit", MEADOW, "'op': 'set_tiles', 'tiles': [[6, 2, 0], [17, 17, 0]]", .add = NULL},
    {"edit much", MEADOW, "'op': 'set_tiles'", .add = add_many_tiles},
    {"edit a Tiled map", TILED, "'op': 'set_tiles', 'tiles': [[5, 2, 2147483649]]", .add = NULL},
    {"edit a world", WORLD, "'op': 'set_tiles', 'tiles': [[6, 2, 14], [-1, 2, 9]]", .add = NULL},
    {"raise", MEADOW, "'op': 'set_heights', 'heights': [[6, 2, 9], [16, 16, 9]]", .add = NULL},
    {"raise much", MEADOW, "'op': 'set_heights'", .add = add_many_heights},
    {"raise a world", WORLD, "'op': 'set_heights', 'heights': [[6, 0, 90]]", .add = NULL},
    {"read tiles", WORLD, "'op': 'get_tiles', 'x': 0, 'y': 0, 'w': 40, 'h': 40", .add = NULL},
    {"read heights", MEADOW, "'op': 'get_heights', 'x': 0, 'y': 0, 'w': 70, 'h': 70", .add = NULL},
    {"describe", MEADOW, "'op': 'describe'", .add = add_bulk},
    {"put sprites", MEADOW,
     "'op': 'put_sprites', 'sprites': [{'id': 'a', 'x': 6, 'y': 2, 'tile': 16}, {'id': 'b', 'x': "
     "5, "
     "'y': 2, 'tile': 8}]",
     .add = NULL},
    {"put a crowd", PEOPLED, "'op': 'put_sprites'", .add = add_crowd},
    {"move sprites", PEOPLED, "'op': 'move_sprites', 'moves': [['a', 7, 3]]", .add = NULL},
    {"drop sprites", PEOPLED, "'op': 'drop_sprites', 'ids': ['a']", .add = NULL},
    {"drop all sprites", PEOPLED, "'op': 'drop_sprites', 'all': true", .add = NULL},
    {"put an image", PEOPLED, "'op': 'put_image', 'image': 'dot', 'anchor': [9, 9]",
     .add = add_pixel},
    {"drop an image", PEOPLED, "'op': 'drop_image', 'image': 'other'", .add = NULL},
    {"pick", PEOPLED, "'op': 'pick', 'x': 100, 'y': 100, " VIEW, .add = NULL},
    {"path", MEADOW, "'op': 'path', 'from': [0, 0], 'to': [17, 9], 'simplify': true", .add = NULL},
    {"path on a Tiled map", TILED, "'op': 'path', 'from': [0, 0], 'to': [5, 2]", .add = NULL},
    {"path in a world", WORLD, "'op': 'path', 'from': [0, 0], 'to': [9, 9], 'max_nodes': 3000",
     .add = NULL},
    {"frame", PEOPLED, "'op': 'frame', 'wait_ms': 50000, 'have': [1], 'blocks': true, " VIEW,
     .add = NULL},
    {"frame as lz4", TILED, "'op': 'frame', 'wait_ms': 50000, 'format': 'lz4', " VIEW, .add = NULL},
    {"frame of a world", WORLD, "'op': 'frame', 'wait_ms': 50000, " VIEW, .add = NULL},
    {"frame in shared memory", MEADOW, "'op': 'frame', 'shm': {}, " VIEW, .reply_varies = true},
    {"frame with moves", PEOPLED, "'op': 'frame', 'wait_ms': 50000, 'moves': [['a', 7, 3]], " VIEW,
     .may_be_made = true},
    {"render with a new tile", PEOPLED, "'op': 'render', 'moves': [{'id': 'a', 'tile': 16}], " VIEW,
     .may_be_made = true},
    {"render as png", PEOPLED, "'op': 'render', 'format': 'png', " VIEW, .add = NULL},
    {"render as jpeg", MEADOW, "'op': 'render', 'format': 'jpeg', " VIEW, .add = NULL},
    {"render afresh", TILED, "'op': 'render', 'fresh': true, " VIEW, .add = NULL},
    {"render with actors and light", TILED,
     "'op': 'render', 'actors': [{'id': 1, 'x': 5, 'y': 2, 'tile': 2}], 'reveal': {'ids': [1]}, "
     "'light': {'blocked_by': 'ground', 'sources': [{'x': 5, 'y': 2, 'radius': 3}]}, "
     "'tints': [{'x': 5, 'y': 1, 'color': '#ff0000'}], "
     "'fog': {'x': 5, 'y': 2, 'w': 1, 'h': 1, 'cells': {'$base64': 'Ag=='}}, " VIEW,
     .add = NULL},
    {"scenery", TILED,
     "'op': 'scenery', 'wait_ms': 50000, 'format': 'png', 'pickable': true, 'want_tiles': [2], "
     "'blocked_by': 'ground', " VIEW,
     .add = NULL},
    {"scenery with moves", PEOPLED,
     "'op': 'scenery', 'wait_ms': 50000, 'want_images': ['dot'], 'moves': [['a', 7, 3]], " VIEW,
     .reply_varies = true, .may_be_made = true},
    {"a web map's tile", TILED, "'op': 'picture', 'path': 'm/tiles/6/0/0.png'", .add = NULL},
};

static void every_operation_has_a_scenario(void **state) {
    (void)state;
    for (const struct operation *operation = operations; operation->name; operation++) {
        bool has_one = false;
        for (size_t i = 0; i < COUNT_OF(scenarios); i++)
            has_one |= names_operation(scenarios[i].fields, operation->name);
        if (!has_one)
            fail_msg("no allocation of %s is made to fail", operation->name);
    }
}

static bool attach_picture(struct task *task, void *result) {
    call_attach(call_of(task), "pixels", ((struct picture_result *)result)->bytes);
    return true;
}

/* The steps behind HTTP's pictures, as an operation, since this service has no sockets. */
static bool op_picture(struct call *call) {
    struct task *task = &call->task;
    struct picture_request *request = task_new_state(task, sizeof *request, NULL);
    struct picture_result *result = task_new_state(task, sizeof *result, NULL);
    return request && result &&
           parse_picture_url(task, field_text(call->request, "path"), text_of("hide=sign"),
                             &request->render) &&
           engine_picture(task, request, result) &&
           task_add(task, ON_FRAME_THREAD, attach_picture, result);
}

static void write_maps(void) {
    write_plain_png(scratch_path("art.png"), 128, 32, 0xff4080c0);
    write_text(scratch_path("set.tsx"),
               "<tileset tilewidth='64' tileheight='32'><image source='art.png'/>"
               "<tile id='0'><properties><property name='cost' type='int' value='3'/></properties>"
               "<animation><frame tileid='0' duration='9'/><frame tileid='1' duration='9'/>"
               "</animation></tile></tileset>");
    write_text(
        scratch_path("rich.tmx"),
        "<map orientation='isometric' width='6' height='3' tilewidth='64' tileheight='32'>"
        "<properties><property name='title' value='Rich'/></properties>"
        "<tileset firstgid='1' source='set.tsx'/><group name='all'>"
        "<layer name='ground' width='6' height='3'><data encoding='csv'>"
        "1,2,1,2,1,2,2,1,2,1,2,1,1,2,1,2,1,2</data></layer>"
        "<imagelayer name='sign' offsetx='200'><image source='art.png'/></imagelayer></group>"
        "<objectgroup name='things'><properties>"
        "<property name='sorted' type='bool' value='true'/></properties>"
        "<object id='1' name='crate' gid='2' x='190' y='70' width='30' height='30'/>"
        "</objectgroup></map>");
    FILE *file = fopen(scratch_path("plain.tmj"), "w");
    const uint32_t cells[18] = {1, 2, [16] = 2, 1};
    struct map_syntax syntax = {.json = true, CELLS_ZLIB};
    fputs("{\"orientation\": \"isometric\", \"width\": 6, \"height\": 3, \"tilewidth\": 64, "
          "\"tileheight\": 32, \"tilesets\": [{\"firstgid\": 1, \"source\": \"set.tsx\"}], "
          "\"layers\": [{\"type\": \"tilelayer\", \"width\": 6, \"height\": 3, ",
          file);
    write_encoding(file, syntax);
    fputs("\"data\": ", file);
    write_cells(file, cells, COUNT_OF(cells), syntax);
    fputs("}]}", file);
    fclose(file);
}

static struct party *prepare(enum ground ground) {
    struct party *party = party_start((struct service_options){
        .engine = {.maps_folder = scratch_folder(), .block_bytes = 1 << 20}});
    struct peer *peer = &party->a;
    party->local.service->epoch = 1; /* so that replies can be compared */
    if (ground == MEADOW || ground == PEOPLED)
        put_meadow(peer, "m", 18);
    if (ground == WORLD)
        peer_call(peer, "{'op': 'put_map', 'map': 'm', 'generate': {'seed': 3}}");
    if (ground == TILED)
        peer_call(peer, "{'op': 'load_map', 'map': 'm', 'file': 'rich.tmx'}");
    if (ground == PEOPLED) {
        add_pixel(peer_begin(peer, "{'op': 'put_image', 'map': 'm', 'image': 'dot'}"));
        assert_succeeded(peer_send(peer));
        peer_call(peer, "{'op': 'put_sprites', 'map': 'm', 'sprites': [{'id': 'a', 'x': 6, 'y': 2, "
                        "'tile': 2}, {'id': 1, 'x': 5, 'y': 2, 'image': 'dot'}]}");
    }
    /* So that the request must make its own call. */
    call_free_spares(party->local.service);
    draw_list_pool_finish(&party->local.service->engine.draw_lists);
    return party;
}

/* A PNG counts by its pixels, since equal pictures need not compress to equal bytes. */
static uint64_t hash_content(const char *bytes, size_t size, uint64_t hash) {
    if (size < 4 || memcmp(bytes, "\x89PNG", 4))
        return XXH3_64bits_withSeed(bytes, size, hash);
    struct image image;
    struct fault fault;
    assert_ok(decode_image(bytes, size, 1 << 20, &image, &fault), fault);
    for (int32_t y = 0; y < image.h; y++)
        hash = XXH3_64bits_withSeed(image_row(&image, y), (size_t)image.w * sizeof(uint32_t), hash);
    image_finish(&image);
    return hash;
}

static uint64_t hash_value(const wire_value *value, uint64_t hash) {
    hash = XXH3_64bits_withSeed(&value->type, sizeof value->type, hash);
    switch (value->type) {
    case MSGPACK_OBJECT_NIL:
        return hash;
    case MSGPACK_OBJECT_BOOLEAN:
        return hash + value->via.boolean;
    case MSGPACK_OBJECT_STR:
        return hash_content(value->via.str.ptr, value->via.str.size, hash);
    case MSGPACK_OBJECT_BIN:
        return hash_content(value->via.bin.ptr, value->via.bin.size, hash);
    case MSGPACK_OBJECT_ARRAY:
        for (uint32_t i = 0; i < value->via.array.size; i++)
            hash = hash_value(&value->via.array.ptr[i], hash);
        return hash + value->via.array.size;
    case MSGPACK_OBJECT_MAP:
        for (uint32_t i = 0; i < value->via.map.size; i++) {
            const msgpack_object_kv *member = &value->via.map.ptr[i];
            hash = hash_value(&member->val, hash_value(&member->key, hash));
        }
        return hash + value->via.map.size;
    default: /* any kind of number fills these 64 bits */
        return XXH3_64bits_withSeed(&value->via.u64, sizeof value->via.u64, hash);
    }
}

static uint64_t hash_reply(struct peer *peer) {
    return hash_value(peer_await(peer), 0);
}

/* Whether the map exists, its revision, and its pixels with its sprites. */
static uint64_t hash_map(struct peer *peer) {
    peer_try(peer, "{'op': 'render', 'map': 'm', " VIEW "}");
    return hash_reply(peer);
}

/* False if it was refused, or if the connection would have been closed. */
static bool attempt(struct peer *peer, const struct scenario *scenario, long nth) {
    struct wire_writer *request = peer_begin(peer, "{'map': 'm', %s}", scenario->fields);
    if (scenario->add)
        scenario->add(request);
    static const struct operation pictures[] = {{"picture", op_picture, OP_READS}, {0}};
    if (names_operation(scenario->fields, "picture"))
        peer->local->service->operations = pictures;
    allocations = 0;
    doomed = nth;
    peer_post(peer);
    local_await(peer->local, &peer->exchange);
    peer->local->service->operations = operations;
    doomed = allocations >= nth ? -1 : 0;
    if (nth && !peer->exchange.size)
        return false;
    const wire_value *reply = peer_await(peer);
    if (!nth || field_bool(reply, "ok"))
        return assert_succeeded(reply) != NULL;
    assert_refused(reply, "no_memory", "memory");
    return false;
}

static void every_allocation_may_fail(void **state) {
    const struct scenario *scenario = *state;
    struct party *party = prepare(scenario->ground);
    uint64_t before = hash_map(&party->b);
    attempt(&party->a, scenario, 0);
    uint64_t reply = hash_reply(&party->a), after = hash_map(&party->b);
    party_end(party);

    int descriptors = open_descriptors(getpid()), refusals = 0;
    bool reached = true;
    for (long nth = 1; reached; nth += STRIDE) {
        party = prepare(scenario->ground);
        bool succeeded = attempt(&party->a, scenario, nth);
        reached = doomed;
        if (!succeeded) {
            uint64_t now = hash_map(&party->b);
            if (now != before && !(scenario->may_be_made && now == after))
                fail_msg("the map changed when allocation %ld failed", nth);
            attempt(&party->a, scenario, 0);
            refusals++;
        }
        if ((!scenario->reply_varies && hash_reply(&party->a) != reply) ||
            hash_map(&party->b) != after)
            fail_msg("the result is wrong after allocation %ld failed", nth);
        party_end(party);
    }
    assert_true(refusals > 3 / STRIDE);
    assert_int_equal(open_descriptors(getpid()), descriptors);
}

void __wrap_supervisor_ready(struct supervisor *supervisor, uv_loop_t *loop);
void __wrap_supervisor_ready(struct supervisor *supervisor, uv_loop_t *loop) {
    (void)supervisor;
    uv_stop(loop);
}

/* `isobake serve` in this process. It stops as soon as it is ready. */
static int start_daemon(long nth, const char *log) {
    char listen[256], map[256];
    snprintf(listen, sizeof listen, "--listen=ipc://%s", scratch_path("socket"));
    snprintf(map, sizeof map, "%s", scratch_path("plain.tmj"));
    char *words[] = {"serve",
                     map,
                     "--watch",
                     "--workers=1",
                     "--generate=1",
                     "--block-mb=1",
                     listen,
                     "--listen=ws://127.0.0.1:0",
                     NULL};
    int out = dup(STDOUT_FILENO), err = dup(STDERR_FILENO), file = creat(log, 0600);
    fflush(stdout);
    dup2(file, STDOUT_FILENO);
    dup2(file, STDERR_FILENO);
    allocations = 0;
    doomed = nth;
    int status = serve_command.run(COUNT_OF(words) - 1, words);
    doomed = 0;
    dup2(out, STDOUT_FILENO);
    dup2(err, STDERR_FILENO);
    close(out);
    close(err);
    close(file);
    signal(SIGINT, SIG_DFL);
    signal(SIGTERM, SIG_DFL);
    return status;
}

static void every_allocation_of_the_start_may_fail(void **state) {
    (void)state;
    const char *log = scratch_path("log"), *socket = scratch_path("socket");
    assert_int_equal(start_daemon(0, log), EXIT_SUCCESS);
    long count = allocations, refusals = 0;
    int descriptors = open_descriptors(getpid());
    for (long nth = 1; nth <= count; nth += STRIDE) {
        if (start_daemon(nth, log) != EXIT_SUCCESS) {
            char *said = file_contents(log, NULL);
            assert_contains(said, "memory");
            free(said);
            refusals++;
        }
        assert_int_equal(access(socket, F_OK), -1);
    }
    assert_true(refusals > count / 2 / STRIDE);
    assert_int_equal(open_descriptors(getpid()), descriptors);
}

/* The allocations of one request, with the bakes ahead that it orders. */
static long count_allocations(struct peer *peer) {
    allocations = 0;
    peer_post(peer);
    local_await(peer->local, &peer->exchange);
    local_settle(peer->local);
    return allocations - 1; /* local_settle() makes one */
}

static void the_frame_path_allocates_nothing_in_steady_state(void **state) {
    enum { STEPS = 24, WARM_LAPS = 3 };
    struct party *party = party_start((struct service_options){.engine = {.cache_bytes = 4 << 20}});
    struct peer *peer = &party->a;
    struct hoard hoard = {0};
    put_meadow(peer, "m", 48);
    add_sprites(peer_begin(peer, "{'op': 'put_sprites', 'map': 'm'}"), 1000);
    assert_succeeded(peer_send(peer));
    long warming = 0, steady = 0;
    int64_t evictions = 0;
    for (int lap = 0; lap <= WARM_LAPS; lap++) {
        evictions = peer_stat(peer, "evictions");
        for (int step = 0; step < STEPS; step++) {
            int x = 2 * (step < STEPS - 2 ? step : STEPS - 2); /* it rests at the end */
            peer_begin(
                peer,
                "{'map': 'm', 'camera': {'x': %d, 'y': 20}, 'viewport': {'w': 300, 'h': 200}, "
                "'wait_ms': 50000, 'blocks': true, 'moves': [[7, %d, 20]], %s}",
                x, x, (const char *)*state);
            hoard_name(&hoard, &peer->request);
            *(lap < WARM_LAPS ? &warming : &steady) += count_allocations(peer);
            const wire_value *reply = assert_succeeded(peer_await(peer));
            if (strstr(*state, "keeps"))
                hoard_take(&hoard, reply);
        }
    }
    assert_true(warming > 0);
    assert_int_equal(steady, 0);
    assert_true(strstr(*state, "keeps") || peer_stat(peer, "evictions") > evictions);
    hoard_finish(&hoard);
    party_end(party);
}

#define STEADY(name, fields)                                                                       \
    { "steady " name, the_frame_path_allocates_nothing_in_steady_state, .initial_state = (fields) }

int main(void) {
    static const struct CMUnitTest others[] = {
        cmocka_unit_test(every_operation_has_a_scenario),
        cmocka_unit_test(every_allocation_of_the_start_may_fail),
        STEADY("frames", "'op': 'frame'"),
        STEADY("frames that the client keeps", "'op': 'frame', 'keeps': true"),
        STEADY("frames in shared memory", "'op': 'frame', 'shm': {}"),
        STEADY("renders", "'op': 'render'"),
        STEADY("renders with actors and light",
               "'op': 'render', 'actors': [{'id': 1, 'x': 20, 'y': 20, 'tile': 2}], "
               "'light': {'sources': [{'x': 20, 'y': 20, 'radius': 9}]}"),
    };
    struct CMUnitTest tests[COUNT_OF(scenarios) + COUNT_OF(others)];
    for (size_t i = 0; i < COUNT_OF(scenarios); i++)
        tests[i] = (struct CMUnitTest){scenarios[i].name, every_allocation_may_fail,
                                       .initial_state = (void *)&scenarios[i]};
    memcpy(tests + COUNT_OF(scenarios), others, sizeof others);
    write_maps();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
