/* A library that may be a driver, and what became of it. */
#pragma once

#include "base/file.h"
#include "config/config.h"

enum { CANDIDATES_LIMIT = 512 };

enum verdict {
    VERDICT_PENDING,
    VERDICT_LOADED,
    VERDICT_DISABLED,
    VERDICT_SHADOWED,
    VERDICT_NO_PLATFORM,
    VERDICT_NO_DEVICE, /* and for that reason not listed */
    VERDICT_BAD_ICD,
    VERDICT_STALE,
    VERDICT_WRONG_ELF,
    VERDICT_NOT_ICD,
    VERDICT_LOADER,
    VERDICT_MISSING_DEPENDENCY,
    VERDICT_LOAD_FAILED,
    VERDICT_CLASH,
    VERDICT_CRASHED,
    VERDICT_TIMED_OUT,
    VERDICTS
};

/* Where a driver was named. A copy in one tier shadows the copies in those searched later. */
enum tier { TIER_VARIABLES, TIER_INI, TIER_USER, TIER_SYSTEM, TIER_CATALOGUE };

/* Whether a setting named it, rather than a search of the usual places. */
static inline bool tier_is_setting(enum tier tier)
{
    return tier == TIER_VARIABLES || tier == TIER_INI;
}

struct candidate {
    const char *origin;                    /* the variable, ini line or folder */
    const char *icd;                       /* NULL if no .icd file named it */
    const char *library;                   /* as named */
    const char *path;                      /* as found; a bare name is left to dlopen */
    const char *family;                    /* the file name up to ".so" */
    const char *runtime;                   /* the libstdc++ that lies beside it, or NULL */
    struct strings names;                  /* it answers to; the first is for messages */
    struct setting_value key[DRIVER_KEYS]; /* of the sections with those names */
    struct stat file;
    enum tier tier;
    int rank; /* its place in OCL_DRIVERS */
    bool by_user;
    enum verdict verdict;
    const char *cause, *remedy;
};

struct candidates {
    struct candidate *item[CANDIDATES_LIMIT];
    size_t count;
};

const char *candidate_name(const struct candidate *candidate);
/* Sets the verdict, and its usual remedy. */
void candidate_judge(struct candidate *candidate, enum verdict verdict, const char *cause);
/* Whether it has a fault that the program's user should hear of. */
bool candidate_is_worth_a_warning(const struct candidate *candidate);
bool verdict_is_fault(enum verdict verdict);
const char *verdict_name(enum verdict verdict);
