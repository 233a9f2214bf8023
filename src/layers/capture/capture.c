/* OCL_CAPTURE: stores what chosen launches start from and what they leave. A launch is waited for
 * inside its call, while no other thread can enqueue. */
#include "base/file.h"
#include "config/environment.h"
#include "format/launch_list.h"
#include "layers/capture/allocations.h"
#include "layers/capture/books.h"
#include "layers/capture/deferred.h"
#include "layers/capture/file.h"
#include "layers/capture/novelty.h"
#include "layers/capture/proxies.h"
#include "layers/capture/snapshot.h"
#include "layers/capture/store.h"
#include "layers/capture/write.h"
#include "layers/module/patience.h"

#define DEFAULT_LIMIT (UINT64_C(4) << 30)

extern const struct layer capture_layer;

static const union layer_table *next;
static struct launch_list chosen;
static struct baton baton = BATON_FREE;

static bool may_choose(const char *kernel)
{
    bool adds = false;
    for (const struct launch_term *term = chosen.term; term < chosen.term + chosen.count; term++) {
        if (!term->removes && launch_term_matches(term, kernel, term->first))
            return true;
        adds |= !term->removes;
    }
    return !adds;
}

static void store_ended(void)
{
    if (deferred_any() && baton_try(&baton)) {
        deferred_store();
        baton_drop(&baton);
    }
}

/* A program may exit as soon as it has seen a launch end. By the library's own end, drivers are
 * gone; this runs before the exit handlers that they have registered so far. */
static void store_at_exit_too(void)
{
    static bool is_registered;
    is_registered = is_registered || atexit(store_ended) == 0;
}

/* Waits for all that the launch would wait for. Returns the status of that. */
static cl_int await_its_turn(const struct launch_call *call)
{
    const struct wait_list waits = command_waits(call->id, call->word);
    cl_event marker;
    if (patience_in_callback() || patience_holds(call->queue->handle, waits))
        return CL_QUEUED;
    cl_int status = host.driver->clEnqueueMarkerWithWaitList(call->queue->handle, waits.count,
                                                             waits.events, &marker);
    if (status != CL_SUCCESS)
        return status;
    status = patience_await(marker);
    host.driver->clReleaseEvent(marker);
    return status;
}

