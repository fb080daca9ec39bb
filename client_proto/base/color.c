#include "base/color.h"

static int hex_digit(char c) {
    if (c >= '0' && c <= '9')
        return c - '0';
    char lower = (char)(c | 0x20);
    return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

bool color_parse(struct text text, uint32_t *color) {
    if ((text.size != 7 && text.size != 9) || text.bytes[0] != '#')
        return false;
    uint32_t value = text.size == 7 ? 0xff000000u : 0;
    for (size_t i = 1; i < text.size; i += 2) {
        int high = hex_digit(text.bytes[i]), low = hex_digit(text.bytes[i + 1]);
        if (high < 0 || low < 0)
            return false;
        value |= (uint32_t)(high << 4 | low) << (i / 2 * 8);
    }
    *color = value;
    return true;
}

bool color_read(const char *string, const char *name, uint32_t *color, struct fault *fault) {
    return !string || color_parse(text_of(string), color) ||
           FAIL(fault, ISOBAKE_BAD_REQUEST, "%s must be a colour such as \"#3a7d44\"", name);
}
