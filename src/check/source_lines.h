/* A source's lines, by number. */
#pragma once

#include "format/call.h"

enum { SOURCE_LINE_SHOWN = 200 }; /* bytes */

struct source_lines {
    VECTOR(struct value) lines; /* into the source, which must outlast them */
};

struct source_lines source_lines_of(const char *source, size_t size);
/* Line `number`, from 1, without its end and cut to what is shown; its data is NULL if there is
 * none. */
struct value source_line(const struct source_lines *source, uint64_t number);
void source_lines_free(struct source_lines *source);
