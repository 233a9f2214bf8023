/* Ranges of addresses that may nest, for finding the innermost one around an address. */
#pragma once

#include "base/map.h"

#define RANGES_NONE UINT32_MAX

struct range {
    uint64_t start, end;
    uint32_t value;
    uint32_t around; /* the index of the nearest earlier range that goes on past `start` */
};

typedef VECTOR(struct range) ranges_t;

/* Of equal ranges, the one with the largest value is the innermost. */
void ranges_add(ranges_t *ranges, uint64_t start, uint64_t end, size_t value);
/* After the last addition. */
void ranges_settle(ranges_t *ranges);
/* The value of the innermost range that holds the address, or RANGES_NONE. */
uint32_t ranges_find(const ranges_t *ranges, uint64_t address);
