/* From the bytes of `frame` replies to what a game draws. */
#include "support/testing.h"

#include "client/frame_builder.h"
#include "wire/writer.h"

enum { CHUNK_BYTES = ISOBAKE_CHUNK_SIZE * ISOBAKE_CHUNK_SIZE * 4 };

struct sent_chunk {
    int64_t stamp;
    bool pixels;
    int64_t fallback;
};

static struct frame_builder builder;
static struct wire_writer out;
static struct wire_parser parser;
static struct fault fault;
static const isobake_frame *const frame = &builder.shown.frame;
static struct {
    int uploads, releases;
    uint64_t last_released;
    bool refuses;
} game;

static bool upload(void *context, isobake_picture *picture) {
    (void)context;
    game.uploads += !game.refuses;
    picture->texture.id = picture->pixels_size ? *(const uint8_t *)picture->pixels : 0;
    return !game.refuses;
}

static void release(void *context, isobake_picture *picture) {
    (void)context;
    game.releases++;
    game.last_released = picture->texture.id;
}

static int start(void **state) {
    (void)state;
    memset(&game, 0, sizeof game);
    frame_builder_init(
        &builder,
        &(isobake_options){.upload = upload, .release = release, .cache_bytes = 3 * CHUNK_BYTES});
    return 0;
}

static int stop(void **state) {
    (void)state;
    frame_builder_finish(&builder);
    wire_writer_finish(&out);
    wire_parser_finish(&parser);
    return game.uploads != game.releases;
}

static void put_ints(const char *const *keys, const int64_t *values) {
    while (*keys)
        wire_put_int(&out, *keys++, *values++);
}

/* A row of chunks, whose pixels are their stamp in every byte. PNG pictures are one byte long. */
static void write_reply(const struct sent_chunk *chunks, bool as_png) {
    static uint8_t pixels[CHUNK_BYTES];
    wire_writer_reset(&out);
    wire_open_map(&out, NULL);
    wire_put_bool(&out, "ok", true);
    put_ints((const char *[]){"epoch", "revision", NULL}, (int64_t[]){1, 9});
    wire_put_bool(&out, "complete", true);
    wire_put_string(&out, "format", as_png ? "png" : "rgba");
    wire_open_array(&out, "blocks");
    wire_put_pair(&out, NULL, 3, -4);
    wire_close(&out);
    wire_open_array(&out, "chunks");
    for (int64_t i = 0; chunks[i].stamp; i++) {
        wire_open_map(&out, NULL);
        put_ints((const char *[]){"cx", "cy", "level", "x", "y", "w", "h", "stamp", NULL},
                 (int64_t[]){i, 0, 0, i * 512, 0, 512, 512, chunks[i].stamp});
        size_t size = as_png ? 1 : sizeof pixels;
        if (chunks[i].pixels)
            wire_put_bin(&out, "pixels", memset(pixels, (int)chunks[i].stamp, size), size);
        if (chunks[i].fallback) {
            wire_open_map(&out, "fallback");
            put_ints((const char *[]){"stamp", "sx", "sy", "sw", "sh", NULL},
                     (int64_t[]){chunks[i].fallback, 256, 0, 256, 256});
            wire_close(&out);
        }
        wire_close(&out);
    }
    wire_close(&out);
    wire_close(&out);
}

static bool show_written(void) {
    struct reply reply;
    return reply_open(&reply, &parser, (isobake_bytes){out.bytes, out.size}, &fault) &&
           frame_builder_show(&builder, &reply, &fault);
}

#define SHOW(...) (write_reply((struct sent_chunk[]){__VA_ARGS__, {0}}, false), show_written())
#define NEW(n)                                                                                     \
    { .stamp = (n), .pixels = true }
#define NAMED(n)                                                                                   \
    { .stamp = (n) }

static void assert_textures(const char *expected) {
    char found[16] = "", *at = found;
    for (const isobake_blit *blit = frame->blits; blit; blit = blit->next)
        *at++ = (char)('0' + blit->picture->texture.id);
    assert_string_equal(found, expected);
    assert_int_equal(frame->blit_count, strlen(expected));
}

