#include "report/timeline.h"

/* Above any thread's number. */
enum { FIRST_QUEUE_TRACK = 1 << 23 };

ALWAYS_INLINE void begin_entry(struct timeline *timeline, char phase, const struct process *process,
                               uint64_t track, uint64_t ns)
{
    struct text *out = timeline->out;
    TEXT_LITERAL(out, ",\n{\"ph\":\"");
    text_char(out, phase);
    TEXT_LITERAL(out, "\",\"pid\":");
    text_uint(out, process->index + 1);
    TEXT_LITERAL(out, ",\"tid\":");
    text_uint(out, track);
    TEXT_LITERAL(out, ",\"ts\":");
    text_fixed(out, ns - SMALLER(ns, timeline->recording->start), 3);
    TEXT_LITERAL(out, ",\"name\":");
}

static void name_track(struct timeline *timeline, const struct process *process, const char *what,
                       uint64_t track)
{
    begin_entry(timeline, 'M', process, track, 0);
    text_format(timeline->out, "\"%s\",\"args\":{\"name\":", what);
    text_json(timeline->out, text_get(&timeline->scratch));
    TEXT_LITERAL(timeline->out, "}}");
    timeline->scratch.size = 0;
}

static void meet_thread(struct timeline *timeline, const struct process *process, pid_t thread)
{
    uint64_t key = hash_number(0, (uint32_t)thread);
    timeline->last_thread = thread;
    if (map_get(&timeline->threads, key) != MAP_NONE)
        return;
    must(map_put(&timeline->threads, key, 1));
    text_str(&timeline->scratch, thread == process->who.pid ? "main thread" : "thread");
    name_track(timeline, process, "thread_name", (uint32_t)thread);
}

static void add_range(struct timeline *timeline, const struct process *process,
                      const struct open_call *open)
{
    const struct call *call = &open->call;
    bool push = call->is->role == ROLE_PUSH;
    begin_entry(timeline, push ? 'B' : 'E', process, (uint32_t)open->thread,
                push ? call->end : call->start);
    text_char(timeline->out, '"');
    if (push)
        text_escape(timeline->out, (const char *)call->arg[0].data, value_size(&call->arg[0]),
                    ESCAPE_JSON);
    TEXT_LITERAL(timeline->out, "\"}");
}

/* `ending` is the event that ends it. */
static void add_call(struct timeline *timeline, const struct event *ending,
                     const struct open_call *open)
{
    const struct call *call = &open->call;
    struct process *process = ending->process;
    struct text *out = timeline->out;
    struct text *line = &call_texts_at(&timeline->texts, open)->inputs;
    call_texts_add_outcome(&(struct render){line, &process->objects, false}, open, ending->kind);
    begin_entry(timeline, 'X', process, (uint32_t)open->thread, call->start);
    text_char(out, '"');
    text_word(out, call->is->name, sizeof call->is->name);
    const char *kernel = call->is->role == ROLE_LAUNCH ? process_kernel_name(process, open) : NULL;
    if (kernel) {
        text_char(out, ' ');
        text_escape(out, kernel, strlen(kernel), ESCAPE_JSON);
    }
    TEXT_LITERAL(out, "\",\"dur\":");
    text_fixed(out, ending->ns - call->start, 3);
    TEXT_LITERAL(out, ",\"args\":{\"call\":\"");
    text_escape(out, line->data, line->size, ESCAPE_JSON);
    TEXT_LITERAL(out, "\"}}");
}

static uint64_t track_for(struct timeline *timeline, struct process *process,
                          const struct span *span)
{
    size_t at = objects_number(&process->objects, &span->queue->id) - 1;
    uint64_t *busy_until = MUST_AT(&timeline->tracks, at)->busy_until;
    size_t lane = 0;
    /* The drift of the device's clock can make neighbours overlap by a hair. */
    while (lane + 1 < TIMELINE_LANES &&
           busy_until[lane] > span->start + (span->end - span->start) / 2)
        lane++;
    uint64_t track = FIRST_QUEUE_TRACK + (timeline->earlier_queues + at) * TIMELINE_LANES + lane;
    if (!busy_until[lane]) {
        const char *device = span->device->id.name;
        render_number(&(struct render){&timeline->scratch, &process->objects, false}, TYPE_QUEUE,
                      span->queue->id.handle);
        text_format(&timeline->scratch, " on %.15s", device ? device : "a device");
        if (process->who.sample > 1)
            text_format(&timeline->scratch, " (1 command in %u)", process->who.sample);
        name_track(timeline, process, "thread_name", track);
    }
    return track;
}

