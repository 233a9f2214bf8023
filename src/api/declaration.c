#include "api/declaration.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r\n"

/* What follows the bracket, or NULL. */
static const char *parameter_list(const char *source, const char *name)
{
    const char *list = NULL;
    for (const char *at = source; *name && (at = strstr(at, name)); at++) {
        const char *before = at;
        while (before > source && strchr(BLANKS, before[-1]))
            before--;
        const char *open = at + strlen(name) + strspn(at + strlen(name), BLANKS);
        if (*open != '(' || before == at || before - source < 4 ||
            strncmp(before - 4, "void", 4) != 0)
            continue;
        if (list)
            return NULL;
        list = open + 1;
    }
    return list && list[strcspn(list, "()#/[")] == ')' ? list : NULL;
}

struct source_span declaration_in_source(const char *source, const char *kernel, size_t count,
                                         size_t index)
{
    struct source_span found = {0};
    size_t seen = 0;
    for (const char *at = parameter_list(source, kernel); at; seen++) {
        at += strspn(at, BLANKS);
        size_t size = strcspn(at, ",)");
        if (seen == index)
            found = (struct source_span){at, size};
        at = at[size] == ',' ? at + size + 1 : NULL;
    }
    while (found.size && strchr(BLANKS, found.start[found.size - 1]))
        found.size--;
    return seen == count ? found : (struct source_span){0};
}

static bool skip(const char **at, const char *word)
{
    bool is_there = strncmp(*at, word, strlen(word)) == 0;
    *at += is_there ? strlen(word) : 0;
    return is_there;
}

struct plain_type declaration_plain_type(struct source_span text)
{
    static const struct {
        char name[7], letter;
        uint8_t width;
    } scalars[] = {{"char", 'i', 1}, {"short", 'i', 2}, {"int", 'i', 4},   {"long", 'i', 8},
                   {"half", 'h', 2}, {"float", 'f', 4}, {"double", 'f', 8}};
    const char *at = text.start;
    if (!at || memchr(at, '*', text.size))
        return (struct plain_type){0};
    while (skip(&at, "const ") || skip(&at, "__private ") || skip(&at, "private ") ||
           skip(&at, " "))
        continue;
    bool is_unsigned = skip(&at, "unsigned ") || skip(&at, "u");
    for (size_t i = 0; i < sizeof scalars / sizeof *scalars; i++) {
        if (!skip(&at, scalars[i].name))
            continue;
        size_t digits = strspn(at, "0123456789");
        unsigned long lanes = digits ? strtoul(at, NULL, 10) : 1;
        if (lanes > 16 || !strchr(BLANKS, at[digits]))
            break;
        return (struct plain_type){(char)(is_unsigned ? 'u' : scalars[i].letter), scalars[i].width,
                                   (uint8_t)lanes};
    }
    return (struct plain_type){0};
}
