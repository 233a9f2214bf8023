/* What the names in rules.def stand for. */
#pragma once

#include "model/model.h"

struct scope {
    struct model *model;
    const struct open_call *open;
    unsigned dimension;
};

struct operand {
    bool known;
    uint64_t number;
    const char *text; /* if it reads better than the number */
};

/* `property` is NULL for the name alone. */
struct operand operand_get(const struct scope *scope, const char *name, const char *property);
