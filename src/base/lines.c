#include "base/lines.h"

#include <errno.h>

#include "base/file.h"

const char *lines_read(const char *path, struct text *text)
{
    if (!file_read(path, LINES_LIMIT, text))
        return errno == EFBIG ? "larger than the limit of 1 MiB" : strerror(errno);
    if (memchr(text->data, '\0', text->size))
        return "not plain text (save it as UTF-8)";
    return NULL;
}

struct lines lines_of(struct text *text)
{
    bool mark = strncmp(text_get(text), "\xef\xbb\xbf", 3) == 0;
    return (struct lines){mark ? text->data + 3 : text->data, 0};
}

static void cut_comment(char *line)
{
    for (char *at = line; (at = strpbrk(at, "#;\"'")); at++) {
        bool after_blank = at == line || at[-1] == ' ' || at[-1] == '\t';
        if (after_blank && (*at == '#' || *at == ';')) {
            *at = '\0';
            return;
        }
        if (*at != '#' && *at != ';' && (after_blank || at[-1] == '=') && strchr(at + 1, *at))
            at = strchr(at + 1, *at);
    }
}

char *lines_next_whole(struct lines *lines)
{
    if (!lines->rest || !*lines->rest)
        return NULL;
    char *line = lines->rest;
    char *end = line + strcspn(line, "\r\n");
    lines->rest = end + (end[0] == '\r' && end[1] == '\n' ? 2 : *end != '\0');
    lines->number++;
    *end = '\0';
    return line;
}

char *lines_content(char *line)
{
    /* Text pasted from a web page has no-break spaces. */
    for (char *at = line; (at = strstr(at, "\xc2\xa0"));)
        memset(at, ' ', 2);
    cut_comment(line);
    return text_trim(line);
}

char *lines_next(struct lines *lines)
{
    for (char *line; (line = lines_next_whole(lines));) {
        char *content = lines_content(line);
        if (*content)
            return content;
    }
    return NULL;
}

const char *lines_unquote(const char *value)
{
    size_t size = strlen(value);
    bool quoted = size >= 2 && (*value == '"' || *value == '\'') && value[size - 1] == *value;
    return quoted ? keep_span(value + 1, size - 2) : keep_string(value);
}
