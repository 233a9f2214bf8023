/* What has to be found by reading on: strings, lists, and the stack. */
#include <errno.h>

#include "layers/frame.h"

enum { LIST_LIMIT = 1024 /* elements */, STACK_FRAME_LIMIT = 1 << 20 };

static struct value unread(const uint8_t *pointer)
{
    return (struct value){(uintptr_t)pointer, NULL};
}

struct value capture_string(struct tracer *tracer, const uint8_t *string)
{
    if (!string || !tracer_readable(tracer, string, 1))
        return unread(string);
    return (struct value){tracer_string_length(tracer, string, ARRAY_LIMIT), string};
}

struct value capture_list(struct tracer *tracer, const uint8_t *list, const struct api_param *param)
{
    size_t width = param->width;
    size_t count = 0;
    for (; list && count < LIST_LIMIT &&
           tracer_readable(tracer, list + count * width, width) == width;
         count++) {
        bool is_key = param->type == TYPE_PARTITION || count % 2 == 0;
        if (is_key && !value_at(&(struct value){width, list + count * width}, 0, width))
            return (struct value){count * width, list};
    }
    return count ? (struct value){count * width, list} : unread(list);
}

struct value capture_strings(struct frame *frame, size_t index)
{
    static const struct api_param words = {.type = TYPE_POINTER, .width = sizeof(void *)};
    const struct api_param *param = &api_calls[frame->call.id].param[index];
    struct tracer *tracer = frame->tracer;
    uint64_t count = frame_length(frame, param, index);
    struct value strings = capture_array(tracer, frame_pointer(frame, index), count, &words);
    struct value lengths = {0};
    if (param->shape == SHAPE_SOURCE)
        lengths = capture_array(tracer, frame_pointer(frame, index + 1), count, &words);
    int error = errno;
    struct text *joined = &frame->joined;
    *joined = (struct text){0};
    for (size_t i = 0; i < value_size(&strings) / words.width; i++) {
        const uint8_t *string;
        memcpy(&string, strings.data + i * sizeof string, sizeof string);
        size_t room = SOURCE_LIMIT - SMALLER(joined->size, SOURCE_LIMIT);
        size_t length = (size_t)value_at(&lengths, i, sizeof length);
        if (i && param->shape == SHAPE_NAMES)
            text_char(joined, ',');
        if (string)
            text_add(joined, string,
                     length ? tracer_readable(tracer, string, SMALLER(length, room))
                            : tracer_string_length(tracer, string, room));
    }
    errno = error;
    return strings.data ? (struct value){joined->size, (const uint8_t *)text_get(joined)} : strings;
}

/* By frame pointers, which unoptimised code has. An unwinder could abort on a bad table; this way
 * optimised code only ends the walk. */
__attribute__((no_sanitize_address)) void capture_callers(struct frame *frame,
                                                          const struct stack_link *link)
{
    struct tracer *tracer = frame->tracer;
    bool outside = false; /* of our own functions */
    for (size_t kept = 0, steps = 0; kept < CALLERS_KEPT && steps < 16; steps++) {
        struct image image;
        if (outside && (!image_at(link->address, &image) || !image.code))
            return;
        if (outside) {
            tracer_meet_caller(tracer, link->address, frame->ticks);
            stream_fact(&tracer->stream,
                        &(struct fact){.subject = link->address, .key = FACT_CALLERS},
                        frame->ticks);
            kept++;
        }
        outside |= link->address == frame->call.caller;
        uintptr_t distance = (uintptr_t)link->outer - (uintptr_t)link;
        link = link->outer;
        if (!distance || distance > STACK_FRAME_LIMIT || distance % sizeof(void *) ||
            tracer_readable(tracer, (const uint8_t *)link, sizeof *link) < sizeof *link)
            return;
    }
}
