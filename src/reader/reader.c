#include "reader/reader.h"

#include "base/must.h"
#include "reader/chunks.h"
#include "reader/header.h"

/* Of calls within calls. Version 1 does not mark the calls that were left by a jump, so they pile
 * up; past this depth, the oldest is taken for one. */
enum { DEPTH_LIMIT = 1024 };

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
    unsigned kind = tag & TAG_KIND;
    return kind == TAG_ENTER || kind == TAG_LEAVE || kind == TAG_FACT;
}

/* Passes the records that only set the scene, and the ends of chunks. Returns the next tag. */
static NEVER_INLINE unsigned skip_to_timed(struct process *process, struct read_stream *stream)
{
    struct cursor *in = &stream->in;
    for (;;) {
        if (in->bad)
            give_up_chunk(process, stream);
        unsigned tag = peek_tag(in);
        if (is_timed(tag))
            return tag;
        if (!tag) {
            if (chunks_advance(process, stream))
                continue;
            /* A live writer waits for sealed chunks to be consumed, maybe before it adds one. */
            if (process->relay && stream->chunk && stream->chunk->used && !peek_tag(in))
                chunks_drop(process, stream);
            return 0;
        }
        in->at++;
        in->bad = tag != TAG_THREAD && tag != TAG_CLOCK;
        if (tag == TAG_THREAD) {
            stream->thread = (pid_t)take_number(in);
        } else if (tag == TAG_CLOCK) {
            stream->clock_ticks = take_number(in);
            stream->ticks = stream->clock_ticks;
            stream->clock_ns = take_number(in) - process->who.start + process->who.start_wall;
            stream->rate = take_number(in);
        }
    }
}

/* Reads the next record's tag and time, if there is one yet. */
ALWAYS_INLINE bool look_ahead(struct process *process, struct read_stream *stream)
{
    unsigned tag = peek_tag(&stream->in);
    if (UNLIKELY(!is_timed(tag) || stream->in.bad))
        tag = skip_to_timed(process, stream);
    stream->tag = tag;
    if (!tag)
        return false;
    stream->in.at++;
    stream->ticks += take_number(&stream->in);
    uint64_t ns =
        stream->clock_ns + format_scale(stream->ticks - stream->clock_ticks, stream->rate);
    stream->ns = LARGER(stream->ns, SMALLER(ns, UINT64_MAX - 1));
    return true;
}

void reader_refresh(struct process *process)
{
    header_refresh(process);
    chunks_scan(process);
    process->order.count = 0;
    FOR_EACH (stream, &process->streams)
        if (stream->tag || look_ahead(process, stream))
            must(heap_push(&process->order, stream->ticks,
                           (size_t)(stream - process->streams.item)));
}

static bool abandon(struct event *event, struct open_call *open)
{
    open->call.end = event->ns;
    event->kind = EVENT_ABANDON;
    event->open = open;
    return true;
}

/* For a record that shows an open call to be over. That comes first, and the record next time. */
static bool abandon_first(struct process *process, struct event *event, struct open_call *open)
{
    process->record_held = true;
    return abandon(event, open);
}

/* The stream's spare entry, made ready for a call. NULL, and a bad stream, if there is no such. */
ALWAYS_INLINE struct open_call *prepare_call(struct process *process, struct read_stream *stream,
                                             uint64_t id)
{
    const struct schema *schema = process->schema;
    if (id >= schema->count) {
        stream->in.bad = true;
        return NULL;
    }
    struct open_call *open = stack_spare(&stream->stack, &process->call_indexes);
    open->call.is = &schema->call[id];
    open->call.id = (uint32_t)id;
    open->call.status = CL_SUCCESS;
    open->call.result = 0;
    open->layout = &schema->layout[id];
    open->thread = stream->thread;
    open->in_callback = false;
    open->caller_count = 0;
    return open;
}

ALWAYS_INLINE bool take_enter(struct process *process, struct read_stream *stream,
                              struct event *event)
{
    struct stack *stack = &stream->stack;
    /* A thread takes over a stream only when the one before it has ended. */
    if (UNLIKELY(stack->innermost) && stack->innermost->thread != stream->thread)
        return abandon_first(process, event, stack_pop(stack));
    if (UNLIKELY(stack->innermost) && stack->depth == DEPTH_LIMIT)
        return abandon_first(process, event, stack_drop_outermost(stack));
    struct cursor in = stream->in;
    struct open_call *open = prepare_call(process, stream, take_number(&in));
    if (!open)
        return false;
    struct call *call = &open->call;
    call->tag = stream->tag & ~(unsigned)TAG_KIND;
    call->start = event->ns;
    call->end = event->ns;
    open->resumed = event->ns;
    call->caller = take_relative(&in, &stream->base[BASE_CALLER]);
    for (size_t i = 0, count = call->is->count; i < count; i++) {
        const struct api_param *param = &call->is->param[i];
        if (format_has_data(param))
            call->arg[i] = take_data(&in);
        else if (param->shape == SHAPE_VALUE && format_is_relative(param->type))
            call->arg[i] = (struct value){take_relative(&in, &stream->base[param->type]), NULL};
        else
            call->arg[i] = (struct value){take_number(&in), NULL};
    }
    stream->in = in;
    if (in.bad)
        return false;
    stack_push(stack, open);
    event->kind = EVENT_ENTER;
    event->open = open;
    return true;
}

