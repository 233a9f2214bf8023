/* The lines of a small text file, however an editor saved it. */
#pragma once

#include "base/text.h"

enum { LINES_LIMIT = 1 << 20 }; /* bytes in a file */

struct lines {
    char *rest;
    unsigned number; /* of the line last returned */
};

/* Reads a file into `text`. Returns NULL, or why it cannot be used. */
const char *lines_read(const char *path, struct text *text);
/* Starts on `text`, which lines_next cuts up in place. */
struct lines lines_of(struct text *text);
/* The next line with content, without its comment or the blanks around it; NULL at the end. */
char *lines_next(struct lines *lines);
/* The two halves of that: the next line as it stands, and a line's content, cut in place. */
char *lines_next_whole(struct lines *lines);
char *lines_content(char *line);
/* Drops the quotes around a whole value. */
const char *lines_unquote(const char *value);
