#include "source/declaration.h"

#include "base/keep.h"
#include "base/must.h"
#include "source/arithmetic.h"

enum { NESTING_LIMIT = 64, FIELDS_MADE_LIMIT = 1 << 18, ALIGNMENT_LIMIT = 1 << 16 };
enum { NAME_SHOWN = 100 };

/* A struct or union while its members are read. */
struct record {
    VECTOR(struct field) fields;
    size_t size, alignment;
    bool is_union, is_packed;
    bool unknown;
};

static const char qualifiers[] =
    "global __global local __local private __private generic __generic volatile restrict "
    "__restrict __restrict__ static inline __inline __inline__ extern register read_only "
    "__read_only write_only __write_only read_write __read_write signed";
static const char unchanging[] = "const __const constant __constant";

static struct known_name *known(struct scope *scope, const struct token *name)
{
    return MUST_AT(&scope->names, name->number);
}

static bool evaluate(struct scope *scope, struct phrase expression, int64_t *value)
{
    tokens_t plain = {0};
    for (; !phrase_is_empty(&expression); expression.at++) {
        const struct known_name *name = known(scope, expression.at);
        TEXT(digits);
        text_uint(&digits, (uint64_t)name->value);
        *MUST_ADD(&plain) = name->is_constant
                                ? token_make(scope->pool, TOKEN_NUMBER, digits.data, digits.size)
                                : *expression.at;
    }
    bool is_number = arithmetic_value(phrase_of(&plain), value);
    VECTOR_FREE(&plain);
    return is_number;
}

static bool take_attribute(struct scope *scope, struct phrase *tokens, struct declaration *into)
{
    if (!phrase_take(tokens, "__attribute__") && !phrase_take(tokens, "__attribute"))
        return false;
    struct phrase outer = phrase_step(tokens);
    for (struct phrase list = phrase_step(&outer); !phrase_is_empty(&list);) {
        const struct token *word = list.at;
        int64_t value;
        phrase_step(&list);
        into->is_packed |= token_is_among(word, "packed __packed__");
        if (token_is_among(word, "aligned __aligned__") &&
            evaluate(scope, phrase_step(&list), &value) && value > 0 && value <= ALIGNMENT_LIMIT)
            into->alignment = (size_t)value;
    }
    return true;
}

static size_t round_up(size_t size, size_t alignment)
{
    return (size + alignment - 1) / alignment * alignment;
}

static void add_fields(struct record *record, const struct declaration *member, const char *name,
                       size_t offset)
{
    const struct element *type = member->type;
    if (type->fields == 1 && type->size == scalar_rows[type->field->scalar].size &&
        !*type->field->name) {
        *MUST_ADD(&record->fields) =
            (struct field){name, offset, member->length, type->field->scalar, false};
        return;
    }
    record->unknown |=
        member->length > (ELEMENT_FIELDS_LIMIT - record->fields.count) / type->fields;
    for (size_t i = 0; i < member->length * type->fields && !record->unknown; i++) {
        struct field field = type->field[i % type->fields];
        field.offset += offset + i / type->fields * type->size;
        field.name = member->length > 1 ? keep_format("%s[%zu]%.*s", name, i / type->fields,
                                                      NAME_SHOWN, field.name)
                                        : keep_format("%s%.*s", name, NAME_SHOWN, field.name);
        *MUST_ADD(&record->fields) = field;
    }
}

static void add_member(struct record *record, const struct declaration *member)
{
    const struct element *type = member->type;
    record->unknown |= !type || type == &element_opaque || member->pointers || !member->length ||
                       member->length > (ELEMENT_SIZE_LIMIT - record->size) / type->size ||
                       record->fields.count >= ELEMENT_FIELDS_LIMIT;
    if (record->unknown)
        return;
    size_t alignment = record->is_packed || member->is_packed ? 1 : type->alignment;
    alignment = LARGER(alignment, member->alignment);
    size_t offset = record->is_union ? 0 : round_up(record->size, alignment);
    if (!record->is_union)
        add_fields(record, member,
                   member->name ? keep_format(".%.*s", NAME_SHOWN, member->name->text) : "",
                   offset);
    record->size = LARGER(record->size, offset + member->length * type->size);
    record->alignment = LARGER(record->alignment, alignment);
    record->unknown |= record->size > ELEMENT_SIZE_LIMIT;
}

