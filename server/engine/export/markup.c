#include "engine/export/markup.h"

#include "base/array.h"
#include "base/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static void append(void *context, const char *bytes, size_t size) {
    struct markup *out = context;
    if (out->failed || !size)
        return;
    if (out->size + size > out->max_size)
        out->failed = !FAIL(out->fault, ISOBAKE_TOO_LARGE, "the map's file would be over %zu MiB",
                            out->max_size >> 20);
    else if (!ARRAY_RESERVE(out->bytes, out->capacity, out->size + size))
        out->failed = !fail_no_memory(out->fault);
    else
        out->size = (size_t)((char *)mempcpy(out->bytes + out->size, bytes, size) - out->bytes);
}

static void put(struct markup *out, const char *text) {
    append(out, text, strlen(text));
}

static void refuse_depth(struct markup *out) {
    if (!out->failed)
        out->failed =
            !FAIL(out->fault, ISOBAKE_TOO_LARGE,
                  "its groups or properties would nest more than %d levels deep", TILED_MAX_DEPTH);
}

static void check_json(struct markup *out, yajl_gen_status status) {
    if (status == yajl_max_depth_exceeded)
        refuse_depth(out);
}

static void json_string(struct markup *out, const char *text) {
    if (!out->failed)
        yajl_gen_string(out->json, (const unsigned char *)text, strlen(text));
}

/* XML has no way to write most control characters, not even escaped. */
static bool fits_xml(const char *text) {
    for (const char *at = text; *at; at++)
        if ((uint8_t)*at < ' ' && !strchr("\t\n\r", *at))
            return false;
    return text_valid_prefix(text_of(text)) == strlen(text) && !strstr(text, "\xef\xbf\xbe") &&
           !strstr(text, "\xef\xbf\xbf");
}

static void put_escaped(struct markup *out, const char *text) {
    static const char special[] = "&<>\"\t\n\r";
    static const char *const escapes[] = {"&amp;", "&lt;",  "&gt;", "&quot;",
                                          "&#9;",  "&#10;", "&#13;"};
    if (!out->failed && !fits_xml(text))
        out->failed = !FAIL(
            out->fault, ISOBAKE_BAD_REQUEST,
            "the text '%.40s' has a character that XML cannot hold: use the format tmj", text);
    while (*text) {
        size_t plain = strcspn(text, special);
        append(out, text, plain);
        text += plain;
        if (*text)
            put(out, escapes[strchr(special, *text++) - special]);
    }
}

