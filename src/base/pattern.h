/* The list syntax for drivers, devices and calls: commas, globs, `!`, any letter case.
 *
 * A list selects what any plain term matches (everything, if it has none), less what any `!`
 * term matches.
 */
#pragma once

#include "base/keep.h"

struct pattern_term {
    const char *text;
    bool removes;
    bool matched; /* by anything offered so far */
};

struct pattern {
    struct pattern_term *term;
    size_t count;
};

/* One of the names that a thing answers to. A term must spell out the first `literal` characters,
 * so that a glob meant for a name cannot hit a keyword or a UUID. */
struct pattern_name {
    const char *text;
    size_t literal;
};

#define PATTERN_WORD(word) ((struct pattern_name){word, strlen(word)})

struct pattern pattern_parse(const char *list);
bool pattern_matches(const char *term, const struct pattern_name *name);
/* The position of the first term that selects the thing, or -1 if it is not selected. */
int pattern_select(struct pattern *pattern, const struct pattern_name *names, size_t count);
