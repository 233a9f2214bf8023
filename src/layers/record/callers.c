#include "layers/record/callers.h"

#include "base/text.h"

enum { STACK_FRAME_LIMIT = 1 << 20, STEPS_LIMIT = 24, NEIGHBOURHOOD = 1 << 16 };

static void describe_module(struct stream *stream, const struct image *image, uint64_t ticks)
{
    char path[PATH_MAX];
    const struct module_fact module = {image->bias, image_file(image, path)};
    TEXT_ON_STACK(data, 256);
    text_add(&data, &module, sizeof module);
    text_str(&data, path);
    const struct fact fact = {.subject = image->start,
                              .key = FACT_MODULE,
                              .aux = image->end,
                              .value = {data.size, (const uint8_t *)data.data}};
    stream_fact(stream, &fact, ticks);
}

void callers_describe(struct callers *callers, struct stream *stream, uintptr_t address,
                      uint64_t ticks)
{
    for (size_t i = 0; i < SMALLER(callers->count, MODULES_KNOWN); i++)
        if (image_holds(&callers->known[i], address)) {
            callers->last = callers->known[i];
            return;
        }
    KEEP_ERRNO;
    if (image_at(address, &callers->last)) {
        describe_module(stream, &callers->last, ticks);
    } else { /* Generated code, which has no file. */
        callers->last.start = address - address % NEIGHBOURHOOD;
        callers->last.end = callers->last.start + NEIGHBOURHOOD;
    }
    callers->known[callers->count++ % MODULES_KNOWN] = callers->last;
}

/* By frame pointers, which unoptimised code has. An unwinder could abort on a bad table; this way
 * optimised code only ends the walk. */
__attribute__((no_sanitize_address)) void callers_walk(struct callers *callers,
                                                       struct stream *stream, struct pages *pages,
                                                       const struct stack_link *link,
                                                       uintptr_t caller, uint64_t ticks)
{
    bool outside = false; /* of our own functions */
    for (size_t kept = 0, steps = 0; kept < CALLERS_KEPT && steps < STEPS_LIMIT; steps++) {
        struct image image;
        if (outside && (!image_at(link->address, &image) || !image.code))
            return;
        if (outside) {
            callers_describe(callers, stream, link->address, ticks);
            stream_fact(stream, &(struct fact){.subject = link->address, .key = FACT_CALLERS},
                        ticks);
            kept++;
        }
        outside |= link->address == caller;
        uintptr_t distance = (uintptr_t)link->outer - (uintptr_t)link;
        link = link->outer;
        if (!distance || distance > STACK_FRAME_LIMIT || distance % sizeof(void *) ||
            pages_readable(pages, (const uint8_t *)link, sizeof *link) < sizeof *link)
            return;
    }
}
