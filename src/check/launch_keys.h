/* Names for launches, by which what the checker knows of one finds its capture. Capture counts a
 * launch as its call begins, and the checker as it ends, so the two agree only for a kernel that a
 * single thread launches. */
#pragma once

#include "base/map.h"
#include "format/launch_list.h"

/* Starts zeroed. */
struct launch_keys {
    const struct launch_list *captured; /* NULL for none */
    struct map threads; /* of each kernel: the one that launches it, or 0 if there are several */
};

void launch_keys_note(struct launch_keys *keys, int pid, const char *kernel, int thread);
/* While the program runs: 0 if the launch is unlikely to be captured. */
uint64_t launch_key_if_likely(const struct launch_keys *keys, int pid, const char *kernel,
                              uint64_t number);
/* Afterwards: 0 if the numbers may not agree. */
uint64_t launch_key_if_sure(const struct launch_keys *keys, int pid, const char *kernel,
                            uint64_t number);
