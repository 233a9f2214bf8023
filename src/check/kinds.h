/* The kinds of finding, from kinds.def. */
#pragma once

#include <stdbool.h>

enum finding_kind {
#define KIND(id, name) FINDING_##id,
#include "check/kinds.def"
#undef KIND
    FINDING_KINDS
};

static inline const char *finding_kind_name(enum finding_kind kind)
{
    static const char *const names[FINDING_KINDS] = {
#define KIND(id, name) name,
#include "check/kinds.def"
#undef KIND
    };
    return names[kind];
}

/* Whether it says that the check itself fell short. Neither a glob nor the limit hides such. */
static inline bool finding_kind_is_about_check(enum finding_kind kind)
{
    return kind == FINDING_UNCHECKED || kind == FINDING_BAD_SETTING || kind == FINDING_LIMIT;
}
