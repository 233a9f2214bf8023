#include "model/backlog.h"

#include "base/must.h"

struct command *backlog_add(struct backlog *backlog)
{
    if (backlog->count == BACKLOG_LIMIT) {
        backlog->first++;
        backlog->count--;
        backlog->dropped++;
    } else if (backlog->count == backlog->ring.count) {
        struct backlog larger = {.count = backlog->count};
        MUST_AT(&larger.ring, LARGER(2 * backlog->count, 4) - 1);
        for (size_t i = 0; i < backlog->count; i++)
            larger.ring.item[i] = *backlog_at(backlog, i);
        VECTOR_FREE(&backlog->ring);
        *backlog = larger;
    }
    return backlog_at(backlog, backlog->count++);
}

void backlog_finish_up_to(struct backlog *backlog, uint64_t serial)
{
    while (backlog->count && backlog_at(backlog, 0)->serial <= serial) {
        backlog->first++;
        backlog->count--;
        backlog->dropped = 0;
    }
}

void backlog_finish_one(struct backlog *backlog, uint64_t serial)
{
    size_t low = 0;
    for (size_t high = backlog->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (backlog_at(backlog, middle)->serial < serial)
            low = middle + 1;
        else
            high = middle;
    }
    if (low < backlog->count && backlog_at(backlog, low)->serial == serial)
        backlog_at(backlog, low)->done = true;
    while (backlog->count && backlog_at(backlog, 0)->done) {
        backlog->first++;
        backlog->count--;
    }
}
