#include "layers/entries.h"

#include "layers/chain.h"
#include "layers/generic.h"

/* So many drivers can each have their own version of one function. */
enum { BANKS = 4, EXTENSIONS = API_CALLS - API_SLOTS };

static _Atomic api_function targets[EXTENSIONS][BANKS];

/* What is set here is put back, as this may be a callback inside another such call. */
static NEVER_INLINE uint64_t enter(size_t entry, const void *caller, ...)
{
    enum api_id id = (enum api_id)(entry / BANKS);
    uint64_t word[API_MAX_PARAMS];
    va_list words;
    va_start(words, caller);
    generic_take(id, words, word);
    va_end(words);
    api_function outer_target = bottom_target;
    const void *outer_caller = chain_caller;
    bottom_target = targets[id - API_SLOTS][entry % BANKS];
    chain_caller = caller;
    uint64_t result = generic_call(chain_top, id, word);
    bottom_target = outer_target;
    chain_caller = outer_caller;
    return result;
}

#define ENTRY(bank, id, type, kind, ...) \
    static type enter##bank##_##id(API_PARAMS(__VA_ARGS__)) \
    { \
        GENERIC_RETURN_##kind(enter(API_##id *BANKS + (bank), __builtin_return_address(0), \
                                    GENERIC_WORDS(__VA_ARGS__))); \
    }
#define EXTENSION(id, name, revision, type, kind, group, role, ...) \
    ENTRY(0, id, type, kind, __VA_ARGS__) \
    ENTRY(1, id, type, kind, __VA_ARGS__) \
    ENTRY(2, id, type, kind, __VA_ARGS__) \
    ENTRY(3, id, type, kind, __VA_ARGS__)
#include "api/extensions.def"
#undef EXTENSION

static api_function entry_of(enum api_id call, size_t bank)
{
    switch (call) {
#define EXTENSION(id, ...) \
    case API_##id: \
        return (api_function)(bank == 0   ? enter0_##id \
                              : bank == 1 ? enter1_##id \
                              : bank == 2 ? enter2_##id \
                                          : enter3_##id);
#include "api/extensions.def"
    default:
        return NULL;
    }
}

api_function entry_for(enum api_id id, api_function target)
{
    for (size_t bank = 0; bank < BANKS; bank++) {
        api_function held = NULL;
        if (atomic_compare_exchange_strong(&targets[id - API_SLOTS][bank], &held, target) ||
            held == target)
            return entry_of(id, bank);
    }
    return NULL;
}
