#include "model/declarations.h"

#include <ctype.h>
#include <fnmatch.h>

#include "base/keep.h"
#include "format/scalars.h"

#define BLANKS " \t\r\n"

uint64_t declaration_type_size(const char *type)
{
    return plain_type_size(declaration_plain_type((struct source_span){type, strlen(type)}));
}

static bool is_word_character(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static bool is_image(const char *type)
{
    return fnmatch("image[123]d*(_array|_buffer|_depth|_msaa)_t", type, FNM_EXTMATCH) == 0;
}

/* A const after the star is the pointer's own. */
static bool is_input(const char *text, const char *type)
{
    if (is_image(type))
        return !strstr(text, "write");
    const struct strings words = strings_split(keep_span(text, strcspn(text, "*")), BLANKS);
    return strings_have(&words, "const") || strings_have(&words, "constant") ||
           strings_have(&words, "__constant");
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
    is.is_input = is.type && is_input(text, is.type);
    return is;
}

static struct source_span as_written(const struct model_object *kernel, uint64_t index)
{
    const char *name = object_fact_text(kernel, CL_KERNEL_FUNCTION_NAME, 0);
    const char *source = object_fact_text(kernel->kernel.program, CL_PROGRAM_SOURCE, 0);
    size_t count = (size_t)object_fact_number(kernel, CL_KERNEL_NUM_ARGS, 0);
    return name && source ? declaration_in_source(source, name, count, (size_t)index)
                          : (struct source_span){0};
}

static struct declaration from_source(const struct model_object *kernel, uint64_t index)
{
    const struct source_span text = as_written(kernel, index);
    return text.start ? parse_declaration(keep_span(text.start, text.size))
                      : (struct declaration){0};
}

void declarations_name_scalars(struct model_object *kernel, struct objects *objects)
{
    TEXT(types);
    uint64_t count = SMALLER(object_fact_number(kernel, CL_KERNEL_NUM_ARGS, 0), SCALARS_LIMIT);
    for (uint64_t i = 0; i < count; i++) {
        const char *name = object_fact_text(kernel, CL_KERNEL_ARG_TYPE_NAME, i);
        scalars_add(&types,
                    name ? (struct source_span){name, strlen(name)} : as_written(kernel, i));
    }
    objects_learn_fact(objects, &(struct fact){kernel->id.handle, FACT_SCALARS,
                                               .value = {types.size, (const uint8_t *)types.data}});
}

struct declaration declaration_of(const struct model_object *kernel, uint64_t index, unsigned word)
{
    uint64_t space = object_fact_number(kernel, CL_KERNEL_ARG_ADDRESS_QUALIFIER, index);
    struct declaration is = {
        .name = object_fact_text(kernel, CL_KERNEL_ARG_NAME, index),
        .type = object_fact_text(kernel, CL_KERNEL_ARG_TYPE_NAME, index),
        .is_local = space == CL_KERNEL_ARG_ADDRESS_LOCAL,
    };
    const struct declaration written = kernel ? from_source(kernel, index) : is;
    if (!is.name)
        is = written;
    is.is_input = written.is_input || space == CL_KERNEL_ARG_ADDRESS_CONSTANT;
    if (!is.type || is.is_local)
        return is;
    is.is_memory = strchr(is.type, '*') || is_image(is.type);
    if (is.is_memory || strcmp(is.type, "sampler_t") == 0)
        is.size = word;
    else if (space != CL_KERNEL_ARG_ADDRESS_GLOBAL) /* A pipe is named by its packets' type. */
        is.size = declaration_type_size(is.type);
    return is;
}
