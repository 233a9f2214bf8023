/* Memory that lasts as long as the process: settings, candidates, drivers, tables.
 *
 * If memory runs out, strings come back empty and lists stay short, so callers need no checks;
 * keep_failed() tells afterwards. Safe from any thread, and across fork.
 */
#pragma once

#include "base/text.h"

void *keep_alloc(size_t size); /* zeroed, or NULL */
const char *keep_span(const char *data, size_t size);
const char *keep_string(const char *string);
const char *keep_text(struct text *text);
const char *keep_format(const char *format, ...) PRINTF(1);
bool keep_failed(void);
/* Frees all that was kept since the mark was taken; with NULL, everything. For one thread only. */
const struct block *keep_mark(void);
void keep_release(const struct block *mark);

struct strings {
    const char **item; /* ends with NULL */
    size_t count;
};

/* Adds the pointer, not a copy. */
void strings_add(struct strings *list, const char *string);
/* The trimmed, non-empty parts of `text`, which may be NULL. */
struct strings strings_split(const char *text, const char *separators);
bool strings_have(const struct strings *list, const char *string); /* in any letter case */
const char *strings_join(const struct strings *list, const char *separator);
