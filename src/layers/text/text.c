/* OCL_TRACE: calls as text, formatted in the process. Lines are made on the stack and without a
 * lock, so that a signal handler may make a call, exit or jump at any point. */
#include <pthread.h>

#include "base/process.h"
#include "config/environment.h"
#include "format/render.h"
#include "layers/observe.h"
#include "layers/registry.h"
#include "layers/text/output.h"
#include "layers/watch.h"

enum { PART_ROOM = 512 };

struct thread {
    pid_t id;
    struct observer observer;
    struct text notes; /* the lines of the facts that have come up in the open call */
};

static const union layer_table *next;
static struct watch_choice choices[API_CALLS];
static pthread_key_t key;

static void end_thread(void *own)
{
    struct thread *thread = own;
    text_free(&thread->notes);
    free(thread);
}

/* NULL if memory runs out. */
static struct thread *own_thread(void)
{
    struct thread *thread = pthread_getspecific(key);
    if (LIKELY(thread))
        return thread;
    KEEP_ERRNO;
    thread = calloc(1, sizeof *thread);
    if (thread && pthread_setspecific(key, thread) == 0) {
        thread->id = process_thread_id();
        return thread;
    }
    free(thread);
    return NULL;
}

static void in_child(void)
{
    struct thread *thread = pthread_getspecific(key);
    if (thread)
        thread->id = process_thread_id();
}

static uint64_t begin_line(struct thread *thread, const struct call *call, struct text *inputs)
{
    KEEP_ERRNO;
    thread->notes.size = 0;
    if (choices[call->id].tag)
        return 0;
    render_inputs(&(struct render){inputs, &registry, false}, call);
    return output_begin(thread->id, inputs);
}

static void end_line(struct thread *thread, const struct call *call, struct text *inputs,
                     uint64_t line)
{
    KEEP_ERRNO;
    bool shown = call_is_shown(call);
    if (shown && choices[call->id].tag)
        render_inputs(&(struct render){inputs, &registry, false}, call);
    objects_learn_results(&registry, call);
    if (shown) {
        TEXT_ON_STACK(rest, PART_ROOM);
        render_results(&(struct render){&rest, &registry, false}, call);
        text_char(&rest, '\n');
        text_add(&rest, thread->notes.data, thread->notes.size);
        output_end(thread->id, line, inputs, &rest);
    }
    thread->notes.size = 0;
}

static uint64_t trace(enum api_id id, uint64_t *word, const void *from)
{
    const struct api_call *is = &api_calls[id];
    struct thread *thread = own_thread();
    if (!thread)
        return generic_call(next, id, word);
    struct observation seen;
    TEXT_ON_STACK(inputs, PART_ROOM);
    observe_enter(&seen, &thread->observer, id, is, word, from);
    seen.call.is = is;
    seen.call.tag = choices[id].tag;
    uint64_t line = begin_line(thread, &seen.call, &inputs);
    seen.call.start = now_ns();
    uint64_t result = generic_call(next, id, word);
    seen.call.end = observe_leave(&seen, is, result, now_ns());
    end_line(thread, &seen.call, &inputs, line);
    observe_end(&seen);
    return result;
}

#define WRAPPED_ROLES ROLES_ALL
#define WRAPPED(id, word, from) trace(id, word, from)
#include "layers/wrappers.def"

static void hear(const struct fact *fact)
{
    struct thread *thread = pthread_getspecific(key);
    registry_learn(fact);
    if (thread)
        render_fact(&(struct render){&thread->notes, &registry, false}, fact);
}

static void settle(enum api_id call, cl_int injected)
{
    struct thread *thread = pthread_getspecific(key);
    if (thread && choices[call].watched)
        observe_settle(&thread->observer, now_ns(), injected);
}

static bool start(union layer_table *table, const union layer_table *below)
{
    watch_check_list(SETTING_TRACE);
    if (!watch_wants_text() || pthread_key_create(&key, end_thread) != 0 ||
        pthread_atfork(NULL, NULL, in_child) != 0 ||
        !output_start(settings[SETTING_TRACE_FILE].text, env_launcher().rank))
        return false;
    next = below;
    watch_choose(watch_list(SETTING_TRACE), ROLES_NAMING, choices);
    for (enum api_id id = 0; id < API_CALLS; id++)
        if (choices[id].watched)
            table->slot[id] = wrapper_for(id);
    return true;
}

const struct layer text_layer = {.start = start, .hear = hear, .settle = settle};
