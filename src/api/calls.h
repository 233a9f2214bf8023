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

/* Names are arrays, which need no relocation when the library is loaded. */
struct api_param {
    char name[19];
    uint8_t shape, type;
    uint8_t width; /* bytes in an element */
    int8_t count;  /* distance to the parameter with the length, or 0 */
    uint8_t fixed; /* the length, if it is always the same */
};

struct api_call {
    char name[49];
    uint8_t version; /* 12 for OpenCL 1.2; 0 for an extension function or a gap */
    uint8_t revision, result, result_type, group, role;
    uint8_t count;                 /* 0 for a gap */
    const struct api_param *param; /* there is always a first, so param[0] is safe */
};

extern const struct api_call api_calls[API_CALLS];

/* Sets of shapes, types and roles, with a flag for each member. Nothing follows from an enum's
 * order. */
#define API_FLAG(member) (UINT64_C(1) << (member))
#define API_IN(member, set) ((API_FLAG(member) & (set)) != 0)
_Static_assert(SHAPE_COUNT <= 64 && TYPE_COUNT <= 64 && ROLE_COUNT <= 64, "a set is one word");

/* Inputs that are read through a pointer. */
#define SHAPES_DATA \
    (API_FLAG(SHAPE_ARRAY) | API_FLAG(SHAPE_LIST) | API_FLAG(SHAPE_STRING) | SHAPES_JOINED)
#define SHAPES_JOINED (API_FLAG(SHAPE_SOURCE) | API_FLAG(SHAPE_NAMES))
#define SHAPES_OUTPUT (API_FLAG(SHAPE_OUT) | API_FLAG(SHAPE_FOUND))
/* Pointers that the driver writes through. */
#define SHAPES_PLACE (SHAPES_OUTPUT | API_FLAG(SHAPE_ERRCODE))

#define TYPES_HANDLE \
    (API_FLAG(TYPE_PLATFORM) | API_FLAG(TYPE_DEVICE) | API_FLAG(TYPE_CONTEXT) | \
     API_FLAG(TYPE_QUEUE) | API_FLAG(TYPE_MEM) | API_FLAG(TYPE_SAMPLER) | API_FLAG(TYPE_PROGRAM) | \
     API_FLAG(TYPE_KERNEL) | API_FLAG(TYPE_EVENT) | API_FLAG(TYPE_COMMANDS) | \
     API_FLAG(TYPE_SEMAPHORE))
/* One of a list of named values. */
#define TYPES_CONSTANT \
    (API_FLAG(TYPE_NAME) | API_FLAG(TYPE_ERROR) | API_FLAG(TYPE_BOOL) | API_FLAG(TYPE_STATUS) | \
     API_FLAG(TYPE_BUILD_STATUS) | API_FLAG(TYPE_BINARY_TYPE) | API_FLAG(TYPE_CACHE_TYPE) | \
     API_FLAG(TYPE_LOCAL_TYPE))
#define TYPES_FLAGS \
    (API_FLAG(TYPE_DEVICE_TYPE) | API_FLAG(TYPE_QUEUE_FLAGS) | API_FLAG(TYPE_MEM_FLAGS) | \
     API_FLAG(TYPE_MAP_FLAGS) | API_FLAG(TYPE_MIGRATE_FLAGS) | API_FLAG(TYPE_FP_CONFIG) | \
     API_FLAG(TYPE_SVM_FLAGS) | API_FLAG(TYPE_EXEC_FLAGS) | API_FLAG(TYPE_AFFINITY_FLAGS) | \
     API_FLAG(TYPE_ATOMIC_FLAGS) | API_FLAG(TYPE_QUALIFIER_FLAGS))
/* Those whose value is one number. The rest are texts, lists and structures. */
#define TYPES_SCALAR \
    (API_FLAG(TYPE_UINT) | API_FLAG(TYPE_INT) | API_FLAG(TYPE_SIZE) | API_FLAG(TYPE_POINTER) | \
     TYPES_HANDLE | TYPES_CONSTANT | TYPES_FLAGS)

#define ROLES_ALL UINT64_MAX
/* Commands that move or set bytes. */
#define ROLES_TRANSFER \
    (API_FLAG(ROLE_READ) | API_FLAG(ROLE_WRITE) | API_FLAG(ROLE_COPY) | API_FLAG(ROLE_FILL) | \
     API_FLAG(ROLE_MAP))
/* The commands that keep a device busy. */
#define ROLES_WORK (ROLES_TRANSFER | API_FLAG(ROLE_UNMAP) | API_FLAG(ROLE_LAUNCH))
#define ROLES_COMMAND (ROLES_WORK | API_FLAG(ROLE_COMMAND))
#define ROLES_WAITING (API_FLAG(ROLE_FINISH) | API_FLAG(ROLE_WAIT))
/* Calls whose handles name objects that were there before. */
#define ROLES_ASKING (API_FLAG(ROLE_QUERY) | API_FLAG(ROLE_LIST))
/* Calls that a trace needs even if they are not selected, to name what they give. */
#define ROLES_NAMING \
    (API_FLAG(ROLE_LIST) | API_FLAG(ROLE_LOOKUP) | API_FLAG(ROLE_CREATE) | \
     API_FLAG(ROLE_NEW_QUEUE) | API_FLAG(ROLE_BUILD))

static inline bool api_is_handle(unsigned type)
{
    return API_IN(type, TYPES_HANDLE);
}

static inline bool api_is_output(const struct api_param *param)
{
    return API_IN(param->shape, SHAPES_OUTPUT);
}

static inline bool api_has_role(const struct api_call *call, uint64_t roles)
{
    return API_IN(call->role, roles);
}

/* Whether a command with this execution status is complete or has failed. */
static inline bool api_has_ended(cl_int status)
{
    return status <= CL_COMPLETE;
}

/* The name of a parameter, as PARAM(queue). One that no call has does not compile. */
struct api_name {
    const char *text;
};
#define PARAM(name) ((struct api_name){sizeof(api_parameter_##name *) ? #name : ""})

#define API_NAME_EXISTS(i, type, name, meaning) typedef struct api_name api_parameter_##name;
#define ROW(id, type, kind, role, ...) API_EACH(API_NAME_EXISTS, API_BLANK, __VA_ARGS__)
#include "api/rows.def"

/* The first row of that name, or API_CALLS. */
enum api_id api_find(const char *name);
/* Whether a slot belongs to an extension, so that programs may ask for it by name. */
bool api_is_extension(enum api_id id);
/* The index of the call's parameter of that name, or -1. */
int api_param_index(const struct api_call *call, struct api_name name);
const char *api_group_name(enum api_group group);
/* Whether the status is one of those for which a build leaves a log. */
bool api_is_build_failure(cl_int status);
/* The flags in a queue's list of `count` properties, which may end sooner, with a zero. */
cl_command_queue_properties api_queue_flags(const uint8_t *list, size_t count);
/* For a type of handle: "queue", and CL_INVALID_COMMAND_QUEUE. */
const char *api_handle_name(enum api_type type);
cl_int api_handle_error(enum api_type type);
/* 12 from "OpenCL 1.2 ...", or 0. */
unsigned api_parse_version(const char *text);
