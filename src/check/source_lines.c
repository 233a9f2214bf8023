#include "check/source_lines.h"

#include "base/must.h"

struct source_lines source_lines_of(const char *source, size_t size)
{
    struct source_lines all = {0};
    for (size_t at = 0; at < size;) {
        const char *end = memchr(source + at, '\n', size - at);
        size_t length = end ? (size_t)(end - source) - at : size - at;
        size_t shown = length - (length && source[at + length - 1] == '\r');
        *MUST_ADD(&all.lines) =
            (struct value){SMALLER(shown, SOURCE_LINE_SHOWN), (const uint8_t *)source + at};
        at += length + 1;
    }
    return all;
}

struct value source_line(const struct source_lines *source, uint64_t number)
{
    return number && number <= source->lines.count ? source->lines.item[number - 1]
                                                   : (struct value){0};
}

void source_lines_free(struct source_lines *source)
{
    VECTOR_FREE(&source->lines);
}
