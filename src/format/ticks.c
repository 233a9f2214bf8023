#include "format/ticks.h"

#include "base/file.h"
#include "format/format.h"

/* Any shorter, and the first rate would be more than 0.1% off. */
#define CALIBRATION_NS 100000

bool ticks_by_counter;

static struct moment {
    uint64_t ticks, ns;
} first;

/* The tightest of a few readings, in case one was interrupted. */
static struct moment read_both(void)
{
    struct moment best = {0};
    uint64_t tightest = UINT64_MAX;
    for (int i = 0; i < 3; i++) {
        uint64_t before = ticks_now();
        uint64_t ns = now_ns();
        uint64_t width = ticks_now() - before;
        if (width <= tightest) {
            tightest = width;
            best = (struct moment){before + width / 2, ns};
        }
    }
    return best;
}

void ticks_start(void)
{
    /* The kernel uses the processor's counter only if it is steady and the same on all cores. */
    TEXT(source);
    file_read("/sys/devices/system/clocksource/clocksource0/current_clocksource", 64, &source);
    ticks_by_counter =
        !strcmp(text_get(&source), "tsc\n") || !strcmp(text_get(&source), "arch_sys_counter\n");
    first = read_both();
}

uint64_t ticks_to_ns(uint64_t ticks, uint64_t *rate)
{
    *rate = UINT64_C(1) << 32;
    if (!ticks_by_counter)
        return ticks;
    struct moment now = read_both();
    while (now.ns - first.ns < CALIBRATION_NS)
        now = read_both();
    *rate =
        (uint64_t)((double)(now.ns - first.ns) / (double)(now.ticks - first.ticks) * (double)*rate);
    return now.ns - format_scale(now.ticks > ticks ? now.ticks - ticks : 0, *rate);
}
