/* The bytes of a launch's memory that no transfer has written. Which of them earlier launches have,
 * and whether the rest reach a result, is for replay/unwritten.h to find out. In doubt, bytes count
 * as written. */
#pragma once

#include "check/checker.h"

struct blank {
    size_t argument;
    uint64_t root;           /* a name for its buffer or allocation, which no other has */
    struct byte_range bytes; /* of that */
    uint64_t origin;         /* where in that the argument's memory begins */
    uint64_t writers;        /* earlier launches that could write blanks of that root */
    bool may_write;          /* as this one can */
    struct site created;
};

typedef VECTOR(struct blank) launch_blanks_t;

/* Starts zeroed. */
struct blanks {
    bool are_wanted;
    struct map index;
    VECTOR(launch_blanks_t) by_launch;
};

/* After hazards_take, with the accesses that it found. */
void blanks_take_command(struct blanks *blanks, struct checker *checker);
/* By a key of launch_keys.h, which may be 0. */
const launch_blanks_t *blanks_of(const struct blanks *blanks, uint64_t launch);
void blanks_free(struct blanks *blanks);
