/* A large map that keeps changing, seen from afar. These count chunks, jobs and bytes. */
#include "faults/requests.h"

#include "engine/map/decal_index.h"
#include "support/stitch.h"
#include "support/waiting.h"

enum { SIDE = 200, WALL = 14, W = 700, H = 380, MAX_CHUNKS = 4 };

/* Four chunks of level 4, or two on the stored map. */
#define FAR                                                                                        \
    "'map': 'm', 'camera': {'x': 100, 'y': 100, 'zoom': 0.0625}, 'viewport': {'w': 700, 'h': 380}"
#define NO_WAIT "'wait_ms': 0, 'stand_ins': 'at_deadline'"

static struct hoard hoard;
static struct random dice;

static void set_tile(struct peer *peer, int x, int y, int tile) {
    peer_call(peer, "{'op': 'set_tiles', 'map': 'm', 'tiles': [[%d, %d, %d]]}", x, y, tile);
}

static int start(void **state) {
    struct party *party = *state = party_start((struct service_options){0});
    put_meadow(&party->a, "m", SIDE);
    set_tile(&party->a, 0, 0, WALL);
    dice = (struct random){1};
    return 0;
}

static int end(void **state) {
    party_end(*state);
    hoard_finish(&hoard);
    hoard = (struct hoard){0};
    return 0;
}

static void scatter(struct peer *peer, int count) {
    struct wire_writer *request = peer_begin(peer, "{'op': 'set_tiles', 'map': 'm'}");
    wire_open_array(request, "tiles");
    for (int i = 0; i < count; i++) {
        wire_open_array(request, NULL);
        wire_put_int(request, NULL, random_int(&dice, 0, SIDE - 1));
        wire_put_int(request, NULL, random_int(&dice, 0, SIDE - 1));
        wire_put_int(request, NULL, WALL);
        wire_close(request);
    }
    wire_close(request);
    assert_succeeded(peer_send(peer));
}

static const wire_value *far_frame(struct peer *peer, const char *fields) {
    hoard_name(&hoard, peer_begin(peer, "{'op': 'frame', " FAR ", %s}", fields));
    const wire_value *reply = assert_succeeded(peer_send(peer));
    hoard_take(&hoard, reply);
    return reply;
}

static size_t chunks_with(const wire_value *reply, const char *key) {
    struct wire_list chunks = field_list(reply, "chunks");
    size_t count = 0;
    for (size_t i = 0; i < chunks.count; i++)
        count += wire_find(&chunks.items[i], key) != NULL;
    return count;
}

static int64_t stamp_at(const wire_value *reply, size_t index) {
    return field_int(&field_list(reply, "chunks").items[index], "stamp");
}

static int64_t whole_bakes(struct peer *peer) {
    return peer_stat(peer, "bakes") - peer_stat(peer, "patches");
}

/* It turns the loop, since a request takes a few turns to find its stamps. */
static bool has_queued_jobs(struct party *party) {
    uv_run(&party->local.loop, UV_RUN_NOWAIT);
    return peer_stat(&party->b, "queued") > 0;
}

static void assert_ends_exact(struct party *party) {
    local_settle(&party->local);
    const wire_value *reply = far_frame(&party->a, "'wait_ms': 50000");
    assert_true(field_bool(reply, "complete"));
    assert_int_equal(chunks_with(reply, "stand_in"), 0);
    struct image shown = hoard_stitch(&hoard, reply, W, H);
    struct image fresh = peer_render(&party->b, "{" FAR ", 'fresh': true}");
    assert_same_picture(&shown, &fresh);
    image_finish(&shown);
    image_finish(&fresh);
}

static void a_slow_bake_outlives_the_edits_that_come_meanwhile(void **state) {
    struct party *party = *state;
    struct blockade *blockade = local_hold_workers(&party->local);
    size_t chunks = 0;
    for (int frame = 0; frame < 30; frame++) {
        scatter(&party->b, 10);
        chunks = chunks_with(far_frame(&party->a, "'wait_ms': 0"), "pending");
        assert_int_equal(peer_stat(&party->a, "queued"), chunks);
    }
    local_free_workers(&party->local, blockade);
    assert_ends_exact(party);
    assert_int_equal(whole_bakes(&party->a), chunks);
    assert_int_equal(peer_stat(&party->a, "patches"), chunks);
    assert_int_equal(peer_stat(&party->a, "previews"), 0);
}

