#include "source/casts.h"

#include "base/must.h"

enum { CAST_TOKENS_LIMIT = 12 };

static bool is_alias(const struct map *aliases, const struct token *token)
{
    return map_get(aliases, token->number + UINT64_C(1)) != MAP_NONE;
}

static void add_alias(struct map *aliases, const struct token *token)
{
    must(map_put(aliases, token->number + UINT64_C(1), 0));
}

/* The type in the pointer cast that ends at `close`; NULL if none does. */
static const struct element *cast_ending_at(struct scope *scope, struct phrase body,
                                            const struct token *close)
{
    const struct token *open = close;
    while (open > body.at && close - open < CAST_TOKENS_LIMIT && !token_is(open, "("))
        open--;
    if (!token_is(close, ")") || !token_is(open, "("))
        return NULL;
    struct phrase inside = {open + 1, close};
    struct declaration start = declaration_start(scope, &inside);
    struct declaration cast = declaration_finish(scope, start, inside);
    return cast.pointers == 1 && !cast.name ? cast.type : NULL;
}

/* Offsets are in bytes and need not be whole vectors, so only the kind of scalar counts. */
static const struct element *without_lanes(const struct element *type)
{
    bool is_plain = type != &element_opaque && type->fields == 1 && !*type->field->name;
    return is_plain ? element_vector(type->field->scalar, 1) : type;
}

static const struct element *combine(const struct element *so_far, const struct element *cast)
{
    if (!so_far || so_far == cast)
        return cast;
    bool integers = scalar_rows[so_far->field->scalar].class == CLASS_INTEGER &&
                    scalar_rows[cast->field->scalar].class == CLASS_INTEGER &&
                    so_far->fields == 1 && cast->fields == 1;
    if (!integers)
        return &element_opaque;
    return so_far->size < cast->size ? so_far : cast;
}

const struct element *casts_of(struct scope *scope, const struct token *name,
                               const struct element *declared, struct phrase body)
{
    struct map aliases = {0};
    const struct element *found = NULL;
    add_alias(&aliases, name);
    for (const struct token *at = body.at; at < body.end; at++) {
        if (at == body.at || !is_alias(&aliases, at))
            continue;
        const struct token *before = at - 1;
        while (before > body.at && token_is_among(before, "( &"))
            before--;
        const struct element *cast = cast_ending_at(scope, body, before);
        if (cast)
            found = combine(found, without_lanes(cast));
        else if (before - body.at >= 2 && token_is(before, "=") && token_is(before - 2, "*"))
            add_alias(&aliases, before - 1);
    }
    map_free(&aliases);
    return found ? found : declared;
}
