#include "api/calls.h"

#include <stddef.h>
#include <stdio.h>
#include <string.h>

const struct api_call api_calls[API_CALLS] = {
#include "api/described.def"
};

/* Older headers end before the slot of OpenCL 3.1, which is the last. */
#define SAME_SLOT(name) \
    _Static_assert(offsetof(union api_table, name) == offsetof(cl_icd_dispatch, name), #name);
#define SAME_SLOT_10 SAME_SLOT
#define SAME_SLOT_11 SAME_SLOT
#define SAME_SLOT_12 SAME_SLOT
#define SAME_SLOT_20 SAME_SLOT
#define SAME_SLOT_21 SAME_SLOT
#define SAME_SLOT_22 SAME_SLOT
#define SAME_SLOT_30 SAME_SLOT
#define SAME_SLOT_31(name) _Static_assert(API_##name == 149, #name);
#define CALL(name, version, ...) SAME_SLOT_##version(name)
#define GAP(name) SAME_SLOT(name)
#include "api/calls.def"

static const struct {
    char name[API_HANDLE_NAME_ROOM];
    cl_int error;
} handles[] = {
    [TYPE_PLATFORM] = {"platform", CL_INVALID_PLATFORM},
    [TYPE_DEVICE] = {"device", CL_INVALID_DEVICE},
    [TYPE_CONTEXT] = {"context", CL_INVALID_CONTEXT},
    [TYPE_QUEUE] = {"queue", CL_INVALID_COMMAND_QUEUE},
    [TYPE_MEM] = {"mem", CL_INVALID_MEM_OBJECT},
    [TYPE_SAMPLER] = {"sampler", CL_INVALID_SAMPLER},
    [TYPE_PROGRAM] = {"program", CL_INVALID_PROGRAM},
    [TYPE_KERNEL] = {"kernel", CL_INVALID_KERNEL},
    [TYPE_EVENT] = {"event", CL_INVALID_EVENT},
    [TYPE_COMMANDS] = {"commands", CL_INVALID_COMMAND_BUFFER_KHR},
    [TYPE_SEMAPHORE] = {"semaphore", CL_INVALID_SEMAPHORE_KHR},
};

enum api_id api_find(const char *name)
{
    enum api_id id = 0;
    while (id < API_CALLS && (!api_calls[id].count || strcmp(api_calls[id].name, name) != 0))
        id++;
    return id;
}

bool api_is_extension(enum api_id id)
{
    const char *suffix = strchr(api_calls[id].name, '\0') - 3;
    return api_calls[id].group == GROUP_INTEROP || !strcmp(suffix, "KHR") || !strcmp(suffix, "EXT");
}

int api_param_index(const struct api_call *call, struct api_name name)
{
    for (int i = 0; i < call->count; i++)
        if (strcmp(call->param[i].name, name.text) == 0)
            return i;
    return -1;
}

const char *api_group_name(enum api_group group)
{
    static const char names[GROUP_COUNT][12] = {
        "platform", "context", "queue", "memory",  "transfer", "program", "kernel",
        "event",    "sync",    "query", "interop", "commands", "range",
    };
    return names[group];
}

bool api_is_build_failure(cl_int status)
{
    return status == CL_BUILD_PROGRAM_FAILURE || status == CL_COMPILE_PROGRAM_FAILURE ||
           status == CL_LINK_PROGRAM_FAILURE || status == CL_INVALID_BUILD_OPTIONS;
}

cl_command_queue_properties api_queue_flags(const uint8_t *list, size_t count)
{
    for (size_t at = 0; at + 1 < count; at += 2) {
        cl_queue_properties pair[2];
        memcpy(pair, list + at * sizeof *pair, sizeof pair);
        if (!pair[0] || pair[0] == CL_QUEUE_PROPERTIES)
            return pair[0] ? pair[1] : 0;
    }
    return 0;
}

const char *api_handle_name(enum api_type type)
{
    return handles[type].name;
}

cl_int api_handle_error(enum api_type type)
{
    return handles[type].error;
}

unsigned api_parse_version(const char *text)
{
    char major[2];
    char minor[2];
    if (sscanf(text, "OpenCL %1[0-9].%1[0-9]", major, minor) != 2)
        return 0;
    return (unsigned)((major[0] - '0') * 10 + minor[0] - '0');
}
