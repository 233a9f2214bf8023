/* What would make the program faster, where, and by how much at most. */
#pragma once

#include "report/totals.h"

struct advice {
    enum habit_kind kind;
    struct site site;
    uint64_t ns, count;
    const char *message, *fix; /* kept */
};

typedef VECTOR(struct advice) advice_t;

/* "round-trip". */
const char *advice_kind_name(enum habit_kind kind);
/* Before the totals are settled. Gives the largest first, and nothing that is worth less than a
 * hundredth of the time outside builds. */
void advice_give(const struct totals *totals, advice_t *all);
