/* Events as the lines of a trace. Each call is listed when it returns. */
#pragma once

#include "base/pattern.h"
#include "model/loop.h"
#include "report/call_texts.h"
#include "report/filter.h"

struct listing {
    const struct recording *recording;
    struct text *out;
    struct pattern calls;
    bool stamped; /* each line starts with its time and thread */
    bool full, sites, bare;
    struct filter filter; /* which needs DETAIL_ALL, unless it is open */
    pid_t only_thread;    /* or process; 0 for all */

    VECTOR(struct call_texts) texts; /* by process.index */
    pid_t first_thread;
    VECTOR(uint8_t) selected; /* for each name of a call: its enum selected plus 1, or 0 */
    struct map site_index;
    struct strings site_texts;
    struct text label;
    const struct process *labelled;
    pid_t labelled_thread;
};

/* For every step of a loop with any detail. */
void listing_take(struct listing *listing, const struct step *step);
void listing_free(struct listing *listing);
