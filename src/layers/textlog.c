/* OCL_TRACE: calls as text, formatted in the process. */
#include <pthread.h>

#include "format/render.h"
#include "layers/hooks.h"
#include "layers/output.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct intern names;
static struct objects objects = {.names = &names, .word = sizeof(void *)};
static struct text rest;

/* write is a cancellation point, and OpenCL calls are not. */
static int cancel_state;

static void take_lock(void)
{
    int state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
    pthread_mutex_lock(&lock);
    cancel_state = state;
}

static void drop_lock(void)
{
    int state = cancel_state;
    pthread_mutex_unlock(&lock);
    pthread_setcancelstate(state, NULL);
}

static void in_child(void)
{
    output_after_fork();
    drop_lock();
}

bool textlog_start(const char *file, int rank)
{
    return output_start(file, rank) && pthread_atfork(take_lock, drop_lock, in_child) == 0;
}

void textlog_enter(struct frame *frame)
{
    frame->inputs = frame->notes = (struct text){0};
    frame->line = 0;
    if (trace_plans[frame->call.id].text_tag)
        return;
    take_lock();
    render_inputs(&(struct render){&frame->inputs, &objects, false}, &frame->call);
    frame->line = output_begin(frame->tracer->stream.thread, &frame->inputs);
    drop_lock();
}

void textlog_fact(struct frame *frame, const struct fact *fact)
{
    take_lock();
    objects_learn_fact(&objects, fact);
    render_fact(&(struct render){&frame->notes, &objects, false}, fact);
    drop_lock();
}

void textlog_leave(struct frame *frame)
{
    const struct call *call = &frame->call;
    unsigned tag = trace_plans[call->id].text_tag;
    bool shown = !tag || (tag == TAG_QUIET && call_failed(call));
    if (shown || call->is->role > ROLE_QUERY) {
        take_lock();
        if (shown && tag)
            render_inputs(&(struct render){&frame->inputs, &objects, false}, call);
        objects_learn_results(&objects, call);
        if (shown) {
            rest.size = 0;
            render_results(&(struct render){&rest, &objects, false}, call);
            text_char(&rest, '\n');
            text_add(&rest, frame->notes.data, frame->notes.size);
            output_end(frame->tracer->stream.thread, frame->line, &frame->inputs, &rest);
        }
        drop_lock();
    }
    text_free(&frame->inputs);
    text_free(&frame->notes);
}
