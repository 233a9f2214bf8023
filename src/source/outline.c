#include "source/outline.h"

#include "base/must.h"
#include "source/casts.h"
#include "source/declaration.h"

enum { CALL_DEPTH_LIMIT = 256, PARAMETERS_LIMIT = 1024 };

/* A function or a variable at file scope. Overloads share one. */
struct symbol {
    VECTOR(struct phrase) bodies;
    unsigned traits;
    bool visited;
};

struct reader {
    struct outline *outline;
    struct scope scope;
    VECTOR(struct symbol) symbols; /* by the number of the name's token */
    VECTOR(const struct token *) kernel_names;
};

static bool starts_with(const struct token *token, const char *prefix)
{
    return strncmp(token->text, prefix, strlen(prefix)) == 0;
}

static unsigned traits_of_word(const struct token *word)
{
    static const char approximate[] =
        "cos divide exp exp2 exp10 log log2 log10 powr recip rsqrt sin sqrt tan";
    static const struct {
        const char *prefix;
        enum trait trait;
    } prefixes[] = {
        {"atomic_", TRAIT_ATOMICS},
        {"atom_", TRAIT_ATOMICS},
        {"get_local_", TRAIT_GROUPS},
        {"get_group_id", TRAIT_GROUPS},
        {"get_num_groups", TRAIT_GROUPS},
        {"sub_group_", TRAIT_SUB_GROUPS},
        {"get_sub_group", TRAIT_SUB_GROUPS},
        {"intel_sub_group", TRAIT_SUB_GROUPS},
        {"CLK_FILTER_LINEAR", TRAIT_LINEAR_FILTER},
    };
    for (size_t i = 0; i < LENGTH(prefixes); i++)
        if (starts_with(word, prefixes[i].prefix))
            return prefixes[i].trait;
    if ((starts_with(word, "native_") || starts_with(word, "half_")) &&
        token_is_among(&(struct token){.text = strchr(word->text, '_') + 1}, approximate))
        return TRAIT_FAST_MATH;
    if (token_is_among(word, "fast_length fast_distance fast_normalize"))
        return TRAIT_FAST_MATH;
    if (token_is_among(word, "double double2 double3 double4 double8 double16"))
        return TRAIT_DOUBLE;
    return token_is_among(word, "local __local") ? TRAIT_LOCAL_MEMORY : 0;
}

static unsigned traits_of(struct reader *reader, const struct token *word, unsigned depth)
{
    struct symbol *symbol = &reader->symbols.item[word->number];
    if (symbol->visited || depth == CALL_DEPTH_LIMIT)
        return symbol->traits;
    symbol->visited = true;
    symbol->traits |= traits_of_word(word);
    FOR_EACH (body, &symbol->bodies)
        for (const struct token *at = body->at; at < body->end; at++) {
            bool is_member = at > body->at && token_is_among(at - 1, ". ->");
            if (at->kind == TOKEN_WORD && !is_member)
                symbol->traits |= traits_of(reader, at, depth + 1);
        }
    return symbol->traits;
}

static void add_kernel(struct reader *reader, const struct token *name, struct phrase list,
                       struct phrase body)
{
    VECTOR(struct parameter) parameters = {0};
    while (!phrase_is_empty(&list) && parameters.count < PARAMETERS_LIMIT) {
        struct phrase one = phrase_cut(&list, ",");
        struct declaration start = declaration_start(&reader->scope, &one);
        struct declaration whole = declaration_finish(&reader->scope, start, one);
        if (!whole.name || !whole.type)
            continue;
        const struct element *type = whole.pointers > 1 ? &element_opaque : whole.type;
        if (whole.pointers == 1 && type->size == 1)
            type = casts_of(&reader->scope, whole.name, type, body);
        *MUST_ADD(&parameters) = (struct parameter){keep_string(whole.name->text), type,
                                                    whole.is_const, whole.pointers > 0};
    }
    struct parameter *kept = must_have(keep_alloc(parameters.count * sizeof *kept));
    for (size_t i = 0; i < parameters.count; i++)
        kept[i] = parameters.item[i];
    *MUST_ADD(&reader->outline->kernels) =
        (struct kernel_outline){keep_string(name->text), kept, parameters.count, 0};
    *MUST_ADD(&reader->kernel_names) = name;
    VECTOR_FREE(&parameters);
}

/* False if `tokens` do not begin with a function's name and parameters. */
static bool read_function(struct reader *reader, const struct declaration *start,
                          struct phrase *tokens)
{
    struct phrase rest = *tokens;
    const struct token *name = NULL;
    while (!phrase_is_empty(&rest) && (rest.at->kind == TOKEN_WORD || token_is(rest.at, "*")))
        name = rest.at++;
    if (!name || !phrase_starts(&rest, "(") || starts_with(name, "__attribute"))
        return false;
    struct phrase parameters = phrase_step(&rest);
    while (!phrase_is_empty(&rest) && !token_is_among(rest.at, "{ ;"))
        phrase_step(&rest);
    bool is_definition = phrase_starts(&rest, "{");
    struct phrase body = phrase_step(&rest);
    *tokens = rest;
    if (!is_definition)
        return true;
    *MUST_ADD(&reader->symbols.item[name->number].bodies) =
        (struct phrase){parameters.at, body.end};
    if (start->is_kernel)
        add_kernel(reader, name, parameters, body);
    return true;
}

static void read_declarations(struct reader *reader, struct phrase tokens)
{
    while (!phrase_is_empty(&tokens)) {
        struct declaration start = declaration_start(&reader->scope, &tokens);
        if (!start.is_typedef && read_function(reader, &start, &tokens))
            continue;
        for (struct phrase line = phrase_cut(&tokens, ";"); !phrase_is_empty(&line);) {
            struct phrase declarator = phrase_cut(&line, ",");
            struct declaration one = declaration_finish(&reader->scope, start, declarator);
            if (one.is_typedef)
                declaration_remember(&reader->scope, &one);
            else if (one.name)
                *MUST_ADD(&reader->symbols.item[one.name->number].bodies) = declarator;
        }
    }
}

void outline_read(struct outline *outline, const struct source_unit *units, size_t count)
{
    struct intern pool = {0};
    struct reader reader = {.outline = outline, .scope = {.pool = &pool}};
    tokens_t tokens = {0};
    bool whole = true;
    *outline = (struct outline){0};
    for (size_t i = 0; i < count && whole; i++)
        whole = preprocess(&pool, &units[i], &tokens);
    MUST_AT(&reader.symbols, pool.strings.count);
    if (whole)
        read_declarations(&reader, phrase_of(&tokens));
    for (size_t i = 0; i < reader.kernel_names.count; i++)
        outline->kernels.item[i].traits = traits_of(&reader, reader.kernel_names.item[i], 0);
    FOR_EACH (symbol, &reader.symbols)
        VECTOR_FREE(&symbol->bodies);
    VECTOR_FREE(&reader.symbols);
    VECTOR_FREE(&reader.kernel_names);
    VECTOR_FREE(&reader.scope.names);
    VECTOR_FREE(&tokens);
    intern_free(&pool);
}

const struct kernel_outline *outline_find(const struct outline *outline, const char *kernel)
{
    FOR_EACH (each, &outline->kernels)
        if (strcmp(each->name, kernel) == 0)
            return each;
    return NULL;
}

void outline_free(struct outline *outline)
{
    VECTOR_FREE(&outline->kernels);
}
