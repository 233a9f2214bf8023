/* One recorded process, as far as its file has been read. For the command only: the reader ends
 * the program if memory runs out. */
#pragma once

#include "base/heap.h"
#include "format/objects.h"
#include "reader/cursor.h"
#include "reader/shelf.h"
#include "reader/stack.h"

struct chunk_place {
    uint64_t offset;
    uint32_t size;
};

struct read_stream {
    struct cursor in;
    unsigned tag; /* of the next record, whose time has been read; 0 if there is none yet */
    uint64_t ticks, clock_ticks, clock_ns, rate, ns;
    uint64_t base[BASES];
    pid_t thread;
    struct stack stack;

    VECTOR(struct chunk_place) chunks;
    size_t next_chunk;
    struct chunk_place place; /* of the mapped one */
    const struct chunk_header *chunk;
    uint8_t *mapping;
    size_t mapped;
};

struct module {
    uint64_t start, end;
    struct module_fact file;
    const char *path;
};

struct process {
    const char *path;
    size_t index; /* in its recording, for arrays that are kept beside the processes */
    unsigned run; /* from 1 */
    struct identity who;
    uint32_t version; /* of the format */
    struct objects objects;
    VECTOR(struct module) modules;
    uint64_t last_ns; /* of the latest event */

    uint64_t end, lost; /* from the header */
    uint32_t stopped;
    bool exited;
    uint64_t size, scanned, damaged; /* bytes */
    bool begun, ended;
    bool growing;  /* its writer may add more */
    bool outlived; /* it was still running when a live reader stopped */
    pid_t our_pid; /* in a live recording, its number in our PID namespace; 0 if that is unknown */

    struct shelf *shelf;
    const struct schema *schema;
    struct file_header *shared; /* in a live recording */
    struct relay *relay;        /* in one that is dropped as it is read */
    struct map stream_index;
    VECTOR(struct read_stream) streams;
    heap_t order;          /* of the streams, by their next record */
    uint32_t call_indexes; /* given out so far */
    bool record_held;      /* the last event came before the next record, which is still unread */
    unsigned merged;       /* events so far, while many processes are merged */
};

typedef VECTOR(struct process *) processes_t;

#define FOR_EACH_OPEN_CALL(each, process) \
    FOR_EACH (each##_stream, &(process)->streams) \
        FOR_EACH_IN_STACK (each, &each##_stream->stack)

static inline int process_fd(const struct process *process)
{
    return shelf_fd(process->shelf, process->path);
}

/* Whether calls may be missing from among those that have been read. */
static inline bool process_skips_calls(const struct process *process)
{
    return process->who.partial || process->damaged;
}

/* Whether any calls may be missing, so that the absence of one proves nothing. */
static inline bool process_has_gaps(const struct process *process)
{
    return process_skips_calls(process) || process->stopped || process->size < process->end;
}

/* The pointer-sized element at `index`. */
static inline uint64_t process_word(const struct process *process, const struct value *value,
                                    size_t index)
{
    return value_at(value, index, process->who.word);
}

/* The name of the kernel that the call is about, or NULL. Equal names are equal pointers. */
static inline const char *process_kernel_name(struct process *process, const struct open_call *open)
{
    const struct object *kernel = objects_find(&process->objects, TYPE_KERNEL,
                                               call_number_at(&open->call, open->layout->kernel));
    return kernel ? kernel->name : NULL;
}

/* A fact's text, valid as long as the recording. */
static inline const char *process_fact_name(const struct process *process, const struct fact *fact)
{
    return intern(&process->shelf->names, (const char *)fact->value.data, value_size(&fact->value));
}

const struct module *process_module(const struct process *process, uint64_t address);
void process_learn_module(struct process *process, const struct fact *fact);

/* These three are kept. "PROGRAM (pid 12, rank 3 on HOST)". */
const char *process_label(const struct process *process);
/* "queue#1". */
const char *process_handle_text(struct process *process, unsigned type, uint64_t handle);
/* The call as a trace shows it before its result. */
const char *process_call_text(struct process *process, const struct call *call);