/* Another thread's command may have come in between, and may even hold the launch. */
static void await_results(struct plan *plan, struct queue *queue, const struct sent *sent,
                          uint64_t intrusions, unsigned file)
{
    struct captured_launch *launch = &plan->launch;
    launch->status = sent->status;
    launch->outcome = OUTCOME_REFUSED;
    if (!sent->event || launch->gap)
        return;
    if (baton.intrusions == intrusions) {
        launch->status = host.driver->clWaitForEvents(1, &sent->event);
        if (launch->status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
            launch->status = SMALLER(patience_status(sent->event), -1);
        launch->outcome = launch->status == CL_SUCCESS ? OUTCOME_DONE : OUTCOME_FAILED;
    }
    if (launch->outcome == OUTCOME_DONE)
        snapshot_take(plan, queue, AFTER_LAUNCH, file);
    if (baton.intrusions != intrusions)
        plan_mark(plan, GAP_DISTURBED, CAPTURED_NO_ARGUMENT);
}

/* Takes over the plan. */
static struct sent send_captured(const struct launch_call *call, struct plan *plan, unsigned file)
{
    uint64_t intrusions = baton.intrusions;
    cl_int turn = plan->launch.gap ? CL_COMPLETE : await_its_turn(call);
    if (!api_has_ended(turn)) {
        memories_doubt_all(false);
        store_at_exit_too();
        return deferred_send(&baton, next, call, plan);
    }
    if (turn != CL_COMPLETE)
        plan_mark(plan, GAP_NEVER_STARTED, CAPTURED_NO_ARGUMENT);
    snapshot_take(plan, call->queue, BEFORE_LAUNCH, file);
    bool is_written = plan_write(plan, file);
    const struct sent sent = baton_send(&baton, next, call->id, call->word, !plan->launch.gap);
    if (is_written) {
        await_results(plan, call->queue, &sent, intrusions, file);
        write_outcome(&plan->launch);
    }
    if (plan->launch.gap || plan->launch.outcome != OUTCOME_DONE)
        memories_doubt_all(false);
    plan_free(plan);
    return sent;
}

/* Counts the call if it is a launch. Returns its plan if it is chosen, and otherwise NULL. */
static struct plan *plan_if_chosen(struct launch_call *call)
{
    const struct kernel *kernel =
        kernels_find(generic_pointer(command_word(call->id, call->word, PARAM(kernel))));
    if (!kernel)
        return NULL;
    call->kernel = kernel;
    call->number = kernels_count_launch(kernel);
    if (!kernel->is_choosable || !launch_list_has(&chosen, kernel->name, call->number,
                                                  chosen.asks_for_new && novelty_take(call)))
        return NULL;
    call->queue = queues_find(command_queue(call->id, call->word));
    struct plan *plan = capture_file_is_stopped() ? NULL : plan_make(call);
    if (!plan) {
        capture_file_stop(ENOMEM);
        capture_file_miss();
    }
    return plan;
}

static struct sent send(struct launch_call *call, struct plan *plan)
{
    deferred_store();
    unsigned file = plan ? store_prepare() : 0;
    if (file)
        return send_captured(call, plan, file);
    if (plan) {
        capture_file_miss();
        plan_free(plan);
    }
    const struct sent sent = baton_send(&baton, next, call->id, call->word, false);
    if (sent.status == CL_SUCCESS)
        memories_note_command(call->id, call->word);
    return sent;
}

static uint64_t intrude(const struct launch_call *call, struct plan *plan)
{
    if (plan) {
        plan_mark(plan, GAP_DISTURBED, CAPTURED_NO_ARGUMENT);
        deferred_add_gap(plan);
    }
    uint64_t result = generic_call(next, call->id, call->word);
    memories_doubt_all(api_calls[call->id].role == ROLE_MAP);
    return result;
}

static uint64_t enqueue(enum api_id id, uint64_t *word)
{
    KEEP_ERRNO;
    struct launch_call call = {id, word};
    struct plan *plan = api_calls[id].group == GROUP_KERNEL || id == API_clCommandNDRangeKernelKHR
                            ? plan_if_chosen(&call)
                            : NULL;
    if (id == API_clEnqueueSVMFree)
        allocations_note_free(word);
    if (!baton_take(&baton))
        return intrude(&call, plan);
    const struct sent sent = send(&call, plan);
    baton_drop(&baton);
    uint64_t result = command_conclude(next, sent);
    if (sent.was_blocking)
        store_ended();
    return result;
}

static uint64_t pass(enum api_id id, uint64_t *word)
{
    if (!api_has_role(&api_calls[id], ROLES_WAITING))
        return enqueue(id, word);
    uint64_t result = generic_call(next, id, word);
    store_ended();
    return result;
}

#define WRAPPED_ROLES (COMMAND_ROLES | ROLES_WAITING | API_FLAG(ROLE_OTHER))
#define WRAPPED(id, word, from) pass(id, word)
#include "layers/wrappers.def"

static void hear(const struct fact *fact)
{
    if (command_is_unknown(fact))
        memories_doubt_all(true);
}

static void finish(void)
{
    if (deferred_any() && baton_try(&baton)) {
        deferred_give_up();
        baton_drop(&baton);
    }
}

static void in_child(void)
{
    KEEP_ERRNO;
    baton = (struct baton)BATON_FREE;
    deferred_forget();
    capture_file_forget();
}

static bool read_settings(void)
{
    const char *wrong = settings[SETTING_RECORD].text
                            ? launch_list_parse(settings[SETTING_CAPTURE].text, &chosen)
                            : "launches are captured into a recording, so set OCL_RECORD too";
    if (wrong) {
        host.warn("%s: %s", setting_cite(SETTING_CAPTURE), wrong);
        return false;
    }
    const struct setting_value *limit = &settings[SETTING_CAPTURE_LIMIT];
    const char *live = env_get(ENV_LIVE);
    capture_file_start(&(struct capture_place){
        .folder = path_absolute(settings[SETTING_RECORD].text),
        .program = host.program,
        .rank = env_launcher().rank,
        .live = live && strcmp(live, ENV_LIVE_KEPT) != 0,
        .limit = limit->text ? limit->number : DEFAULT_LIMIT,
        .warn = host.warn,
    });
    return true;
}

static bool start(union layer_table *table, const union layer_table *below)
{
    next = below;
    if (setting_is_off(settings[SETTING_CAPTURE].text) || !read_settings())
        return false;
    books_start(&capture_layer);
    memories_start(table, below);
    allocations_start(table, below);
    programs_start(table, below);
    kernels_start(table, below, may_choose);
    queues_start(table, below);
    proxies_start(table, below);
    for (enum api_id id = 0; id < API_CALLS; id++)
        if (command_is(id) || id == API_clCommandNDRangeKernelKHR ||
            api_has_role(&api_calls[id], ROLES_WAITING))
            table->slot[id] = wrapper_for(id);
    return pthread_atfork(NULL, NULL, in_child) == 0;
}

const struct layer capture_layer = {.start = start, .hear = hear, .finish = finish};
