/* The code that calls come from: the files that hold it, and the stack behind a failed call. */
#pragma once

#include "base/image.h"
#include "format/stream.h"
#include "layers/pages.h"

enum { MODULES_KNOWN = 16 };

/* The segments that one stream has described. It starts as all zeros. */
struct callers {
    struct image last;
    struct image known[MODULES_KNOWN];
    size_t count;
};

/* What a frame pointer points to. */
struct stack_link {
    const struct stack_link *outer;
    uintptr_t address; /* to return to */
};

void callers_describe(struct callers *callers, struct stream *stream, uintptr_t address,
                      uint64_t ticks);

/* Describes the module of `address` in the stream, unless it has been. */
ALWAYS_INLINE void callers_meet(struct callers *callers, struct stream *stream, uintptr_t address)
{
    if (UNLIKELY(!image_holds(&callers->last, address)))
        callers_describe(callers, stream, address, ticks_now());
}

/* A failure may lie in a C++ wrapper that was not inlined, so this records the return addresses
 * beyond `caller`, looking outwards from `link`. */
void callers_walk(struct callers *callers, struct stream *stream, struct pages *pages,
                  const struct stack_link *link, uintptr_t caller, uint64_t ticks);
