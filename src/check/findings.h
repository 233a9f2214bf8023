/* Mistakes, folded by kind and place. */
#pragma once

#include "base/keep.h"
#include "check/kinds.h"
#include "model/site.h"

enum { FINDINGS_LIMIT = 10000, RANKS_NAMED = 4 };

struct rank_on_host {
    int rank;
    const char *host;
};

struct rank_set {
    struct rank_on_host first[RANKS_NAMED];
    size_t count;
    bool has_more;
};

struct finding {
    enum finding_kind kind;
    struct site site;
    uint64_t count; /* 0 while it may yet prove harmless */
    uint64_t consequences;
    struct rank_set ranks; /* that had it, under a launcher */
    bool note;             /* it does not fail the check */
    int error_from;        /* a note that is an error from this exit status up; 0 for never */
    /* A second run of a launch of its kernel, up to this one, may give it better words. */
    uint64_t yields_up_to;
    /* Of the first occurrence. All are kept; all but the message may be NULL. */
    const char *message, *call, *detail, *fix, *process;
    const char *aftermath; /* the crash that it led to */
    /* After findings_settle: */
    const char *place; /* the site in words, or "" */
    bool suppressed;
};

struct findings {
    VECTOR(struct finding *) all;
    struct map index;
    int status;              /* the program's, as a shell gives it; set it before findings_settle */
    struct finding overflow; /* stands in for all past the limit */
    /* After findings_settle: */
    size_t errors, notes, suppressed;
    bool incomplete; /* calls went unchecked, even if that is suppressed */
    struct strings unused_suppressions;
};

/* The finding for this kind, place and `variant`. It is new if it has no message yet. The caller
 * counts it. `process` may be NULL. */
struct finding *findings_get(struct findings *findings, enum finding_kind kind,
                             const struct process *process, uint64_t caller, uint64_t variant);
struct finding *findings_get_at(struct findings *findings, enum finding_kind kind, struct site site,
                                uint64_t variant);
/* findings_get does this itself. A rank of -1 is none. */
void findings_note_rank(struct finding *finding, int rank, const char *host);
/* Counts an error that belongs to no place in the program. `fix` may be NULL. */
struct finding *findings_add(struct findings *findings, enum finding_kind kind, const char *message,
                             const char *fix);
/* Makes a crash at the same place the aftermath of `cause`. */
void findings_explain_crash(struct findings *findings, struct finding *cause);
/* Folds equal findings, applies the lines of suppressions, and counts. A line that names no kind is
 * itself an error. */
void findings_settle(struct findings *findings, const struct strings *suppressions);
void findings_free(struct findings *findings);
