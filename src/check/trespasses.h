/* Writes before or after a kernel's memory, whether a guard in the program or a second run of the
 * launch has shown them. */
#pragma once

#include "check/checker.h"

struct trespass {
    const char *launch, *argument; /* "blur:17" and "argument 1 (out)" */
    int64_t first, last;           /* the bytes that were changed, from the start of the memory */
    uint64_t size;                 /* of that */
    uint64_t offset;               /* in it, to which the argument points */
    const char *type;              /* of the argument's elements */
    uint64_t width;
    const char *more; /* further lines of detail */
};

/* What tells such a finding from others of its kernel. */
static inline uint64_t trespass_variant(size_t argument, bool is_before)
{
    return 4 * argument + is_before;
}

void trespass_describe(struct finding *finding, const struct trespass *is);
/* "argument 1 (out)". `name` may be NULL or empty. Kept. */
const char *trespass_argument_text(size_t index, const char *name);
/* For FACT_TRESPASS. */
void trespasses_take_fact(struct checker *checker, const struct fact *fact);
