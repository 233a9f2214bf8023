#include "base/text.h"

#include <errno.h>
#include <stdio.h>

static const char hex_digits[] = "0123456789abcdef";

bool text_grow(struct text *text, size_t more)
{
    size_t room = LARGER(text->room * 2, text->size + more + 128);
    char *data = more < SIZE_MAX / 4 ? realloc(text->on_stack ? NULL : text->data, room) : NULL;
    if (!data) {
        text->failed = true;
        return false;
    }
    if (text->on_stack)
        memcpy(data, text->data, text->size);
    text->on_stack = false;
    text->data = data;
    text->room = room;
    return true;
}

void text_free(struct text *text)
{
    if (!text->on_stack)
        free(text->data);
    *text = (struct text){0};
}

const char *text_get(struct text *text)
{
    if (!text->data)
        return "";
    text->data[text->size] = '\0';
    return text->data;
}

void text_vformat(struct text *text, const char *format, va_list args)
{
    for (size_t need = 64; text_reserve(text, need);) {
        va_list copy;
        va_copy(copy, args);
        int size = vsnprintf(text->data + text->size, text->room - text->size, format, copy);
        va_end(copy);
        need = size < 0 ? 0 : (size_t)size;
        if (need < text->room - text->size) {
            text->size += need;
            return;
        }
    }
}

void text_format(struct text *text, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    text_vformat(text, format, args);
    va_end(args);
}

void text_item(struct text *text, const char *separator, const char *item)
{
    if (text->size)
        text_str(text, separator);
    text_str(text, item);
}

enum { NUMBER_ROOM = 24 };

void text_fixed(struct text *text, uint64_t value, unsigned decimals)
{
    if (!text_reserve(text, NUMBER_ROOM))
        return;
    unsigned digits = 1;
    for (uint64_t limit = 10; digits < 20 && value >= limit; limit *= 10)
        digits++;
    digits = LARGER(digits, decimals + 1);
    char *start = text->data + text->size;
    char *at = start + digits + (decimals > 0);
    text->size += (size_t)(at - start);
    for (unsigned i = 0; i < decimals; i++, value /= 10)
        *--at = (char)('0' + value % 10);
    if (decimals)
        *--at = '.';
    for (; at > start; value /= 10)
        *--at = (char)('0' + value % 10);
}

void text_uint(struct text *text, uint64_t value)
{
    if (value < 10)
        text_char(text, (char)('0' + value));
    else
        text_fixed(text, value, 0);
}

void text_int(struct text *text, int64_t value)
{
    if (value < 0)
        text_char(text, '-');
    text_uint(text, value < 0 ? 0 - (uint64_t)value : (uint64_t)value);
}

void text_hex(struct text *text, uint64_t value)
{
    if (!text_reserve(text, NUMBER_ROOM))
        return;
    unsigned digits = (unsigned)(67 - __builtin_clzll(value | 1)) / 4;
    char *start = text->data + text->size;
    start[0] = '0';
    start[1] = 'x';
    for (unsigned i = digits; i > 0; i--, value >>= 4)
        start[1 + i] = hex_digits[value & 15];
    text->size += 2 + digits;
}

void text_hex_byte(struct text *text, unsigned char byte)
{
    text_char(text, hex_digits[byte >> 4]);
    text_char(text, hex_digits[byte & 15]);
}

void text_duration(struct text *text, uint64_t ns)
{
    if (ns < 1000) {
        text_uint(text, ns);
        TEXT_LITERAL(text, " ns");
    } else if (ns < MILLISECOND) {
        text_fixed(text, ns / 100, 1);
        TEXT_LITERAL(text, " us");
    } else if (ns < SECOND) {
        text_fixed(text, ns / 100000, 1);
        TEXT_LITERAL(text, " ms");
    } else {
        text_fixed(text, ns / (10 * MILLISECOND), 2);
        TEXT_LITERAL(text, " s");
    }
}

