/* Tells when the driver calls the program back. The time in a callback is not the driver's, the
 * program may never return from it, and an event's callback is a way to wait for a command. */
#include "layers/chain.h"
#include "layers/watch.h"

static const union layer_table *next;

struct closure {
    union {
        api_program_notify program;
        api_event_notify event;
        api_mem_notify mem;
        api_context_gone context;
    };
    void *user_data;
};

static void tell(cl_event event, bool begins)
{
    chain_tell(&(struct fact){.key = FACT_CALLBACK, .subject = (uintptr_t)event, .aux = begins});
}

/* NULL if memory runs out; the program's own callback is then passed on. */
static struct closure *copy_of(struct closure closure)
{
    KEEP_ERRNO;
    struct closure *copy = malloc(sizeof *copy);
    if (copy)
        *copy = closure;
    return copy;
}

static struct closure use_up(struct closure *copy)
{
    KEEP_ERRNO;
    const struct closure closure = *copy;
    free(copy);
    return closure;
}

static cl_int registered(struct closure *copy, cl_int status)
{
    if (status != CL_SUCCESS)
        use_up(copy);
    return status;
}

static void on_event(cl_event event, cl_int status, void *copy)
{
    const struct closure closure = use_up(copy);
    tell(event, true);
    closure.event(event, status, closure.user_data);
    tell(event, false);
}

static cl_int set_event_callback(cl_event event, cl_int status, api_event_notify callback,
                                 void *user_data)
{
    struct closure *copy =
        callback ? copy_of((struct closure){.event = callback, .user_data = user_data}) : NULL;
    return copy ? registered(copy, next->clSetEventCallback(event, status, on_event, copy))
                : next->clSetEventCallback(event, status, callback, user_data);
}

static void on_mem_gone(cl_mem mem, void *copy)
{
    const struct closure closure = use_up(copy);
    tell(NULL, true);
    closure.mem(mem, closure.user_data);
    tell(NULL, false);
}

static cl_int set_mem_callback(cl_mem mem, api_mem_notify callback, void *user_data)
{
    struct closure *copy =
        callback ? copy_of((struct closure){.mem = callback, .user_data = user_data}) : NULL;
    return copy ? registered(copy, next->clSetMemObjectDestructorCallback(mem, on_mem_gone, copy))
                : next->clSetMemObjectDestructorCallback(mem, callback, user_data);
}

static void on_context_gone(cl_context context, void *copy)
{
    const struct closure closure = use_up(copy);
    tell(NULL, true);
    closure.context(context, closure.user_data);
    tell(NULL, false);
}

static cl_int set_context_callback(cl_context context, api_context_gone callback, void *user_data)
{
    struct closure *copy =
        callback ? copy_of((struct closure){.context = callback, .user_data = user_data}) : NULL;
    return copy ? registered(copy,
                             next->clSetContextDestructorCallback(context, on_context_gone, copy))
                : next->clSetContextDestructorCallback(context, callback, user_data);
}

static void on_built(cl_program program, void *kept)
{
    const struct closure *closure = kept;
    tell(NULL, true);
    closure->program(program, closure->user_data);
    tell(NULL, false);
}

/* A build's status does not say whether the callback is still to come, so its closure is kept. */
static void intercept_build(api_program_notify *callback, void **user_data)
{
    KEEP_ERRNO;
    struct closure *kept = *callback ? keep_alloc(sizeof *kept) : NULL;
    if (!kept)
        return;
    *kept = (struct closure){.program = *callback, .user_data = *user_data};
    *callback = on_built;
    *user_data = kept;
}

static cl_int build(cl_program program, cl_uint num_devices, const cl_device_id *devices,
                    const char *options, api_program_notify callback, void *user_data)
{
    intercept_build(&callback, &user_data);
    return next->clBuildProgram(program, num_devices, devices, options, callback, user_data);
}

static cl_int compile(cl_program program, cl_uint num_devices, const cl_device_id *devices,
                      const char *options, cl_uint num_headers, const cl_program *headers,
                      const char **header_names, api_program_notify callback, void *user_data)
{
    intercept_build(&callback, &user_data);
    return next->clCompileProgram(program, num_devices, devices, options, num_headers, headers,
                                  header_names, callback, user_data);
}

static cl_program link_programs(cl_context context, cl_uint num_devices,
                                const cl_device_id *devices, const char *options,
                                cl_uint num_programs, const cl_program *programs,
                                api_program_notify callback, void *user_data, cl_int *errcode)
{
    intercept_build(&callback, &user_data);
    return next->clLinkProgram(context, num_devices, devices, options, num_programs, programs,
                               callback, user_data, errcode);
}

static bool start(union layer_table *table, const union layer_table *below)
{
    next = below;
    table->clSetEventCallback = set_event_callback;
    table->clSetMemObjectDestructorCallback = set_mem_callback;
    table->clSetContextDestructorCallback = set_context_callback;
    table->clBuildProgram = build;
    table->clCompileProgram = compile;
    table->clLinkProgram = link_programs;
    return watch_wants_recording() || settings[SETTING_SERIAL].number ||
           settings[SETTING_FILL].number != FILL_NONE;
}

const struct layer callbacks_layer = {.start = start, .serves_others = true};
