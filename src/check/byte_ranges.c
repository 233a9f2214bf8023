#include "check/byte_ranges.h"

void byte_ranges_add(struct byte_ranges *ranges, struct byte_range more)
{
    struct byte_range *shortest = ranges->range;
    for (struct byte_range *each = shortest; each < ranges->range + RANGES_KEPT; each++)
        if (byte_range_size(*each) < byte_range_size(*shortest))
            shortest = each;
    if (byte_range_size(more) > byte_range_size(*shortest))
        *shortest = more;
}

void byte_ranges_remove(struct byte_ranges *ranges, struct byte_range gone)
{
    const struct byte_ranges before = *ranges;
    *ranges = (struct byte_ranges){0};
    for (const struct byte_range *each = before.range; each < before.range + RANGES_KEPT; each++) {
        if (!byte_range_size(*each))
            continue;
        byte_ranges_add(ranges, byte_range_common(*each, (struct byte_range){0, gone.start}));
        byte_ranges_add(ranges,
                        byte_range_common(*each, (struct byte_range){gone.end, UINT64_MAX}));
    }
}
