/* Finding mistakes in a stream of events. */
#pragma once

#include "check/findings.h"
#include "model/model.h"

/* Call for every event, before model_update. */
void check_event(struct findings *findings, const struct event *event);
/* For a process that did not exit normally. `how` is "was killed by SIGSEGV" or the like, or NULL
 * if that is not known. Call before check_event gets the end of the process. */
void check_death(struct findings *findings, struct process *process, const char *how,
                 bool is_mistake);
/* Reports the process's calls that began before `deadline`. Returns whether there are any. */
bool check_hang(struct findings *findings, struct process *process, uint64_t deadline,
                uint64_t patience);

/* For check's own files. */
struct mapping {
    uint64_t pointer, mem, size, caller, count;
    const struct api_call *creator;
    bool is_allocation;
};

struct checker {
    struct finding *null_cause[BASES];  /* the last failure that left the program without one */
    VECTOR(struct finding *) no_device; /* which are probes if the program goes on to find one */
    struct finding *unsafe; /* a mistake that a driver may let through, and crash on later */
    bool got_device, got_context, crash_reported;
    struct map by_pointer;
    VECTOR(struct mapping) mappings; /* and shared allocations */
};

static inline struct checker *checker_of(struct model *model)
{
    if (UNLIKELY(!model->checker))
        model->checker = must_have(calloc(1, sizeof *model->checker));
    return model->checker;
}

/* errors.c */
void errors_explain(struct findings *findings, struct model *model, struct open_call *open);
/* Applies the rules that hold whatever the driver answers. */
void errors_foresee(struct findings *findings, struct model *model, struct open_call *open);
/* The failure that left one of the call's objects NULL, or NULL. */
struct finding *errors_cause_of_null(struct model *model, const struct open_call *open);
/* The program went on after this finding as if nothing had happened. */
void errors_follow(struct finding *cause);
/* lifetimes.c */
void lifetimes_enter(struct findings *findings, struct model *model, struct open_call *open);
void lifetimes_leave(struct model *model, const struct open_call *open);
void lifetimes_end(struct findings *findings, struct model *model);
/* builds.c */
void builds_explain(struct finding *finding, struct model *model, const struct open_call *open);
/* "queue#1". Kept. */
const char *check_name(struct model *model, unsigned type, uint64_t handle);
