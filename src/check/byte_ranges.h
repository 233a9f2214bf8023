/* A few ranges of bytes. When there are too many, the shortest is left out. */
#pragma once

#include "base/common.h"

enum { RANGES_KEPT = 4 };

struct byte_range {
    uint64_t start, end; /* it is empty unless the start is less */
};

/* Those that are not needed are empty. */
struct byte_ranges {
    struct byte_range range[RANGES_KEPT];
};

static inline uint64_t byte_range_size(struct byte_range range)
{
    return range.start < range.end ? range.end - range.start : 0;
}

static inline struct byte_range byte_range_common(struct byte_range a, struct byte_range b)
{
    return (struct byte_range){LARGER(a.start, b.start), SMALLER(a.end, b.end)};
}

/* It must not overlap those that are there. */
void byte_ranges_add(struct byte_ranges *ranges, struct byte_range more);
void byte_ranges_remove(struct byte_ranges *ranges, struct byte_range gone);
