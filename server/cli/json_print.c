#include "cli/json_message.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <yajl/yajl_gen.h>

struct printer {
    yajl_gen generator;
    struct json_style style;
    struct fault *fault;
};

static bool print_value(struct printer *printer, const wire_value *value);

static void print_text(struct printer *printer, struct text text) {
    yajl_gen_string(printer->generator, (const unsigned char *)text.bytes, text.size);
}

static void print_number(struct printer *printer, const wire_value *value) {
    char digits[32];
    if (value->type == MSGPACK_OBJECT_POSITIVE_INTEGER) {
        snprintf(digits, sizeof digits, "%" PRIu64, value->via.u64);
    } else if (value->type == MSGPACK_OBJECT_NEGATIVE_INTEGER) {
        snprintf(digits, sizeof digits, "%" PRId64, value->via.i64);
    } else if (!isfinite(value->via.f64)) {
        snprintf(digits, sizeof digits, "null");
    } else {
        snprintf(digits, sizeof digits, "%.15g", value->via.f64); /* so that 0.1 reads as 0.1 */
        if (strtod(digits, NULL) != value->via.f64)
            snprintf(digits, sizeof digits, "%.17g", value->via.f64);
    }
    yajl_gen_number(printer->generator, digits, strlen(digits));
}

static bool print_base64(struct printer *printer, const uint8_t *bytes, size_t size) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char *text = malloc(size / 3 * 4 + 4);
    size_t length = 0;
    if (!text)
        return fail_no_memory(printer->fault);
    for (size_t at = 0; at < size; at += 3) {
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (at + i < size ? bytes[at + i] : 0);
        for (size_t i = 0; i < 4; i++)
            text[length++] = at + i <= size ? digits[group >> (18 - 6 * i) & 63] : '=';
    }
    print_text(printer, (struct text){text, length});
    free(text);
    return true;
}

static bool print_bin(struct printer *printer, const msgpack_object_bin *bin) {
    yajl_gen_map_open(printer->generator);
    print_text(printer, text_of(printer->style.bin_as_size ? "$size" : "$base64"));
    if (printer->style.bin_as_size)
        yajl_gen_integer(printer->generator, bin->size);
    else if (!print_base64(printer, (const uint8_t *)bin->ptr, bin->size))
        return false;
    yajl_gen_map_close(printer->generator);
    return true;
}

static bool print_array(struct printer *printer, const msgpack_object_array *array) {
    yajl_gen_array_open(printer->generator);
    for (uint32_t i = 0; i < array->size; i++)
        if (!print_value(printer, &array->ptr[i]))
            return false;
    yajl_gen_array_close(printer->generator);
    return true;
}

static bool print_string(struct printer *printer, const wire_value *value) {
    struct text text;
    if (!wire_as_text(value, "a key or a value", &text, printer->fault))
        return FAIL(printer->fault, ISOBAKE_BAD_REPLY, "the reply holds what JSON cannot show");
    print_text(printer, text);
    return true;
}

static bool print_map(struct printer *printer, const msgpack_object_map *map) {
    yajl_gen_map_open(printer->generator);
    for (uint32_t i = 0; i < map->size; i++)
        if (!print_string(printer, &map->ptr[i].key) || !print_value(printer, &map->ptr[i].val))
            return false;
    yajl_gen_map_close(printer->generator);
    return true;
}

static bool print_value(struct printer *printer, const wire_value *value) {
    switch (value->type) {
    case MSGPACK_OBJECT_NIL:
        yajl_gen_null(printer->generator);
        return true;
    case MSGPACK_OBJECT_BOOLEAN:
        yajl_gen_bool(printer->generator, value->via.boolean);
        return true;
    case MSGPACK_OBJECT_POSITIVE_INTEGER:
    case MSGPACK_OBJECT_NEGATIVE_INTEGER:
    case MSGPACK_OBJECT_FLOAT32:
    case MSGPACK_OBJECT_FLOAT64:
        print_number(printer, value);
        return true;
    case MSGPACK_OBJECT_BIN:
        return print_bin(printer, &value->via.bin);
    case MSGPACK_OBJECT_ARRAY:
        return print_array(printer, &value->via.array);
    case MSGPACK_OBJECT_MAP:
        return print_map(printer, &value->via.map);
    default:
        return print_string(printer, value);
    }
}

static void write_out(void *file, const char *bytes, size_t size) {
    if (size)
        fwrite(bytes, 1, size, file);
}

bool json_print(FILE *out, const wire_value *value, struct json_style style, struct fault *fault) {
    struct printer printer = {yajl_gen_alloc(NULL), style, fault};
    if (!printer.generator)
        return fail_no_memory(fault);
    yajl_gen_config(printer.generator, yajl_gen_print_callback, write_out, out);
    yajl_gen_config(printer.generator, yajl_gen_beautify, (int)style.indented);
    bool ok = print_value(&printer, value);
    if (!style.indented)
        fputc('\n', out);
    yajl_gen_free(printer.generator);
    return ok;
}
