#include "base/text.h"

#include <stdint.h>

/* The length of the character at `bytes`, or 0 if it is cut short, overlong or no character. */
static size_t character_size(const uint8_t *bytes, size_t available) {
    static const uint32_t smallest[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    if (bytes[0] < 0x80)
        return 1;
    size_t size = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    if (bytes[0] < 0xc0 || bytes[0] > 0xf4 || size > available)
        return 0;
    uint32_t code = bytes[0] & (0x7fu >> size);
    for (size_t i = 1; i < size; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3f);
    }
    bool surrogate = code >= 0xd800 && code < 0xe000;
    return code < smallest[size] || code > 0x10ffff || surrogate ? 0 : size;
}

size_t text_valid_prefix(struct text text) {
    size_t valid = 0;
    while (valid < text.size) {
        size_t size = character_size((const uint8_t *)text.bytes + valid, text.size - valid);
        if (!size)
            break;
        valid += size;
    }
    return valid;
}
