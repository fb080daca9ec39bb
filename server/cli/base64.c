#include "cli/base64.h"

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

void base64_encode(const uint8_t *bytes, size_t size, char *text) {
    for (size_t at = 0; at < size; at += 3) {
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (at + i < size ? bytes[at + i] : 0);
        for (size_t i = 0; i < 4; i++)
            *text++ = at + i <= size ? digits[group >> (18 - 6 * i) & 63] : '=';
    }
}

bool base64_decode(struct text text, uint8_t *bytes, size_t *size) {
    while (text.size && text.bytes[text.size - 1] == '=')
        text.size--;
    uint32_t bits = 0, bit_count = 0;
    *size = 0;
    for (size_t i = 0; i < text.size; i++) {
        const char *digit = memchr(digits, text.bytes[i], 64);
        if (!digit)
            return false;
        bits = (bits & 0xff) << 6 | (uint32_t)(digit - digits);
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            bytes[(*size)++] = (uint8_t)(bits >> bit_count);
        }
    }
    return text.size % 4 != 1;
}