/* No stamp lasts for two frames, and the client never waits, so it never gets a current picture. */
static void every_chunk_follows_edits_that_never_stop(void **state) {
    struct party *party = *state;
    size_t chunks = chunks_with(far_frame(&party->a, "'wait_ms': 50000"), "pixels");
    int64_t promised[MAX_CHUNKS] = {0};
    for (int round = 0; round < 6; round++) {
        scatter(&party->b, 40);
        const wire_value *reply = far_frame(&party->a, NO_WAIT);
        assert_false(field_bool(reply, "complete"));
        assert_int_equal(chunks_with(reply, "stand_in"), round ? chunks : 0);
        assert_int_equal(chunks_with(reply, "fallback"), round ? 0 : chunks);
        for (size_t i = 0; round && i < chunks; i++)
            assert_int_equal(stamp_at(reply, i), promised[i]);

        reply = peer_call(&party->c, "{'op': 'frame', " FAR ", 'wait_ms': 50000}");
        for (size_t i = 0; i < chunks; i++)
            promised[i] = stamp_at(reply, i);
    }
    assert_ends_exact(party);
    assert_int_equal(whole_bakes(&party->a), chunks);
}

/* A client of release 0.1 takes any picture that is listed for the exact one. */
static void a_frame_has_stand_ins_only_on_request(void **state) {
    struct party *party = *state;
    size_t chunks = chunks_with(far_frame(&party->a, "'wait_ms': 50000"), "pixels");
    for (int round = 0; round < 2; round++) {
        scatter(&party->b, 40);
        const wire_value *reply = far_frame(&party->a, "'wait_ms': 0");
        assert_int_equal(chunks_with(reply, "pending") + chunks_with(reply, "pixels"), chunks);
        assert_int_equal(chunks_with(reply, "stand_in"), 0);
        peer_call(&party->c, "{'op': 'frame', " FAR ", 'wait_ms': 50000}");
    }
    peer_ask(&party->a, "{'op': 'frame', " FAR ", 'stand_ins': 'soon'}");
    assert_refused(peer_await(&party->a), "bad_request", "not never, at_deadline or at_once");
}

/* Every frame finds new stamps. On a slow machine a patch may miss its frame, so it has many. */
static void a_client_without_stand_ins_still_gets_every_chunk(void **state) {
    struct party *party = *state;
    int frames = 0;
    do {
        assert_true(++frames < 90);
        local_settle(&party->local);
        set_tile(&party->b, 150, frames, WALL);
        set_tile(&party->b, frames, 150, WALL);
    } while (!field_bool(far_frame(&party->a, "'wait_ms': 0"), "complete"));
    assert_ends_exact(party);
}

/* Only a frame's wait for an overdue chunk has an end. */
static void a_render_waits_for_an_overdue_chunk(void **state) {
    struct party *party = *state;
    far_frame(&party->a, "'wait_ms': 50000");
    local_settle(&party->local);
    struct blockade *blockade = local_hold_workers(&party->local);
    set_tile(&party->b, 100, 90, WALL);
    assert_false(field_bool(far_frame(&party->a, "'wait_ms': 0"), "complete"));
    local_free_workers(&party->local, blockade);
    local_settle(&party->local);

    blockade = local_hold_workers(&party->local);
    set_tile(&party->b, 100, 91, WALL);
    peer_ask(&party->a, "{'op': 'render', " FAR "}");
    assert_eventually(has_queued_jobs(party));
    local_free_workers(&party->local, blockade);
    struct text shown = field_text(assert_succeeded(peer_await(&party->a)), "pixels");
    struct image fresh = peer_render(&party->b, "{" FAR ", 'fresh': true}");
    assert_memory_equal(shown.bytes, fresh.pixels, shown.size);
    image_finish(&fresh);
}

static void scattered_tiles_are_patched_one_by_one(void **state) {
    struct party *party = *state;
    size_t chunks = chunks_with(far_frame(&party->a, "'wait_ms': 50000"), "pixels");
    int64_t before = peer_stat(&party->a, "slices");
    assert_true(before >= 128 * (int64_t)chunks);
    scatter(&party->b, 10);
    assert_ends_exact(party);
    assert_in_range(peer_stat(&party->a, "slices") - before, 1, chunks + 1);
}

