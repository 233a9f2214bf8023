/* Functions obtained by address bypass the table, so the lookups hand out wrappers instead. */
#include "layers/hooks.h"
#include "layers/wrap.h"

/* So many drivers can each have their own version of one function traced. */
enum { BANKS = 4, EXTENSIONS = API_CALLS - API_SLOTS };

static _Atomic api_function targets[EXTENSIONS][BANKS];

#define BANK(number, id, type, kind, ...) \
    static type bank##number##_##id(API_PARAMS(__VA_ARGS__)) \
    { \
        last_bank = number; \
        trace_caller = __builtin_return_address(0); \
        API_RETURN_##kind traced_##id(API_ARGS(__VA_ARGS__)); \
    }
#define EXTENSION(id, name, revision, type, kind, group, role, ...) \
    static NEVER_INLINE type traced_##id(API_PARAMS(__VA_ARGS__)) \
    { \
        api_function target = targets[API_##id - API_SLOTS][last_bank]; \
        WRAP(API_##id, (__typeof__(&traced_##id))target, trace_caller, kind, __VA_ARGS__) \
    } \
    BANK(0, id, type, kind, __VA_ARGS__) \
    BANK(1, id, type, kind, __VA_ARGS__) \
    BANK(2, id, type, kind, __VA_ARGS__) \
    BANK(3, id, type, kind, __VA_ARGS__)

static THREAD_LOCAL unsigned last_bank;
#include "api/extensions.def"
#undef EXTENSION

static const api_function wrappers[EXTENSIONS][BANKS] = {
#define EXTENSION(id, ...) \
    {(api_function)bank0_##id, (api_function)bank1_##id, (api_function)bank2_##id, \
     (api_function)bank3_##id},
#include "api/extensions.def"
};

api_function extension_wrap(enum api_id id, api_function target)
{
    for (size_t bank = 0; bank < BANKS; bank++) {
        api_function held = NULL;
        if (atomic_compare_exchange_strong(&targets[id - API_SLOTS][bank], &held, target) ||
            held == target)
            return wrappers[id - API_SLOTS][bank];
    }
    return NULL;
}
