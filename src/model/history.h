/* Sets of commands that hold, with each command, all that is ordered before it.
 *
 * Commands are dealt onto a few chains, so that each is ordered after the one before it on its
 * chain. Such a set is then a count for each chain. */
#pragma once

#include "base/common.h"

enum { HISTORY_CHAINS = 16 };

/* One command. */
struct link {
    uint32_t chain;
    uint32_t number; /* on its chain, from 1 */
};

struct history {
    uint32_t count[HISTORY_CHAINS];
    uint32_t chains; /* beyond which all counts are 0 */
    uint32_t hold; /* the last of order.holds in which one of them waited for a user event, or 0 */
};

static inline bool history_has(const struct history *history, struct link command)
{
    return history->count[command.chain] >= command.number;
}

/* With all before it on its chain. */
static inline void history_add(struct history *history, struct link command)
{
    history->count[command.chain] = command.number;
    history->chains = LARGER(history->chains, command.chain + 1);
}

static inline bool history_covers(const struct history *history, const struct history *other)
{
    for (size_t i = 0; i < other->chains; i++)
        if (history->count[i] < other->count[i])
            return false;
    return true;
}

static inline void history_join(struct history *history, const struct history *other)
{
    for (size_t i = 0; i < other->chains; i++)
        history->count[i] = LARGER(history->count[i], other->count[i]);
    history->chains = LARGER(history->chains, other->chains);
    history->hold = LARGER(history->hold, other->hold);
}
