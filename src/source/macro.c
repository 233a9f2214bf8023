#include "source/macro.h"

#include "base/must.h"
#include "base/text.h"

enum { PARAMETERS_LIMIT = 256, PASTED_LIMIT = 1024 };

/* What is still to be read: replacements, which are scanned again, and then the input. */
struct reading {
    struct macros *macros;
    tokens_t stack; /* the next token is last; one without text ends the macro with its number */
    struct phrase input;
};

typedef VECTOR(tokens_t) arguments_t;

void macro_undefine(struct macros *macros, const struct token *name)
{
    struct macro *macro = MUST_AT(&macros->by_name, name->number);
    VECTOR_FREE(&macro->parameters);
    VECTOR_FREE(&macro->body);
    *macro = (struct macro){0};
}

bool macro_is_defined(const struct macros *macros, const struct token *name)
{
    return name->number < macros->by_name.count && macros->by_name.item[name->number].defined;
}

static void read_parameters(struct intern *pool, struct macro *macro, struct phrase list)
{
    static const char rest[] = "__VA_ARGS__";
    while (!phrase_is_empty(&list) && macro->parameters.count < PARAMETERS_LIMIT) {
        struct phrase one = phrase_cut(&list, ",");
        if (phrase_is_empty(&one))
            continue;
        macro->variadic = token_is(one.end - 1, "...");
        *MUST_ADD(&macro->parameters) =
            token_is(one.at, "...") ? token_make(pool, TOKEN_WORD, rest, strlen(rest)) : *one.at;
    }
}

void macro_define(struct macros *macros, struct phrase line)
{
    if (phrase_is_empty(&line) || line.at->kind != TOKEN_WORD)
        return;
    macro_undefine(macros, line.at);
    struct macro *macro = &macros->by_name.item[line.at++->number];
    macro->defined = true;
    macro->takes_arguments = phrase_starts(&line, "(") && !line.at->follows_blank;
    if (macro->takes_arguments)
        read_parameters(macros->pool, macro, phrase_step(&line));
    for (; !phrase_is_empty(&line); line.at++)
        *MUST_ADD(&macro->body) = *line.at;
}

static const struct token *peek(struct reading *reading)
{
    for (; reading->stack.count; reading->stack.count--) {
        const struct token *top = &reading->stack.item[reading->stack.count - 1];
        if (top->text)
            return top;
        reading->macros->by_name.item[top->number].expanding = false;
    }
    return phrase_is_empty(&reading->input) ? NULL : reading->input.at;
}

static bool next(struct reading *reading, struct token *token)
{
    const struct token *ahead = peek(reading);
    if (!ahead)
        return false;
    *token = *ahead;
    if (reading->stack.count)
        reading->stack.count--;
    else
        reading->input.at++;
    return true;
}

static void produce(struct macros *macros, tokens_t *out, const struct token *token)
{
    macros->overflowed |= ++macros->produced > MACRO_TOKENS_LIMIT;
    if (!macros->overflowed)
        *MUST_ADD(out) = *token;
}

/* From the opening bracket to the closing one. There is an argument for each parameter. */
static void read_arguments(struct reading *reading, const struct macro *macro,
                           arguments_t *arguments)
{
    struct token token;
    size_t at = 0;
    size_t depth = 0;
    MUST_AT(arguments, macro->parameters.count);
    next(reading, &token);
    while (next(reading, &token) && (depth || !token_is(&token, ")"))) {
        depth += token_is(&token, "(");
        depth -= token_is(&token, ")");
        bool takes_rest = at + macro->variadic >= macro->parameters.count;
        if (!depth && !takes_rest && token_is(&token, ","))
            at++;
        else
            produce(reading->macros, &arguments->item[at], &token);
    }
}

static const tokens_t *argument_for(const struct macro *macro, const arguments_t *arguments,
                                    const struct token *token)
{
    for (size_t i = 0; i < SMALLER(macro->parameters.count, arguments->count); i++)
        if (macro->parameters.item[i].number == token->number)
            return &arguments->item[i];
    return NULL;
}

static void paste(struct macros *macros, struct token *left, const struct token *right)
{
    TEXT(joined);
    text_str(&joined, left->text);
    text_str(&joined, right->text);
    macros->overflowed |= joined.size > PASTED_LIMIT;
    if (!macros->overflowed)
        *left = token_make(macros->pool, left->kind, text_get(&joined), joined.size);
}

static void substitute(struct macros *macros, const struct macro *macro,
                       const arguments_t *arguments, tokens_t *out)
{
    size_t operand = 0; /* where in `out` the left side of a ## would begin */
    for (struct phrase body = phrase_of(&macro->body);
         !phrase_is_empty(&body) && !macros->overflowed;) {
        bool pastes = phrase_take(&body, "##");
        if (phrase_is_empty(&body))
            break;
        const struct token *token = body.at++;
        const tokens_t *argument = argument_for(macro, arguments, token);
        struct phrase piece = argument ? phrase_of(argument) : (struct phrase){token, token + 1};
        if (!pastes)
            operand = out->count;
        else if (out->count > operand && !phrase_is_empty(&piece) &&
                 !token_is(&out->item[out->count - 1], ","))
            paste(macros, &out->item[out->count - 1], piece.at++);
        if (macro->takes_arguments && token_is(token, "#") && !phrase_is_empty(&body)) {
            /* What a string says has no bearing on types. */
            struct token string = token_make(macros->pool, TOKEN_STRING, "\"\"", 2);
            produce(macros, out, &string);
            body.at++;
        } else if (argument && !pastes && !phrase_starts(&body, "##")) {
            macro_expand(macros, piece, out);
        } else {
            for (; !phrase_is_empty(&piece); piece.at++)
                produce(macros, out, piece.at);
        }
    }
}

static void replace(struct reading *reading, const struct token *name)
{
    struct macro *macro = &reading->macros->by_name.item[name->number];
    arguments_t arguments = {0};
    tokens_t replacement = {0};
    if (macro->takes_arguments)
        read_arguments(reading, macro, &arguments);
    substitute(reading->macros, macro, &arguments, &replacement);
    macro->expanding = true;
    *MUST_ADD(&reading->stack) = (struct token){.number = name->number};
    while (replacement.count)
        *MUST_ADD(&reading->stack) = replacement.item[--replacement.count];
    FOR_EACH (argument, &arguments)
        VECTOR_FREE(argument);
    VECTOR_FREE(&arguments);
    VECTOR_FREE(&replacement);
}

static bool is_invoked(struct reading *reading, struct token *name)
{
    if (!macro_is_defined(reading->macros, name))
        return false;
    const struct macro *macro = &reading->macros->by_name.item[name->number];
    name->inert |= macro->expanding;
    if (name->inert || reading->macros->overflowed)
        return false;
    const struct token *ahead = macro->takes_arguments ? peek(reading) : NULL;
    return !macro->takes_arguments || (ahead && token_is(ahead, "("));
}

void macro_expand(struct macros *macros, struct phrase input, tokens_t *out)
{
    struct reading reading = {.macros = macros, .input = input};
    macros->overflowed |= ++macros->depth > MACRO_DEPTH_LIMIT;
    for (struct token token; next(&reading, &token);) {
        if (is_invoked(&reading, &token))
            replace(&reading, &token);
        else
            produce(macros, out, &token);
    }
    macros->depth--;
    VECTOR_FREE(&reading.stack);
}

void macros_free(struct macros *macros)
{
    FOR_EACH (macro, &macros->by_name) {
        VECTOR_FREE(&macro->parameters);
        VECTOR_FREE(&macro->body);
    }
    VECTOR_FREE(&macros->by_name);
}
