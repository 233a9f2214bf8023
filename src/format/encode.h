/* Numbers and data as bytes. Each function returns the end of what it wrote; the caller makes room,
 * VARINT_ROOM for each number. */
#pragma once

#include "format/call.h"

ALWAYS_INLINE uint8_t *put_number(uint8_t *at, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        *at++ = (uint8_t)(number | 0x80);
    *at = (uint8_t)number;
    return at + 1;
}

ALWAYS_INLINE uint8_t *put_signed(uint8_t *at, uint64_t number)
{
    return put_number(at, number << 1 ^ (0 - (number >> 63)));
}

ALWAYS_INLINE uint8_t *put_relative(uint8_t *at, uint64_t *base, uint64_t number)
{
    uint64_t difference = number - *base;
    *base = number;
    return put_signed(at, difference);
}

ALWAYS_INLINE uint8_t *put_data(uint8_t *at, struct value value)
{
    if (!value.data) {
        *at++ = value.number != 0;
        return value.number ? put_number(at, value.number) : at;
    }
    at = put_number(at, value.number + 2);
    if (value.number == sizeof(uint64_t))
        memcpy(at, value.data, sizeof(uint64_t));
    else if (value.number == sizeof(uint32_t))
        memcpy(at, value.data, sizeof(uint32_t));
    else
        memcpy(at, value.data, (size_t)value.number);
    return at + value.number;
}
