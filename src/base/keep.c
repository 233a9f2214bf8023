#include "base/keep.h"

#include <stdatomic.h>
#include <strings.h>

/* Blocks are chained so that leak checkers see them as reachable. */
struct block {
    struct block *next;
    max_align_t data[];
};

static struct block *_Atomic blocks;
static atomic_bool failed;

void *keep_alloc(size_t size)
{
    struct block *block = calloc(1, sizeof *block + size);
    if (!block) {
        failed = true;
        return NULL;
    }
    block->next = atomic_exchange(&blocks, block);
    return block->data;
}

const char *keep_span(const char *data, size_t size)
{
    char *copy = size ? keep_alloc(size + 1) : NULL;
    return copy ? memcpy(copy, data, size) : "";
}

const char *keep_string(const char *string)
{
    return keep_span(string, strlen(string));
}

const char *keep_text(struct text *text)
{
    if (text->failed)
        failed = true;
    return text->failed ? "" : keep_span(text->data, text->size);
}

const char *keep_format(const char *format, ...)
{
    TEXT(text);
    va_list args;
    va_start(args, format);
    text_vformat(&text, format, args);
    va_end(args);
    return keep_text(&text);
}

bool keep_failed(void)
{
    return failed;
}

const struct block *keep_mark(void)
{
    return blocks;
}

void keep_release(const struct block *mark)
{
    for (struct block *block; (block = blocks) != mark; free(block))
        blocks = block->next;
}

void strings_add(struct strings *list, const char *string)
{
    /* The room is the next power of two, so it is used up when the count is one. */
    if (!(list->count & (list->count - 1))) {
        const char **item = keep_alloc((2 * list->count + 2) * sizeof *item);
        if (!item)
            return;
        for (size_t i = 0; i < list->count; i++)
            item[i] = list->item[i];
        list->item = item;
    }
    list->item[list->count++] = string;
}

struct strings strings_split(const char *text, const char *separators)
{
    struct strings list = {0};
    char *copy = text && *text ? keep_alloc(strlen(text) + 1) : NULL;
    if (copy)
        memcpy(copy, text, strlen(text) + 1);
    for (char *part; (part = strsep(&copy, separators));)
        if (*(part = text_trim(part)))
            strings_add(&list, part);
    return list;
}

bool strings_have(const struct strings *list, const char *string)
{
    for (size_t i = 0; i < list->count; i++)
        if (strcasecmp(list->item[i], string) == 0)
            return true;
    return false;
}

const char *strings_join(const struct strings *list, const char *separator)
{
    TEXT(text);
    for (size_t i = 0; i < list->count; i++)
        text_item(&text, separator, list->item[i]);
    return keep_text(&text);
}
