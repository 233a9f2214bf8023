/* Running a launch on the other device, and deciding what its results mean. */
#pragma once

#include "replay/difference.h"
#include "replay/replay.h"

enum ruling {
    RULING_AGREES,
    RULING_ROUNDING, /* it agrees once its sensitivity to rounding is allowed for (nudge.h) */
    RULING_DIFFERS,
    RULING_FAULTS,   /* the other device crashed, hung or failed: see `run` */
    RULING_SURVIVES, /* it failed or never ended when it was captured, and ends on the other device
                      */
    RULING_SKIPPED,  /* see `reason` */
};

/* What a device does when it runs the launch once more. */
enum constancy { CONSTANCY_UNKNOWN, CONSTANCY_STEADY, CONSTANCY_VARIES };

struct judge {
    /* Set these, and the settings of the workers. */
    struct worker other, own;
    const char *changes; /* to the build options on the other device, or "" */
    struct tolerance tolerance;

    /* Of the last launch. */
    struct replay replay;
    struct run run;
    struct text reason;
    struct text log; /* what a simulator reported */
    VECTOR(struct difference) differences;
    struct results results; /* the first is the captured one */
    enum constancy own_constancy, other_constancy;
    struct run own_run; /* why the first is not known */

    struct text result, scratch_input, scratch_result;
    struct bitmap excused;
};

/* `launch` is the last that `captures` gave. */
enum ruling judge_launch(struct judge *judge, struct captures *captures,
                         const struct captured_launch *launch);
/* After RULING_DIFFERS: runs it again on both devices, to find their constancy. */
void judge_constancy(struct judge *judge);
void judge_free(struct judge *judge);
