#include "check/suspects.h"

#include <inttypes.h>

#include "format/launch_list.h"

struct suspects suspects_read(const struct process *process, const struct fact *fact, size_t offset)
{
    const uint8_t *data = fact->value.data;
    size_t size = value_size(&fact->value);
    struct suspects suspects = {.is_incomplete = value_at(&fact->value, offset++, 1)};
    while (suspects.count < SUSPECTS_LIMIT && offset + sizeof(struct suspect_fact) < size) {
        struct suspect *suspect = &suspects.suspect[suspects.count++];
        memcpy(&suspect->is, data + offset, sizeof suspect->is);
        offset += sizeof suspect->is;
        size_t length = strnlen((const char *)data + offset, size - offset);
        suspect->kernel =
            process_fact_name(process, &(struct fact){.value = {length, data + offset}});
        offset += length + 1;
    }
    return suspects;
}

static bool is_one_launch(const struct suspects *suspects)
{
    return suspects->count == 1 && suspects->suspect->is.first == suspects->suspect->is.last;
}

bool suspects_are_exact(const struct suspects *suspects)
{
    return is_one_launch(suspects) && !suspects->is_incomplete;
}

static const char *list_text(const struct suspects *suspects, const char *separator)
{
    TEXT(text);
    for (size_t i = 0; i < suspects->count; i++) {
        const struct suspect *suspect = &suspects->suspect[i];
        text_item(&text, separator, launch_name(suspect->kernel, suspect->is.first));
        if (suspect->is.last != suspect->is.first)
            text_format(&text, "-%" PRIu64, suspect->is.last);
    }
    return keep_text(&text);
}

const char *suspects_text(const struct suspects *suspects)
{
    return keep_format("%s%s%s", is_one_launch(suspects) ? "" : "one of ",
                       list_text(suspects, " and "),
                       suspects->is_incomplete ? " or a launch near it" : "");
}

const char *suspects_list(const struct suspects *suspects)
{
    return list_text(suspects, ",");
}

const char *suspects_advice(const struct suspects *suspects)
{
    return suspects_are_exact(suspects)
               ? ""
               : keep_format("`oclmux check --capture=%s` runs each of these again by itself\n",
                             suspects_list(suspects));
}