static const struct element *finish_record(struct scope *scope, struct record *record,
                                           const char *name)
{
    /* Nothing says which member of a union is in use. */
    if (record->is_union)
        *MUST_ADD(&record->fields) = (struct field){"", 0, record->size, SCALAR_OPAQUE, false};
    scope->fields_made += record->fields.count;
    if (record->unknown || !record->size || !record->fields.item)
        return &element_opaque;
    size_t bytes = record->fields.count * sizeof(struct field);
    struct element *type = must_have(keep_alloc(sizeof *type));
    *type = (struct element){name, round_up(record->size, record->alignment), record->alignment,
                             memcpy(must_have(keep_alloc(bytes)), record->fields.item, bytes),
                             record->fields.count};
    return type;
}

static const struct element *lay_out(struct scope *scope, struct phrase members,
                                     struct record record, const char *name)
{
    record.unknown = scope->depth == NESTING_LIMIT || scope->fields_made > FIELDS_MADE_LIMIT;
    scope->depth++;
    while (!phrase_is_empty(&members) && !record.unknown) {
        struct phrase line = phrase_cut(&members, ";");
        if (phrase_is_empty(&line))
            continue;
        struct declaration start = declaration_start(scope, &line);
        do {
            struct declaration member = declaration_finish(scope, start, phrase_cut(&line, ","));
            add_member(&record, &member);
        } while (!phrase_is_empty(&line));
    }
    scope->depth--;
    const struct element *type = finish_record(scope, &record, name);
    VECTOR_FREE(&record.fields);
    return type;
}

static void learn_constants(struct scope *scope, struct phrase list)
{
    for (int64_t value = 0; !phrase_is_empty(&list); value = (int64_t)((uint64_t)value + 1)) {
        struct phrase one = phrase_cut(&list, ",");
        struct phrase name = phrase_cut(&one, "=");
        if (phrase_is_empty(&name) || name.at->kind != TOKEN_WORD ||
            (!phrase_is_empty(&one) && !evaluate(scope, one, &value)))
            return;
        known(scope, name.at)->is_constant = true;
        known(scope, name.at)->value = value;
    }
}

/* What follows "struct", "union" or "enum". */
static const struct element *read_tagged(struct scope *scope, const struct token *keyword,
                                         struct phrase *tokens)
{
    struct declaration attributes = {0};
    const struct token *tag = NULL;
    while (!phrase_is_empty(tokens) && tokens->at->kind == TOKEN_WORD && !tag)
        if (!take_attribute(scope, tokens, &attributes))
            tag = tokens->at++;
    bool defines = phrase_starts(tokens, "{");
    struct phrase body = defines ? phrase_step(tokens) : (struct phrase){0};
    while (defines && take_attribute(scope, tokens, &attributes))
        continue;
    if (token_is(keyword, "enum")) {
        learn_constants(scope, body);
        return element_vector(SCALAR_INT, 1);
    }
    if (!defines)
        return tag && known(scope, tag)->tagged ? known(scope, tag)->tagged : &element_opaque;
    struct record record = {.alignment = LARGER(attributes.alignment, 1),
                            .is_union = token_is(keyword, "union"),
                            .is_packed = attributes.is_packed};
    const struct element *type =
        lay_out(scope, body, record,
                keep_format("%s%s%s", keyword->text, tag ? " " : "", tag ? tag->text : ""));
    if (tag)
        known(scope, tag)->tagged = type;
    return type;
}

