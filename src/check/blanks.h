/* The bytes of a launch's buffers that nothing can have written yet. Whether they reach a result is
 * for replay/inspection.h to find out. In doubt, bytes count as written. */
#pragma once

#include "check/checker.h"
#include "format/launch_list.h"

struct blank {
    size_t argument;
    struct byte_range bytes; /* from the start of that */
    struct site created;
};

typedef VECTOR(struct blank) launch_blanks_t;

/* Starts zeroed. */
struct blanks {
    const struct launch_list *wanted; /* NULL for none */
    struct map index;
    VECTOR(launch_blanks_t) by_launch;
    struct map threads; /* of each kernel: the one that launches it, or 0 if there are several */
};

/* After hazards_take, with the accesses that it found. */
void blanks_take_command(struct blanks *blanks, struct checker *checker,
                         const struct open_call *open);
const launch_blanks_t *blanks_of(const struct blanks *blanks, int pid, const char *kernel,
                                 uint64_t number);
void blanks_free(struct blanks *blanks);
