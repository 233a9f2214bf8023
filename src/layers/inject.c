/* OCL_INJECT: chosen calls fail without reaching the driver. */
#include "base/log.h"
#include "config/settings.h"
#include "format/faults.h"
#include "layers/chain.h"
#include "layers/generic.h"

struct rule {
    struct rule *next;
    struct fault fault;
    _Atomic uint64_t seen;
};

static const union layer_table *next;
static struct rule *rules;

/* Every rule counts the call, and the first whose turn it is decides. */
static cl_int error_for(enum api_id id)
{
    cl_int error = CL_SUCCESS;
    for (struct rule *rule = rules; rule; rule = rule->next) {
        const struct fault *fault = &rule->fault;
        uint64_t count = fault->matches[id] ? ++rule->seen : 0;
        if (count >= fault->first && count <= fault->last && error == CL_SUCCESS)
            error = fault->error;
    }
    return error;
}

static uint64_t inject(enum api_id id, const uint64_t *word)
{
    const struct api_call *is = &api_calls[id];
    cl_int error = error_for(id);
    if (error == CL_SUCCESS)
        return generic_call(next, id, word);
    chain_settle(id, error);
    api_fail(generic_errcode(is, word), error);
    return is->result == RESULT_STATUS ? (uint32_t)error : 0;
}

#define WRAPPED_ROLES ROLES_ALL
#define WRAPPED(id, word, from) inject(id, word)
#include "layers/wrappers.def"

static void read_rules(void)
{
    struct strings texts = strings_split(settings[SETTING_INJECT].text, ",");
    struct rule **link = &rules;
    *link = NULL;
    for (size_t i = 0; i < texts.count; i++) {
        struct rule *rule = keep_alloc(sizeof *rule);
        const char *wrong = rule ? fault_parse(texts.item[i], &rule->fault) : "out of memory";
        if (wrong) {
            log_problem("%s: %s", setting_cite(SETTING_INJECT), wrong);
        } else {
            *link = rule;
            link = &rule->next;
        }
    }
}

static bool start(union layer_table *table, const union layer_table *below)
{
    next = below;
    read_rules();
    for (const struct rule *rule = rules; rule; rule = rule->next)
        for (enum api_id id = 0; id < API_CALLS; id++)
            if (rule->fault.matches[id])
                table->slot[id] = wrapper_for(id);
    return rules;
}

const struct layer inject_layer = {.start = start};
