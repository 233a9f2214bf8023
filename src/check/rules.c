#include "check/rules.h"

#include <fnmatch.h>

const struct rule rules[] = {
#define RULE(calls, errors, ...) {calls, {API_OPEN errors}, API_COUNT errors, __VA_ARGS__},
#include "check/rules.def"
};
const size_t rule_count = LENGTH(rules);

bool rule_is_for(const struct rule *rule, const struct api_call *call)
{
    return fnmatch(rule->calls, call->name, FNM_EXTMATCH) == 0;
}

const struct rule *rule_find(struct scope *scope, cl_int status)
{
    for (const struct rule *rule = rules; rule < rules + rule_count; rule++) {
        bool listed = false;
        for (size_t i = 0; i < rule->error_count; i++)
            listed |= rule->errors[i] == status;
        if (!listed || !rule_is_for(rule, scope->open->call.is))
            continue;
        unsigned dimensions = strstr(rule->condition, "[d]") ? MAX_DIMS : 1;
        for (scope->dimension = 0; scope->dimension < dimensions; scope->dimension++)
            if (expression_holds(scope, rule->condition))
                return rule;
    }
    return NULL;
}
