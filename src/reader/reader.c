#include "reader/reader.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/keep.h"
#include "base/must.h"
#include "reader/recording.h"

enum { DEPTH_LIMIT = 256 }; /* of calls within calls, through callbacks */

/* Jobs have more processes than we may have descriptors, so one file is open at a time. */
int reader_fd(struct process *process)
{
    struct recording *recording = process->recording;
    if (recording->opened != process) {
        if (recording->opened && recording->fd >= 0)
            close(recording->fd);
        recording->opened = process;
        recording->fd =
            open(process->path, (recording->live ? O_RDWR : O_RDONLY) | O_CLOEXEC | O_NONBLOCK);
    }
    return recording->fd;
}

static void take_progress(struct process *process, const struct file_header *header)
{
    process->exited = header->exited;
    process->stopped = header->stopped;
    process->lost = header->lost;
    process->end = header->end;
}

static const char *read_schema(struct process *process, const struct file_header *header)
{
    const struct identity *who = &header->identity;
    if (who->schema_size > SCHEMA_LIMIT || who->first_chunk % CHUNK_ALIGN ||
        (who->word != 4 && who->word != 8))
        return "its header is damaged";
    uint8_t *data = must_have(malloc(who->schema_size + 1));
    bool whole = pread(reader_fd(process), data, who->schema_size, sizeof *header) ==
                 (ssize_t)who->schema_size;
    if (whole && (format_checksum(who, data) == header->checksum || process->recording->unchecked))
        process->schema = recording_schema(process->recording, data, who->schema_size);
    free(data);
    return process->schema ? NULL
           : whole         ? "its header is damaged"
                           : "it is cut short before its first call";
}

const char *reader_open(struct process *process)
{
    struct file_header header;
    ssize_t got =
        reader_fd(process) < 0 ? -1 : pread(reader_fd(process), &header, sizeof header, 0);
    if (got < 0)
        return strerror(errno);
    if (got < (ssize_t)sizeof header || !header.magic)
        return "it is empty or cut short: its process could not record, as on a full disk";
    if (header.magic != FORMAT_MAGIC)
        return "it is not a recording";
    if (!header.version || header.version > FORMAT_VERSION)
        return keep_format("it has format version %u, and this oclmux reads up to %d",
                           header.version, FORMAT_VERSION);
    const char *wrong = read_schema(process, &header);
    if (wrong)
        return wrong;
    process->who = header.identity;
    process->who.host[sizeof process->who.host - 1] = '\0';
    process->who.program[sizeof process->who.program - 1] = '\0';
    process->scanned = process->who.first_chunk;
    process->last_ns = process->who.start_wall;
    process->objects =
        (struct objects){.names = &process->recording->names, .word = process->who.word};
    take_progress(process, &header);
    if (process->recording->live) {
        process->shared =
            mmap(NULL, sizeof header, PROT_READ | PROT_WRITE, MAP_SHARED, reader_fd(process), 0);
        must(process->shared != MAP_FAILED);
    }
    return NULL;
}

/* The rest of a chunk cannot be parsed without the record that went wrong. */
static void give_up_chunk(struct process *process, struct read_stream *stream)
{
    if (stream->place.offset + stream->place.size <= process->size)
        process->damaged += (uint64_t)(stream->in.end - stream->in.at) + 1;
    stream->in = (struct cursor){stream->in.end, stream->in.end, false};
}

ALWAYS_INLINE unsigned peek_tag(const struct cursor *in)
{
    return in->at < in->end ? __atomic_load_n(in->at, __ATOMIC_ACQUIRE) : 0;
}

ALWAYS_INLINE bool is_timed(unsigned tag)
{
    return (tag & TAG_KIND) - TAG_ENTER <= TAG_FACT - TAG_ENTER;
}

