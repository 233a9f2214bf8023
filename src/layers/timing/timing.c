/* OCL_DEVICE_TIME: gives commands an event, and collects its times wherever the program waits, and
 * wherever it could notice that we hold the event. At exit it is too late to call a driver. */
#include "base/log.h"
#include "layers/chain.h"
#include "layers/generic.h"
#include "layers/timing/profiling.h"
#include "layers/watch.h"

extern const struct layer timing_layer;

/* Where a command has these parameters; -1 if it has none. */
struct command_params {
    int8_t queue, blocking, event;
};

/* Those of the queries that ask about one object. */
enum { QUERY_SUBJECT, QUERY_KEY, QUERY_SIZE, QUERY_VALUE };

static const union layer_table *next;
static union layer_table profiled; /* `next`, with profiling on */
static struct command_params command_params[API_CALLS];
static uint32_t one_in;
static uint64_t seed;

/* Random, so that no period of the program's loops can favour one command. */
static bool is_sampled(void)
{
    static _Atomic uint64_t draws;
    return one_in == 1 || (hash_number(seed, ++draws) >> 32) * one_in >> 32 == 0;
}

static struct occasion after_waiting(const struct held_queue *drained, cl_int status)
{
    return (struct occasion){.drained = drained,
                             .failure = status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST ||
                                        status == CL_OUT_OF_RESOURCES};
}

/* Returns whether it is time to collect. */
static bool hold(struct held_queue *queue, cl_event event, bool shared)
{
    KEEP_ERRNO;
    if (!event || (shared && chain_driver.clRetainEvent(event) != CL_SUCCESS))
        return false;
    return held_add(queue, event, shared);
}

static uint64_t enqueue(enum api_id id, uint64_t *word)
{
    const struct api_call *is = &api_calls[id];
    const struct command_params *at = &command_params[id];
    struct held_queue *queue = profiling_events(generic_pointer(word[at->queue]));
    bool timed = queue && held_has_room(queue) && is_sampled();
    bool shared = word[at->event];
    cl_event own = NULL;
    if (timed && !shared)
        word[at->event] = (uintptr_t)&own;
    const cl_event *event = generic_pointer(word[at->event]);
    uint64_t result = generic_call(next, id, word);
    cl_int status = generic_status(is, word, result);
    bool is_due = timed && status == CL_SUCCESS && hold(queue, *event, shared);
    if (at->blocking >= 0 && word[at->blocking])
        held_collect(id, after_waiting(queue && !queue->out_of_order ? queue : NULL, status));
    else if (is_due)
        held_collect(id, (struct occasion){0});
    return result;
}

static bool is_reference_count(uint64_t key)
{
    return key == CL_EVENT_REFERENCE_COUNT || key == CL_QUEUE_REFERENCE_COUNT ||
           key == CL_CONTEXT_REFERENCE_COUNT || key == CL_MEM_REFERENCE_COUNT ||
           key == CL_KERNEL_REFERENCE_COUNT || key == CL_PROGRAM_REFERENCE_COUNT ||
           key == CL_SAMPLER_REFERENCE_COUNT;
}

static uint64_t query(enum api_id id, const uint64_t *word)
{
    uint64_t key = word[QUERY_KEY];
    if (is_reference_count(key))
        held_collect(API_CALLS, (struct occasion){0});
    uint64_t result = generic_call(&profiled, id, word);
    cl_int *answer = generic_pointer(word[QUERY_VALUE]);
    if (id != API_clGetEventInfo || result != CL_SUCCESS || !answer)
        return result;
    if (key == CL_EVENT_REFERENCE_COUNT && held_shares(generic_pointer(word[QUERY_SUBJECT])))
        --*answer;
    /* A program may poll an event instead of waiting for it. */
    if (key == CL_EVENT_COMMAND_EXECUTION_STATUS && api_has_ended(*answer))
        held_collect(id, (struct occasion){.failure = *answer != CL_COMPLETE});
    return result;
}

