#include "layers/bottom.h"

THREAD_LOCAL api_function bottom_target;
static struct chain_end end;

static api_function function_of(enum api_id id)
{
    if ((size_t)id >= API_SLOTS)
        return bottom_target;
    return (size_t)id < end.slots ? end.table->slot[id] : NULL;
}

#define PASS_ON(id, type, kind, ...) \
    static type pass_on_##id(API_PARAMS(__VA_ARGS__)) \
    { \
        api_function function = function_of(API_##id); \
        if (!function) \
            API_FAIL_##kind(CL_INVALID_OPERATION); \
        API_RETURN_##kind((__typeof__(&pass_on_##id))function)(API_ARGS(__VA_ARGS__)); \
    }
#define ROW(id, type, kind, role, ...) PASS_ON(id, type, kind, __VA_ARGS__)
#include "api/rows.def"

void bottom_fill(union layer_table *table, const struct chain_end *chain_end)
{
    end = *chain_end;
    *table = (union layer_table){0};
#define ROW(id, ...) table->id = pass_on_##id;
#include "api/rows.def"
    for (size_t id = 0; id < SMALLER(end.slots, API_SLOTS) && !end.changes; id++)
        if (end.table->slot[id])
            table->slot[id] = end.table->slot[id];
}

const char *bottom_device_place(cl_device_id device)
{
    return end.device_place ? end.device_place(device) : "";
}
