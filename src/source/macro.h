/* Macros and their expansion. */
#pragma once

#include "source/token.h"

/* Tokens that the macros of one source may produce, and how deep their arguments may nest. */
enum { MACRO_TOKENS_LIMIT = 8 << 20, MACRO_DEPTH_LIMIT = 128 };

struct macro {
    bool defined, takes_arguments, variadic;
    bool expanding;
    tokens_t parameters, body;
};

struct macros {
    struct intern *pool;
    VECTOR(struct macro) by_name; /* by the number of the name's token */
    size_t produced;
    unsigned depth;
    bool overflowed; /* a limit was passed, so that the output is cut short */
};

/* `line` is what follows "#define". */
void macro_define(struct macros *macros, struct phrase line);
void macro_undefine(struct macros *macros, const struct token *name);
bool macro_is_defined(const struct macros *macros, const struct token *name);
/* Adds `input` to `out`, with every macro replaced. */
void macro_expand(struct macros *macros, struct phrase input, tokens_t *out);
void macros_free(struct macros *macros);
