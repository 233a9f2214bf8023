/* The rules of rules.def, which say why calls fail. */
#pragma once

#include "check/expression.h"

/* In place of an error: the rule is tried before the call, as some drivers crash instead. */
enum { BEFOREHAND = 1 };

struct rule {
    const char *calls; /* an extended glob */
    cl_int errors[3];
    size_t error_count;
    const char *condition, *message, *fix;
};

extern const struct rule rules[];
extern const size_t rule_count;

bool rule_is_for(const struct rule *rule, const struct api_call *call);
/* The first that explains this status of the scope's call, or NULL. It leaves the scope at the
 * dimension for which the rule holds. */
const struct rule *rule_find(struct scope *scope, cl_int status);
