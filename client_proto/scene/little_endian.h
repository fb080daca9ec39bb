/* Numbers in the protocol's binary lists. Each call moves the cursor past the number. */
#pragma once

#include <stdint.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are copied as they are");

#define DEFINE_LITTLE_ENDIAN(name, type)                                                           \
    static inline type take_##name(const uint8_t **cursor) {                                       \
        type value;                                                                                \
        memcpy(&value, *cursor, sizeof value);                                                     \
        *cursor += sizeof value;                                                                   \
        return value;                                                                              \
    }                                                                                              \
    static inline void put_##name(uint8_t **cursor, type value) {                                  \
        memcpy(*cursor, &value, sizeof value);                                                     \
        *cursor += sizeof value;                                                                   \
    }

DEFINE_LITTLE_ENDIAN(u8, uint8_t)
DEFINE_LITTLE_ENDIAN(i16, int16_t)
DEFINE_LITTLE_ENDIAN(u16, uint16_t)
DEFINE_LITTLE_ENDIAN(i32, int32_t)
DEFINE_LITTLE_ENDIAN(u32, uint32_t)
DEFINE_LITTLE_ENDIAN(i64, int64_t)
DEFINE_LITTLE_ENDIAN(f64, double)