static uint64_t release(enum api_id id, const uint64_t *word)
{
    uint64_t result = generic_call(next, id, word);
    held_collect(id, (struct occasion){.letting_go = true});
    return result;
}

/* A program cannot be built again while an event of ours keeps one of its kernels. */
static uint64_t build(enum api_id id, const uint64_t *word)
{
    held_collect(API_CALLS, (struct occasion){0});
    return generic_call(next, id, word);
}

static uint64_t pass(enum api_id id, uint64_t *word)
{
    switch (api_calls[id].role) {
    case ROLE_QUERY:
        return query(id, word);
    case ROLE_RELEASE:
        return release(id, word);
    case ROLE_BUILD:
        return build(id, word);
    default:
        return enqueue(id, word);
    }
}

#define WRAPPED_ROLES \
    (ROLES_WORK | API_FLAG(ROLE_QUERY) | API_FLAG(ROLE_RELEASE) | API_FLAG(ROLE_BUILD))
#define WRAPPED(id, word, from) pass(id, word)
#include "layers/wrappers.def"

static cl_int finish(cl_command_queue queue)
{
    cl_int status = next->clFinish(queue);
    held_collect(API_clFinish, after_waiting(profiling_events(queue), status));
    return status;
}

static cl_int wait_for_events(cl_uint num_events, const cl_event *events)
{
    cl_int status = next->clWaitForEvents(num_events, events);
    held_collect(API_clWaitForEvents, after_waiting(NULL, status));
    return status;
}

static cl_int set_user_status(cl_event event, cl_int execution_status)
{
    cl_int status = next->clSetUserEventStatus(event, execution_status);
    if (status == CL_SUCCESS && execution_status != CL_COMPLETE)
        held_collect(API_clSetUserEventStatus, (struct occasion){.failure = true});
    return status;
}

/* A program may wait by an event's callback, and exit as soon as that has run. */
static void hear(const struct fact *fact)
{
    if (fact->key == FACT_CALLBACK && fact->subject && fact->aux)
        held_collect(API_CALLS, (struct occasion){0});
}

static bool is_of_interest(enum api_id id)
{
    const struct api_call *is = &api_calls[id];
    if (is->role == ROLE_QUERY)
        return api_param_index(is, PARAM(param)) == QUERY_KEY && api_is_handle(is->param[0].type) &&
               !API_IN(is->param[0].type, API_FLAG(TYPE_PLATFORM) | API_FLAG(TYPE_DEVICE));
    if (is->role == ROLE_RELEASE)
        return is->param[0].type != TYPE_EVENT;
    return is->role == ROLE_BUILD ||
           (api_has_role(is, ROLES_WORK) && command_params[id].queue >= 0);
}

static bool start(union layer_table *table, const union layer_table *below)
{
    one_in = (uint32_t)settings[SETTING_DEVICE_TIME].number;
    if (one_in && !watch_wants_recording())
        log_problem("%s: device times go into a recording, so set OCL_RECORD too",
                    setting_cite(SETTING_DEVICE_TIME));
    if (!one_in || !watch_wants_recording())
        return false;
    next = below;
    seed = now_ns();
    held_start(&timing_layer);
    profiling_start(&timing_layer, table, below);
    profiled = *table;
    for (enum api_id id = 0; id < API_CALLS; id++) {
        const struct api_call *is = &api_calls[id];
        command_params[id] = (struct command_params){
            .queue = (int8_t)api_param_index(is, PARAM(queue)),
            .blocking = (int8_t)api_param_index(is, PARAM(blocking)),
            .event = (int8_t)api_param_index(is, PARAM(event)),
        };
        if (is_of_interest(id))
            table->slot[id] = wrapper_for(id);
    }
    table->clFinish = finish;
    table->clWaitForEvents = wait_for_events;
    table->clSetUserEventStatus = set_user_status;
    return true;
}

const struct layer timing_layer = {.start = start, .hear = hear};
