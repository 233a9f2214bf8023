/* Ini syntax: inih, without its limits on the length of lines and section names. */
#pragma once

#include "base/keep.h"

struct ini_entry {
    const char *file;
    unsigned line;
    const char *section; /* empty before the first one */
    const char *key;     /* NULL for the section's own line */
    const char *value;   /* kept */
};

struct ini_source;
typedef void ini_visitor(struct ini_source *source, const struct ini_entry *entry);

/* Calls `visit` for each section and key of `text`, which is cut up in place. Bad lines are
 * reported and skipped. */
void inifile_parse(const char *file, struct text *text, ini_visitor *visit,
                   struct ini_source *source);
