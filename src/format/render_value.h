/* The text of one value. */
#pragma once

#include "base/text.h"
#include "format/objects.h"

struct render {
    struct text *out;
    struct objects *objects;
    bool full; /* do not abbreviate sources, long strings and long arrays */
    bool bare; /* leave out what differs from run to run: times and addresses */
};

void render_number(const struct render *render, unsigned type, uint64_t number);
void render_string(const struct render *render, const struct value *value, size_t limit);
/* Elements of `width` bytes; a lone one has brackets only if `list` is set. */
void render_data(const struct render *render, unsigned type, size_t width,
                 const struct value *value, bool list);
/* The value that goes with the query or property `key`. */
void render_answer(const struct render *render, uint64_t key, const struct value *value);
void render_error(struct text *out, cl_int status);
