/* What each thread needs for tracing. Ended threads pass theirs on, stream and all. */
#pragma once

#include "base/image.h"
#include "format/stream.h"

enum { PAGE_BITS = 12, PAGES_KNOWN = 64, MODULES_KNOWN = 16 };

struct tracer {
    struct stream stream;
    struct image caller;                 /* the segment that the last call came from */
    uintptr_t readable[PAGES_KNOWN];     /* page numbers, plus one */
    struct image modules[MODULES_KNOWN]; /* that the stream has described */
    size_t module_count;
    uint64_t random;
    struct tracer *next, *next_idle;
};

extern THREAD_LOCAL struct tracer *tracer_own;

void tracer_start(void);
/* Sets tracer_own. NULL if memory runs out. */
struct tracer *tracer_adopt(void);
/* Closes the chunks that no running thread writes to. */
void tracer_finish(void);
/* Describes the caller's module in the stream, unless it has been. */
void tracer_meet_caller(struct tracer *tracer, uintptr_t address, uint64_t ticks);

size_t tracer_probe(struct tracer *tracer, const uint8_t *data, size_t size);
size_t tracer_string_length(struct tracer *tracer, const uint8_t *string, size_t limit);

/* How many of these bytes can be read. A driver may refuse a call without touching its pointers,
 * and tracing must not turn that into a crash. */
ALWAYS_INLINE size_t tracer_readable(struct tracer *tracer, const uint8_t *data, size_t size)
{
    uintptr_t page = (uintptr_t)data >> PAGE_BITS;
    bool known = tracer->readable[page % PAGES_KNOWN] == page + 1 &&
                 ((uintptr_t)data + size - 1) >> PAGE_BITS == page;
    return LIKELY(known) ? size : tracer_probe(tracer, data, size);
}
