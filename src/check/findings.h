/* Mistakes, folded by kind and place. */
#pragma once

#include "base/json.h"
#include "base/keep.h"
#include "model/site.h"

enum { FINDINGS_LIMIT = 10000 };

struct finding {
    const char *kind;
    struct site site;
    uint64_t count; /* 0 while it may yet prove harmless */
    uint64_t consequences;
    bool note;      /* it does not fail the check */
    int error_from; /* a note that is an error from this exit status up; 0 for never */
    bool suppressed;
    /* Of the first occurrence. All are kept; all but the message may be NULL. */
    const char *message, *call, *detail, *fix, *process;
    const char *aftermath; /* the crash that it led to */
};

struct findings {
    VECTOR(struct finding *) all;
    struct map index;
    int status;              /* the program's, as a shell gives it; set it before findings_settle */
    struct finding overflow; /* stands in for all past the limit */
    size_t errors, notes, suppressed; /* after findings_settle */
};

/* The finding for this kind, place and `variant`. It is new if it has no message yet. The caller
 * counts it. `process` may be NULL. */
struct finding *findings_get(struct findings *findings, const char *kind,
                             const struct process *process, uint64_t caller, uint64_t variant);
/* Folds equal findings, applies the suppressions, and counts. */
void findings_settle(struct findings *findings, const struct strings *suppressions);
void findings_print(const struct findings *findings, struct text *out, bool colour);
void findings_json(const struct findings *findings, struct json *json);
void findings_free(struct findings *findings);
