/* A growing text buffer. If memory runs out it drops what is added and sets `failed`. */
#pragma once

#include <stdarg.h>
#include <string.h>

#include "base/common.h"

struct text {
    char *data;
    size_t size, room;
    bool failed;
    bool on_stack; /* `data` is not from malloc */
};

/* A local buffer that is freed at the end of its scope. */
#define TEXT(name) __attribute__((cleanup(text_free))) struct text name = {0}
/* One that needs no malloc up to `bytes`, which matters in a signal handler. */
#define TEXT_ON_STACK(name, bytes) \
    char name##_room[bytes]; \
    __attribute__((cleanup(text_free))) struct text name = { \
        .data = name##_room, .room = (bytes), .on_stack = true}
#define TEXT_LITERAL(text, literal) text_add(text, "" literal, sizeof(literal) - 1)

bool text_grow(struct text *text, size_t more);
void text_free(struct text *text);
/* The contents with a final NUL, valid until the next change. */
const char *text_get(struct text *text);

/* Makes room for `more` bytes and a NUL. */
static inline bool text_reserve(struct text *text, size_t more)
{
    return LIKELY(more < text->room - text->size) || text_grow(text, more);
}

static inline void text_add(struct text *text, const void *data, size_t size)
{
    if (size && text_reserve(text, size)) {
        memcpy(text->data + text->size, data, size);
        text->size += size;
    }
}

static inline void text_char(struct text *text, char c)
{
    text_add(text, &c, 1);
}

static inline void text_str(struct text *text, const char *string)
{
    text_add(text, string, strlen(string));
}

/* A string in an array of `room` bytes. Copying all of them is much cheaper than an exact copy. */
ALWAYS_INLINE void text_word(struct text *text, const char *word, size_t room)
{
    if (text_reserve(text, room)) {
        memcpy(text->data + text->size, word, room);
        text->size += strlen(word);
    }
}

void text_format(struct text *text, const char *format, ...) PRINTF(2);
void text_vformat(struct text *text, const char *format, va_list args)
    __attribute__((format(printf, 2, 0)));
/* Adds `separator` unless the text is empty, and then `item`. */
void text_item(struct text *text, const char *separator, const char *item);

/* Numbers never follow the host's locale. */
void text_uint(struct text *text, uint64_t value);
void text_int(struct text *text, int64_t value);
void text_hex(struct text *text, uint64_t value);
void text_hex_byte(struct text *text, unsigned char byte);
/* value / 10^decimals, with that many decimals. */
void text_fixed(struct text *text, uint64_t value, unsigned decimals);
void text_duration(struct text *text, uint64_t ns); /* "3.1 us" */
void text_size(struct text *text, uint64_t bytes);  /* "1.5 MiB" */

/* Foreign bytes as harmless text: controls and invalid UTF-8 become escapes. */
enum escape {
    ESCAPE_LINE,   /* for a terminal */
    ESCAPE_QUOTED, /* also quotes and backslashes, as in C */
    ESCAPE_JSON
};
void text_escape(struct text *text, const char *data, size_t size, enum escape how);
void text_plain(struct text *text, const char *string);
void text_json(struct text *text, const char *string); /* with its quotes */
/* Each line of `data`, escaped, between `indent` and a newline. */
void text_indent(struct text *text, const char *indent, const char *data, size_t size);

/* Cuts the blanks around a string in place. */
char *text_trim(char *string);
/* Whether all of `string` is a decimal number. */
bool text_to_uint(const char *string, uint64_t *value);