bool markup_init(struct markup *out, bool is_json, size_t max_size, struct fault *fault) {
    *out = (struct markup){.fault = fault, .max_size = max_size};
    if (!is_json) {
        put(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>");
        return !out->failed;
    }
    out->json = yajl_gen_alloc(NULL);
    if (!out->json)
        return fail_no_memory(fault);
    yajl_gen_config(out->json, yajl_gen_print_callback, append, out);
    yajl_gen_config(out->json, yajl_gen_indent_string, " ");
    yajl_gen_config(out->json, yajl_gen_beautify, 1);
    return true;
}

void markup_finish(struct markup *out) {
    if (out->json)
        yajl_gen_free(out->json);
    free(out->bytes);
}

static void end_start_tag(struct markup *out) {
    if (out->in_start_tag)
        put(out, ">");
    out->in_start_tag = false;
}

static void start_line(struct markup *out) {
    put(out, "\n");
    for (int i = 0; i < out->depth; i++)
        put(out, " ");
}

void markup_open(struct markup *out, const char *tag) {
    if (out->depth == TILED_MAX_DEPTH)
        refuse_depth(out);
    if (out->failed)
        return;
    if (out->json) {
        check_json(out, yajl_gen_map_open(out->json));
        return;
    }
    end_start_tag(out);
    start_line(out);
    put(out, "<");
    put(out, tag);
    out->open_tags[out->depth++] = tag;
    out->in_start_tag = true;
}

void markup_open_child(struct markup *out, const char *key) {
    if (out->json)
        json_string(out, key);
    markup_open(out, key);
}

void markup_close(struct markup *out) {
    if (out->failed)
        return;
    if (out->json) {
        yajl_gen_map_close(out->json);
        return;
    }
    out->depth--;
    if (!out->in_start_tag) {
        if (!out->has_text)
            start_line(out);
        put(out, "</");
        put(out, out->open_tags[out->depth]);
    }
    put(out, out->in_start_tag ? "/>" : out->depth ? ">" : ">\n");
    out->in_start_tag = out->has_text = false;
}

void markup_open_list(struct markup *out, const char *key) {
    if (!out->json || out->failed)
        return;
    json_string(out, key);
    check_json(out, yajl_gen_array_open(out->json));
}

void markup_close_list(struct markup *out) {
    if (out->json && !out->failed)
        yajl_gen_array_close(out->json);
}

void markup_string(struct markup *out, const char *key, const char *value) {
    if (out->json) {
        json_string(out, key);
        json_string(out, value);
        return;
    }
    put(out, " ");
    put(out, key);
    put(out, "=\"");
    put_escaped(out, value);
    put(out, "\"");
}

void markup_literal(struct markup *out, const char *key, const char *literal) {
    if (!out->json) {
        markup_string(out, key, literal);
        return;
    }
    json_string(out, key);
    if (!out->failed)
        yajl_gen_number(out->json, literal, strlen(literal));
}

const char *format_number(double value, char text[NUMBER_BYTES]) {
    snprintf(text, NUMBER_BYTES, "%.15g", value);
    if (strtod(text, NULL) != value)
        snprintf(text, NUMBER_BYTES, "%.17g", value);
    return text;
}

void markup_int(struct markup *out, const char *key, int64_t value) {
    char text[NUMBER_BYTES];
    snprintf(text, sizeof text, "%" PRId64, value);
    markup_literal(out, key, text);
}

void markup_number(struct markup *out, const char *key, double value) {
    char text[NUMBER_BYTES];
    markup_literal(out, key, format_number(value, text));
}

void markup_bool(struct markup *out, const char *key, bool value) {
    static const char *const words[2][2] = {{"0", "1"}, {"false", "true"}};
    markup_literal(out, key, words[out->json != NULL][value]);
}

void markup_name(struct markup *out, const char *key, const char *name) {
    if (name && *name)
        markup_string(out, key, name);
}

void markup_color(struct markup *out, const char *key, uint32_t color) {
    char text[sizeof "#aarrggbb"];
    uint32_t rgb = __builtin_bswap32(color) >> 8;
    if (color >> 24 == 255)
        snprintf(text, sizeof text, "#%06x", rgb);
    else
        snprintf(text, sizeof text, "#%02x%06x", color >> 24, rgb);
    markup_string(out, key, text);
}

void markup_content(struct markup *out, const char *key, const char *text) {
    if (out->json) {
        markup_string(out, key, text);
        return;
    }
    end_start_tag(out);
    put_escaped(out, text);
    out->has_text = true;
}

/* JSON's cells stay on one line, where indenting would give each a line of its own. */
void markup_open_cells(struct markup *out) {
    out->cell_count = 0;
    markup_open_list(out, "data");
    if (out->json)
        yajl_gen_config(out->json, yajl_gen_beautify, 0);
    else
        end_start_tag(out);
}

void markup_cell(struct markup *out, uint32_t cell, bool starts_row) {
    char text[16], *end = text + sizeof text, *start = end;
    do
        *--start = (char)('0' + cell % 10);
    while (cell /= 10);
    if (out->json) {
        yajl_gen_number(out->json, start, (size_t)(end - start));
        return;
    }
    if (starts_row)
        *--start = '\n';
    if (out->cell_count++)
        *--start = ',';
    append(out, start, (size_t)(end - start));
}

void markup_close_cells(struct markup *out) {
    markup_close_list(out);
    if (out->json)
        yajl_gen_config(out->json, yajl_gen_beautify, 1);
}
