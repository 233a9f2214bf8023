/* A comparison, for people and for programs. */
#pragma once

#include "base/json.h"
#include "replay/comparison.h"

/* What goes with a comparison. */
struct compared {
    const struct comparison *comparison;
    const struct strings *gaps; /* why not all that was asked for could be looked at */
    const char *folder;         /* that has the launches, or NULL if they were not kept */
    bool has_several_processes;
};

void compare_text(const struct compared *compared, struct text *out, bool colour);
void compare_json(const struct compared *compared, struct json *json);
