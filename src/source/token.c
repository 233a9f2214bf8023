#include "source/token.h"

#include <ctype.h>

#include "base/must.h"
#include "base/text.h"

struct token token_make(struct intern *pool, enum token_kind kind, const char *text, size_t size)
{
    uint32_t number = intern_number(pool, text, size);
    must(number != MAP_NONE);
    return (struct token){
        .text = pool->strings.item[number], .number = number, .kind = (uint8_t)kind};
}

bool token_is_among(const struct token *token, const char *words)
{
    size_t size = strlen(token->text);
    for (const char *at = words; size && (at = strstr(at, token->text)); at++)
        if ((at == words || at[-1] == ' ') && (at[size] == ' ' || !at[size]))
            return true;
    return false;
}

/* Joins the lines that end in a backslash, and drops carriage returns and NULs. */
static void splice(const char *source, size_t size, struct text *out)
{
    for (size_t i = 0; i < size; i++) {
        if (source[i] == '\n' && out->size && out->data[out->size - 1] == '\\')
            out->size--;
        else if (source[i] && source[i] != '\r')
            text_char(out, source[i]);
    }
}

static bool is_word_char(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '$' || (unsigned char)c > 127;
}

static size_t number_length(const char *at)
{
    size_t size = 1;
    while (is_word_char(at[size]) || at[size] == '.' ||
           ((at[size] == '+' || at[size] == '-') && strchr("eEpP", at[size - 1])))
        size++;
    return size;
}

/* One that is not closed ends with its line. */
static size_t string_length(const char *at)
{
    size_t size = 1;
    while (at[size] && at[size] != '\n' && at[size] != *at)
        size += at[size] == '\\' && at[size + 1] ? 2 : 1;
    return size + (at[size] == *at);
}

static size_t sign_length(const char *at)
{
    static const char longer[][4] = {"...", "##", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||",
                                     "->",  "++", "--", "+=", "-=", "*=", "/=", "|=", "&="};
    for (size_t i = 0; i < LENGTH(longer); i++)
        if (*at == *longer[i] && strncmp(at, longer[i], strlen(longer[i])) == 0)
            return strlen(longer[i]);
    return 1;
}

static size_t token_length(const char *at, enum token_kind *kind)
{
    if (isdigit((unsigned char)at[*at == '.'])) {
        *kind = TOKEN_NUMBER;
        return number_length(at);
    }
    if (*at == '"' || *at == '\'') {
        *kind = TOKEN_STRING;
        return string_length(at);
    }
    size_t size = 0;
    while (is_word_char(at[size]))
        size++;
    *kind = size ? TOKEN_WORD : TOKEN_SIGN;
    return size ? size : sign_length(at);
}

/* Of the blank or comment at `at`; 0 if there is none. */
static size_t blank_length(const char *at)
{
    if (at[0] == '/' && at[1] == '/')
        return strcspn(at, "\n");
    if (at[0] == '/' && at[1] == '*') {
        const char *end = strstr(at + 2, "*/");
        return end ? (size_t)(end - at) + 2 : strlen(at);
    }
    return isspace((unsigned char)*at) ? 1 : 0;
}

void token_scan(struct intern *pool, const char *source, size_t size, tokens_t *tokens)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    TEXT(text);
    splice(source, size, &text);
    const char *at = text_get(&text);
    if (strncmp(at, byte_order_mark, strlen(byte_order_mark)) == 0)
        at += strlen(byte_order_mark);
    bool starts_line = true;
    bool follows_blank = false;
    while (*at) {
        size_t length = blank_length(at);
        if (length) {
            starts_line |= *at == '\n';
            follows_blank = true;
        } else {
            enum token_kind kind;
            length = token_length(at, &kind);
            struct token token = token_make(pool, kind, at, length);
            token.starts_line = starts_line;
            token.follows_blank = follows_blank;
            *MUST_ADD(tokens) = token;
            starts_line = false;
            follows_blank = false;
        }
        at += length;
    }
}

bool phrase_take(struct phrase *phrase, const char *text)
{
    if (!phrase_starts(phrase, text))
        return false;
    phrase->at++;
    return true;
}

static bool is_bracket(const struct token *token, const char *brackets)
{
    return token->kind == TOKEN_SIGN && strchr(brackets, *token->text);
}

struct phrase phrase_step(struct phrase *phrase)
{
    if (phrase_is_empty(phrase))
        return *phrase;
    size_t depth = is_bracket(phrase->at++, "([{");
    struct phrase inside = {phrase->at, phrase->at};
    for (; depth && !phrase_is_empty(phrase); phrase->at++) {
        depth += is_bracket(phrase->at, "([{");
        depth -= is_bracket(phrase->at, ")]}");
        inside.end = depth ? phrase->at + 1 : phrase->at;
    }
    return inside;
}

struct phrase phrase_cut(struct phrase *phrase, const char *separator)
{
    struct phrase before = {phrase->at, phrase->at};
    while (!phrase_is_empty(phrase) && !phrase_take(phrase, separator)) {
        phrase_step(phrase);
        before.end = phrase->at;
    }
    return before;
}
