/* Choosing the calls that are about one kernel or one object. */
#pragma once

#include "base/pattern.h"
#include "model/model.h"

/* A zeroed one chooses everything. */
struct filter {
    struct pattern kernels;
    unsigned type;   /* of the object */
    uint32_t number; /* of the object, or 0 for any */
    bool has_matched;
};

/* "mem#3". False if the text is no such name. */
bool filter_parse_object(struct filter *filter, const char *text);

static inline bool filter_is_open(const struct filter *filter)
{
    return !filter->kernels.count && !filter->number;
}

/* Once the call has its results. A launch is about its kernel's buffers too. */
bool filter_takes_call(struct filter *filter, struct model *model, const struct open_call *open);
bool filter_takes_span(struct filter *filter, const struct span *span);
