/* Many launches compared, with their results folded by kernel. Strings are kept. */
#pragma once

#include "check/findings.h"
#include "format/launch_list.h"
#include "replay/judge.h"

/* One scalar in both results. */
struct pair_of_values {
    const char *place; /* NULL if there is none */
    const char *own, *other;
};

/* How one argument differs. */
struct differing_argument {
    size_t index;
    const char *name, *type;
    size_t elements, length; /* that differ, and in all */
    struct pair_of_values first, widest, special;
    size_t specials;             /* scalars with a NaN or an infinity on one side */
    const char *places, *values; /* their patterns, or "" */
};

/* A launch that is worth telling of, and the later ones of its kernel that went the same way. */
struct discrepancy {
    const char *kind; /* "differs", "unstable", "fault", or one of Oclgrind's findings */
    const char *kernel;
    uint64_t number, launches;
    int pid, rank;
    struct site site;
    const char *device; /* that it was captured on */
    const char *message;
    const char *detail, *fix; /* or NULL */
    VECTOR(struct differing_argument) arguments;
    enum constancy own_constancy, other_constancy;
    const char *own_doubt; /* why the first is not known, or NULL */
    unsigned traits;       /* of the kernel (source/outline.h) */
    uint64_t agreed_before, others_agreed_before;
};

/* Launches of one kernel that were not compared, for one reason. */
struct omission {
    const char *kernel, *reason;
    uint64_t number, launches; /* the first, and how many */
};

struct kernel_tally {
    uint64_t agreed, faults, examined;
    bool has_hung;
    uint32_t latest; /* its last discrepancy of results, plus one */
};

struct comparison {
    struct judge judge; /* set it up, and leave the rest zero */
    VECTOR(struct discrepancy) discrepancies;
    VECTOR(struct omission) omissions;
    uint64_t agreed, differed, omitted;
    uint64_t agreed_by_nudging; /* among those that agreed */

    struct map kernel_index, discrepancy_index, omission_index;
    VECTOR(struct kernel_tally) kernels;
    struct findings simulated;
};

/* `launch` is the last that `captures` gave. */
void comparison_take(struct comparison *comparison, struct captures *captures,
                     const struct captured_launch *launch);
/* The other device in words, with any changes to its options. */
const char *comparison_other_name(const struct comparison *comparison);
void comparison_free(struct comparison *comparison);
