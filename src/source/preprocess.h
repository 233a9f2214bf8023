/* As much of the preprocessor as it takes to see the declarations that the compiler saw. */
#pragma once

#include "base/keep.h"
#include "source/token.h"

struct source_file {
    const char *name; /* of a header, as #include gives it */
    const char *text;
    size_t size;
};

/* What one run of the compiler reads. */
struct source_unit {
    struct source_file main;
    const struct source_file *header;
    size_t headers;
    const char *options;
    const char *extensions; /* of the device, parted by blanks; each is a macro */
};

/* Adds the unit's tokens. False if it passes a limit of macro.h. */
bool preprocess(struct intern *pool, const struct source_unit *unit, tokens_t *out);
