/* The hash that names data: XXH3, 128 bits. hash_bytes of base/map.h is too weak for that. */
#pragma once

#include "base/common.h"

struct digest {
    uint64_t low, high;
};

struct digest digest_of(const void *data, size_t size);