static void encoded_chunks_are_patched(void **state) {
    struct party *party = *state;
    const char *request = "{'op': 'frame', " FAR ", 'wait_ms': 50000, 'format': 'lz4'}";
    size_t chunks = chunks_with(peer_call(&party->c, "%s", request), "pixels");
    for (int edit = 1; edit <= 3; edit++) {
        set_tile(&party->b, 150, edit * 9, 16);
        peer_call(&party->c, "%s", request);
        assert_int_equal(peer_stat(&party->a, "patches"), edit);
        assert_int_equal(peer_stat(&party->a, "encodes"), chunks + (size_t)edit);
    }
    assert_ends_exact(party);
    assert_int_equal(whole_bakes(&party->a), chunks);
}

static void overviews_of_a_generated_world_are_patched(void **state) {
    struct party *party = *state;
    peer_call(&party->a, "{'op': 'put_map', 'map': 'm', 'generate': {'seed': 5}}");
    far_frame(&party->a, "'wait_ms': 50000");
    int64_t whole = whole_bakes(&party->a);
    for (int edit = 0; edit < 4; edit++) {
        scatter(&party->b, 2);
        /* Some lie on the border between two chunks. */
        peer_call(&party->b, "{'op': 'set_heights', 'map': 'm', 'heights': [[%d, 90, %d]]}",
                  88 + edit, edit % 2 ? 900 : -400);
        assert_ends_exact(party);
    }
    assert_true(peer_stat(&party->a, "patches") >= 4);
    assert_int_equal(whole_bakes(&party->a), whole);
}

/* Patches of patches, undone edits and evictions, while two formats share the raw pictures. */
static void a_small_cache_stays_right_under_mixed_clients(void **state) {
    party_end(*state);
    struct party *party = *state =
        party_start((struct service_options){.engine.cache_bytes = 3 << 20});
    put_meadow(&party->a, "m", SIDE);
    for (int step = 1; step <= 120; step++) {
        int x = 90 + 5 * random_int(&dice, 0, 3);
        set_tile(&party->b, x, 100, random_int(&dice, 0, 1) ? WALL : 0);
        if (random_int(&dice, 0, 1))
            far_frame(&party->a, NO_WAIT);
        peer_call(&party->c,
                  "{'op': 'frame', 'map': 'm', 'camera': {'x': 100, 'y': 100, 'zoom': %g}, "
                  "'viewport': {'w': 9, 'h': 9}, 'format': 'lz4', 'wait_ms': %d, "
                  "'stand_ins': 'at_deadline'}",
                  step / 20 % 3 ? 0.0625 : 0.5, random_int(&dice, 0, 2));
        if (step % 40 == 0)
            assert_ends_exact(party);
    }
    peer_rejoin(&party->c);
    local_settle(&party->local);
    assert_int_equal(peer_stat(&party->a, "overflow_bytes"), 0);
}

static int64_t channel_sum(const struct image *image, int shift) {
    int64_t sum = 0;
    for (int32_t i = 0; i < image->w * image->h; i++)
        sum += image->pixels[i] >> shift & 0xff;
    return sum;
}

struct pause {
    struct job job;
    int turns_left;
    uv_sem_t over;
};

static void wait_for_the_test(struct job *job, struct worker *worker) {
    struct pause *pause = container_of(job, struct pause, job);
    (void)worker;
    job->has_more = pause->turns_left-- > 0;
    if (!job->has_more)
        uv_sem_wait(&pause->over);
}

static void end_pause(struct job *job) {
    uv_sem_destroy(&container_of(job, struct pause, job)->over);
}

/* The worker stops once each job that the frame orders has had a few slices. */
static void a_preview_comes_first_and_resembles_the_picture(void **state) {
    struct party *party = *state;
    struct pause pause = {.job = {.run = wait_for_the_test, .done = end_pause}, .turns_left = 8};
    struct blockade *blockade = local_hold_workers(&party->local);
    peer_ask(&party->a, "{'op': 'frame', " FAR ", 'wait_ms': 50000, 'stand_ins': 'at_once'}");
    assert_eventually(has_queued_jobs(party));
    assert_int_equal(uv_sem_init(&pause.over, 0), 0);
    assert_true(thread_pool_submit(party->local.service->engine.bakes.pool, &pause.job,
                                   PRIORITY_NOW, MAX_CHUNKS));
    local_free_workers(&party->local, blockade);
    const wire_value *reply = assert_succeeded(peer_await(&party->a));
    int64_t bakes = peer_stat(&party->b, "bakes"), stamp = stamp_at(reply, 0);
    uv_sem_post(&pause.over);
    assert_int_equal(bakes, 0);
    assert_false(field_bool(reply, "complete"));
    assert_int_equal(chunks_with(reply, "stand_in"), hoard_take(&hoard, reply));
    assert_int_equal(chunks_with(reply, "pending"), 0);
    struct image preview = hoard_stitch(&hoard, reply, W, H);

    assert_ends_exact(party);
    reply = far_frame(&party->a, "'wait_ms': 0");
    assert_int_not_equal(stamp_at(reply, 0), stamp);
    struct image exact = hoard_stitch(&hoard, reply, W, H);
    for (int shift = 0; shift < 32; shift += 8)
        assert_in_range(100 * channel_sum(&preview, shift) / channel_sum(&exact, shift), 95, 105);
    image_finish(&preview);
    image_finish(&exact);
}

