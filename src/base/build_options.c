#include "base/build_options.h"

static const char blanks[] = " \t\r\n";

static size_t word_size(const char *word)
{
    size_t size = 0;
    for (; word[size] && !strchr(blanks, word[size]); size++) {
        const char *closing =
            strchr("\"'", word[size]) ? strchr(word + size + 1, word[size]) : NULL;
        if (closing)
            size = (size_t)(closing - word);
        else if (word[size] == '\\' && word[size + 1])
            size++;
    }
    return size;
}

static bool takes_operand(const char *word, size_t size)
{
    static const char *const flags[] = {"-D", "-U", "-I", "-include", "-isystem", "-x", "-s"};
    size_t mark = *word == '!';
    for (size_t i = 0; i < LENGTH(flags); i++)
        if (size == mark + strlen(flags[i]) && memcmp(word + mark, flags[i], size - mark) == 0)
            return true;
    return false;
}

bool build_option_next(const char **rest, struct build_option *option)
{
    const char *word = *rest + strspn(*rest, blanks);
    const char *end = word + word_size(word);
    const char *operand = end + strspn(end, blanks);
    if (*operand && takes_operand(word, (size_t)(end - word)))
        end = operand + word_size(operand);
    *option = (struct build_option){word, (size_t)(end - word)};
    *rest = end;
    return option->size;
}

void build_option_plain(struct build_option option, struct text *out)
{
    const char *end = option.text + option.size;
    const char *closing = NULL;
    for (const char *at = option.text; at < end; at++) {
        if (at == closing)
            closing = NULL;
        else if (!closing && strchr("\"'", *at) && memchr(at + 1, *at, (size_t)(end - at - 1)))
            closing = memchr(at + 1, *at, (size_t)(end - at - 1));
        else if (!closing && *at == '\\' && at + 1 < end)
            text_char(out, *++at);
        else if (closing || !strchr(blanks, *at))
            text_char(out, *at);
    }
}

void build_option_add(struct build_option option, struct text *out)
{
    if (out->size)
        text_char(out, ' ');
    text_add(out, option.text, option.size);
}

static bool is_removed(struct build_option option, const char *changes)
{
    TEXT(plain);
    build_option_plain(option, &plain);
    const char *word = text_get(&plain);
    for (struct build_option change; build_option_next(&changes, &change);) {
        if (*change.text != '!')
            continue;
        TEXT(unwanted);
        build_option_plain((struct build_option){change.text + 1, change.size - 1}, &unwanted);
        if (strncmp(word, text_get(&unwanted), unwanted.size) == 0 &&
            (!word[unwanted.size] || word[unwanted.size] == '='))
            return true;
    }
    return false;
}

void build_options_change(const char *options, const char *changes, struct text *out)
{
    for (struct build_option option; build_option_next(&options, &option);)
        if (!is_removed(option, changes))
            build_option_add(option, out);
    for (struct build_option change; build_option_next(&changes, &change);)
        if (*change.text != '!')
            build_option_add(change, out);
}
