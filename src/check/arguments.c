/* What a kernel's argument is. Most drivers tell only after -cl-kernel-arg-info, so the rest comes
 * from the kernel's declaration, where that is plain enough to leave no doubt. */
#include <ctype.h>

#include "check/expression.h"

#define BLANKS " \t\r\n"

static uint64_t scalar_size(const char *type)
{
    static const struct {
        const char *name;
        unsigned size;
    } scalars[] = {{"char", 1},  {"short", 2}, {"half", 2},  {"int", 4},
                   {"float", 4}, {"long", 8},  {"double", 8}};
    type +=
        strncmp(type, "unsigned ", strlen("unsigned ")) == 0 ? strlen("unsigned ") : *type == 'u';
    for (size_t i = 0; i < LENGTH(scalars); i++) {
        size_t length = strlen(scalars[i].name);
        uint64_t lanes = 1;
        if (strncmp(type, scalars[i].name, length) == 0 &&
            (!type[length] || text_to_uint(type + length, &lanes)))
            return scalars[i].size * (lanes == 3 ? 4 : lanes);
    }
    return 0;
}

static bool is_word_character(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

/* The text inside the brackets of the one "void NAME(" in the source, or NULL. */
static const char *parameter_list(const char *source, const char *name)
{
    const char *list = NULL;
    for (const char *at = source; *name && (at = strstr(at, name)); at++) {
        const char *before = at;
        while (before > source && isspace((unsigned char)before[-1]))
            before--;
        const char *open = at + strlen(name) + strspn(at + strlen(name), BLANKS);
        if (*open != '(' || before == at || before - source < 4 ||
            strncmp(before - 4, "void", 4) != 0)
            continue;
        if (list)
            return NULL;
        list = open + 1;
    }
    size_t size = list ? strcspn(list, "()#/[") : 0;
    return list && list[size] == ')' ? keep_span(list, size) : NULL;
}

static struct declaration parse_declaration(const char *text)
{
    static const char *qualifiers[] = {"const",     "restrict",   "volatile",
                                       "global",    "constant",   "private",
                                       "read_only", "write_only", "read_write"};
    const char *name = strchr(text, '\0');
    while (name > text && is_word_character(name[-1]))
        name--;
    struct strings words = strings_split(keep_span(text, (size_t)(name - text)), BLANKS "*");
    struct declaration is = {.name = words.count ? name : NULL};
    TEXT(type);
    for (size_t i = 0; i < words.count; i++) {
        const char *bare = words.item[i] + strspn(words.item[i], "_");
        if (strcmp(bare, "local") == 0)
            is.is_local = true;
        else if (!strings_have(&(struct strings){qualifiers, LENGTH(qualifiers)}, bare))
            text_item(&type, " ", words.item[i]);
    }
    if (strchr(text, '*'))
        text_char(&type, '*');
    is.type = is.name ? keep_text(&type) : NULL;
    return is;
}

static struct declaration from_source(struct model *model, struct thing kernel, uint64_t index)
{
    struct value name = thing_fact(&kernel, CL_KERNEL_FUNCTION_NAME, 0);
    struct value count = thing_fact(&kernel, CL_KERNEL_NUM_ARGS, 0);
    struct value source =
        thing_fact(model_thing(model, TYPE_PROGRAM, kernel.parent), CL_PROGRAM_SOURCE, 0);
    const char *list = name.data && source.data
                           ? parameter_list((const char *)source.data, (const char *)name.data)
                           : NULL;
    struct strings all = strings_split(list, ",");
    if (all.count != value_at(&count, 0, sizeof(cl_uint)) || index >= all.count)
        return (struct declaration){0};
    return parse_declaration(all.item[index]);
}

struct declaration arguments_declaration(struct model *model, uint64_t kernel, uint64_t index)
{
    const struct thing *thing = model_thing(model, TYPE_KERNEL, kernel);
    struct value space = thing_fact(thing, CL_KERNEL_ARG_ADDRESS_QUALIFIER, index);
    struct declaration is = {
        .name = (const char *)thing_fact(thing, CL_KERNEL_ARG_NAME, index).data,
        .type = (const char *)thing_fact(thing, CL_KERNEL_ARG_TYPE_NAME, index).data,
        .is_local = value_at(&space, 0, sizeof(cl_uint)) == CL_KERNEL_ARG_ADDRESS_LOCAL,
    };
    if (thing && !is.name)
        is = from_source(model, *thing, index);
    if (!is.type || is.is_local)
        return is;
    is.is_memory = strchr(is.type, '*') || strncmp(is.type, "image", strlen("image")) == 0;
    is.size = is.is_memory || strcmp(is.type, "sampler_t") == 0 ? model->process->who.word
                                                                : scalar_size(is.type);
    return is;
}
