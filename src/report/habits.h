/* Ways of using OpenCL that cost time for nothing, counted by kind and place. advice.h weighs them.
 */
#pragma once

#include "report/traffic.h"

enum habit_kind {
    HABIT_ROUND_TRIP,
    HABIT_SMALL_TRANSFERS,
    HABIT_BLOCKING_TRANSFERS,
    HABIT_WAIT_AFTER_LAUNCH,
    HABIT_REBUILD,
    HABIT_OBJECTS_IN_LOOP,
    HABIT_SMALL_LAUNCH, /* this one follows from the kernels' totals */
    HABIT_KINDS
};

struct habit {
    enum habit_kind kind;
    struct site site;
    const char *call; /* that is made there */
    uint64_t count, bytes;
    uint64_t ns;             /* in the calls */
    uint32_t row, other_row; /* a kernel's; or of a round trip, the write's and the read's */
    struct site other;       /* of the first build */
};

struct host_copy {
    uint64_t pointer, bytes, ended;
    const struct model_object *memory;
    uint32_t row;
};

/* Where an object came from. */
struct origin {
    uint32_t generation;
    uint32_t habit; /* plus 1 */
};

enum { READS_KEPT = 8 };

/* What is known of the present process. */
struct recent {
    struct map by_caller, builds;
    VECTOR(struct site) first_builds;
    VECTOR(struct origin) origins; /* by object.index */
    VECTOR(uint64_t) released;     /* by habit: its objects that nothing has taken the place of */
    struct host_copy reads[READS_KEPT];
    size_t read_count;
    bool follows_transfer, follows_blocking;
    unsigned commands_since_wait, launches_since_wait;
    uint32_t last_kernel;
    struct {
        uint32_t habit; /* plus 1; it counts if a launch comes next */
        uint64_t ns;
    } lone_wait;
};

/* Starts zeroed. */
struct habits {
    VECTOR(struct habit) all;
    struct map index;
    struct recent recent;
};

/* Each is for a call that has succeeded. */
void habits_take_transfer(struct habits *habits, const struct process *process,
                          const struct open_call *open, const struct transfer *transfer,
                          bool waited_for_kernel);
void habits_take_launch(struct habits *habits, uint32_t kernel);
void habits_take_wait(struct habits *habits, const struct process *process,
                      const struct open_call *open);
void habits_take_build(struct habits *habits, struct model *model, const struct open_call *open);
void habits_take_creation(struct habits *habits, struct model *model, const struct open_call *open);
void habits_take_release(struct habits *habits, struct model *model, const struct open_call *open);
void habits_end_process(struct habits *habits);
void habits_free(struct habits *habits);
