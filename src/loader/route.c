#include "loader/route.h"

#include <errno.h>

#include "loader/clean.h"
#include "loader/own.h"

struct route {
    struct route *next;
    const union api_table *key;
    const union api_table *table; /* NULL: each object carries it as its dispatch data */
};

/* Until there is a first driver, the key is one that no object has, not even a zeroed one. */
struct route_shortcuts route_shortcuts = {.key = &route_table};
static struct route_cache cache;
static struct route *_Atomic routes;

static const struct route *route_of(const union api_table *key)
{
    const struct route *each = routes;
    while (each && each->key != key)
        each = each->next;
    return each;
}

bool route_add(const union api_table *key, const union api_table *table)
{
    /* Platforms of one cl_khr_icd 2 driver share a key but may differ in their functions. */
    const struct route *old = route_of(key);
    if (old && (!clean_is_icd2(key) || !old->table ||
                !memcmp(old->table->slot, table->slot, sizeof table->slot)))
        return true;
    struct route *route = keep_alloc(sizeof *route);
    if (!route)
        return false;
    *route = (struct route){routes, key, old ? NULL : table};
    while (!atomic_compare_exchange_weak(&routes, &route->next, route))
        ;
    return true;
}

static void remember(struct route_cache *in, const struct route *route)
{
    struct route_entry *entry = &in->entry[route_index(route->key)];
    const union api_table *empty = NULL;
    if (route->table && !entry->table &&
        atomic_compare_exchange_strong(&entry->table, &empty, route->table))
        entry->key = route->key;
}

static NEVER_INLINE const union api_table *search(const struct api_object *object)
{
    const union api_table *key = object->table;
    const struct route *route = route_of(key);
    if (route ? !route->table : clean_is_icd2(key))
        return object->data;
    if (!route) {
        int error = errno;
        const union api_table *table = clean_stranger(key);
        route = table && route_add(key, table) ? route_of(key) : NULL;
        errno = error;
    }
    if (route && !driver_thread)
        remember(&cache, route);
    return route ? route->table : &clean_missing;
}

ALWAYS_INLINE const union api_table *find(const void *object)
{
    const union api_table *key = object ? api_table_of(object) : NULL;
    if (!key)
        return NULL;
    const struct route_entry *entry = route_cached(&cache, key);
    return LIKELY(entry) ? atomic_load_explicit(&entry->table, memory_order_relaxed)
                         : search(object);
}

NEVER_INLINE const union api_table *route_find(const void *object)
{
    return find(object);
}

void route_open_shortcuts(cl_platform_id first)
{
    for (const struct route *each = routes; each; each = each->next)
        if (each == route_of(each->key))
            remember(&route_shortcuts.others, each);
    const struct route *route = first ? route_of(api_table_of(first)) : NULL;
    if (route && route->table) {
        route_shortcuts.table = *route->table;
        route_shortcuts.key = route->key;
    }
}

#define NULL_CODE_FIRST(...) \
    api_handle_error(API_TYPE_OF(__typeof__(API_OBJECT_FIRST(__VA_ARGS__))))
#define NULL_CODE_EVENTS(...) (num_events && events ? CL_INVALID_EVENT : CL_INVALID_VALUE)
#define ROUTER(name, type, kind, route, ...) \
    static type route_##name(API_PARAMS(__VA_ARGS__)) \
    { \
        const union api_table *table = \
            (API_IS_HOT(API_##name) ? find : route_find)(API_OBJECT_##route(__VA_ARGS__)); \
        if (!table) \
            API_FAIL_##kind(NULL_CODE_##route(__VA_ARGS__)); \
        API_RETURN_##kind table->name(API_ARGS(__VA_ARGS__)); \
    }
#define ROUTER_FIRST ROUTER
#define ROUTER_EVENTS ROUTER
#define ROUTER_OWN(...)
#define GAP(name)
#define CALL(name, version, type, kind, route, group, role, ...) \
    ROUTER_##route(name, type, kind, route, __VA_ARGS__)
#include "api/calls.def"
#undef CALL

#define ENTRY_FIRST(name) route_##name
#define ENTRY_EVENTS(name) route_##name
#define ENTRY_OWN(name) own_##name
const union api_table route_table = {
#define CALL(name, version, type, kind, route, ...) .name = ENTRY_##route(name),
#include "api/calls.def"
};
