/* From a library's name to a candidate with a file. */
#pragma once

#include "discover/candidate.h"

/* How a library came to be named. */
struct source {
    enum tier tier;
    const char *origin;
    bool by_user;
    const char *icd;    /* or NULL */
    const char *name;   /* of the .icd or the section, or NULL */
    const char *beside; /* one more folder for a bare name, or NULL */
};

/* Finds the file and adds it, unless it is there already. A NULL library adds a bad .icd. */
struct candidate *add_candidate(struct candidates *found, const struct source *source,
                                const char *library);
/* A catalogue driver's library in its usual places, or NULL. */
const char *add_search(const struct driver_section *section);
