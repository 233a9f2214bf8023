#include "layers/capture/includes.h"

#include <limits.h>

#include "base/build_options.h"
#include "base/file.h"
#include "format/capture_file.h"
#include "layers/capture/write.h"

enum { HEADER_LIMIT = 64 << 20 };

struct header {
    struct text path; /* real, or the name that it was given under */
    bool is_given;
    struct text name, original, rewritten;
};

struct gathering {
    const char *options;
    const struct given_header *given;
    size_t given_count;
    VECTOR(struct header) headers;
    struct text missing;
};

static bool name_is_taken(struct gathering *all, const char *name)
{
    FOR_EACH (each, &all->headers)
        if (each->name.size && strcmp(each->name.data, name) == 0)
            return true;
    return false;
}

/* Its place in the list, where it is added if it is new; or SIZE_MAX. */
static size_t enlist(struct gathering *all, const char *path, const struct text *given)
{
    FOR_EACH (each, &all->headers)
        if (each->is_given == (given != NULL) && strcmp(text_get(&each->path), path) == 0)
            return (size_t)(each - all->headers.item);
    struct header header = {.is_given = given};
    if (given)
        text_add(&header.original, given->data, given->size);
    if (all->headers.count == CAPTURE_LIST_LIMIT ||
        (!given && !file_read(path, HEADER_LIMIT, &header.original)) ||
        !VECTOR_PUSH(&all->headers, (struct header){0})) {
        text_free(&header.original);
        return SIZE_MAX;
    }
    const char *name = path_name(path);
    if (!*name || *name == '.' || name_is_taken(all, name))
        text_format(&header.name, "%zu-", all->headers.count);
    text_str(&header.name, name);
    text_str(&header.path, path);
    text_get(&header.name);
    all->headers.item[all->headers.count - 1] = header;
    return all->headers.count - 1;
}

static size_t try_folder(struct gathering *all, const char *folder, size_t size, const char *name)
{
    TEXT(path);
    char real[PATH_MAX];
    struct stat file;
    if (*name != '/')
        text_format(&path, "%.*s/", (int)size, folder);
    text_str(&path, name);
    return realpath(text_get(&path), real) && stat(real, &file) == 0 && S_ISREG(file.st_mode)
               ? enlist(all, real, NULL)
               : SIZE_MAX;
}

/* As compilers look. `beside` is the including file, or empty. */
static size_t find(struct gathering *all, const char *name, const char *beside)
{
    for (size_t i = 0; i < all->given_count; i++)
        if (strcmp(all->given[i].name, name) == 0)
            return enlist(all, name, all->given[i].text);
    size_t found =
        *beside ? try_folder(all, beside, (size_t)(path_name(beside) - beside), name) : SIZE_MAX;
    const char *options = all->options;
    for (struct build_option option; found == SIZE_MAX && build_option_next(&options, &option);) {
        TEXT(plain);
        build_option_plain(option, &plain);
        if (strncmp(text_get(&plain), "-I", 2) == 0)
            found = try_folder(all, plain.data + 2, plain.size - 2, name);
    }
    return found == SIZE_MAX ? try_folder(all, ".", 1, name) : found;
}

/* What follows "#include" if the line is such; otherwise NULL. */
static const char *operand_of(const char *line)
{
    line += strspn(line, " \t");
    if (*line != '#')
        return NULL;
    line += 1 + strspn(line + 1, " \t");
    if (strncmp(line, "include", strlen("include")) != 0)
        return NULL;
    return line + strlen("include") + strspn(line + strlen("include"), " \t");
}

/* Returns where the operand ends. */
static const char *rewrite_operand(struct gathering *all, const char *operand, const char *beside,
                                   struct text *out)
{
    size_t size = strcspn(operand + (*operand != '\0'), *operand == '<' ? ">\r\n" : "\"\r\n");
    bool is_plain =
        (*operand == '<' || *operand == '"') && operand[1 + size] == (*operand == '<' ? '>' : '"');
    TEXT(name);
    text_add(&name, operand + 1, is_plain ? size : 0);
    size_t found = is_plain ? find(all, text_get(&name), *operand == '"' ? beside : "") : SIZE_MAX;
    if (found != SIZE_MAX) {
        text_format(out, "\"%s\"", text_get(&all->headers.item[found].name));
        return operand + size + 2;
    }
    if (!all->missing.size)
        text_add(&all->missing, operand, strcspn(operand, "\r\n"));
    return operand;
}

/* Conditions and comments are not heeded: a header too many does no harm. */
static void rewrite(struct gathering *all, const char *source, const char *beside, struct text *out)
{
    while (*source) {
        const char *operand = operand_of(source);
        if (operand) {
            text_add(out, source, (size_t)(operand - source));
            source = rewrite_operand(all, operand, beside, out);
        }
        size_t size = strcspn(source, "\n");
        size += source[size] == '\n';
        text_add(out, source, size);
        source += size;
    }
}

static struct value value_of(struct text *text)
{
    return (struct value){text->size, (const uint8_t *)text_get(text)};
}

/* The list grows, and may move, as each header is read. */
static void rewrite_headers(struct gathering *all)
{
    for (size_t i = 0; i < all->headers.count; i++) {
        struct header *header = &all->headers.item[i];
        struct text rewritten = {0};
        rewrite(all, text_get(&header->original), header->is_given ? "" : text_get(&header->path),
                &rewritten);
        all->headers.item[i].rewritten = rewritten;
    }
}

void includes_write_unit(struct text *out, struct captured_unit unit, const struct text *source,
                         const struct given_header *given, size_t given_count)
{
    struct gathering all = {unit.options, given, given_count};
    TEXT(copy);
    TEXT(code);
    text_add(&copy, source->data, source->size);
    rewrite(&all, text_get(&copy), "", &code);
    rewrite_headers(&all);
    out->failed |= copy.failed || code.failed;
    FOR_EACH (each, &all.headers) {
        struct captured_header *header = VECTOR_ADD(&unit.headers);
        if (header)
            *header = (struct captured_header){text_get(&each->name), value_of(&each->rewritten)};
        out->failed |= !header || each->original.failed || each->rewritten.failed;
    }
    unit.code = value_of(&code);
    unit.missing_include = text_get(&all.missing);
    write_unit(out, &unit);
    FOR_EACH (each, &all.headers) {
        text_free(&each->path);
        text_free(&each->name);
        text_free(&each->original);
        text_free(&each->rewritten);
    }
    VECTOR_FREE(&all.headers);
    VECTOR_FREE(&unit.headers);
    text_free(&all.missing);
}