/* "unsigned", "long int", "short unsigned" and their like. */
static const struct element *read_integer(struct phrase *tokens)
{
    bool is_unsigned = false;
    const char *width = "int";
    for (; !phrase_is_empty(tokens) &&
           token_is_among(tokens->at, "unsigned signed char short int long");
         tokens->at++) {
        is_unsigned |= token_is(tokens->at, "unsigned");
        if (token_is_among(tokens->at, "char short long"))
            width = tokens->at->text;
    }
    TEXT(name);
    text_format(&name, "%s%s", is_unsigned ? "u" : "", width);
    return element_builtin(text_get(&name));
}

static void read_type(struct scope *scope, struct phrase *tokens, struct declaration *into)
{
    const struct token *word = tokens->at;
    if (token_is_among(word, "unsigned char short int long")) {
        into->type = read_integer(tokens);
        return;
    }
    tokens->at++;
    if (token_is_among(word, "struct union enum")) {
        into->type = read_tagged(scope, word, tokens);
    } else if (known(scope, word)->type) {
        into->type = known(scope, word)->type;
        into->pointers = known(scope, word)->pointers;
    } else {
        const struct element *builtin = element_builtin(word->text);
        into->type = builtin ? builtin : &element_opaque;
    }
}

struct declaration declaration_start(struct scope *scope, struct phrase *tokens)
{
    struct declaration start = {.length = 1};
    while (!phrase_is_empty(tokens) && tokens->at->kind == TOKEN_WORD) {
        const struct token *word = tokens->at;
        if (take_attribute(scope, tokens, &start))
            continue;
        if (token_is_among(word, qualifiers) || token_is_among(word, unchanging) ||
            token_is_among(word, "typedef kernel __kernel")) {
            start.is_const |= token_is_among(word, unchanging);
            start.is_typedef |= token_is(word, "typedef");
            start.is_kernel |= token_is_among(word, "kernel __kernel");
            tokens->at++;
        } else if (start.type) {
            break;
        } else {
            read_type(scope, tokens, &start);
        }
    }
    return start;
}

struct declaration declaration_finish(struct scope *scope, struct declaration start,
                                      struct phrase declarator)
{
    while (!phrase_is_empty(&declarator) && !phrase_starts(&declarator, "=")) {
        if (take_attribute(scope, &declarator, &start))
            continue;
        const struct token *token = declarator.at;
        struct phrase inside = phrase_step(&declarator);
        int64_t length;
        if (token_is(token, "*")) {
            start.pointers++;
        } else if (token_is(token, "[")) {
            bool fits = evaluate(scope, inside, &length) && length > 0 && start.length &&
                        (uint64_t)length <= ELEMENT_SIZE_LIMIT / start.length;
            start.length = fits ? start.length * (size_t)length : 0;
        } else if (token->kind != TOKEN_WORD) {
            start.length = 0;
        } else if (!token_is_among(token, qualifiers) && !token_is_among(token, unchanging)) {
            start.name = token;
        }
    }
    return start;
}

void declaration_remember(struct scope *scope, const struct declaration *declaration)
{
    if (!declaration->name || !declaration->type)
        return;
    const struct element *type = declaration->type;
    if (declaration->length != 1 && scope->fields_made <= FIELDS_MADE_LIMIT) {
        struct record array = {.alignment = 1};
        struct declaration nameless = *declaration;
        nameless.name = NULL;
        add_member(&array, &nameless);
        type = finish_record(scope, &array, keep_string(declaration->name->text));
        VECTOR_FREE(&array.fields);
    } else if (declaration->length != 1) {
        type = &element_opaque;
    } else if (type != &element_opaque && (*type->field->name || declaration->alignment)) {
        struct element *named = must_have(keep_alloc(sizeof *named));
        *named = *type;
        named->name = keep_string(declaration->name->text);
        named->alignment = LARGER(named->alignment, declaration->alignment);
        type = named;
    }
    known(scope, declaration->name)->type = type;
    known(scope, declaration->name)->pointers = declaration->pointers;
}
