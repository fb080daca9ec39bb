#include "engine/tiled/builder.h"

#include <stdlib.h>
#include <yajl/yajl_parse.h>

struct json_parser {
    yajl_handle yajl;
    struct builder *builder;
    const char *key;   /* of the value that comes next; "" in an array */
    size_t token_size; /* how much has been fed since the latest value */

    /* Yajl holds a whole string in memory, twice, and a layer's can be 100 MB long. So the inside
     * of that string goes straight to its payload, and yajl sees an empty one. */
    bool cells_follow, in_base64;
    char escape[8];
    size_t escape_size;
};

static const char *take_key(struct json_parser *parser) {
    const char *key = parser->key;
    parser->key = "";
    parser->cells_follow = false;
    parser->token_size = 0;
    return key;
}

static bool open_container(struct json_parser *parser, enum element_kind kind) {
    bool holds_cells = parser->cells_follow;
    return builder_open(parser->builder, kind, take_key(parser)) &&
           (!holds_cells || builder_attach_payload(parser->builder));
}

static bool add_value(struct json_parser *parser, enum element_kind kind, struct text text) {
    struct builder *builder = parser->builder;
    const struct element *parent = builder_element(builder, 0);
    const char *key = take_key(parser);
    if (!parent->payload)
        return builder_add(builder, kind, key, text);
    if (parent->kind == ELEMENT_ARRAY)
        return payload_add_cell(parent->payload, text, builder->fault);
    builder_close(builder); /* the base64 string has ended */
    return kind == ELEMENT_STRING ||
           FAIL(builder->fault, ISOBAKE_BAD_MAP, "broken JSON: a quote follows a number");
}

static int on_null(void *parser) {
    take_key(parser);
    return true;
}

static int on_bool(void *parser, int value) {
    return add_value(parser, ELEMENT_BOOL, text_of(value ? "true" : "false"));
}

static int on_number(void *parser, const char *bytes, size_t size) {
    return add_value(parser, ELEMENT_NUMBER, (struct text){bytes, size});
}

static int on_string(void *parser, const unsigned char *bytes, size_t size) {
    return add_value(parser, ELEMENT_STRING, (struct text){(const char *)bytes, size});
}

static int on_key(void *context, const unsigned char *bytes, size_t size) {
    struct json_parser *parser = context;
    struct text key = {(const char *)bytes, size};
    const struct element *list = builder_element(parser->builder, 1);
    parser->cells_follow = text_is(key, "data") && list && list->kind == ELEMENT_ARRAY &&
                           (!strcmp(list->name, "layers") || !strcmp(list->name, "chunks"));
    parser->key = builder_keep(parser->builder, key);
    return parser->key != NULL;
}

static int on_object(void *parser) {
    return open_container(parser, ELEMENT_OBJECT);
}

static int on_array(void *parser) {
    return open_container(parser, ELEMENT_ARRAY);
}

static int on_end(void *context) {
    struct json_parser *parser = context;
    builder_close(parser->builder);
    return true;
}

static void count_lines(struct builder *builder, const char *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        builder->line += bytes[i] == '\n';
}

static bool check(struct json_parser *parser, yajl_status status, const char *trouble) {
    if (status != yajl_status_error)
        return status == yajl_status_ok;
    char *reason = (char *)yajl_get_error(parser->yajl, 0, NULL, 0);
    if (!reason)
        return fail_no_memory(parser->builder->fault);
    fault_set(parser->builder->fault, ISOBAKE_BAD_MAP, "%s: %.*s", trouble,
              (int)strcspn(reason, "\n"), reason);
    yajl_free_error(parser->yajl, (unsigned char *)reason);
    return false;
}

static bool feed_yajl(struct json_parser *parser, const char *bytes, size_t size) {
    parser->token_size += size;
    if (parser->token_size > TILED_MAX_TEXT_BYTES)
        return builder_refuse_long_text(parser->builder);
    yajl_status status = yajl_parse(parser->yajl, (const unsigned char *)bytes, size);
    count_lines(parser->builder, bytes, status ? yajl_get_bytes_consumed(parser->yajl) : size);
    return check(parser, status, "broken JSON");
}

/* Writers escape base64's slashes and line breaks, and some its "+" and "=" as \u00XX. */
static bool feed_escape(struct json_parser *parser, char next) {
    char *escape = parser->escape;
    escape[parser->escape_size++] = next;
    if (parser->escape_size < 2 || (escape[1] == 'u' && parser->escape_size < 6))
        return true;
    escape[parser->escape_size] = '\0';
    parser->escape_size = 0;
    char meant = next == '/' ? '/' : strchr("nrt", next) ? ' ' : '\\';
    if (!strncmp(escape, "\\u00", 4))
        meant = (char)strtoul(escape + 2, NULL, 16);
    return payload_add_base64(builder_element(parser->builder, 0)->payload,
                              (struct text){&meant, 1}, parser->builder->fault);
}

static bool feed_base64(struct json_parser *parser, const char *bytes, size_t size) {
    struct payload *payload = builder_element(parser->builder, 0)->payload;
    for (const char *end = bytes + size; bytes < end;) {
        const char *stop = parser->escape_size ? bytes : memchr(bytes, '\\', (size_t)(end - bytes));
        struct text plain = {bytes, (size_t)((stop ? stop : end) - bytes)};
        if (!payload_add_base64(payload, plain, parser->builder->fault) ||
            (stop && !feed_escape(parser, *stop)))
            return false;
        bytes = stop ? stop + 1 : end;
    }
    return true;
}

static bool feed_quote(struct json_parser *parser) {
    parser->in_base64 = parser->cells_follow;
    return (!parser->in_base64 || open_container(parser, ELEMENT_STRING)) &&
           feed_yajl(parser, "\"", 1);
}

/* Going from quote to quote also keeps the line number close to each element's own. */
static bool feed_input(struct json_parser *parser, struct text input) {
    for (const char *at = input.bytes, *end = at + input.size; at < end;) {
        const char *quote = memchr(at, '"', (size_t)(end - at));
        size_t size = (size_t)((quote ? quote : end) - at);
        if (!(parser->in_base64 ? feed_base64 : feed_yajl)(parser, at, size) ||
            (quote && !feed_quote(parser)))
            return false;
        at = quote ? quote + 1 : end;
    }
    return true;
}

bool parse_json(struct builder *builder) {
    static const yajl_callbacks callbacks = {.yajl_null = on_null,
                                             .yajl_boolean = on_bool,
                                             .yajl_number = on_number,
                                             .yajl_string = on_string,
                                             .yajl_start_map = on_object,
                                             .yajl_map_key = on_key,
                                             .yajl_end_map = on_end,
                                             .yajl_start_array = on_array,
                                             .yajl_end_array = on_end};
    struct json_parser parser = {.builder = builder, .key = ""};
    parser.yajl = yajl_alloc(&callbacks, NULL, &parser);
    if (!parser.yajl)
        return fail_no_memory(builder->fault);
    bool ok = true;
    while (ok && builder->input.size)
        ok = feed_input(&parser, builder->input) && builder_read_input(builder);
    ok = ok && check(&parser, yajl_complete_parse(parser.yajl), "the JSON is truncated");
    yajl_free(parser.yajl);
    return ok;
}
