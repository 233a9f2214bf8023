#include "loader/routers.h"

#include "loader/own.h"
#include "loader/route.h"

static NEVER_INLINE const union api_table *find_by_call(const void *object)
{
    return route_find(object);
}

#define NULL_CODE_FIRST(...) \
    api_handle_error(API_TYPE_OF(__typeof__(API_OBJECT_FIRST(__VA_ARGS__))))
#define NULL_CODE_EVENTS(...) (num_events && events ? CL_INVALID_EVENT : CL_INVALID_VALUE)
#define ROUTER(name, type, kind, route, ...) \
    static type route_##name(API_PARAMS(__VA_ARGS__)) \
    { \
        const union api_table *table = \
            (API_IS_HOT(API_##name) ? route_find : find_by_call)(API_OBJECT_##route(__VA_ARGS__)); \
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
const union api_table routers_table = {
#define CALL(name, version, type, kind, route, ...) .name = ENTRY_##route(name),
#include "api/calls.def"
};