void text_size(struct text *text, uint64_t bytes)
{
    static const char units[][5] = {" B", " KiB", " MiB", " GiB", " TiB", " PiB", " EiB"};
    unsigned unit = (unsigned)(63 - __builtin_clzll(bytes | 1)) / 10;
    if (unit)
        text_fixed(text, ((bytes >> (10 * unit - 10)) * 10 + 512) / 1024, 1);
    else
        text_uint(text, bytes);
    text_str(text, units[unit]);
}

/* The length of the printable character beyond ASCII at `at`, or 0. */
static NEVER_INLINE size_t printable_utf8(const unsigned char *at, size_t left)
{
    static const uint32_t smallest[] = {0, 0, 0xa0, 0x800, 0x10000};
    size_t size = *at >= 0xf8 ? 0 : *at >= 0xf0 ? 4 : *at >= 0xe0 ? 3 : *at >= 0xc0 ? 2 : 0;
    if (!size || size > left)
        return 0;
    uint32_t code = *at & (0x7fU >> size);
    for (size_t i = 1; i < size; i++) {
        if ((at[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (at[i] & 0x3fU);
    }
    bool valid = code >= smallest[size] && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
    bool reorders = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return valid && !reorders ? size : 0;
}

static NEVER_INLINE void escape_byte(struct text *text, unsigned char c, enum escape how)
{
    static const char special[] = "\n\r\t\"\\";
    const char *known = memchr(special, c, sizeof special - 1);
    text_char(text, '\\');
    if (known) {
        text_char(text, "nrt\"\\"[known - special]);
    } else if (how == ESCAPE_JSON && c >= 0x80) {
        TEXT_LITERAL(text, "ufffd");
    } else {
        text_str(text, how == ESCAPE_JSON ? "u00" : "x");
        text_hex_byte(text, c);
    }
}

/* Whether eight bytes are all printable ASCII, without a quote or a backslash. */
static bool are_plain(const char *at)
{
    typedef signed char bytes_t __attribute__((vector_size(sizeof(uint64_t))));
    bytes_t bytes;
    memcpy(&bytes, at, sizeof bytes);
    return !(uint64_t)((bytes < ' ') | (bytes == 0x7f) | (bytes == '"') | (bytes == '\\'));
}

void text_escape(struct text *text, const char *data, size_t size, enum escape how)
{
    const unsigned char *bytes = (const unsigned char *)data;
    size_t done = 0;
    for (size_t i = 0; i < size;) {
        if (size - i >= sizeof(uint64_t) && are_plain(data + i)) {
            i += sizeof(uint64_t);
            continue;
        }
        unsigned char c = bytes[i];
        size_t good = c >= 0x80 ? printable_utf8(bytes + i, size - i) : c >= ' ' && c != 0x7f;
        if (how == ESCAPE_LINE ? good || c == '\t' : good && c != '"' && c != '\\') {
            i += LARGER(good, 1);
            continue;
        }
        text_add(text, data + done, i - done);
        escape_byte(text, c, how);
        done = ++i;
    }
    if (done < size)
        text_add(text, data + done, size - done);
}

void text_plain(struct text *text, const char *string)
{
    text_escape(text, string, strlen(string), ESCAPE_LINE);
}

void text_json(struct text *text, const char *string)
{
    text_char(text, '"');
    text_escape(text, string, strlen(string), ESCAPE_JSON);
    text_char(text, '"');
}

void text_indent(struct text *text, const char *indent, const char *data, size_t size)
{
    for (size_t at = 0; at < size;) {
        const char *end = memchr(data + at, '\n', size - at);
        size_t length = end ? (size_t)(end - data) - at : size - at;
        text_str(text, indent);
        text_escape(text, data + at, length - (length && data[at + length - 1] == '\r'),
                    ESCAPE_LINE);
        text_char(text, '\n');
        at += length + 1;
    }
}

char *text_trim(char *string)
{
    static const char blanks[] = " \t\r\n\f\v";
    string += strspn(string, blanks);
    for (size_t size = strlen(string); size && strchr(blanks, string[size - 1]); size--)
        string[size - 1] = '\0';
    return string;
}

bool text_to_uint(const char *string, uint64_t *value)
{
    if (!*string || string[strspn(string, "0123456789")])
        return false;
    errno = 0;
    *value = strtoull(string, NULL, 10);
    return errno == 0;
}
