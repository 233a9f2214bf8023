/* One line of a file of suppressions: "KIND [GLOB]". */
#pragma once

#include <stdbool.h>

#include "check/kinds.h"

struct suppression {
    const char *line;
    bool covers[FINDING_KINDS];
    const char *glob; /* kept */
    bool used;
};

/* False if the line names no kind. */
bool suppression_parse(const char *line, struct suppression *suppression);
/* The glob may match any part of the message or of the place. */
bool suppression_matches(const struct suppression *suppression, enum finding_kind kind,
                         const char *text);
