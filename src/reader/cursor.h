/* Reading numbers and data from untrusted bytes. Past the end, reads give zero and set `bad`. */
#pragma once

#include "format/call.h"

struct cursor {
    const uint8_t *at, *end;
    bool bad;
};

ALWAYS_INLINE uint64_t take_number(struct cursor *in)
{
    if (LIKELY(in->at < in->end && *in->at < 0x80))
        return *in->at++;
    uint64_t number = 0;
    for (unsigned shift = 0; in->at < in->end && shift < 64; shift += 7) {
        number |= (uint64_t)(*in->at & 0x7f) << shift;
        if (*in->at++ < 0x80)
            return number;
    }
    in->bad = true;
    return 0;
}

ALWAYS_INLINE uint64_t take_signed(struct cursor *in)
{
    uint64_t number = take_number(in);
    return number >> 1 ^ (0 - (number & 1));
}

/* A difference from `base`, which becomes the result. */
ALWAYS_INLINE uint64_t take_relative(struct cursor *in, uint64_t *base)
{
    *base += take_signed(in);
    return *base;
}

ALWAYS_INLINE struct value take_data(struct cursor *in)
{
    uint64_t size = take_number(in);
    if (size < 2)
        return (struct value){size ? take_number(in) : 0, NULL};
    size -= 2;
    if (size > (uint64_t)(in->end - in->at)) {
        in->bad = true;
        return (struct value){0};
    }
    in->at += size;
    return (struct value){size, in->at - size};
}
