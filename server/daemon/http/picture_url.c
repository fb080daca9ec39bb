#include "daemon/http/picture_url.h"

#include "base/array.h"
#include "daemon/fields/view_fields.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#define MAX_TILE_INDEX 0x1p40 /* beyond every map, at every level */

/* Decodes %XX into a NUL-terminated copy in the task's memory. In a query, but not in a path, '+'
 * is a space. */
static bool unescape(struct task *task, struct text escaped, bool in_query, struct text *plain) {
    char *bytes = task_new_array(task, escaped.size + 1, 1);
    size_t size = 0;
    for (size_t i = 0; bytes && i < escaped.size; i++) {
        const char *at = &escaped.bytes[i];
        if (*at != '%') {
            bytes[size++] = (char)(in_query && *at == '+' ? ' ' : *at);
            continue;
        }
        if (escaped.size - i < 3 || !isxdigit((unsigned char)at[1]) ||
            !isxdigit((unsigned char)at[2]))
            return FAIL(&task->fault, ISOBAKE_BAD_REQUEST,
                        "a '%%' in the URL is not followed by two hexadecimal digits");
        bytes[size++] = (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
        i += 2;
    }
    if (bytes)
        bytes[size] = '\0';
    *plain = (struct text){bytes, size};
    return bytes != NULL;
}

/* `text` must be NUL-terminated. */
static bool parse_number(struct text text, const char *name, double *number, struct fault *fault) {
    char *end;
    *number = strtod(text.bytes, &end);
    return (text.size && strspn(text.bytes, "0123456789+-.eE") == text.size && !*end &&
            isfinite(*number)) ||
           FAIL(fault, ISOBAKE_BAD_REQUEST, "%s is '%.*s', but must be a finite number", name,
                TEXT_ARG(text));
}

static bool parse_whole(struct text text, const char *name, double min, double max, double *number,
                        struct fault *fault) {
    return (parse_number(text, name, number, fault) && !strpbrk(text.bytes, ".eE+") &&
            *number >= min && *number <= max) ||
           FAIL(fault, ISOBAKE_BAD_REQUEST,
                "%s is '%.*s', but must be a whole number from %.0f to %.0f", name, TEXT_ARG(text),
                min, max);
}

static bool parse_choice(struct text value, const char *name, const char *no, const char *yes,
                         bool *chosen, struct fault *fault) {
    *chosen = text_is(value, yes);
    return *chosen || text_is(value, no) ||
           FAIL(fault, ISOBAKE_BAD_REQUEST, "%s is '%.*s', not %s or %s", name, TEXT_ARG(value), no,
                yes);
}

/* The '#' may be left out, since a URL must escape it. */
static bool parse_color(struct text value, uint32_t *color, struct fault *fault) {
    text_skip(&value, "#");
    if ((value.size != 6 && value.size != 8) ||
        strspn(value.bytes, "0123456789abcdefABCDEF") != value.size)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "background must be rrggbb or rrggbbaa");
    uint32_t digits = (uint32_t)strtoul(value.bytes, NULL, 16);
    *color = __builtin_bswap32(value.size == 6 ? digits << 8 | 0xff : digits);
    return true;
}

/* The names are split at commas before they are unescaped, so a name may hold one as %2C. */
static bool add_layer_names(struct task *task, struct text escaped, const char *key,
                            struct text_list *names) {
    struct text *items = (struct text *)names->items;
    if (!items)
        names->items = items = task_new_array(task, MAP_MAX_LAYERS, sizeof *items);
    while (items && escaped.size) {
        if (names->count == MAP_MAX_LAYERS)
            return FAIL(&task->fault, ISOBAKE_TOO_LARGE, "%s names more than %d layers", key,
                        MAP_MAX_LAYERS);
        if (!unescape(task, text_cut(&escaped, ','), true, &items[names->count++]))
            return false;
    }
    return items != NULL;
}