static void each_picture_is_uploaded_once(void **state) {
    (void)state;
    assert_ok(SHOW(NEW(2), NAMED(2), NEW(1)), fault);
    assert_textures("221");
    assert_ok(SHOW(NAMED(1), NEW(2)), fault);
    assert_textures("12");
    assert_int_equal(game.uploads, 2);
    assert_true(frame->complete);
    assert_null(frame->blits->picture->pixels);
    assert_int_equal(frame->blocks[0].y, -4);
}

static void the_budget_evicts_the_oldest_and_never_the_frame(void **state) {
    (void)state;
    assert_ok(SHOW(NEW(1), NEW(2), NEW(3)) && SHOW(NAMED(1), NAMED(3)) && SHOW(NAMED(3)), fault);
    assert_ok(SHOW(NEW(4)), fault);
    assert_int_equal(game.last_released, 2);
    /* 1 is the oldest, but is named after the new ones. */
    assert_ok(SHOW(NEW(5), NEW(6), NEW(7), NEW(8), NAMED(1)), fault);
    assert_textures("56781");
    assert_ok(SHOW(NAMED(8)), fault);
    assert_int_equal(game.uploads - game.releases, 3);
}

static void a_pending_chunk_shows_its_fallback(void **state) {
    (void)state;
    assert_ok(SHOW(NEW(1)), fault);
    assert_ok(SHOW(NEW(2), NEW(3), NEW(4), {5, .fallback = 1}, {6, .fallback = 9}, NAMED(7)),
              fault);
    assert_textures("2341");
    const isobake_blit *blit = frame->blits->next->next->next;
    assert_true(blit->stand_in);
    assert_memory_equal(&blit->source, (&(isobake_area){256, 0, 256, 256}), sizeof blit->source);
    assert_false(frame->complete);
}

static void a_refused_upload_is_not_held(void **state) {
    (void)state;
    assert_ok(SHOW(NEW(1)), fault);
    game.refuses = true;
    assert_false(SHOW(NAMED(1), NEW(2)));
    assert_textures("1");
    assert_false(frame->complete);
    assert_null(picture_cache_use(&builder.cache, 2));
}

static void chunks_follow_the_camera_between_replies(void **state) {
    (void)state;
    assert_ok(SHOW(NEW(1), NEW(2), NEW(3)), fault);
    /* World (640, 320) at zoom 0.75 lies at (480, 240), so the viewport begins at (430, 140). */
    frame_builder_place(&builder,
                        &(isobake_view){.x = 20, .zoom = 0.75, .width = 100, .height = 200});
    assert_textures("2");
    assert_memory_equal(&frame->blits->target, (&(isobake_area){-46, -140, 384, 384}),
                        sizeof(isobake_area));
    frame_builder_place(&builder,
                        &(isobake_view){.x = 1e308, .y = -1e308, .width = 100, .height = 200});
    assert_textures("");
}

static void a_damaged_reply_is_refused_whole_or_stays_within_its_pictures(void **state) {
    (void)state;
    struct random random = {7};
    int refused = 0;
    for (int i = 0; i < 20000; i++) {
        write_reply((struct sent_chunk[]){NEW(1 + i % 5), {9, .fallback = 1}, {0}}, true);
        for (int n = random_int(&random, 1, 3); n > 0; n--)
            out.bytes[random_int(&random, 0, (int)out.size - 1)] = (uint8_t)random_next(&random);
        const isobake_blit *before = frame->blits;
        int uploads = game.uploads;
        if (!show_written()) {
            assert_ptr_equal(frame->blits, before);
            assert_int_equal(game.uploads, uploads);
            refused++;
        }
        for (const isobake_blit *blit = frame->blits; blit; blit = blit->next) {
            assert_in_range(blit->source.x + blit->source.w, 1, blit->picture->w);
            assert_in_range(blit->source.y + blit->source.h, 1, blit->picture->h);
        }
    }
    assert_in_range(refused, 1000, 19900);
}

#define with_stage(test) cmocka_unit_test_setup_teardown(test, start, stop)

int main(void) {
    const struct CMUnitTest tests[] = {
        with_stage(each_picture_is_uploaded_once),
        with_stage(the_budget_evicts_the_oldest_and_never_the_frame),
        with_stage(a_pending_chunk_shows_its_fallback),
        with_stage(a_refused_upload_is_not_held),
        with_stage(chunks_follow_the_camera_between_replies),
        with_stage(a_damaged_reply_is_refused_whole_or_stays_within_its_pictures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
