/* The drivers that pass the helper's trial and yet kill one program: a file (state.h) for each
 * such program. */
#pragma once

#include "trial/plan.h"
#include "trial/program.h"

enum { KILLERS_LIMIT = 16 };

struct killer {
    uint64_t driver; /* its key */
    uint64_t seen;   /* by the wall clock; 0 if this place is free */
    uint64_t timeout_ns;
    struct program victim;
    struct fate fate;
    uint8_t unused[5];
};

struct killers {
    struct killer item[KILLERS_LIMIT];
};

/* Empty if nothing is remembered. */
void killers_read(struct killers *killers, struct program program);
void killers_write(const struct killers *killers, struct program program);
/* The latest record of the driver, or NULL. */
const struct killer *killers_find(const struct killers *killers, const struct driver *driver);
/* Takes in what became of a driver in a copy of the program, which may be that it is innocent. */
void killers_update(struct killers *killers, struct program program, const struct driver *driver,
                    struct fate fate, uint64_t timeout_ns);
