/* What a process's calls say about its objects and its queues, kept up as events pass. */
#pragma once

#include "base/must.h"
#include "format/render.h"
#include "reader/recording.h"

struct finding;

struct stored_fact {
    uint64_t key, aux;
    size_t size;
    uint8_t *data;
};

struct kernel_arg {
    bool set;
    bool takes_any; /* it is not known to need a buffer or an image */
    uint64_t local_size;
    uint64_t mem; /* the buffer or image that it holds, or 0 */
    uint32_t mem_number;
};

/* A command that was enqueued. */
struct command {
    const struct api_call *is;
    const char *kernel; /* its name, or NULL */
    uint64_t serial, caller;
    uint64_t global[3], local[3];
    uint8_t dims;
    bool done;
};

enum { BACKLOG_LIMIT = 4096 };

/* A queue's commands that are not known to have finished, oldest first. */
struct backlog {
    VECTOR(struct command) ring;
    size_t first, count;
    uint64_t dropped; /* older ones that there was no room for */
};

struct details {
    VECTOR(struct stored_fact) facts;
    VECTOR(struct kernel_arg) args;
    struct backlog backlog;
    uint64_t releases_checked; /* when a kernel's arguments were last found alive */
    uint64_t clock_offset;     /* from a device's clock to the host's */
    bool has_offset;
    bool fits; /* a kernel's local memory has not grown since it was found within the limit */
};

struct thing {
    struct object *object;
    uint64_t handle;
    bool created;  /* its creation was seen */
    bool borrowed; /* the driver handed it out or calls back with it, so it may outlive its count */
    bool unset;    /* a user event without a final status */
    int64_t references;
    uint64_t context, device, platform, parent; /* parent: a kernel's program, an event's queue */
    uint64_t size,
        flags; /* for an event, its command's serial; for a program, a hash of its build options */
    uint64_t created_at, released_at; /* callers */
    const struct api_call *creator;
    struct finding *cause; /* what broke it */
    struct details *details;
};

/* A command with its times on the device, by the host's clock. */
struct span {
    const struct api_call *is;
    const char *kernel;
    uint64_t number, serial, queue, device, bytes;
    uint64_t called, returned, queued, start, end;
    pid_t thread;
};

/* A loop uses the same few objects, each several times for one call. */
struct recent {
    uint64_t key;
    struct thing *thing;
};
enum { RECENT = 64 };

static inline uint64_t objects_key(unsigned type, uint64_t handle)
{
    return handle << 4 | type;
}

static inline size_t model_recent_at(unsigned type, uint64_t handle)
{
    return (handle >> 3 ^ handle >> 9 ^ type) % RECENT;
}

struct model {
    struct process *process;
    struct recent recent[RECENT];
    VECTOR(struct thing) things; /* beside process->objects.all */
    uint64_t serial;             /* of the last command */
    uint64_t releases;           /* of memory objects, for good */
    bool untraced;               /* functions that we cannot see may make objects */
    struct map awaited;
    VECTOR(struct span) spans;
    VECTOR(uint32_t) free_spans;
    struct span span;
    struct checker *checker; /* for check.c */
};

/* Call for every event, before the model is consulted about a result or a fact. Returns the span
 * that the event completes, or NULL. Releases take effect when the call begins, as the address
 * may be reused before it ends. */
const struct span *model_update(const struct event *event);
/* After the process's last event has been dealt with. */
void model_free(struct process *process);

static inline struct model *model_of(struct process *process)
{
    if (UNLIKELY(!process->model))
        (process->model = must_have(calloc(1, sizeof *process->model)))->process = process;
    return process->model;
}

/* NULL for a NULL handle. Valid until another new handle is looked up. */
struct thing *model_look_up(struct model *model, unsigned type, uint64_t handle);

ALWAYS_INLINE struct thing *model_thing(struct model *model, unsigned type, uint64_t handle)
{
    const struct recent *recent = &model->recent[model_recent_at(type, handle)];
    if (LIKELY(recent->key == objects_key(type, handle) && handle))
        return recent->thing;
    return model_look_up(model, type, handle);
}

static inline struct object *model_object(const struct model *model UNUSED,
                                          const struct thing *thing)
{
    return thing->object;
}

static inline bool thing_is_released(const struct thing *thing)
{
    return thing->created && thing->references <= 0 && !thing->borrowed;
}

struct details *thing_details(struct thing *thing);
/* Empty if it is not known; otherwise a NUL follows it. MODEL_ANY matches any `aux`. */
#define MODEL_ANY UINT64_MAX
struct value thing_fact(const struct thing *thing, uint64_t key, uint64_t aux);

/* The call's parameter of that name: its number, or 0; its object, or NULL. */
uint64_t call_number(const struct call *call, const char *name);
struct thing *model_param(struct model *model, const struct call *call, const char *name);
/* The call's first input of that type, or NULL. */
struct thing *model_first(struct model *model, const struct call *call, unsigned type);
const char *model_kernel_name(const struct model *model, const struct open_call *open);
/* clSetKernelArg and its relatives start (kernel, index); only it has a size and bytes. */
enum { SET_KERNEL, SET_INDEX, SET_SIZE, SET_VALUE };
/* The argument that such a call sets, or NULL. */
struct kernel_arg *model_argument(struct model *model, const struct call *call);
/* The buffer or image that a clSetKernelArg passes, or NULL. */
struct thing *model_passed_mem(struct model *model, const struct call *call);
uint64_t model_bytes_moved(struct model *model, const struct open_call *open);
/* The device that the call works on, if there is only one that it can be. */
struct thing *model_device(struct model *model, const struct open_call *open);

/* commands.c */
void commands_update(struct model *model, const struct open_call *open);
const struct span *commands_take_times(struct model *model, const struct fact *fact);
static inline struct command *backlog_at(const struct backlog *backlog, size_t index)
{
    return &backlog->ring.item[(backlog->first + index) & (backlog->ring.count - 1)];
}
