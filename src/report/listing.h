/* Events as the lines of a trace. Each call is listed when it returns. */
#pragma once

#include "base/pattern.h"
#include "model/model.h"

struct listing {
    struct text *out;
    struct pattern calls;
    bool stamped; /* each line starts with its time and thread */
    bool full, sites;
    pid_t only_thread; /* or process; 0 for all */

    pid_t first_thread;
    VECTOR(uint8_t) selected; /* for each name of a call: its enum selected plus 1, or 0 */
    struct map site_index;
    struct strings site_texts;
    struct text label;
    const struct process *labelled;
    pid_t labelled_thread;
};

/* After model_update, whose result is `span`. The model is needed only for device times. */
void listing_event(struct listing *listing, const struct event *event, const struct span *span);
void listing_free(struct listing *listing);
