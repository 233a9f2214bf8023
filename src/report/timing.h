/* How many commands there were, and how many of them got their times. Only a random sample may be
 * scaled up: the commands that were chosen and still got no times may be unlike the others. */
#pragma once

#include "base/common.h"

struct timing {
    uint64_t commands;
    uint64_t chosen; /* for timing; all of them, unless a sample was taken */
    uint64_t timed;
};

static inline void timing_count(struct timing *timing, bool is_chosen)
{
    timing->commands++;
    timing->chosen += is_chosen;
}

static inline bool timing_is_estimate(const struct timing *timing)
{
    return timing->timed && timing->chosen < timing->commands;
}

/* The commands that were to be timed and were not. No figure includes them. */
static inline uint64_t timing_missed(const struct timing *timing)
{
    return timing->chosen - SMALLER(timing->timed, timing->chosen);
}

/* `part` of `whole` in units of 1/`scale`; 0 of nothing. */
static inline uint64_t share_of(uint64_t part, uint64_t whole, uint64_t scale)
{
    return whole ? (uint64_t)SMALLER((double)part / (double)whole * (double)scale + 0.5, 1e18) : 0;
}

/* From the commands that were chosen to all. */
static inline uint64_t timing_scale(const struct timing *timing, uint64_t ns)
{
    bool is_whole = !timing->chosen || timing->chosen == timing->commands;
    return is_whole ? ns : share_of(timing->commands, timing->chosen, ns);
}