static void add_arrow_end(struct timeline *timeline, char phase, const struct process *process,
                          uint64_t track, uint64_t ns)
{
    begin_entry(timeline, phase, process, track, ns);
    TEXT_LITERAL(timeline->out, "\"enqueue\",\"cat\":\"command\",\"bp\":\"e\",\"id\":");
    text_uint(timeline->out, timeline->flows);
    text_char(timeline->out, '}');
}

static void add_span(struct timeline *timeline, struct process *process, const struct span *span)
{
    struct text *out = timeline->out;
    uint64_t track = track_for(timeline, process, span);
    size_t lane = (size_t)(track - FIRST_QUEUE_TRACK) - timeline->earlier_queues * TIMELINE_LANES;
    uint64_t *busy_until =
        &timeline->tracks.item[lane / TIMELINE_LANES].busy_until[lane % TIMELINE_LANES];
    uint64_t start = SMALLER(LARGER(span->start, *busy_until), span->end);
    *busy_until = LARGER(*busy_until, span->end);
    begin_entry(timeline, 'X', process, track, start);
    text_json(out, span->kernel
                       ? span->kernel
                       : span->is->name + SMALLER(strlen(span->is->name), strlen("clEnqueue")));
    TEXT_LITERAL(out, ",\"dur\":");
    text_fixed(out, span->end - start, 3);
    TEXT_LITERAL(out, ",\"args\":{\"queued_us\":");
    text_fixed(out, span->start - span->queued, 3);
    if (span->bytes) {
        TEXT_LITERAL(out, ",\"bytes\":");
        text_uint(out, span->bytes);
    }
    TEXT_LITERAL(out, "}}");
    timeline->flows++;
    add_arrow_end(timeline, 's', process, (uint32_t)span->thread, span->called);
    add_arrow_end(timeline, 'f', process, track, start);
}

void timeline_begin(struct timeline *timeline)
{
    const char *clocks = recording_clocks(timeline->recording);
    TEXT_LITERAL(timeline->out, "{\"displayTimeUnit\":\"ns\",\"otherData\":{\"clocks\":");
    text_json(timeline->out, clocks ? clocks : "one host");
    /* Each entry begins with a comma, so the first is one that viewers pass over. */
    TEXT_LITERAL(timeline->out, "},\"traceEvents\":[\n{\"ph\":\"M\",\"pid\":1,\"name\":\"process_"
                                "sort_index\",\"args\":{\"sort_index\":0}}");
}

static void end_process(struct timeline *timeline, const struct event *event)
{
    FOR_EACH_OPEN_CALL (open, event->process)
        if (!(open->call.tag & TAG_HIDDEN))
            add_call(timeline, event, open);
    map_free(&timeline->threads);
    timeline->earlier_queues += timeline->tracks.count;
    timeline->tracks.count = 0;
    timeline->last_thread = 0;
}

static void begin_process(struct timeline *timeline, const struct process *process)
{
    if (timeline->recording->runs > 1)
        text_format(&timeline->scratch, "run %u: ", process->run);
    text_str(&timeline->scratch, process_label(process));
    name_track(timeline, process, "process_name", 0);
}

static void take_enter(struct timeline *timeline, struct process *process,
                       const struct open_call *open)
{
    struct text *inputs = &call_texts_at(&timeline->texts, open)->inputs;
    if (open->thread != timeline->last_thread)
        meet_thread(timeline, process, open->thread);
    inputs->size = 0;
    render_inputs(&(struct render){inputs, &process->objects, false}, &open->call);
}

/* A command that is timed needs its call for the arrow to start from. */
static void take_leave(struct timeline *timeline, const struct step *step)
{
    const struct open_call *open = step->event->open;
    if (open->call.is->group == GROUP_RANGE)
        add_range(timeline, step->event->process, open);
    else if (call_is_shown(&open->call) ||
             (api_has_role(open->call.is, ROLES_WORK) && model_call(step->model, open)->timed))
        add_call(timeline, step->event, open);
}

void timeline_take(struct timeline *timeline, const struct step *step)
{
    const struct event *event = step->event;
    if (event->kind == EVENT_ENTER)
        take_enter(timeline, event->process, event->open);
    else if (event->kind == EVENT_LEAVE)
        take_leave(timeline, step);
    else if (event->kind == EVENT_ABANDON && !(event->open->call.tag & TAG_HIDDEN))
        add_call(timeline, event, event->open);
    else if (event->kind == EVENT_BEGIN)
        begin_process(timeline, event->process);
    else if (event->kind == EVENT_END)
        end_process(timeline, event);
    if (step->span)
        add_span(timeline, event->process, step->span);
}

void timeline_end(struct timeline *timeline)
{
    TEXT_LITERAL(timeline->out, "\n]}\n");
    text_free(&timeline->scratch);
    call_texts_free(&timeline->texts);
    VECTOR_FREE(&timeline->tracks);
}
