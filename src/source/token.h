/* OpenCL C, cut into tokens. */
#pragma once

#include "base/intern.h"

enum token_kind { TOKEN_WORD, TOKEN_NUMBER, TOKEN_STRING, TOKEN_SIGN };

struct token {
    const char *text; /* interned */
    uint32_t number;  /* of the text in its pool */
    uint8_t kind;     /* enum token_kind */
    bool starts_line;
    bool follows_blank;
    bool inert; /* a macro's name that came out of that macro, and so stays as it is */
};

typedef VECTOR(struct token) tokens_t;

/* The tokens from `at` up to, but not including, `end`. */
struct phrase {
    const struct token *at, *end;
};

/* Adds the tokens of `source`, without its comments. Any bytes are accepted. */
void token_scan(struct intern *pool, const char *source, size_t size, tokens_t *tokens);
struct token token_make(struct intern *pool, enum token_kind kind, const char *text, size_t size);
/* Whether its text is one of `words`, which are parted by single blanks. */
bool token_is_among(const struct token *token, const char *words);

static inline bool token_is(const struct token *token, const char *text)
{
    return strcmp(token->text, text) == 0;
}

static inline struct phrase phrase_of(const tokens_t *tokens)
{
    return (struct phrase){tokens->item,
                           tokens->count ? tokens->item + tokens->count : tokens->item};
}

static inline bool phrase_is_empty(const struct phrase *phrase)
{
    return phrase->at == phrase->end;
}

static inline bool phrase_starts(const struct phrase *phrase, const char *text)
{
    return !phrase_is_empty(phrase) && token_is(phrase->at, text);
}

/* Moves past the first token if it has this text. */
bool phrase_take(struct phrase *phrase, const char *text);
/* Moves past the first token; if that opens a bracket, past the one that closes it. Returns what
 * lay between the two. */
struct phrase phrase_step(struct phrase *phrase);
/* Moves past the first `separator` outside any brackets, and returns what lay before it. */
struct phrase phrase_cut(struct phrase *phrase, const char *separator);