ALWAYS_INLINE void take_results(struct read_stream *stream, struct cursor in,
                                struct open_call *open)
{
    struct call *call = &open->call;
    const struct api_call *is = call->is;
    call->tag |= stream->tag & TAG_INJECTED;
    call->status = (cl_int)(uint32_t)take_signed(&in);
    if (format_has_result(is))
        call->result = take_relative(&in, &stream->base[is->result_type]);
    FOR_EACH_PARAM (i, open->layout->outputs)
        if (format_has_output(&is->param[i], call->status))
            call->arg[i] = take_data(&in);
    stream->in = in;
}

/* If an outer call returns, those inside it were left by a jump. A result without its call is
 * passed over: the call began before a fork, or in a lost chunk. */
static NEVER_INLINE bool take_stray_leave(struct process *process, struct read_stream *stream,
                                          struct event *event)
{
    struct cursor in = stream->in;
    uint64_t id = take_number(&in);
    for (const struct open_call *open = stream->stack.innermost; open; open = open->outer)
        if (open->call.id == id)
            return abandon_first(process, event, stack_pop(&stream->stack));
    struct open_call *scratch = prepare_call(process, stream, id);
    if (scratch)
        take_results(stream, in, scratch);
    return false;
}

ALWAYS_INLINE bool take_leave(struct process *process, struct read_stream *stream,
                              struct event *event)
{
    struct cursor in = stream->in;
    uint64_t id = take_number(&in);
    if (UNLIKELY(!stream->stack.innermost || stream->stack.innermost->call.id != id))
        return take_stray_leave(process, stream, event);
    struct open_call *open = stack_pop(&stream->stack);
    open->call.end = event->ns;
    take_results(stream, in, open);
    if (stream->in.bad)
        return false;
    if (open->layout->outputs || format_has_result(open->call.is))
        objects_learn_results(&process->objects, &open->call);
    event->kind = EVENT_LEAVE;
    event->open = open;
    return true;
}

static void learn_about_call(struct open_call *open, const struct event *event)
{
    const struct fact *fact = &event->fact;
    if (fact->key == FACT_CALLERS && open->caller_count < CALLERS_KEPT)
        open->callers[open->caller_count++] = fact->subject;
    if (fact->key == FACT_CALLBACK) {
        open->in_callback = fact->aux;
        open->resumed = event->ns;
    }
}

static bool take_fact(struct process *process, struct read_stream *stream, struct event *event)
{
    struct fact *fact = &event->fact;
    struct open_call *open = stream->stack.innermost;
    fact->key = take_number(&stream->in);
    fact->subject = take_number(&stream->in);
    fact->aux = take_number(&stream->in);
    fact->value = take_data(&stream->in);
    if (stream->in.bad)
        return false;
    if (fact->key == FACT_ABANDONED)
        return open && abandon(event, stack_pop(&stream->stack));
    if (open)
        learn_about_call(open, event);
    if (fact->key == FACT_MODULE)
        process_learn_module(process, fact);
    objects_learn_fact(&process->objects, fact);
    event->kind = EVENT_FACT;
    event->open = open;
    return true;
}

bool reader_next(struct process *process, struct event *event)
{
    struct read_stream *stream = &process->streams.item[process->order.item[0].index];
    process->last_ns = LARGER(process->last_ns, stream->ns);
    event->process = process;
    event->ns = process->last_ns;
    switch (stream->tag & TAG_KIND) {
    case TAG_ENTER:
        return take_enter(process, stream, event);
    case TAG_LEAVE:
        return take_leave(process, stream, event);
    default:
        return take_fact(process, stream, event);
    }
}

void reader_step(struct process *process)
{
    struct read_stream *stream = &process->streams.item[process->order.item[0].index];
    if (UNLIKELY(process->record_held))
        process->record_held = false;
    else if (look_ahead(process, stream))
        heap_advance(&process->order, stream->ticks);
    else
        heap_pop(&process->order);
}

void reader_close(struct process *process)
{
    FOR_EACH (stream, &process->streams) {
        stack_free(&stream->stack);
        chunks_drop(process, stream);
        VECTOR_FREE(&stream->chunks);
    }
    header_close(process);
    shelf_close(process->shelf, process->path);
    VECTOR_FREE(&process->streams);
    VECTOR_FREE(&process->order);
    VECTOR_FREE(&process->modules);
    map_free(&process->stream_index);
    objects_free(&process->objects);
}
