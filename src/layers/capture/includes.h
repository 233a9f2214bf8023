/* The headers that a source includes, gathered so that it builds anywhere (format/captured.h). */
#pragma once

#include "format/captured.h"

/* One that was given to clCompileProgram. */
struct given_header {
    const char *name;
    const struct text *text;
};

/* Encodes the unit, whose code is `source`, with its headers (write.h). */
void includes_write_unit(struct text *out, struct captured_unit unit, const struct text *source,
                         const struct given_header *given, size_t given_count);
