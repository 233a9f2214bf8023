#include "report/listing.h"

#include "format/selection.h"
#include "model/site.h"

static enum selected selected(struct listing *listing, const struct process *process,
                              const struct open_call *open)
{
    uint8_t *known = MUST_AT(&listing->selected, open->layout->name);
    if (UNLIKELY(!*known))
        *known = (uint8_t)(selection_of(&listing->calls, open->call.is) + 1);
    if (open->call.tag & TAG_HIDDEN ||
        (listing->only_thread && open->thread != listing->only_thread &&
         process->who.pid != listing->only_thread))
        return SELECTED_NOT;
    return (enum selected)(*known - 1);
}

static void make_label(struct listing *listing, const struct process *process, pid_t thread)
{
    const struct identity *who = &process->who;
    struct text *label = &listing->label;
    listing->labelled = process;
    listing->labelled_thread = thread;
    if (!listing->first_thread)
        listing->first_thread = thread;
    label->size = 0;
    if (listing->stamped && listing->recording->runs > 1)
        text_format(label, "[run %u] ", process->run);
    if (listing->stamped && (who->rank >= 0 || listing->recording->hosts > 1)) {
        text_char(label, '[');
        text_plain(label, who->host);
        TEXT_LITERAL(label, "] ");
    }
    if (who->rank >= 0)
        text_format(label, "[rank %d] ", who->rank);
    if (listing->bare)
        return;
    if (listing->stamped)
        text_format(label, thread == who->pid ? "[%d] " : "[%d/%d] ", who->pid, thread);
    else if (thread != listing->first_thread)
        text_format(label, "[tid %d] ", thread);
}

static void begin_line(struct listing *listing, const struct process *process, pid_t thread,
                       uint64_t ns)
{
    if (listing->stamped) {
        text_fixed(listing->out, (ns - SMALLER(ns, listing->recording->start)) / 1000, 6);
        text_char(listing->out, ' ');
    }
    if (process != listing->labelled || thread != listing->labelled_thread)
        make_label(listing, process, thread);
    text_add(listing->out, listing->label.data, listing->label.size);
}

static void add_site(struct listing *listing, const struct process *process, uint64_t caller)
{
    struct site site = site_of(process, caller);
    size_t at = must_index(&listing->site_index, hash_number((uintptr_t)site.module, site.offset),
                           listing->site_texts.count);
    if (at == listing->site_texts.count)
        strings_add(&listing->site_texts, site_text(&site));
    must(at < listing->site_texts.count);
    TEXT_LITERAL(listing->out, " from ");
    text_plain(listing->out, listing->site_texts.item[at]);
}

static struct call_text *text_of(struct listing *listing, const struct process *process,
                                 const struct open_call *open)
{
    return call_texts_at(&listing->texts.item[process->index], open);
}

static void add_call(struct listing *listing, const struct step *step, const struct open_call *open,
                     const struct call_text *text)
{
    const struct event *event = step->event;
    struct text *out = listing->out;
    if (!filter_is_open(&listing->filter) &&
        !filter_takes_call(&listing->filter, step->model, open))
        return;
    begin_line(listing, event->process, open->thread, event->ns);
    text_add(out, text->inputs.data, text->inputs.size);
    call_texts_add_outcome(
        &(struct render){out, &event->process->objects, listing->full, listing->bare}, open,
        event->kind);
    if (listing->sites)
        add_site(listing, event->process, open->call.caller);
    text_char(out, '\n');
    text_add(out, text->notes.data, text->notes.size);
}

static void add_span(struct listing *listing, const struct event *event, const struct span *span)
{
    struct text *out = listing->out;
    uint64_t origin = listing->recording->start;
    if (listing->bare || selection_of(&listing->calls, span->is) != SELECTED ||
        !filter_takes_span(&listing->filter, span) ||
        (listing->only_thread && listing->only_thread != event->process->who.pid))
        return;
    begin_line(listing, event->process, span->thread, event->ns);
    render_number(&(struct render){out, &event->process->objects, false}, TYPE_QUEUE,
                  span->queue->id.handle);
    TEXT_LITERAL(out, " ran ");
    text_plain(out, span->kernel ? span->kernel : span->is->name);
    const uint64_t times[] = {span->queued, span->start, span->end};
    static const char labels[][10] = {" queued=", " start=", " end="};
    for (size_t i = 0; i < LENGTH(times); i++) {
        text_str(out, labels[i]);
        text_fixed(out, (times[i] - SMALLER(times[i], origin)) / 1000, 6);
    }
    TEXT_LITERAL(out, " <");
    text_duration(out, span->end - span->start);
    TEXT_LITERAL(out, ">\n");
}

static void take_enter(struct listing *listing, struct process *process,
                       const struct open_call *open)
{
    struct call_text *text = text_of(listing, process, open);
    text->inputs.size = 0;
    text->notes.size = 0;
    if (selected(listing, process, open) != SELECTED_NOT)
        render_inputs(
            &(struct render){&text->inputs, &process->objects, listing->full, listing->bare},
            &open->call);
}

static void take_leave(struct listing *listing, const struct step *step)
{
    const struct event *event = step->event;
    const struct open_call *open = event->open;
    const struct call_text *text = text_of(listing, event->process, open);
    if (text->inputs.size && call_is_shown(&open->call) &&
        (call_failed(&open->call) || listing->selected.item[open->layout->name] == SELECTED + 1))
        add_call(listing, step, open, text);
}

static void add_call_without_result(struct listing *listing, const struct step *step,
                                    const struct open_call *open)
{
    const struct call_text *text = text_of(listing, step->event->process, open);
    if (text->inputs.size)
        add_call(listing, step, open, text);
}

void listing_take(struct listing *listing, const struct step *step)
{
    const struct event *event = step->event;
    struct process *process = event->process;
    switch (event->kind) {
    case EVENT_BEGIN:
        MUST_AT(&listing->texts, process->index);
        break;
    case EVENT_ENTER:
        take_enter(listing, process, event->open);
        break;
    case EVENT_LEAVE:
        take_leave(listing, step);
        break;
    case EVENT_ABANDON:
        add_call_without_result(listing, step, event->open);
        break;
    case EVENT_FACT:
        if (event->open)
            render_fact(&(struct render){&text_of(listing, process, event->open)->notes,
                                         &process->objects, listing->full, listing->bare},
                        &event->fact);
        break;
    case EVENT_END:
        FOR_EACH_OPEN_CALL (open, process)
            add_call_without_result(listing, step, open);
        call_texts_free(&listing->texts.item[process->index]);
        break;
    }
    if (step->span)
        add_span(listing, event, step->span);
}

void listing_free(struct listing *listing)
{
    VECTOR_FREE(&listing->texts);
    VECTOR_FREE(&listing->selected);
    map_free(&listing->site_index);
    text_free(&listing->label);
}