/* Passes the records that only set the scene, and the ends of chunks. Returns the next tag. */
static NEVER_INLINE unsigned skip_to_timed(struct process *process, struct read_stream *stream)
{
    struct cursor *in = &stream->in;
    for (unsigned tag;;) {
        if (in->bad)
            give_up_chunk(process, stream);
        if (is_timed(tag = peek_tag(in)))
            return tag;
        if (!tag) {
            if (chunks_advance(process, stream))
                continue;
            /* A live writer waits for sealed chunks to be consumed, maybe before it adds one. */
            if (process->shared && stream->chunk && stream->chunk->used && !peek_tag(in))
                chunks_drop(process, stream);
            return 0;
        }
        in->at++;
        in->bad = tag != TAG_THREAD && tag != TAG_CLOCK;
        if (tag == TAG_THREAD) {
            stream->thread = (pid_t)take_number(in);
        } else if (tag == TAG_CLOCK) {
            stream->ticks = stream->clock_ticks = take_number(in);
            stream->clock_ns = take_number(in) - process->who.start + process->who.start_wall;
            stream->rate = take_number(in);
        }
    }
}

/* Reads the next record's tag and time, if there is one yet. */
ALWAYS_INLINE bool look_ahead(struct process *process, struct read_stream *stream)
{
    unsigned tag = peek_tag(&stream->in);
    if (UNLIKELY(!is_timed(tag) || stream->in.bad) && !(tag = skip_to_timed(process, stream)))
        return (stream->tag = 0);
    stream->tag = tag;
    stream->in.at++;
    stream->ticks += take_number(&stream->in);
    uint64_t ns =
        stream->clock_ns + format_scale(stream->ticks - stream->clock_ticks, stream->rate);
    stream->ns = LARGER(stream->ns, SMALLER(ns, UINT64_MAX - 1));
    return true;
}

void reader_refresh(struct process *process)
{
    if (process->shared)
        take_progress(process, process->shared);
    chunks_scan(process);
    process->order.count = 0;
    FOR_EACH (stream, &process->streams)
        if (stream->tag || look_ahead(process, stream))
            must(heap_push(&process->order, stream->ticks,
                           (size_t)(stream - process->streams.item)));
}

ALWAYS_INLINE struct open_call *push(struct read_stream *stream, const struct schema *schema,
                                     uint64_t id)
{
    if (id >= schema->count || stream->depth == DEPTH_LIMIT)
        return NULL;
    struct open_call *open = MUST_AT(&stream->stack, stream->depth);
    if (UNLIKELY(open->copy)) {
        free(open->copy);
        open->copy = NULL;
    }
    open->call.is = &schema->call[id];
    open->call.id = (uint32_t)id;
    open->call.status = CL_SUCCESS;
    open->call.result = open->timed = 0;
    open->layout = &schema->layout[id];
    open->thread = stream->thread;
    open->inputs.size = open->notes.size = open->caller_count = 0;
    open->blame = NULL;
    return open;
}

ALWAYS_INLINE bool take_enter(struct process *process, struct read_stream *stream,
                              struct event *event)
{
    struct cursor in = stream->in;
    struct open_call *open = event->open = push(stream, process->schema, take_number(&in));
    if (!open)
        return !(stream->in.bad = true);
    struct call *call = &open->call;
    call->tag = stream->tag & ~(unsigned)TAG_KIND;
    call->start = call->end = event->ns;
    call->caller = stream->base[BASE_CALLER] += take_signed(&in);
    for (size_t i = 0, count = call->is->count; i < count; i++) {
        const struct api_param *param = &call->is->param[i];
        if (format_has_data(param))
            call->arg[i] = take_data(&in);
        else if (param->shape == SHAPE_VALUE && format_is_relative(param->type))
            call->arg[i] = (struct value){stream->base[param->type] += take_signed(&in), NULL};
        else
            call->arg[i] = (struct value){take_number(&in), NULL};
    }
    stream->in = in;
    stream->depth += !in.bad;
    return !in.bad;
}

