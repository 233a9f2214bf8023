/* What each call and parameter means. Recordings store these enums by number: only append. */
#pragma once

#include <stdbool.h>

#include "api/table.h"

/* How a parameter carries its data. */
enum api_shape {
    SHAPE_NONE,
    SHAPE_VALUE,
    SHAPE_ARRAY,
    SHAPE_LIST, /* key and value pairs up to a zero */
    SHAPE_STRING,
    SHAPE_SOURCE, /* strings to join, with their lengths in the next parameter */
    SHAPE_NAMES,  /* separate strings */
    SHAPE_ERRCODE,
    SHAPE_OUT,
    SHAPE_FOUND, /* output whose room is the previous parameter and whose length is the next */
    SHAPE_COUNT
};

/* What a value, or each element of an array, is. */
enum api_type {
    TYPE_UINT,
    TYPE_INT,
    TYPE_SIZE,
    TYPE_POINTER,
    TYPE_PLATFORM,
    TYPE_DEVICE,
    TYPE_CONTEXT,
    TYPE_QUEUE,
    TYPE_MEM,
    TYPE_SAMPLER,
    TYPE_PROGRAM,
    TYPE_KERNEL,
    TYPE_EVENT,
    TYPE_COMMANDS,
    TYPE_SEMAPHORE,
    TYPE_NAME, /* any of the enumerations whose values are unique across OpenCL */
    TYPE_ERROR,
    TYPE_BOOL,
    TYPE_STATUS,
    TYPE_BUILD_STATUS,
    TYPE_BINARY_TYPE,
    TYPE_CACHE_TYPE,
    TYPE_LOCAL_TYPE,
    TYPE_DEVICE_TYPE,
    TYPE_QUEUE_FLAGS,
    TYPE_MEM_FLAGS,
    TYPE_MAP_FLAGS,
    TYPE_MIGRATE_FLAGS,
    TYPE_FP_CONFIG,
    TYPE_SVM_FLAGS,
    TYPE_EXEC_FLAGS,
    TYPE_AFFINITY_FLAGS,
    TYPE_ATOMIC_FLAGS,
    TYPE_QUALIFIER_FLAGS,
    TYPE_BYTES,
    TYPE_TEXT,
    TYPE_ANSWER, /* of the type that goes with the call's `param` */
    TYPE_PROPERTIES,
    TYPE_PARTITION,
    TYPE_IMAGE_FORMAT,
    TYPE_IMAGE_DESC,
    TYPE_VERSION,
    TYPE_NAME_VERSION,
    TYPE_COUNT
};

enum api_result { RESULT_STATUS, RESULT_ERRCODE, RESULT_ADDRESS, RESULT_NOTHING, RESULT_COUNT };

/* What users select calls by. */
enum api_group {
    GROUP_PLATFORM,
    GROUP_CONTEXT,
    GROUP_QUEUE,
    GROUP_MEMORY,
    GROUP_TRANSFER,
    GROUP_PROGRAM,
    GROUP_KERNEL,
    GROUP_EVENT,
    GROUP_SYNC,
    GROUP_QUERY,
    GROUP_INTEROP,
    GROUP_COMMANDS,
    GROUP_RANGE,
    GROUP_COUNT
};

/* What a call does, as far as tracing and analysis care. */
enum api_role {
    ROLE_OTHER,
    ROLE_QUERY,
    ROLE_LIST,
    ROLE_LOOKUP,
    ROLE_CREATE,
    ROLE_NEW_QUEUE,
    ROLE_BUILD,
    ROLE_RETAIN,
    ROLE_RELEASE,
    ROLE_ALLOC,
    ROLE_FREE,
    ROLE_SET_ARG,
    ROLE_LAUNCH,
    ROLE_READ,
    ROLE_WRITE,
    ROLE_COPY,
    ROLE_FILL,
    ROLE_MAP,
    ROLE_UNMAP,
    ROLE_COMMAND, /* enqueues anything else */
    ROLE_FINISH,
    ROLE_WAIT,
    ROLE_PUSH,
    ROLE_POP,
    ROLE_COUNT
};

/* The revisions of cl_khr_command_buffer that a row's signature holds for. */
enum api_revision {
    REVISION_ANY,
    REVISION_COMMANDS_ANY,
    REVISION_COMMANDS_OLD,
    REVISION_COMMANDS_NEW
};

enum { API_MAX_PARAMS = 16, API_HANDLE_NAME_ROOM = 12 };

/* Names are arrays so that the tables need no relocation when the library is loaded. */
struct api_param {
    char name[23];
    uint8_t shape, type;
    uint8_t width; /* bytes in an element */
    int8_t count;  /* distance to the parameter with the length, or 0 */
    uint8_t fixed; /* the length, if it is always the same */
};

struct api_call {
    char name[49];
    uint8_t version; /* 12 for OpenCL 1.2; 0 for an extension function or a gap */
    uint8_t revision, result, result_type, group, role;
    uint8_t count; /* 0 for a gap */
    struct api_param param[API_MAX_PARAMS];
};

extern const struct api_call api_calls[API_CALLS];

static inline bool api_is_handle(unsigned type)
{
    return type >= TYPE_PLATFORM && type <= TYPE_SEMAPHORE;
}

static inline bool api_is_flags(unsigned type)
{
    return type >= TYPE_DEVICE_TYPE && type <= TYPE_QUALIFIER_FLAGS;
}

static inline bool api_is_output(const struct api_param *param)
{
    return param->shape >= SHAPE_OUT;
}

/* Kernels and transfers: the commands that keep a device busy. */
static inline bool api_is_work(const struct api_call *call)
{
    return call->role >= ROLE_LAUNCH && call->role <= ROLE_UNMAP;
}

/* Whether the handles that the call gives back name new objects. */
static inline bool api_creates(const struct api_call *call)
{
    return call->role != ROLE_QUERY && call->role != ROLE_LIST;
}

/* The first row of that name, or API_CALLS. */
enum api_id api_find(const char *name);
/* Whether a slot belongs to an extension, so that programs may ask for it by name. */
bool api_is_extension(enum api_id id);
/* The index of the call's parameter of that name, or -1. */
int api_param_index(const struct api_call *call, const char *name);
const char *api_group_name(enum api_group group);
/* For a type of handle: "queue", and CL_INVALID_COMMAND_QUEUE. */
const char *api_handle_name(enum api_type type);
cl_int api_handle_error(enum api_type type);
/* 12 from "OpenCL 1.2 ...", or 0. */
unsigned api_parse_version(const char *text);
