/* The exported functions. */
#include "layers/chain.h"
#include "lib/start.h"
#include "loader/route.h"

static struct lib_face face;

static NEVER_INLINE const union api_table *started(const void *object)
{
    return lib_start(object, &face);
}

ALWAYS_INLINE bool is_first_drivers(const void *object)
{
    return LIKELY(object) &&
           LIKELY(api_table_of(object) ==
                  atomic_load_explicit(&route_shortcuts.key, memory_order_acquire));
}

/* Only hot calls are worth a shortcut to the other drivers. */
ALWAYS_INLINE const union api_table *other_table(bool is_hot, const void *object,
                                                 const void *caller)
{
    const union api_table *key = is_hot && object ? api_table_of(object) : NULL;
    const struct route_entry *entry = key ? route_cached(&route_shortcuts.others, key) : NULL;
    if (entry)
        return atomic_load_explicit(&entry->table, memory_order_relaxed);
    chain_caller = caller;
    return atomic_load_explicit(&face.entry, memory_order_acquire);
}

#define GAP(name)
#define CALL(name, version, type, kind, route, group, role, ...) \
    EXPORT __attribute__((aligned(32))) type name(API_PARAMS(__VA_ARGS__)) \
    { \
        const void *object = API_OBJECT_##route(__VA_ARGS__); \
        if (is_first_drivers(object)) \
            API_RETURN_##kind route_shortcuts.table.name(API_ARGS(__VA_ARGS__)); \
        else \
            API_RETURN_##kind other_table(API_IS_HOT(API_##name), object, \
                                          __builtin_return_address(0)) \
                ->name(API_ARGS(__VA_ARGS__)); \
    } \
    __attribute__((cold)) static type first_##name(API_PARAMS(__VA_ARGS__)) \
    { \
        API_RETURN_##kind started(API_OBJECT_##route(__VA_ARGS__))->name(API_ARGS(__VA_ARGS__)); \
    }
#include "api/calls.def"
#undef CALL

static const union api_table exports = {
#define CALL(name, ...) .name = (name),
#include "api/calls.def"
#undef CALL
};

static const union api_table first_calls = {
#define CALL(name, ...) .name = first_##name,
#include "api/calls.def"
};

static struct lib_face face = {&first_calls, &exports};
