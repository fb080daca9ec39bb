/* Writes a Tiled file in either syntax. XML's attributes are JSON's members, so an element's values
 * must come before its children.
 *
 * After the first failure nothing more is written, so a caller checks `failed` only where going on
 * would take long. */
#pragma once

#include "base/fault.h"
#include "engine/tiled/limits.h"

#include <stdint.h>
#include <yajl/yajl_gen.h>

struct markup {
    yajl_gen json; /* null for XML */
    struct fault *fault;
    bool failed;
    char *bytes;
    size_t size, capacity, max_size;

    /* For XML. */
    const char *open_tags[TILED_MAX_DEPTH];
    int depth;
    bool in_start_tag, has_text;
    size_t cell_count;
};

/* Finish it even on failure. It must not move. */
bool markup_init(struct markup *out, bool is_json, size_t max_size, struct fault *fault);
void markup_finish(struct markup *out);

/* An element, which in JSON is the root or a member of the open list. */
void markup_open(struct markup *out, const char *tag);

/* An element that JSON keeps under `key`. */
void markup_open_child(struct markup *out, const char *key);
void markup_close(struct markup *out);

/* A list of elements, which only JSON has. */
void markup_open_list(struct markup *out, const char *key);
void markup_close_list(struct markup *out);

void markup_string(struct markup *out, const char *key, const char *value);
void markup_int(struct markup *out, const char *key, int64_t value);
void markup_number(struct markup *out, const char *key, double value);
void markup_bool(struct markup *out, const char *key, bool value);

/* A value that JSON takes as it is written, without quotes. */
void markup_literal(struct markup *out, const char *key, const char *literal);

/* Writes a string, unless it is null or empty. */
void markup_name(struct markup *out, const char *key, const char *name);

/* A pixel that is not premultiplied. */
void markup_color(struct markup *out, const char *key, uint32_t color);

/* Text inside an element of XML. In JSON it is the member `key`. */
void markup_content(struct markup *out, const char *key, const char *text);

/* The cells of the open element, row by row. */
void markup_open_cells(struct markup *out);
void markup_cell(struct markup *out, uint32_t cell, bool starts_row);
void markup_close_cells(struct markup *out);

enum { NUMBER_BYTES = 32 };

/* Formats a number briefly, but so that it reads back exactly. Returns `text`. */
const char *format_number(double value, char text[NUMBER_BYTES]);
