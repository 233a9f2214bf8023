#include "model/ranges.h"

#include "base/must.h"

void ranges_add(ranges_t *ranges, uint64_t start, uint64_t end, size_t value)
{
    if (start < end)
        *MUST_ADD(ranges) = (struct range){start, end, (uint32_t)value};
}

static int outermost_first(const void *left, const void *right)
{
    const struct range *a = left;
    const struct range *b = right;
    if (a->start != b->start)
        return COMPARE(a->start, b->start);
    return a->end != b->end ? COMPARE(b->end, a->end) : COMPARE(a->value, b->value);
}

/* The innermost range that holds the address among the first `count`, which start at or before it.
 */
static uint32_t innermost(const ranges_t *ranges, size_t count, uint64_t address)
{
    uint32_t at = count ? (uint32_t)count - 1 : RANGES_NONE;
    while (at != RANGES_NONE && ranges->item[at].end <= address)
        at = ranges->item[at].around;
    return at;
}

void ranges_settle(ranges_t *ranges)
{
    VECTOR_SORT(ranges, outermost_first);
    for (size_t i = 0; i < ranges->count; i++)
        ranges->item[i].around = innermost(ranges, i, ranges->item[i].start);
}

uint32_t ranges_find(const ranges_t *ranges, uint64_t address)
{
    size_t low = 0;
    for (size_t high = ranges->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (ranges->item[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    uint32_t at = innermost(ranges, low, address);
    return at == RANGES_NONE ? RANGES_NONE : ranges->item[at].value;
}
