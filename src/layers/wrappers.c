/* A wrapper for each core call. */
#include "layers/hooks.h"
#include "layers/wrap.h"

#define GAP(name)
#define CALL(name, version, type, kind, route, group, role, ...) \
    static type traced_##name(API_PARAMS(__VA_ARGS__)) \
    { \
        WRAP(API_##name, trace_next->name, trace_caller, kind, __VA_ARGS__) \
    }
#include "api/calls.def"
#undef CALL

const union api_table trace_wrappers = {
#define CALL(name, ...) .name = traced_##name,
#include "api/calls.def"
};
