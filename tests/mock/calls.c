/* A function for every row, which notes that it was reached and succeeds. */
#include <stdatomic.h>
#include <string.h>

#include "mock.h"

static _Atomic enum api_id last;
static bool watched[API_CALLS];

const char *mock_last_call(void)
{
    return api_calls[last].name;
}

cl_int mock_note(enum api_id id)
{
    /* Not written needlessly, or the benchmark's threads would fight over it. */
    if (UNLIKELY(atomic_load_explicit(&last, memory_order_relaxed) != id))
        atomic_store_explicit(&last, id, memory_order_relaxed);
    if (LIKELY(!watched[id]))
        return CL_SUCCESS;
    mock_log("asked", api_calls[id].name);
    cl_int error = (cl_int)mock_number(api_calls[id].name, 0);
    if (error == CL_SUCCESS)
        mock_misbehave(api_calls[id].name);
    return error;
}

void *mock_new_object(const void *parent)
{
    static struct mock_object pool[1 << 12];
    static atomic_uint next;
    struct mock_object *object = &pool[next++ % LENGTH(pool)];
    if (!object->table)
        mock_adopt(object, parent ? parent : mock_platforms);
    return object;
}

static void give_event(cl_event *event)
{
    if (event)
        *event = mock_new_object(NULL);
}

#define USE(i, type, name, meaning) \
    API_IF_NAMED(name, give_event(_Generic((name), cl_event * : (name), default : NULL)));
#define SUCCEED_STATUS return CL_SUCCESS
#define SUCCEED_ERRCODE return api_fail(errcode, CL_SUCCESS), mock_new_object(NULL)
#define SUCCEED_ADDRESS return mock_new_object(NULL)
#define SUCCEED_NOTHING
#define FUNCTION(id, type, kind, ...) \
    static type mock_##id(API_PARAMS(__VA_ARGS__)) \
    { \
        API_EACH(USE, API_BLANK, __VA_ARGS__) \
        cl_int refusal = mock_note(API_##id); \
        if (UNLIKELY(refusal != CL_SUCCESS)) \
            API_FAIL_##kind(refusal); \
        SUCCEED_##kind; \
    }
#define GAP(name)
#define CALL(name, version, type, kind, route, group, role, ...) \
    FUNCTION(name, type, kind, __VA_ARGS__)
#define EXTENSION(id, name, revision, type, kind, group, role, ...) \
    FUNCTION(id, type, kind, __VA_ARGS__)
#include "api/calls.def"
#include "api/extensions.def"
#undef CALL
#undef EXTENSION

static const api_function all[API_CALLS] = {
#define CALL(name, ...) [API_##name] = (api_function)mock_##name,
#define EXTENSION CALL
#include "api/calls.def"
#include "api/extensions.def"
};

void mock_fill(union api_table *table)
{
    memcpy(table->slot, all, sizeof table->slot);
    mock_fill_answers(table);
    for (enum api_id id = 0; id < API_CALLS; id++)
        watched[id] = mock_word(api_calls[id].name, NULL) || mock_word("asked", NULL);
}

void *mock_extension(const char *name)
{
    enum api_id id = api_find(name);
    if (strcmp(name, mock_word("offers", "")) == 0)
        return API_ADDRESS(mock_clFlush);
    bool offered = id < API_CALLS && (size_t)id >= API_SLOTS &&
                   api_calls[id].group != GROUP_RANGE && mock_word("extensions", NULL);
    return offered ? API_ADDRESS(all[id]) : NULL;
}
