/* Durations, with their quantiles to within 2%, in memory that does not grow with their number. */
#pragma once

#include "base/must.h"

enum { HISTOGRAM_BITS = 5, HISTOGRAM_ROW = 1 << HISTOGRAM_BITS };

struct histogram {
    uint64_t count, total, least, most;
    uint64_t *row[65 - HISTOGRAM_BITS]; /* one for each power of two */
};

static inline void histogram_add(struct histogram *histogram, uint64_t value)
{
    unsigned row = 64U - HISTOGRAM_BITS - (unsigned)__builtin_clzll(value | (HISTOGRAM_ROW - 1));
    if (UNLIKELY(!histogram->row[row]))
        histogram->row[row] = must_have(calloc(HISTOGRAM_ROW, sizeof(uint64_t)));
    histogram->row[row][value >> (row ? row - 1 : 0) & (HISTOGRAM_ROW - 1)]++;
    histogram->least = histogram->count++ ? SMALLER(histogram->least, value) : value;
    histogram->most = LARGER(histogram->most, value);
    histogram->total += value;
}

uint64_t histogram_quantile(const struct histogram *histogram, unsigned percent);
void histogram_free(struct histogram *histogram);
