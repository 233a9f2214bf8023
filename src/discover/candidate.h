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
    /* From here on, faults. */
    VERDICT_BAD_ICD,
    VERDICT_STALE,
    VERDICT_WRONG_ELF,
    VERDICT_NOT_ICD,
    VERDICT_LOADER,
    VERDICT_MISSING_DEPENDENCY,
    VERDICT_LOAD_FAILED,
    /* From here on, faults that are reported whoever named the driver. */
    VERDICT_CLASH,
    VERDICT_CRASHED,
    VERDICT_TIMED_OUT,
    VERDICTS
};

/* Where drivers come from, in order. */
enum step { STEP_VARIABLES = 1, STEP_INI, STEP_USER, STEP_SYSTEM, STEP_CATALOGUE };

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
    enum step step;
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
const char *verdict_name(enum verdict verdict);