static void undone_edits_of_a_generated_world_are_freed(void **state) {
    struct party *party = *state;
    enum { EDITS = 200 };
    int64_t former[EDITS];
    peer_call(&party->a, "{'op': 'put_map', 'map': 'm', 'generate': {'seed': 5}}");
    int64_t clean = 0;
    for (int round = 0; round < 2; round++) { /* the first paints the art of the tiles */
        clean = peer_stat(&party->a, "map_bytes");
        for (int i = 0; i < EDITS; i++) {
            const wire_value *reply = peer_call(
                &party->a, "{'op': 'get_tiles', 'map': 'm', 'x': %d, 'y': %d}", i * 97, i * -31);
            former[i] = field_list(reply, "tiles").items[0].via.i64;
            set_tile(&party->a, i * 97, i * -31, WALL);
        }
        assert_true(peer_stat(&party->a, "map_bytes") > clean + EDITS * INT64_C(2048));
        for (int i = 0; i < EDITS; i++)
            set_tile(&party->a, i * 97, i * -31, (int)former[i]);
    }
    assert_int_equal(peer_stat(&party->a, "map_bytes"), clean);

    /* Nor does an edit leave its generated block in the cache. */
    int64_t cached = peer_stat(&party->a, "block_bytes");
    set_tile(&party->a, -5000, 5000, WALL);
    assert_int_equal(peer_stat(&party->a, "block_bytes"), cached);
}

enum { OBJECTS = 100000, WORLD = 32768 };

static struct box box_of_object(const void *context, size_t number) {
    int64_t x = (int64_t)(hash_mix(number) % WORLD), y = (int64_t)(hash_mix(~number) % WORLD);
    (void)context;
    return number % 1000 ? (struct box){x, y, x + 64, y + 96} : (struct box){0};
}

struct visits {
    struct box box;
    size_t count, meeting, next;
};

static void count_visit(size_t number, void *context) {
    struct visits *visits = context;
    assert_true(number >= visits->next);
    visits->next = number + 1;
    visits->count++;
    visits->meeting += box_meets(box_of_object(NULL, number), visits->box);
}

static void a_search_follows_the_objects_in_view(void **state) {
    (void)state;
    struct decal_index *index = decal_index_create(OBJECTS, box_of_object, NULL);
    for (int i = 0; i < 16; i++) {
        int64_t x = random_int(&dice, -500, WORLD), y = random_int(&dice, -500, WORLD);
        struct visits visits = {.box = {x, y, x + (512 << i % 5), y + (512 << i % 5)}};
        size_t meeting = 0;
        decal_index_search(index, visits.box, count_visit, &visits);
        for (size_t number = 0; number < OBJECTS; number++)
            meeting += box_meets(box_of_object(NULL, number), visits.box);
        assert_int_equal(visits.meeting, meeting);
        assert_in_range(visits.count, meeting, 2 * meeting + 100);
    }
    decal_index_destroy(index);
}

#define with_party(test) cmocka_unit_test_setup_teardown(test, start, end)

int main(void) {
    const struct CMUnitTest tests[] = {
        with_party(a_slow_bake_outlives_the_edits_that_come_meanwhile),
        with_party(every_chunk_follows_edits_that_never_stop),
        with_party(a_frame_has_stand_ins_only_on_request),
        with_party(a_client_without_stand_ins_still_gets_every_chunk),
        with_party(a_render_waits_for_an_overdue_chunk),
        with_party(scattered_tiles_are_patched_one_by_one),
        with_party(encoded_chunks_are_patched),
        with_party(overviews_of_a_generated_world_are_patched),
        with_party(a_small_cache_stays_right_under_mixed_clients),
        with_party(a_preview_comes_first_and_resembles_the_picture),
        with_party(undone_edits_of_a_generated_world_are_freed),
        cmocka_unit_test(a_search_follows_the_objects_in_view),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
