/* How far the device has got, by the looks that the guards make behind launches: so which launch
 * was running when the process died or hung, or when the device failed. */
#pragma once

#include "check/suspects.h"

/* The launches before a look that has not ended. */
struct awaited_look {
    uint64_t look;
    struct suspects launches;
};

struct queue_progress {
    uint64_t queue;
    VECTOR(struct awaited_look) looks; /* oldest first, from `ended` on */
    size_t ended;
};

/* For one process. It starts as all zeros. */
struct progress {
    VECTOR(struct queue_progress) queues;
    bool has_failed; /* a look has, so the device is of no more use */
    struct finding *fault;
};

/* For FACT_LOOK, FACT_LOOK_ENDED and FACT_LOOK_FAILED. */
void progress_take_fact(struct progress *progress, const struct process *process,
                        const struct fact *fact);
/* The launch that made the device fail, which is counted when it is first asked for; or NULL. */
struct finding *progress_fault(struct progress *progress, struct findings *findings,
                               const struct process *process);
/* The launches among which one is running; none if that is not known. */
struct suspects progress_running(const struct progress *progress);
/* Counts a fault of one of them, which must be some. */
struct finding *progress_blame(struct findings *findings, const struct process *process,
                               const struct suspects *launches);
/* The words for any such finding. `list` names the launch for a flag. */
void progress_describe_fault(struct finding *finding, const char *launch, const char *list);
void progress_free(struct progress *progress);
