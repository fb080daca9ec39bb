#include "wire/msgpack_check.h"

#include "wire/protocol.h"

/* What follows a type byte: a big-endian count, then fixed bytes, then what was counted. */
struct layout {
    uint8_t count_bytes, fixed_bytes;
    uint8_t values_per_count; /* 0 where the count is of bytes */
};

enum {
    FIRST_TAGGED = 0xc0,
    NEVER_USED = 0xc1,
    STR_8 = 0xd9,
    STR_32 = 0xdb,
    MAP_16 = 0xde,
    MAP_32 = 0xdf,
    LAST_TAGGED = 0xdf
};

static const struct layout tagged[LAST_TAGGED - FIRST_TAGGED + 1] = {
    {0, 0, 0}, {0, 0, 0}, {0, 0, 0}, {0, 0, 0},             /* nil, unused, false, true */
    {1, 0, 0}, {2, 0, 0}, {4, 0, 0},                        /* bin */
    {1, 1, 0}, {2, 1, 0}, {4, 1, 0},                        /* ext */
    {0, 4, 0}, {0, 8, 0},                                   /* float */
    {0, 1, 0}, {0, 2, 0}, {0, 4, 0}, {0, 8, 0},             /* uint */
    {0, 1, 0}, {0, 2, 0}, {0, 4, 0}, {0, 8, 0},             /* int */
    {0, 2, 0}, {0, 3, 0}, {0, 5, 0}, {0, 9, 0}, {0, 17, 0}, /* fixext */
    {1, 0, 0}, {2, 0, 0}, {4, 0, 0},                        /* str */
    {2, 0, 1}, {4, 0, 1}, {2, 0, 2}, {4, 0, 2},             /* array, map */
};

/* Steps over one value, but not over its members, and says how many of those follow. */
static bool step(const uint8_t **at, const uint8_t *end, uint64_t *members) {
    if (*at == end)
        return false;
    uint8_t type = *(*at)++;
    struct layout layout = {0};
    uint64_t count = 0;
    if (type >= FIRST_TAGGED && type <= LAST_TAGGED) {
        layout = tagged[type - FIRST_TAGGED];
    } else if (type >= 0x80 && type < 0xa0) {
        layout.values_per_count = type < 0x90 ? 2 : 1;
        count = type & 0x0f;
    } else if (type >= 0xa0 && type < FIRST_TAGGED) {
        count = type & 0x1f;
    }
    if (type == NEVER_USED || end - *at < layout.count_bytes)
        return false;
    for (int i = 0; i < layout.count_bytes; i++)
        count = count << 8 | *(*at)++;
    *members = count * layout.values_per_count;
    uint64_t payload = layout.fixed_bytes + (layout.values_per_count ? 0 : count);
    if (payload + *members > (uint64_t)(end - *at))
        return false;
    *at += payload;
    return true;
}

static bool is_map(uint8_t type) {
    return (type & 0xf0) == 0x80 || type == MAP_16 || type == MAP_32;
}

bool wire_check_msgpack(const uint8_t *bytes, size_t size, struct fault *fault) {
    if (!size)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "the message is empty: it must be a msgpack map");
    const uint8_t *at = bytes, *end = bytes + size;
    uint64_t awaited[PROTOCOL_MAX_DEPTH + 1] = {1}, values = 0;
    for (int depth = 0; depth >= 0;) {
        const uint8_t *type = at;
        uint64_t members;
        if (!step(&at, end, &members))
            return FAIL(fault, ISOBAKE_BAD_REQUEST,
                        "the message is not msgpack, or is cut short, at byte %td", at - bytes);
        awaited[depth]--;
        values += members;
        if (values > PROTOCOL_MAX_VALUES)
            return FAIL(fault, ISOBAKE_TOO_LARGE, "the message holds more than %d values",
                        PROTOCOL_MAX_VALUES);
        if (members / 2 > PROTOCOL_MAX_KEYS && is_map(*type))
            return FAIL(fault, ISOBAKE_TOO_LARGE, "a map in the message has more than %d keys",
                        PROTOCOL_MAX_KEYS);
        if (members && depth == PROTOCOL_MAX_DEPTH)
            return FAIL(fault, ISOBAKE_TOO_LARGE, "the message is nested more than %d deep",
                        PROTOCOL_MAX_DEPTH);
        if (members)
            awaited[++depth] = members;
        while (depth >= 0 && !awaited[depth])
            depth--;
    }
    if (at != end)
        return FAIL(fault, ISOBAKE_BAD_REQUEST,
                    "the message is not one msgpack map: %td bytes follow its first value",
                    end - at);
    return true;
}

/* Steps over one value and its members. Its text is empty unless it is a string. */
static bool skip(const uint8_t **at, const uint8_t *end, struct text *text) {
    const uint8_t *start = *at;
    for (uint64_t left = 1, members; left; left += members - 1)
        if (!step(at, end, &members))
            return false;
    if (*start >= STR_8 && *start <= STR_32)
        start += 1 + tagged[*start - FIRST_TAGGED].count_bytes;
    else
        start = (*start & 0xe0) == 0xa0 ? start + 1 : *at;
    *text = (struct text){(const char *)start, (size_t)(*at - start)};
    return true;
}

struct text wire_peek_text(const uint8_t *bytes, size_t size, const char *key) {
    const uint8_t *at = bytes;
    uint64_t members;
    struct text name, value;
    if (!size || !is_map(*bytes) || !step(&at, bytes + size, &members))
        return text_of("");
    for (; members && skip(&at, bytes + size, &name) && skip(&at, bytes + size, &value);
         members -= 2)
        if (text_is(name, key))
            return value;
    return text_of("");
}
