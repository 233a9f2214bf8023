/* What has to be found by reading on: strings and lists. */
#include "layers/observe.h"

enum { LIST_LIMIT = 1024 /* elements */ };

THREAD_LOCAL uintptr_t observe_loan;

static struct value unread(const uint8_t *pointer)
{
    return (struct value){(uintptr_t)pointer, NULL};
}

struct value observe_string(struct pages *pages, const uint8_t *string)
{
    if (!string || !pages_readable(pages, string, 1))
        return unread(string);
    return (struct value){pages_string_length(pages, string, ARRAY_LIMIT), string};
}

struct value observe_list(struct pages *pages, const uint8_t *list, const struct api_param *param)
{
    size_t width = param->width;
    size_t count = 0;
    for (;
         list && count < LIST_LIMIT && pages_readable(pages, list + count * width, width) == width;
         count++) {
        bool is_key = param->type == TYPE_PARTITION || count % 2 == 0;
        if (is_key && !value_at(&(struct value){width, list + count * width}, 0, width))
            return (struct value){count * width, list};
    }
    return count ? (struct value){count * width, list} : unread(list);
}

struct value observe_strings(struct pages *pages, enum api_id id, const uint64_t *word,
                             size_t index, struct text *joined)
{
    static const struct api_param words = {.type = TYPE_POINTER, .width = sizeof(void *)};
    KEEP_ERRNO;
    const struct api_param *param = &api_calls[id].param[index];
    uint64_t count = observe_length(word, param, index);
    struct value strings = observe_array(pages, generic_pointer(word[index]), count, &words);
    struct value lengths = {0};
    if (param->shape == SHAPE_SOURCE)
        lengths = observe_array(pages, generic_pointer(word[index + 1]), count, &words);
    for (size_t i = 0; i < value_size(&strings) / words.width; i++) {
        const uint8_t *string = generic_pointer(value_at(&strings, i, words.width));
        size_t room = SOURCE_LIMIT - SMALLER(joined->size, SOURCE_LIMIT);
        size_t length = (size_t)value_at(&lengths, i, sizeof length);
        if (i && param->shape == SHAPE_NAMES)
            text_char(joined, ',');
        if (string)
            text_add(joined, string,
                     length ? pages_readable(pages, string, SMALLER(length, room))
                            : pages_string_length(pages, string, room));
    }
    return strings.data ? (struct value){joined->size, (const uint8_t *)text_get(joined)} : strings;
}
