#include "loader/route.h"

#include <errno.h>

#include "loader/clean.h"

struct route {
    struct route *next;
    const union api_table *key;
    const union api_table *table; /* NULL: each object carries it as its dispatch data */
};

/* Until there is a first driver, the key is one that no object has, not even a zeroed one. */
struct route_shortcuts route_shortcuts = {.key = &clean_missing};
struct route_cache route_known;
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
    if (old && (!platform_table_is_icd2(key) || !old->table ||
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

const union api_table *route_search(const struct api_object *object)
{
    const union api_table *key = object->table;
    const struct route *route = route_of(key);
    if (route ? !route->table : platform_table_is_icd2(key))
        return object->data;
    if (!route) {
        int error = errno;
        const union api_table *table = clean_stranger(key);
        route = table && route_add(key, table) ? route_of(key) : NULL;
        errno = error;
    }
    if (route && !driver_thread)
        remember(&route_known, route);
    return route ? route->table : &clean_missing;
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
