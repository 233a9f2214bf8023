/* The cheapest clock that all threads agree on. */
#pragma once

#include "base/common.h"

extern __attribute__((visibility("hidden"))) bool ticks_by_counter;

ALWAYS_INLINE uint64_t ticks_now(void)
{
#if defined __x86_64__ || defined __i386__
    if (LIKELY(ticks_by_counter))
        return __builtin_ia32_rdtsc();
#elif defined __aarch64__
    if (LIKELY(ticks_by_counter)) {
        uint64_t ticks;
        __asm__ volatile("isb; mrs %0, cntvct_el0" : "=r"(ticks));
        return ticks;
    }
#endif
    return now_ns();
}

void ticks_start(void);
/* The monotonic time at `ticks`, which is recent, and the rate for format_scale. */
uint64_t ticks_to_ns(uint64_t ticks, uint64_t *rate);
