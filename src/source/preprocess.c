#include "source/preprocess.h"

#include "base/build_options.h"
#include "base/file.h"
#include "base/must.h"
#include "source/arithmetic.h"
#include "source/macro.h"

enum { INCLUDE_DEPTH_LIMIT = 64 };

enum branch { BRANCH_TAKEN, BRANCH_AWAITED, BRANCH_PASSED };

struct header {
    tokens_t tokens;
    bool only_once;
};

struct preprocessor {
    const struct source_unit *unit;
    struct macros macros;
    VECTOR(struct header) headers; /* as in the unit */
    VECTOR(enum branch) branches;
    struct header *current; /* NULL in the main file */
    unsigned depth;
    tokens_t pending; /* read, but not yet expanded */
    tokens_t *out;
};

static void read_tokens(struct preprocessor *state, struct phrase file);

static bool is_active(const struct preprocessor *state)
{
    size_t count = state->branches.count;
    return !count || state->branches.item[count - 1] == BRANCH_TAKEN;
}

static void flush(struct preprocessor *state)
{
    macro_expand(&state->macros, phrase_of(&state->pending), state->out);
    state->pending.count = 0;
}

static struct token truth(struct preprocessor *state, bool value)
{
    return token_make(state->macros.pool, TOKEN_NUMBER, value ? "1" : "0", 1);
}

static bool holds(struct preprocessor *state, struct phrase condition)
{
    tokens_t plain = {0};
    tokens_t expanded = {0};
    while (!phrase_is_empty(&condition)) {
        if (phrase_take(&condition, "defined")) {
            struct phrase name = condition;
            struct phrase inside = phrase_step(&condition);
            name = phrase_is_empty(&inside) ? name : inside;
            *MUST_ADD(&plain) =
                truth(state, !phrase_is_empty(&name) && macro_is_defined(&state->macros, name.at));
        } else {
            *MUST_ADD(&plain) = *condition.at++;
        }
    }
    macro_expand(&state->macros, phrase_of(&plain), &expanded);
    FOR_EACH (token, &expanded)
        if (token->kind == TOKEN_WORD)
            *token = truth(state, token_is(token, "true"));
    int64_t value;
    bool known = arithmetic_value(phrase_of(&expanded), &value);
    VECTOR_FREE(&plain);
    VECTOR_FREE(&expanded);
    return known && value;
}

static void open_branch(struct preprocessor *state, const struct token *word, struct phrase rest)
{
    enum branch branch = BRANCH_PASSED;
    if (is_active(state)) {
        bool defined = !phrase_is_empty(&rest) && macro_is_defined(&state->macros, rest.at);
        bool taken = token_is(word, "if") ? holds(state, rest) : defined == token_is(word, "ifdef");
        branch = taken ? BRANCH_TAKEN : BRANCH_AWAITED;
    }
    *MUST_ADD(&state->branches) = branch;
}

static void switch_branch(struct preprocessor *state, const struct token *word, struct phrase rest)
{
    if (!state->branches.count)
        return;
    enum branch *branch = &state->branches.item[state->branches.count - 1];
    if (token_is(word, "endif"))
        state->branches.count--;
    else if (*branch != BRANCH_AWAITED)
        *branch = BRANCH_PASSED;
    else if (token_is(word, "else") || holds(state, rest))
        *branch = BRANCH_TAKEN;
}

/* By its whole name, or else by the last part. The unit's count of headers if there is none. */
static size_t find_header(const struct source_unit *unit, const char *name)
{
    for (size_t i = 0; i < unit->headers; i++)
        if (strcmp(unit->header[i].name, name) == 0)
            return i;
    size_t at = 0;
    while (at < unit->headers && strcmp(path_name(unit->header[at].name), path_name(name)) != 0)
        at++;
    return at;
}

static void include(struct preprocessor *state, struct phrase rest)
{
    TEXT(name);
    tokens_t expanded = {0};
    macro_expand(&state->macros, rest, &expanded);
    FOR_EACH (token, &expanded)
        for (const char *at = token->text; *at; at++)
            if (!strchr("\"<>", *at))
                text_char(&name, *at);
    VECTOR_FREE(&expanded);
    size_t at = find_header(state->unit, text_get(&name));
    if (at == state->unit->headers || state->depth == INCLUDE_DEPTH_LIMIT ||
        state->headers.item[at].only_once)
        return;
    struct header *outer = state->current;
    state->current = &state->headers.item[at];
    state->depth++;
    read_tokens(state, phrase_of(&state->current->tokens));
    state->depth--;
    state->current = outer;
}

