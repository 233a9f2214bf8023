#include "check/expression.h"

#include <ctype.h>

#include "base/keep.h"

struct parser {
    const struct scope *scope;
    const char *at;
};

/* Longer ones first, so that && is not read as &. */
static const struct binary {
    char text[3];
    int binding;
} binaries[] = {
    {"||", 1}, {"&&", 2}, {"==", 3}, {"!=", 3}, {"<=", 3}, {">=", 3}, {"<", 3},
    {">", 3},  {"&", 4},  {"+", 5},  {"-", 5},  {"*", 6},  {"%", 6},
};

static struct operand number(uint64_t value)
{
    return (struct operand){true, value, NULL};
}

static bool skip(struct parser *parser, const char *token)
{
    parser->at += strspn(parser->at, " ");
    bool found = strncmp(parser->at, token, strlen(token)) == 0;
    parser->at += found ? strlen(token) : 0;
    return found;
}

static void take_name(struct parser *parser, char name[64])
{
    size_t size = 0;
    for (; size < 63 && (isalnum((unsigned char)*parser->at) || *parser->at == '_'); size++)
        name[size] = *parser->at++;
    name[size] = '\0';
}

static struct operand parse(struct parser *parser, int binding);

static struct operand parse_operand(struct parser *parser)
{
    char name[64];
    char property[64];
    if (skip(parser, "!")) {
        struct operand inner = parse_operand(parser);
        return (struct operand){inner.known, !inner.number, NULL};
    }
    if (skip(parser, "(")) {
        struct operand inner = parse(parser, 0);
        skip(parser, ")");
        return inner;
    }
    take_name(parser, name);
    if (isdigit((unsigned char)*name))
        return number(strtoull(name, NULL, 10));
    bool has_property = skip(parser, ".");
    if (has_property)
        take_name(parser, property);
    struct scope scope = *parser->scope;
    if (!skip(parser, "["))
        return operand_get(&scope, name, has_property ? property : NULL);
    scope.dimension = (unsigned)parse(parser, 0).number;
    skip(parser, "]");
    return operand_get(&scope, name, has_property ? property : "item");
}

/* Sums and products stop at the largest value, so a size that wraps around is still too large. */
static uint64_t compute(const char *op, uint64_t a, uint64_t b)
{
    uint64_t result;
    switch (op[0]) {
    case '|':
        return a || b;
    case '&':
        return op[1] ? a && b : a & b;
    case '=':
        return a == b;
    case '!':
        return a != b;
    case '<':
        return op[1] ? a <= b : a < b;
    case '>':
        return op[1] ? a >= b : a > b;
    case '+':
        return __builtin_add_overflow(a, b, &result) ? UINT64_MAX : result;
    case '*':
        return __builtin_mul_overflow(a, b, &result) ? UINT64_MAX : result;
    case '-':
        return a > b ? a - b : 0;
    default:
        return b ? a % b : 0;
    }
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
        struct operand right = parse(parser, op->binding);
        bool either =
            op->text[0] == '|' && ((left.known && left.number) || (right.known && right.number));
        left = (struct operand){either || (left.known && right.known),
                                compute(op->text, left.number, right.number), NULL};
    }
}

bool expression_holds(const struct scope *scope, const char *condition)
{
    /* A call may fail a million times, so nothing is kept. */
    const struct block *mark = keep_mark();
    struct operand result = parse(&(struct parser){scope, condition}, 0);
    keep_release(mark);
    return result.known && result.number;
}

const char *expression_fill(const struct scope *scope, const char *template)
{
    TEXT(text);
    for (struct parser parser = {scope, template}; *parser.at;) {
        if (*parser.at++ != '{') {
            text_char(&text, parser.at[-1]);
            continue;
        }
        char name[64];
        struct operand value;
        if (skip(&parser, "@")) {
            take_name(&parser, name);
            value = operand_get(scope, name, "text");
        } else {
            value = parse(&parser, 0);
        }
        skip(&parser, "}");
        if (value.text || !value.known)
            text_str(&text, value.text ? value.text : "?");
        else
            text_uint(&text, value.number);
    }
    return keep_text(&text);
}
