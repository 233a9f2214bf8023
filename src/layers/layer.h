/* What a layer is: a table in and a table out. */
#pragma once

#include "format/call.h"

/* A function for each call: those of the dispatch table, and then those obtained by address. */
union layer_table {
    struct {
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names
#define CALL(name, version, type, kind, route, group, role, ...) \
    type (*name)(API_PARAMS(__VA_ARGS__));
#define EXTENSION(id, name, revision, type, kind, group, role, ...) \
    type (*id)(API_PARAMS(__VA_ARGS__));
#define GAP(name) api_function name;
// NOLINTEND(bugprone-macro-parentheses)
#include "api/calls.def"
#include "api/extensions.def"
#undef CALL
#undef EXTENSION
#undef GAP
    };
    api_function slot[API_CALLS];
    union api_table core;
};

/* A layer leaves errno as the next table left it. Its functions may be entered again on the same
 * thread, from a callback or a signal handler, and may be left by longjmp from either. */
struct layer {
    /* Reads the settings, and returns false if they do not ask for the layer. Otherwise it replaces
     * the functions that it cares about in `table`, which starts as a copy of `next` and is moved
     * afterwards. `next` has a function for every call, and lasts. */
    bool (*start)(union layer_table *table, const union layer_table *next);
    /* The rest may be NULL. */
    void (*hear)(const struct fact *fact);             /* of each chain_tell */
    void (*settle)(enum api_id call, cl_int injected); /* of each chain_settle */
    void (*finish)(void);                              /* at exit; calls may still follow */
    bool serves_others; /* it is left out if only such layers start */
};
