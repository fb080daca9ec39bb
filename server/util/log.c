#include "util/log.h"

#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>

enum { MESSAGE_BYTES = 1024, ESCAPE_BYTES = 4 };

static bool is_control(const unsigned char *at) {
    return at[0] < 0x20 || at[0] == 0x7f || (at[0] == 0xc2 && at[1] < 0xa0);
}

static void escape(const char *message, char *out) {
    size_t valid = 0;
    for (const char *at = message; *at; at++) {
        if (!valid)
            valid = text_valid_prefix(text_of(at));
        if (valid && !is_control((const unsigned char *)at)) {
            *out++ = *at;
            valid--;
        } else {
            out += snprintf(out, ESCAPE_BYTES + 1, "\\x%02x", (unsigned char)*at);
            valid = 0;
        }
    }
    *out = '\0';
}

void print_escaped(FILE *out, const char *label, const char *text) {
    char cut[MESSAGE_BYTES], escaped[MESSAGE_BYTES * ESCAPE_BYTES];
    snprintf(cut, sizeof cut, "%s", text);
    escape(cut, escaped);
    fprintf(out, "%s%s\n", label, escaped);
}

void log_line(enum log_level level, const char *format, ...) {
    static const char *const labels[] = {"isobake: ", "isobake: warning: ", "isobake: error: "};
    char message[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    print_escaped(stderr, labels[level], message);
}
