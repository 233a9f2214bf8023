/* An object of the reader, with what the model knows about it.
 *
 * There is one for each type and address, and it never moves. Drivers reuse addresses, so it stands
 * for one OpenCL object after another; `generation` tells them apart. */
#pragma once

#include "format/objects.h"
#include "model/backlog.h"
#include "model/history.h"

struct model_object;

/* The program's own hold on an object. */
struct life {
    const struct api_call *creator; /* NULL if its creation was not seen */
    int64_t references;
    uint64_t created_by, released_by; /* callers */
    bool uncounted;                   /* a retain or a release of it did not return */
    bool borrowed; /* the driver hands it out, so it may outlive its count by any time */
    const struct model_object *lender; /* whose query gave it, and who keeps it alive; or NULL */
};

struct device_state {
    uint64_t platform;
    uint64_t clock_offset; /* from its clock to the host's */
    bool has_offset;
};

struct queue_state {
    struct model_object *device; /* NULL if its creation was not seen */
    cl_command_queue_properties flags;
    struct backlog backlog;
    struct history enqueued;
    struct history barred; /* what any further command has to wait for */
};

/* Also of SVM and unified memory, whose objects have TYPE_POINTER and their start for a handle. */
struct memory_state {
    uint64_t size; /* 0 if it is not known */
    cl_mem_flags flags;
    bool pinned;       /* it, or the buffer that it is part of, is in the host's memory */
    bool is_argument;  /* of any kernel, at any time */
    bool starts_blank; /* a buffer that was created without contents */
    bool has_alias; /* an image or a buffer, or a pointer, through which it may be written unseen */
    /* The buffer that it is part of, or itself; NULL if its creation was not seen. */
    struct model_object *root;
    uint32_t root_generation;
    uint64_t own_size; /* what it adds to the memory that the program holds */
    uint64_t offset;   /* in that */
    uint64_t mappings; /* of a root and its parts: no fewer than are open */
};

struct program_state {
    bool built;         /* or it may be */
    uint64_t code_hash; /* of its source, or of what is known of its binary or its parts */
    uint64_t options_hash;
    int64_t early_references; /* taken by a link's callback before the link returned the program */
};

/* The same for programs that were built alike. */
static inline uint64_t program_identity(const struct program_state *program)
{
    return hash_number(program->code_hash, program->options_hash);
}

/* What a kernel's declaration asks for in an argument. */
enum arg_need { NEED_NOT_LOOKED_UP, NEED_UNKNOWN, NEED_MEMORY, NEED_LOCAL, NEED_VALUE };

struct kernel_arg {
    bool set;
    enum arg_need need;
    bool is_input; /* once `need` is looked up: the kernel has promised not to write there */
    uint64_t local_size;
    /* The buffer or image at the address that was passed, or NULL. A number can look like one. */
    const struct model_object *memory;
    uint32_t generation; /* of that */
    uint64_t pointer;    /* that was passed as such, or 0 */
};

struct kernel_state {
    const struct model_object *program; /* NULL if its creation was not seen */
    uint64_t program_identity;          /* which outlasts that */
    uint32_t program_number;
    VECTOR(struct kernel_arg) args;
    uint64_t dynamic_local; /* the sum of their local sizes */
};

struct event_state {
    struct model_object *queue; /* NULL unless it belongs to a command */
    uint64_t serial;            /* of that command */
    struct history history;     /* the same, with all that is ordered before it */
    bool is_user;
    bool unset; /* a user event without a final status */
};

/* The answer to a query that the tracer made. */
struct stored_fact {
    uint64_t key, aux;
    uint64_t serial; /* among the process's facts */
    size_t size;
    uint8_t *data; /* a NUL follows it */
};

struct model_object {
    struct object id;    /* its handle, type, number and name */
    uint32_t generation; /* the creations that were seen at this address */
    bool listed;         /* in its model */
    struct life life;
    const struct model_object *context; /* NULL if it has none, or that is not known */
    VECTOR(struct stored_fact) facts;
    union { /* by id.type */
        struct device_state device;
        struct queue_state queue;
        struct memory_state memory;
        struct program_state program;
        struct kernel_state kernel;
        struct event_state event;
    };
};

/* Whether the program has released it as often as it created and retained it. */
static inline bool object_is_given_up(const struct model_object *object)
{
    return UNLIKELY(object->life.references <= 0) && object->life.creator &&
           !object->life.uncounted;
}

/* Whether the program has given it up, and has no other right to use it. */
static inline bool object_is_dead(const struct model_object *object)
{
    if (!object_is_given_up(object) || object->life.borrowed)
        return false;
    const struct model_object *lender = object->life.lender;
    return !lender ||
           (object_is_given_up(lender) && !lender->life.borrowed && !lender->life.lender);
}

/* These take a NULL object too. ANY_AUX matches any `aux`. What is not known is empty, NULL or 0.
 */
#define ANY_AUX UINT64_MAX
struct value object_fact(const struct model_object *object, uint64_t key, uint64_t aux);
const char *object_fact_text(const struct model_object *object, uint64_t key, uint64_t aux);
uint64_t object_fact_number(const struct model_object *object, uint64_t key, uint64_t aux);

void object_store_fact(struct model_object *object, const struct fact *fact, uint64_t serial);
/* Forgets the facts with that key. */
void object_drop_facts(struct model_object *object, uint64_t key);
/* Begins the next generation, of which only the facts after `serial` tell. */
void object_renew(struct model_object *object, uint64_t serial);
void object_free(struct model_object *object);
