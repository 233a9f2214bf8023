/* What the checks keep about one process, beside its model. */
#pragma once

#include "check/hazards.h"
#include "check/progress.h"

/* About one generation of one object. */
struct object_marks {
    uint32_t generation;
    struct finding *cause; /* what broke it */
    /* Of a kernel, to spare each launch the checks that an earlier one passed: */
    uint64_t releases_checked;                 /* when its arguments were last found alive */
    const struct model_object *fitting_device; /* on which this much local memory fits */
    uint64_t fitting_local;
    /* Of a CL_MEM_USE_HOST_PTR buffer, for whether a command may have changed the host's copy: */
    bool is_kernels_output;
    bool is_in_transfer; /* or was, when a kernel last got it */
    struct history transfers;
    /* Of a buffer or an allocation, once it was accessed (blanks.h): */
    bool was_accessed;
    struct byte_ranges unwritten;
    uint64_t writers, last_writer; /* a count, and the key of a launch */
};

struct checker {
    struct findings *findings;
    struct model *model;
    struct hazards hazards;
    struct progress progress;
    VECTOR(struct object_marks) marks;  /* by object.index */
    VECTOR(struct finding *) blames;    /* by open_call.index */
    struct finding *null_cause[BASES];  /* the last failure that left the program without one */
    VECTOR(struct finding *) no_device; /* which are probes if the program goes on to find one */
    struct finding *unsafe; /* a mistake that a driver may let through, and crash on later */
    bool got_device, got_context;
    bool end_reported; /* as a crash or a hang */
};

struct checker *checker_new(struct findings *findings, struct doubts *doubts, struct model *model);
void checker_free(struct checker *checker);

/* Valid until the next call. */
static inline struct object_marks *checker_marks(struct checker *checker,
                                                 const struct model_object *object)
{
    struct object_marks *marks = MUST_AT(&checker->marks, object->id.index);
    if (UNLIKELY(marks->generation != object->generation))
        *marks = (struct object_marks){.generation = object->generation};
    return marks;
}

/* The finding that already covers the call, so that its failure or crash is no new one; or NULL. */
static inline struct finding **checker_blame(struct checker *checker, const struct open_call *open)
{
    return MUST_AT(&checker->blames, open->index);
}

/* Counts a mistake in a call that is about to reach the driver. Returns the finding if it is new
 * and needs its words; otherwise NULL. */
struct finding *checker_accuse(struct checker *checker, enum finding_kind kind,
                               const struct open_call *open, uint64_t variant);
