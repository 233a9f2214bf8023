/* The options of clBuildProgram and its kin. Safe inside a host. */
#pragma once

#include "base/text.h"

/* One option as it was written: a word, or two for one like "-D NAME=1". Blanks inside quotes or
 * after a backslash belong to the word. */
struct build_option {
    const char *text; /* not a copy, and without a final NUL */
    size_t size;
};

/* Takes the next option from `rest`. False if there is none. */
bool build_option_next(const char **rest, struct build_option *option);
/* Adds it as one word without quotes: "-DNAME=1". */
void build_option_plain(struct build_option option, struct text *out);
/* Adds it as it was written, after a blank unless `out` is empty. */
void build_option_add(struct build_option option, struct text *out);
/* Adds `options` with `changes`. Those are options to append, and options to remove, after a `!`.
 * "!-DNAME" removes that macro whatever its value. */
void build_options_change(const char *options, const char *changes, struct text *out);
