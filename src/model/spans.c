#include "model/spans.h"

#include "base/must.h"

/* Some drivers answer with made-up times, such as 0, 1, 2, 3. */
enum { EARLIEST_REAL_TIME = 1000 };

static struct awaited *entry_for(struct spans *spans, uint64_t number)
{
    uint32_t at = map_get(&spans->by_number, number);
    if (at != MAP_NONE)
        return &spans->awaited.item[at];
    at = spans->vacant.count ? spans->vacant.item[--spans->vacant.count]
                             : (uint32_t)spans->awaited.count;
    must(map_put(&spans->by_number, number, at));
    struct awaited *entry = MUST_AT(&spans->awaited, at);
    entry->has_command = false;
    entry->has_time = false;
    return entry;
}

static void vacate(struct spans *spans, uint64_t number, const struct awaited *entry)
{
    map_remove(&spans->by_number, number);
    size_t next = spans->vacant.count;
    *MUST_AT(&spans->vacant, next) = (uint32_t)(entry - spans->awaited.item);
}

static struct awaited *if_whole(struct spans *spans, uint64_t number, struct awaited *entry)
{
    if (!entry->has_command || !entry->has_time)
        return NULL;
    vacate(spans, number, entry);
    return entry;
}

struct awaited *spans_take_command(struct spans *spans, uint64_t number, const struct span *span)
{
    struct awaited *entry = entry_for(spans, number);
    entry->span = *span;
    entry->has_command = true;
    return if_whole(spans, number, entry);
}

struct awaited *spans_take_time(struct spans *spans, uint64_t number,
                                const struct device_time *time)
{
    struct awaited *entry = entry_for(spans, number);
    entry->time = *time;
    entry->has_time = true;
    return if_whole(spans, number, entry);
}

void spans_cancel(struct spans *spans, uint64_t number)
{
    vacate(spans, number, entry_for(spans, number));
}

/* Devices' clocks have any origin and drift, but a command is queued during the call that enqueues
 * it. So the offset is moved just enough to keep each queued time inside its call. */
const struct span *spans_align(struct awaited *pair)
{
    struct span *span = &pair->span;
    const struct device_time *time = &pair->time;
    if (!span->device || time->start < EARLIEST_REAL_TIME || time->end < time->start)
        return NULL;
    struct device_state *clock = &span->device->device;
    uint64_t queued = time->queued ? SMALLER(time->queued, time->start) : time->start;
    span->queued = clock->has_offset ? queued + clock->clock_offset : 0;
    span->queued = SMALLER(LARGER(span->queued, span->called), span->returned);
    clock->clock_offset = span->queued - queued;
    clock->has_offset = true;
    span->start = time->start + clock->clock_offset;
    span->end = time->end + clock->clock_offset;
    return span;
}

void spans_free(struct spans *spans)
{
    map_free(&spans->by_number);
    VECTOR_FREE(&spans->awaited);
    VECTOR_FREE(&spans->vacant);
}
