/* What a process's calls say about its objects and its queues, and how to look that up. update.h
 * keeps it current, and loop.h hands it out. */
#pragma once

#include "base/must.h"
#include "model/allocations.h"
#include "model/mappings.h"
#include "model/order.h"
#include "model/spans.h"
#include "model/unseen.h"
#include "reader/reader.h"

/* What the model keeps beside an open call. */
struct call_state {
    uint64_t commands_before, facts_before; /* the last serials when it began */
    uint64_t timed;                         /* its number for FACT_DEVICE_TIME, or 0 */
};

struct recent_object {
    uint64_t handle;
    struct model_object *object; /* NULL for a NULL handle */
};

struct model {
    struct process *process;
    VECTOR(struct model_object *) objects; /* in the order in which they were first seen */
    VECTOR(struct model_object *) queues;  /* those among them */
    VECTOR(struct call_state) calls;       /* by open_call.index */
    uint64_t commands, facts;              /* the last serials */
    uint64_t memory_held;     /* bytes in the buffers, images and allocations of the program */
    uint64_t memory_releases; /* of last references */
    unsigned linking; /* open calls that may call back with a program before they return it */
    struct unseen unseen;
    struct allocations allocations;
    struct mappings mappings;
    struct order order;
    struct spans spans;
    /* Each consumer looks up the same few objects of a call. */
    struct recent_object recent[TYPE_COUNT][2];
};

/* Before the process's first record is read. */
struct model *model_new(struct process *process);
void model_free(struct model *model);

/* For model_get: finds or adds it, and puts it first among the recent ones. */
struct model_object *model_recall(struct model *model, unsigned type, uint64_t handle);

/* NULL if the process has not used the handle. */
ALWAYS_INLINE struct model_object *model_find(const struct model *model, unsigned type,
                                              uint64_t handle)
{
    return (struct model_object *)objects_find(&model->process->objects, type, handle);
}

/* NULL only for a NULL handle. */
ALWAYS_INLINE struct model_object *model_get(struct model *model, unsigned type, uint64_t handle)
{
    const struct recent_object *recent = model->recent[type];
    if (LIKELY(recent[0].handle == handle))
        return recent[0].object;
    return recent[1].handle == handle ? recent[1].object : model_recall(model, type, handle);
}

/* The object at a place of the call's layout, or NULL. */
ALWAYS_INLINE struct model_object *model_at(struct model *model, const struct call *call,
                                            unsigned type, int at)
{
    return at < 0 ? NULL : model_get(model, type, call_item(call, at, 0));
}

/* The object for the SVM or unified memory that holds the address, unless it is freed; or NULL. */
struct model_object *model_shared(const struct model *model, uint64_t address);
/* The call's first input of that type, or NULL. */
struct model_object *model_first(struct model *model, const struct call *call, unsigned type);
/* The call's first parameter, if that is an object; or NULL. */
struct model_object *model_subject(struct model *model, const struct call *call);
/* The context of the call's first object that has one, or NULL. */
const struct model_object *model_context(struct model *model, const struct open_call *open);
/* The device that the call works on, if there is only one that it can be; or NULL. */
struct model_object *model_device(struct model *model, const struct open_call *open);
/* The handle of the object's platform, or 0. */
uint64_t model_platform(struct model *model, const struct model_object *object);

/* Valid from the call's EVENT_ENTER to its last event. */
static inline struct call_state *model_call(struct model *model, const struct open_call *open)
{
    return MUST_AT(&model->calls, open->index);
}

/* Whether an object of that type whose creation was not seen cannot exist. */
static inline bool model_sees_all(const struct model *model, unsigned type)
{
    return !model->unseen.maker[type] && !process_has_gaps(model->process);
}

/* "queue#1". Kept. */
static inline const char *model_name(const struct model *model, const struct model_object *object)
{
    return process_handle_text(model->process, object->id.type, object->id.handle);
}
