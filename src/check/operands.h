/* What the names in rules.def stand for. */
#pragma once

#include "model/model.h"

struct scope {
    struct model *model;
    const struct open_call *open;
    unsigned dimension;
};

enum { OPERAND_WORD_ROOM = 64 };

struct operand_name {
    char name[OPERAND_WORD_ROOM];
    char property[OPERAND_WORD_ROOM]; /* empty for the name alone */
};

struct operand {
    bool known;
    uint64_t number;
    const char *text; /* if it reads better than the number */
};

/* Whether the name means anything for that call. If not, its value is never known. */
bool operand_exists(const struct api_call *call, const struct operand_name *name);
struct operand operand_get(const struct scope *scope, const struct operand_name *name);
