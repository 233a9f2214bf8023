/* Choosing launches. A launch is KERNEL:N, the Nth of that kernel in its process, from 1. A list
 * has the usual syntax (base/pattern.h), with terms GLOB, GLOB:N, GLOB:N-M, GLOB:N+ and GLOB:new.
 * The terms 1, yes, on, true and all choose everything. */
#pragma once

#include "base/keep.h"

struct launch_term {
    const char *text; /* as it was written, without any ! */
    const char *glob;
    uint64_t first, last;
    bool removes;
    bool only_new; /* launches that are unlike the earlier ones */
};

/* A zeroed one chooses everything. */
struct launch_list {
    struct launch_term *term;
    size_t count;
    bool asks_for_new; /* some term does */
};

/* Returns NULL, or what is wrong with `text`. The list is kept (base/keep.h). */
const char *launch_list_parse(const char *text, struct launch_list *list);
bool launch_list_has(const struct launch_list *list, const char *kernel, uint64_t number,
                     bool is_new);
bool launch_term_matches(const struct launch_term *term, const char *kernel, uint64_t number);
const char *launch_name(const char *kernel, uint64_t number); /* kept */
