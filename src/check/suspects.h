/* The launches that a fact of the guards is about. */
#pragma once

#include "check/findings.h"

enum { SUSPECTS_LIMIT = 4 };

struct suspect {
    const char *kernel; /* valid as long as the recording */
    struct suspect_fact is;
};

struct suspects {
    struct suspect suspect[SUSPECTS_LIMIT];
    size_t count;
    bool is_incomplete;
};

/* From `offset` of the fact's value. There are none if it is damaged. */
struct suspects suspects_read(const struct process *process, const struct fact *fact,
                              size_t offset);
/* Whether they are one launch. */
bool suspects_are_exact(const struct suspects *suspects);
/* "blur:17", "one of blur:17-20 and sum:3", or "blur:17 or a launch near it". Kept. */
const char *suspects_text(const struct suspects *suspects);
/* As a list of launches for a flag. Kept. */
const char *suspects_list(const struct suspects *suspects);
/* A line on how to narrow them down to one launch; "" if they are exact. Kept. */
const char *suspects_advice(const struct suspects *suspects);
