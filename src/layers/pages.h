/* Reading the program's pointers. A driver may refuse a call without touching them, and tracing
 * must not turn that into a crash, so the kernel is asked first, once for each page. */
#pragma once

#include "base/common.h"

enum { PAGE_BITS = 12, PAGES_KNOWN = 64 };

/* One thread's memory of readable pages. It starts as all zeros. */
struct pages {
    uintptr_t readable[PAGES_KNOWN]; /* page numbers, plus one */
};

size_t pages_ask(struct pages *pages, const uint8_t *data, size_t size);
/* Up to the NUL, the limit or the first byte that cannot be read. */
size_t pages_string_length(struct pages *pages, const uint8_t *string, size_t limit);

/* How many of these bytes can be read. */
ALWAYS_INLINE size_t pages_readable(struct pages *pages, const uint8_t *data, size_t size)
{
    uintptr_t page = (uintptr_t)data >> PAGE_BITS;
    bool known = pages->readable[page % PAGES_KNOWN] == page + 1 &&
                 ((uintptr_t)data + size - 1) >> PAGE_BITS == page;
    return LIKELY(known) ? size : pages_ask(pages, data, size);
}
