/* Reading one process's file, with its threads merged in time order. For the command only: the
 * reader ends the program if memory runs out. */
#pragma once

#include <sys/types.h>

#include "base/heap.h"
#include "format/objects.h"
#include "reader/cursor.h"
#include "reader/schema.h"

enum event_kind { EVENT_BEGIN, EVENT_ENTER, EVENT_LEAVE, EVENT_FACT, EVENT_END };

/* A call from its start to its end. Its data stays valid for that long. */
struct open_call {
    struct call call;
    const struct call_layout *layout;
    pid_t thread;
    uint64_t callers[CALLERS_KEPT]; /* beyond call.caller */
    size_t caller_count;
    uint8_t *copy; /* of its data, once its chunk is gone */
    /* For consumers: */
    struct text inputs, notes;
    uint64_t timed;        /* its number for FACT_DEVICE_TIME, or 0 */
    uint64_t serial;       /* of the last command enqueued before it began */
    struct finding *blame; /* that already covers it */
};

struct event {
    enum event_kind kind;
    struct process *process;
    uint64_t ns;            /* by the wall clock */
    struct open_call *open; /* for a fact, the call that it came up in, or NULL */
    struct fact fact;
};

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
    VECTOR(struct open_call) stack;
    size_t depth;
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
    struct recording *recording;
    const char *path;
    size_t index; /* in its recording */
    unsigned run; /* from 1 */
    struct identity who;
    const struct schema *schema;
    uint64_t end, lost; /* from the header */
    uint32_t stopped;
    bool exited;
    uint64_t size, scanned, damaged; /* bytes */
    bool begun, ended;
    bool growing;  /* its writer may add more */
    bool outlived; /* it was still running when a live reader stopped */
    uint64_t last_ns;
    unsigned taken;             /* events so far */
    struct file_header *shared; /* in a live recording */
    struct map stream_index;
    VECTOR(struct read_stream) streams;
    heap_t order;
    struct objects objects;
    VECTOR(struct module) modules;
    struct model *model; /* for analyze */
};

/* Reads the header. Returns NULL, or what is wrong with the file. */
const char *reader_open(struct process *process);
/* Finds the chunks that are new, and the next record of each stream. */
void reader_refresh(struct process *process);
/* The time of the next event, or UINT64_MAX. */
static inline uint64_t reader_peek(const struct process *process)
{
    return process->order.count ? process->streams.item[process->order.item[0].index].ns
                                : UINT64_MAX;
}
/* Takes that event. False if it turns out to be damaged. */
bool reader_next(struct process *process, struct event *event);
/* Moves on from that event, after which its data is no longer valid. */
void reader_step(struct process *process);
void reader_close(struct process *process);
/* Whether calls may be missing, so that the absence of one proves nothing. */
static inline bool reader_has_gaps(const struct process *process)
{
    return process->who.partial || process->stopped || process->damaged ||
           process->size < process->end;
}
const struct module *reader_module(const struct process *process, uint64_t address);

/* For the reader's own files. */
int reader_fd(struct process *process);
bool chunks_advance(struct process *process, struct read_stream *stream);
void chunks_scan(struct process *process);
void chunks_drop(struct process *process, struct read_stream *stream);
