/* The framing parsers, on streams that are cut at random. */
#include "daemon/net/framing.h"
#include "support/testing.h"

#include <string.h>

enum { CAPACITY = 1 << 20 };

typedef size_t parser(struct framing *, uint8_t *, size_t, struct fragment *);

struct bytes {
    uint8_t at[CAPACITY];
    size_t size;
};

static struct bytes stream, expected, transcript, pings;

static void add(struct bytes *to, const void *bytes, size_t size) {
    assert_true(to->size + size <= CAPACITY);
    memcpy(to->at + to->size, bytes, size);
    to->size += size;
}

static void add_number(struct bytes *to, uint64_t number, int size) {
    while (size--)
        to->at[to->size++] = (uint8_t)(number >> 8 * size);
}

/* Writes down every message with a '|' after it. False if the stream is broken. */
static bool parse_stream(parser *parse, struct random *random) {
    struct framing framing = {0};
    transcript.size = pings.size = 0;
    for (size_t at = 0; at < stream.size;) {
        size_t size = (size_t)random_int(random, 1, 1 << random_int(random, 0, 12));
        size = size < stream.size - at ? size : stream.size - at;
        struct fragment fragment;
        size_t used = parse(&framing, stream.at + at, size, &fragment);
        assert_in_range(used, 1, size);
        at += used;
        if (fragment.kind == FRAGMENT_INVALID)
            return false;
        if (fragment.kind == FRAGMENT_NONE)
            continue;
        struct bytes *to = fragment.kind == FRAGMENT_MESSAGE ? &transcript : &pings;
        add(to, fragment.bytes, fragment.size);
        add(to, fragment.kind == FRAGMENT_CLOSE ? "." : "|", fragment.last);
    }
    return true;
}

static void start_with(const char *greeting, size_t size) {
    stream.size = expected.size = 0;
    add(&stream, greeting, size);
    add(&expected, greeting, size);
    add(&expected, "|", 1);
}

static void add_payload(struct random *random, size_t size, const uint8_t mask[4]) {
    for (size_t i = 0; i < size; i++) {
        uint8_t byte = (uint8_t)random_next(random);
        add_number(&expected, byte, 1);
        add_number(&stream, byte ^ mask[i % 4], 1);
    }
}

static size_t random_size(struct random *random) {
    static const size_t edges[] = {0, 1, 125, 126, 127, 65535, 65536};
    int choice = random_int(random, 0, 20);
    return choice < 7 ? edges[choice] : (size_t)random_int(random, 0, 300);
}

static void assert_transcript(void) {
    assert_int_equal(transcript.size, expected.size);
    assert_memory_equal(transcript.at, expected.at, expected.size);
}

static void ipc_and_tcp_messages_survive_any_cut(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 100; seed++) {
        struct random random = {seed};
        bool ipc = seed % 2;
        start_with("\0SP\0\0\x30\0\0", 8);
        for (int i = 0; i < 8; i++) {
            size_t size = random_size(&random);
            add(&stream, "\1", ipc);
            add_number(&stream, size, 8);
            add_payload(&random, size, (uint8_t[4]){0});
            add(&expected, "|", 1);
        }
        assert_true(parse_stream(ipc ? ipc_parse : tcp_parse, &random));
        assert_transcript();
    }
}

static void add_frame(struct random *random, uint8_t first_byte) {
    size_t size = random_size(random);
    int extra = size < 126 ? 0 : size < 65536 ? 2 : 8;
    add_number(&stream, first_byte, 1);
    add_number(&stream, 0x80 | (extra == 0 ? size : extra == 2 ? 126 : 127), 1);
    add_number(&stream, size, extra);
    add_number(&stream, random_next(random), 4);
    add_payload(random, size, stream.at + stream.size - 4);
}

static void websocket_fragments_join_around_control_frames(void **state) {
    (void)state;
    static const char head[] = "GET / HTTP/1.1\r\nHost: a\r\n\r\n";
    for (uint64_t seed = 0; seed < 100; seed++) {
        struct random random = {seed};
        start_with(head, strlen(head));
        for (int i = 0; i < 3; i++) {
            add_frame(&random, 0x82);
            add(&expected, "|", 1);
            add_frame(&random, 0x02);
            add(&stream, "\x89\x82\1\1\1\1ih", 8);
            add_frame(&random, 0x00);
            add(&stream, "\x8a\x81\0\0\0\0x", 7);
            add_frame(&random, 0x80);
            add(&expected, "|", 1);
        }
        add(&stream, "\x88\x80\0\0\0\0", 6);
        assert_true(parse_stream(websocket_parse, &random));
        assert_transcript();
        assert_int_equal(pings.size, 10);
        assert_memory_equal(pings.at, "hi|hi|hi|.", 10);
    }
}

static void frames_that_break_the_rules_end_the_stream(void **state) {
    (void)state;
    static const char *const starts[] = {
        "\x82\x01", /* not masked */
        "\x81\x81", /* text */
        "\xc2\x81", /* compressed */
        "\x80\x81", /* continues nothing */
        "\x09\x81", /* a ping in fragments */
        "\x89\xfe", /* a long ping */
        "\x8b\x81", /* no such opcode */
    };
    struct random random = {0};
    for (size_t i = 0; i < sizeof starts / sizeof *starts; i++) {
        start_with("GET / HTTP/1.1\n\n", 16);
        add(&stream, starts[i], 2);
        assert_false(parse_stream(websocket_parse, &random));
    }
    start_with("\0SP\0\0\x30\0\0", 8);
    add(&stream, "\2\0\0\0\0\0\0\0\0", 9);
    assert_false(parse_stream(ipc_parse, &random));
}

static void a_route_ends_with_its_top_bit(void **state) {
    (void)state;
    uint8_t words[MAX_ROUTE_BYTES + 4] = {[MAX_ROUTE_BYTES] = 0x80};
    assert_int_equal(route_size(words, sizeof words), 0);
    words[8] = 0x80;
    assert_int_equal(route_size(words, sizeof words), 12);
    assert_int_equal(route_size(words, 11), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ipc_and_tcp_messages_survive_any_cut),
        cmocka_unit_test(websocket_fragments_join_around_control_frames),
        cmocka_unit_test(frames_that_break_the_rules_end_the_stream),
        cmocka_unit_test(a_route_ends_with_its_top_bit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