static bool parse_parameter(struct task *task, struct text key, struct text escaped,
                            struct render_request *request) {
    struct fault *fault = &task->fault;
    struct view_request *view = &request->view;
    if (text_is(key, "show") || text_is(key, "hide"))
        return add_layer_names(task, escaped, key.bytes,
                               text_is(key, "show") ? &view->show : &view->hide);
    struct text value;
    if (!unescape(task, escaped, true, &value))
        return false;

    const struct {
        const char *key;
        double *number;
    } numbers[] = {{"x", &view->position.x},   {"y", &view->position.y}, {"z", &view->elevation},
                   {"zoom", &view->zoom},      {"w", &view->w},          {"h", &view->h},
                   {"time_ms", &view->time_ms}};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (text_is(key, numbers[i].key))
            return parse_number(value, key.bytes, numbers[i].number, fault);

    if (text_is(key, "sprites"))
        return parse_choice(value, "sprites", "true", "false", &view->without_sprites, fault);
    if (text_is(key, "filter"))
        return parse_choice(value, "filter", "smooth", "nearest", &request->nearest, fault);
    if (text_is(key, "background"))
        return parse_color(value, &request->background, fault);
    if (!text_is(key, "quality") || request->encoding.format != FORMAT_JPEG)
        return true;
    double quality;
    if (!parse_whole(value, "quality", 1, 100, &quality, fault))
        return false;
    request->encoding.quality = (int)quality;
    return true;
}

static bool parse_query(struct task *task, struct text query, struct render_request *request) {
    while (query.size) {
        struct text value = text_cut(&query, '&'), key;
        if (!unescape(task, text_cut(&value, '='), true, &key) ||
            !parse_parameter(task, key, value, request))
            return false;
    }
    return true;
}

bool find_query_token(struct task *task, struct text query, struct text *token) {
    *token = text_of("");
    while (query.size) {
        struct text value = text_cut(&query, '&');
        if (text_is(text_cut(&value, '='), "token"))
            return unescape(task, value, true, token);
    }
    return true;
}

/* Takes the extension off the path. */
static bool parse_format(struct text *path, struct encoding *encoding, struct fault *fault) {
    const char *dot = memrchr(path->bytes, '.', path->size), *end = path->bytes + path->size;
    struct text extension = {dot, dot ? (size_t)(end - dot) : 0};
    path->size -= extension.size;
    encoding->format = text_is(extension, ".png") ? FORMAT_PNG : FORMAT_JPEG;
    return text_is(extension, ".png") || text_is(extension, ".jpg") ||
           FAIL(fault, ISOBAKE_BAD_REQUEST, "a picture's name must end in .png or .jpg");
}

static bool parse_tile(struct task *task, struct text address, struct view_request *view) {
    struct fault *fault = &task->fault;
    struct text parts[3];
    double z, x, y;
    if (!unescape(task, text_cut(&address, '/'), false, &parts[0]) ||
        !unescape(task, text_cut(&address, '/'), false, &parts[1]) ||
        !unescape(task, address, false, &parts[2]))
        return false;
    if (!parse_whole(parts[0], "Z", 0, WEB_TILE_MAX_Z, &z, fault) ||
        !parse_whole(parts[1], "X", -MAX_TILE_INDEX, MAX_TILE_INDEX, &x, fault) ||
        !parse_whole(parts[2], "Y", -MAX_TILE_INDEX, MAX_TILE_INDEX, &y, fault)) {
        fault_prefix(fault, "tiles/Z/X/Y");
        return false;
    }
    const struct map_entry *entry = require_map(task, view->map);
    if (entry)
        view_web_tile(view, entry->map->def->grid, (int)z, (int64_t)x, (int64_t)y);
    return entry != NULL;
}

bool parse_picture_url(struct task *task, struct text path, struct text query,
                       struct render_request *request) {
    struct fault *fault = &task->fault;
    struct text name = text_cut(&path, '/'), rest = path;
    bool is_tile = text_skip(&path, "tiles/");
    if (!is_tile && !text_skip(&rest, "render."))
        return FAIL(fault, ISOBAKE_UNKNOWN_OP,
                    "a picture is /maps/NAME/tiles/Z/X/Y.png or /maps/NAME/render.png");

    request->view = default_view();
    if (!unescape(task, name, false, &request->view.map) ||
        !parse_format(&path, &request->encoding, fault) || !parse_query(task, query, request))
        return false;
    if (is_tile)
        return parse_tile(task, path, &request->view);
    return text_is(path, "render") || FAIL(fault, ISOBAKE_UNKNOWN_OP, "there is no such picture");
}
