/* The calls that the loader answers or steers itself: the rows whose route is OWN. */
#pragma once

#include "api/table.h"

#define DECLARE_FIRST(...)
#define DECLARE_EVENTS(...)
#define DECLARE_OWN(name, type, ...) type own_##name(API_PARAMS(__VA_ARGS__));
#define GAP(name)
#define CALL(name, version, type, kind, route, group, role, ...) \
    DECLARE_##route(name, type, __VA_ARGS__)
#include "api/calls.def"
#undef CALL
#undef GAP