/* A result without its call is passed over: the call began before a fork, or in a lost chunk. */
ALWAYS_INLINE bool take_leave(struct process *process, struct read_stream *stream,
                              struct event *event)
{
    struct cursor in = stream->in;
    uint64_t id = take_number(&in);
    bool matches = stream->depth && stream->stack.item[stream->depth - 1].call.id == id;
    struct open_call *open = event->open =
        matches ? &stream->stack.item[stream->depth - 1] : push(stream, process->schema, id);
    if (!open)
        return !(stream->in.bad = true);
    struct call *call = &open->call;
    const struct api_call *is = call->is;
    call->tag |= stream->tag & TAG_INJECTED;
    call->end = event->ns;
    call->status = (cl_int)(uint32_t)take_signed(&in);
    if (format_has_result(is))
        call->result = stream->base[is->result_type] += take_signed(&in);
    for (unsigned left = open->layout->outputs; left; left &= left - 1) {
        int i = __builtin_ctz(left);
        if (format_has_output(&is->param[i], call->status))
            call->arg[i] = take_data(&in);
    }
    stream->in = in;
    stream->depth -= matches;
    if (!matches || in.bad)
        return false;
    if (open->layout->outputs || format_has_result(is))
        objects_learn_results(&process->objects, call);
    return true;
}

static void learn_module(struct process *process, const struct fact *fact)
{
    struct module module = {.start = fact->subject, .end = fact->aux};
    size_t size = value_size(&fact->value);
    if (size < sizeof module.file)
        return;
    memcpy(&module.file, fact->value.data, sizeof module.file);
    module.path =
        intern(process->objects.names, (const char *)fact->value.data + sizeof module.file,
               size - sizeof module.file);
    const struct module *old = reader_module(process, module.start);
    if (!old || old->path != module.path || old->start != module.start)
        *MUST_ADD(&process->modules) = module;
}

static bool take_fact(struct process *process, struct read_stream *stream, struct event *event)
{
    struct fact *fact = &event->fact;
    fact->key = take_number(&stream->in);
    fact->subject = take_number(&stream->in);
    fact->aux = take_number(&stream->in);
    fact->value = take_data(&stream->in);
    event->open = stream->depth ? &stream->stack.item[stream->depth - 1] : NULL;
    if (stream->in.bad)
        return false;
    if (fact->key == FACT_CALLERS && event->open && event->open->caller_count < CALLERS_KEPT)
        event->open->callers[event->open->caller_count++] = fact->subject;
    if (fact->key == FACT_MODULE)
        learn_module(process, fact);
    objects_learn_fact(&process->objects, fact);
    return true;
}

bool reader_next(struct process *process, struct event *event)
{
    struct read_stream *stream = &process->streams.item[process->order.item[0].index];
    event->process = process;
    event->ns = process->last_ns = LARGER(process->last_ns, stream->ns);
    switch (stream->tag & TAG_KIND) {
    case TAG_ENTER:
        event->kind = EVENT_ENTER;
        return take_enter(process, stream, event);
    case TAG_LEAVE:
        event->kind = EVENT_LEAVE;
        return take_leave(process, stream, event);
    default:
        event->kind = EVENT_FACT;
        return take_fact(process, stream, event);
    }
}

void reader_step(struct process *process)
{
    struct read_stream *stream = &process->streams.item[process->order.item[0].index];
    if (look_ahead(process, stream))
        heap_advance(&process->order, stream->ticks);
    else
        heap_pop(&process->order);
}

const struct module *reader_module(const struct process *process, uint64_t address)
{
    for (size_t i = process->modules.count; i--;)
        if (address >= process->modules.item[i].start && address < process->modules.item[i].end)
            return &process->modules.item[i];
    return NULL;
}

void reader_close(struct process *process)
{
    FOR_EACH (stream, &process->streams) {
        stream->depth = 0;
        chunks_drop(process, stream);
        FOR_EACH (open, &stream->stack) {
            free(open->copy);
            text_free(&open->inputs);
            text_free(&open->notes);
        }
        VECTOR_FREE(&stream->stack);
        VECTOR_FREE(&stream->chunks);
    }
    if (process->shared)
        munmap(process->shared, sizeof *process->shared);
    process->shared = NULL;
    VECTOR_FREE(&process->streams);
    VECTOR_FREE(&process->order);
    VECTOR_FREE(&process->modules);
    map_free(&process->stream_index);
    objects_free(&process->objects);
}
