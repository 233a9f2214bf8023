#include "check/expression.h"

#include <ctype.h>

#include "base/keep.h"

struct parser {
    const struct scope *scope; /* NULL if names are only collected */
    operand_names_t *names;
    const char *at;
    bool bad;
};

typedef uint64_t operation(uint64_t a, uint64_t b);

#define OPERATION(name, result) \
    static uint64_t name(uint64_t a, uint64_t b UNUSED) \
    { \
        return result; \
    }
// clang-format off
OPERATION(either, a || b)
OPERATION(both, a && b)
OPERATION(united, a | b)
OPERATION(equal, a == b)
OPERATION(unequal, a != b)
OPERATION(at_most, a <= b)
OPERATION(at_least, a >= b)
OPERATION(less, a < b)
OPERATION(greater, a > b)
OPERATION(sum, a > UINT64_MAX - b ? UINT64_MAX : a + b)
OPERATION(difference, a > b ? a - b : 0)
OPERATION(product, b && a > UINT64_MAX / b ? UINT64_MAX : a * b)
// clang-format on

/* Longer ones come before those that they begin with. */
static const struct binary {
    const char *text;
    int binding;
    operation *apply;
} binaries[] = {
    {"||", 1, either},  {"&&", 2, both},    {"|", 3, united},     {"==", 4, equal},
    {"!=", 4, unequal}, {"<=", 5, at_most}, {">=", 5, at_least},  {"<", 5, less},
    {">", 5, greater},  {"+", 6, sum},      {"-", 6, difference}, {"*", 7, product},
};

OPERATION(has_any, (a & b) != 0)
OPERATION(has_several, __builtin_popcountll(a &b) > 1)
OPERATION(has_only, (a & ~b) == 0)
OPERATION(is_multiple, !b || a % b == 0)
OPERATION(is_power_of_two, __builtin_popcountll(a) == 1)
OPERATION(only_one_given, !a != !b)
OPERATION(or_else, a ? a : b)
OPERATION(rounded_up, is_multiple(a, b) ? a : sum(a, b - a % b))

static const struct function {
    const char *name;
    size_t arguments;
    operation *apply;
} functions[] = {
#define FUNCTION(name, arguments) \
    { \
#name, arguments, name \
    }
    FUNCTION(has_any, 2),     FUNCTION(has_several, 2),     FUNCTION(has_only, 2),
    FUNCTION(is_multiple, 2), FUNCTION(is_power_of_two, 1), FUNCTION(only_one_given, 2),
    FUNCTION(or_else, 2),     FUNCTION(rounded_up, 2),
};

static bool skip(struct parser *parser, const char *token)
{
    parser->at += strspn(parser->at, " ");
    bool found = strncmp(parser->at, token, strlen(token)) == 0;
    parser->at += found ? strlen(token) : 0;
    return found;
}

static void expect(struct parser *parser, const char *token)
{
    parser->bad |= !skip(parser, token);
}

static void take_word(struct parser *parser, char word[OPERAND_WORD_ROOM])
{
    size_t size = 0;
    while (size + 1 < OPERAND_WORD_ROOM &&
           (isalnum((unsigned char)*parser->at) || *parser->at == '_'))
        word[size++] = *parser->at++;
    word[size] = '\0';
    parser->bad |= !size;
}

static struct operand look_up(struct parser *parser, const struct operand_name *name,
                              const struct operand *index)
{
    if (!parser->scope) {
        *MUST_ADD(parser->names) = *name;
        return (struct operand){0};
    }
    struct scope scope = *parser->scope;
    if (index)
        scope.dimension = (unsigned)index->number;
    return operand_get(&scope, name);
}

static struct operand apply(operation *compute, struct operand a, struct operand b)
{
    bool is_decided = compute == either && ((a.known && a.number) || (b.known && b.number));
    return (struct operand){is_decided || (a.known && b.known), compute(a.number, b.number), NULL};
}

static struct operand parse(struct parser *parser, int binding);

static struct operand parse_call(struct parser *parser, const char *name)
{
    const struct function *function = functions;
    while (function < functions + LENGTH(functions) && strcmp(function->name, name) != 0)
        function++;
    if (function == functions + LENGTH(functions)) {
        parser->bad = true;
        return (struct operand){0};
    }
    const struct operand first = parse(parser, 0);
    struct operand second = {.known = true};
    if (function->arguments == 2) {
        expect(parser, ",");
        second = parse(parser, 0);
    }
    expect(parser, ")");
    return apply(function->apply, first, second);
}

static struct operand parse_operand(struct parser *parser)
{
    if (skip(parser, "!")) {
        const struct operand inner = parse_operand(parser);
        return (struct operand){inner.known, !inner.number, NULL};
    }
    if (skip(parser, "(")) {
        const struct operand inner = parse(parser, 0);
        expect(parser, ")");
        return inner;
    }
    struct operand_name name = {0};
    take_word(parser, name.name);
    if (isdigit((unsigned char)*name.name))
        return (struct operand){true, strtoull(name.name, NULL, 10), NULL};
    if (skip(parser, "("))
        return parse_call(parser, name.name);
    if (skip(parser, "."))
        take_word(parser, name.property);
    if (!skip(parser, "["))
        return look_up(parser, &name, NULL);
    const struct operand index = parse(parser, 0);
    expect(parser, "]");
    if (!*name.property)
        memcpy(name.property, "item", sizeof "item");
    return look_up(parser, &name, &index);
}

static struct operand parse(struct parser *parser, int binding)
{
    struct operand left = parse_operand(parser);
    for (;;) {
        struct parser ahead = *parser;
        const struct binary *op = binaries;
        while (op < binaries + LENGTH(binaries) && !skip(&ahead, op->text))
            op++;
        if (op == binaries + LENGTH(binaries) || op->binding <= binding)
            return left;
        *parser = ahead;
        left = apply(op->apply, left, parse(parser, op->binding));
    }
}

bool expression_holds(const struct scope *scope, const char *condition)
{
    /* A call may fail a million times, so nothing is kept. */
    const struct block *mark = keep_mark();
    struct operand result = parse(&(struct parser){.scope = scope, .at = condition}, 0);
    keep_release(mark);
    return result.known && result.number;
}

static struct operand parse_field(struct parser *parser)
{
    struct operand_name name = {.property = "text"};
    if (!skip(parser, "@"))
        return parse(parser, 0);
    take_word(parser, name.name);
    return look_up(parser, &name, NULL);
}

static const char *fill(struct parser *parser)
{
    TEXT(text);
    while (*parser->at) {
        if (*parser->at++ != '{') {
            text_char(&text, parser->at[-1]);
            continue;
        }
        const struct operand value = parse_field(parser);
        expect(parser, "}");
        if (value.text || !value.known)
            text_str(&text, value.text ? value.text : "?");
        else
            text_uint(&text, value.number);
    }
    return keep_text(&text);
}

const char *expression_fill(const struct scope *scope, const char *template)
{
    return fill(&(struct parser){.scope = scope, .at = template});
}

bool expression_names(const char *condition, operand_names_t *names)
{
    struct parser parser = {.names = names, .at = condition};
    parse(&parser, 0);
    return !parser.bad && !*parser.at;
}

bool expression_names_in_template(const char *template, operand_names_t *names)
{
    struct parser parser = {.names = names, .at = template};
    fill(&parser);
    return !parser.bad;
}