static void obey(struct preprocessor *state, struct phrase line)
{
    const struct token *word = line.at++;
    if (token_is_among(word, "if ifdef ifndef")) {
        open_branch(state, word, line);
    } else if (token_is_among(word, "elif else endif")) {
        switch_branch(state, word, line);
    } else if (!is_active(state) || phrase_is_empty(&line)) {
        return;
    } else if (token_is(word, "define")) {
        flush(state);
        macro_define(&state->macros, line);
    } else if (token_is(word, "undef")) {
        flush(state);
        macro_undefine(&state->macros, line.at);
    } else if (token_is(word, "include")) {
        include(state, line);
    } else if (token_is(word, "pragma") && token_is(line.at, "once") && state->current) {
        state->current->only_once = true;
    }
}

static void read_tokens(struct preprocessor *state, struct phrase file)
{
    /* Headers that include each other can multiply as macros do. */
    state->macros.produced += (size_t)(file.end - file.at);
    state->macros.overflowed |= state->macros.produced > MACRO_TOKENS_LIMIT;
    while (!phrase_is_empty(&file) && !state->macros.overflowed) {
        struct phrase line = {file.at++, NULL};
        while (!phrase_is_empty(&file) && !file.at->starts_line)
            file.at++;
        line.end = file.at;
        if (!phrase_take(&line, "#"))
            for (; is_active(state) && !phrase_is_empty(&line); line.at++)
                *MUST_ADD(&state->pending) = *line.at;
        else if (!phrase_is_empty(&line))
            obey(state, line);
    }
}

static void read_text(struct preprocessor *state, const char *text, size_t size)
{
    tokens_t tokens = {0};
    token_scan(state->macros.pool, text, size, &tokens);
    read_tokens(state, phrase_of(&tokens));
    VECTOR_FREE(&tokens);
}

static void add_definition(struct text *out, const char *definition)
{
    size_t name = strcspn(definition, "=");
    text_format(out, "#define %.*s %s\n", (int)name, definition,
                definition[name] ? definition + name + 1 : "1");
}

static void predefine(struct preprocessor *state)
{
    TEXT(text);
    TEXT_LITERAL(&text, "#define __OPENCL_VERSION__ 300\n#define __OPENCL_C_VERSION__ 120\n"
                        "#define CL_VERSION_1_0 100\n#define CL_VERSION_1_1 110\n"
                        "#define CL_VERSION_1_2 120\n#define CL_VERSION_2_0 200\n"
                        "#define CL_VERSION_3_0 300\n#define __ENDIAN_LITTLE__ 1\n"
                        "#define __IMAGE_SUPPORT__ 1\n#define _Pragma(words)\n");
    for (const char *at = state->unit->extensions; at && *(at += strspn(at, " "));) {
        int size = (int)strcspn(at, " ");
        text_format(&text, "#define %.*s 1\n", size, at);
        at += size;
    }
    const char *options = state->unit->options;
    for (struct build_option option; build_option_next(&options, &option);) {
        static const char standard[] = "-cl-std=CL";
        TEXT(plain);
        build_option_plain(option, &plain);
        const char *word = text_get(&plain);
        if (strncmp(word, standard, strlen(standard)) == 0)
            text_format(&text, "#define __OPENCL_C_VERSION__ %.0f\n",
                        100 * strtod(word + strlen(standard), NULL));
        else if (strncmp(word, "-D", strlen("-D")) == 0)
            add_definition(&text, word + strlen("-D"));
    }
    read_text(state, text.data, text.size);
}

bool preprocess(struct intern *pool, const struct source_unit *unit, tokens_t *out)
{
    struct preprocessor state = {.unit = unit, .macros = {.pool = pool}, .out = out};
    for (size_t i = 0; i < unit->headers; i++)
        token_scan(pool, unit->header[i].text, unit->header[i].size,
                   &MUST_ADD(&state.headers)->tokens);
    predefine(&state);
    read_text(&state, unit->main.text, unit->main.size);
    flush(&state);
    FOR_EACH (header, &state.headers)
        VECTOR_FREE(&header->tokens);
    VECTOR_FREE(&state.headers);
    VECTOR_FREE(&state.branches);
    VECTOR_FREE(&state.pending);
    macros_free(&state.macros);
    return !state.macros.overflowed;
}
