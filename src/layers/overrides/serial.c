/* OCL_SERIAL: each command ends before its call returns. One that waits for a user event cannot, so
 * it runs once that is set, and later ones wait for it from then on. */
#include "layers/module/baton.h"
#include "layers/module/patience.h"

/* A queue's last command that had not ended when its call returned. */
struct straggler {
    cl_command_queue queue;
    cl_context context;
    cl_event event;
    holds_t holds;
};

typedef VECTOR(cl_event) events_t;

static const union layer_table *next;
static struct baton baton = BATON_FREE;
static VECTOR(struct straggler) stragglers;

static void await_stragglers(void)
{
    size_t kept = 0;
    FOR_EACH (each, &stragglers) {
        each->holds = patience_still(each->holds);
        if (!each->holds && api_has_ended(patience_await(each->event)))
            host.driver->clReleaseEvent(each->event);
        else
            stragglers.item[kept++] = *each;
    }
    stragglers.count = kept;
}

/* It may wait for whatever is held by no more than it is itself. */
static void chain_to_stragglers(const struct straggler *command, enum api_id id, uint64_t *word,
                                events_t *list)
{
    const struct wait_list own = command_waits(id, word);
    holds_t certain = patience_holds_are_exact() ? command->holds : 0;
    FOR_EACH (each, &stragglers)
        if (each->context == command->context && !(each->holds & ~certain) &&
            !VECTOR_PUSH(list, each->event))
            return;
    bool whole = list->count;
    for (cl_uint i = 0; whole && i < own.count; i++)
        whole = VECTOR_PUSH(list, own.events[i]);
    if (whole)
        command_set_waits(id, word, (struct wait_list){(cl_uint)list->count, list->item});
}

static void remember(struct straggler command)
{
    struct straggler *place = NULL;
    FOR_EACH (each, &stragglers)
        if (each->queue == command.queue)
            place = each;
    if (place)
        host.driver->clReleaseEvent(place->event);
    else if (!(place = VECTOR_ADD(&stragglers)))
        return;
    host.driver->clRetainEvent(command.event);
    *place = command;
}

static void mark(enum api_id id)
{
    static atomic_bool marked[API_CALLS];
    if (!atomic_exchange(&marked[id], true))
        host_mark("OCL_SERIAL: this and all later commands run one at a time");
}

static uint64_t enqueue(enum api_id id, uint64_t *word)
{
    mark(id);
    if (!baton_take(&baton))
        return generic_call(next, id, word);
    await_stragglers();
    struct straggler command = {.queue = command_queue(id, word)};
    events_t waits = {0};
    command.holds = patience_holds(command.queue, command_waits(id, word));
    if (command.queue && (stragglers.count || command.holds || patience_is_needed()) &&
        HOST_ASK(command.context, clGetCommandQueueInfo, command.queue, CL_QUEUE_CONTEXT))
        chain_to_stragglers(&command, id, word, &waits);
    const struct sent sent = baton_send(&baton, next, id, word, true);
    command.event = sent.event;
    if (sent.event && (command.holds || !api_has_ended(patience_await(sent.event))))
        remember(command);
    baton_drop(&baton);
    VECTOR_FREE(&waits);
    return command_conclude(next, sent);
}

#define WRAPPED_ROLES COMMAND_ROLES
#define WRAPPED(id, word, from) enqueue(id, word)
#include "layers/wrappers.def"

/* Our events must not keep anything alive for longer than need be. */
static cl_int set_user_status(cl_event event, cl_int execution_status)
{
    cl_int status = next->clSetUserEventStatus(event, execution_status);
    if (baton_take(&baton)) {
        await_stragglers();
        baton_drop(&baton);
    }
    return status;
}

static void in_child(void)
{
    baton = (struct baton)BATON_FREE;
    stragglers.count = 0;
}

static bool start(union layer_table *table, const union layer_table *below)
{
    next = below;
    for (enum api_id id = 0; id < API_CALLS; id++)
        if (command_is(id))
            table->slot[id] = wrapper_for(id);
    table->clSetUserEventStatus = set_user_status;
    return settings[SETTING_SERIAL].number && pthread_atfork(NULL, NULL, in_child) == 0;
}

const struct layer serial_layer = {.start = start};
