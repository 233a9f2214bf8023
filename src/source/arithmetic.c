#include "source/arithmetic.h"

enum { DEPTH_LIMIT = 256, SHIFT_LIMIT = 63 };

struct sum {
    struct phrase rest;
    unsigned depth;
    bool failed;
};

static int64_t choice(struct sum *sum);

/* How tightly it binds; 0 if it is no binary operator. */
static size_t precedence(const struct token *token)
{
    static const char *const levels[] = {"||",    "&&",        "|",     "^",   "&",
                                         "== !=", "< > <= >=", "<< >>", "+ -", "* / %"};
    for (size_t i = 0; i < LENGTH(levels); i++)
        if (token_is_among(token, levels[i]))
            return i + 1;
    return 0;
}

static int64_t number(struct sum *sum, const struct token *token)
{
    char *suffix;
    uint64_t value = strtoull(token->text, &suffix, 0);
    sum->failed |= token->kind != TOKEN_NUMBER || suffix[strspn(suffix, "uUlL")];
    return (int64_t)value;
}

static int64_t operand(struct sum *sum)
{
    sum->failed |= phrase_is_empty(&sum->rest) || sum->depth == DEPTH_LIMIT;
    if (sum->failed)
        return 0;
    const struct token *token = sum->rest.at++;
    int64_t value;
    sum->depth++;
    if (token_is(token, "(")) {
        value = choice(sum);
        sum->failed |= !phrase_take(&sum->rest, ")");
    } else if (token_is(token, "!")) {
        value = !operand(sum);
    } else if (token_is(token, "~")) {
        value = ~operand(sum);
    } else if (token_is(token, "-")) {
        value = (int64_t)(0 - (uint64_t)operand(sum));
    } else {
        value = token_is(token, "+") ? operand(sum) : number(sum, token);
    }
    sum->depth--;
    return value;
}

static int64_t divide(struct sum *sum, bool remainder, int64_t left, int64_t right)
{
    if (!right || (left == INT64_MIN && right == -1)) {
        sum->failed = true;
        return 0;
    }
    return remainder ? left % right : left / right;
}

static int64_t apply(struct sum *sum, const struct token *sign, int64_t left, int64_t right)
{
    unsigned shift = (unsigned)SMALLER((uint64_t)right, SHIFT_LIMIT);
    const struct {
        const char *sign;
        int64_t value;
    } results[] = {
        {"||", left || right},
        {"&&", left && right},
        {"|", left | right},
        {"^", left ^ right},
        {"&", left & right},
        {"==", left == right},
        {"!=", left != right},
        {"<", left < right},
        {">", left > right},
        {"<=", left <= right},
        {">=", left >= right},
        {"<<", (int64_t)((uint64_t)left << shift)},
        {">>", left >> shift},
        {"+", (int64_t)((uint64_t)left + (uint64_t)right)},
        {"-", (int64_t)((uint64_t)left - (uint64_t)right)},
        {"*", (int64_t)((uint64_t)left * (uint64_t)right)},
    };
    for (size_t i = 0; i < LENGTH(results); i++)
        if (token_is(sign, results[i].sign))
            return results[i].value;
    return divide(sum, token_is(sign, "%"), left, right);
}

static int64_t binary(struct sum *sum, size_t above)
{
    int64_t value = operand(sum);
    while (!sum->failed && !phrase_is_empty(&sum->rest) && precedence(sum->rest.at) > above) {
        const struct token *sign = sum->rest.at++;
        value = apply(sum, sign, value, binary(sum, precedence(sign)));
    }
    return value;
}

static int64_t choice(struct sum *sum)
{
    int64_t condition = binary(sum, 0);
    if (sum->failed || !phrase_take(&sum->rest, "?"))
        return condition;
    sum->depth++;
    int64_t if_true = choice(sum);
    sum->failed |= !phrase_take(&sum->rest, ":");
    int64_t if_false = choice(sum);
    sum->depth--;
    return condition ? if_true : if_false;
}

bool arithmetic_value(struct phrase tokens, int64_t *value)
{
    struct sum sum = {.rest = tokens};
    *value = choice(&sum);
    return !sum.failed && phrase_is_empty(&sum.rest);
}
