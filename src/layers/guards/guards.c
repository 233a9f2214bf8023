/* For `check`: puts guards around buffers and SVM, and has them looked at behind launches. It lies
 * just inside capture, whose books it reads. */
#include "config/environment.h"
#include "layers/capture/kernels.h"
#include "layers/guards/buffers.h"
#include "layers/guards/posts.h"
#include "layers/guards/shared.h"
#include "layers/module/baton.h"
#include "layers/module/patience.h"

/* How long the last look is waited for. A large buffer's memory may be needed again at once. */
#define EXIT_PATIENCE (200 * MILLISECOND)
#define FREE_PATIENCE SECOND
#define LARGE_RELEASE_PATIENCE (5 * MILLISECOND)
enum { LARGE = 16 << 20 };

extern const struct layer guards_layer;

static const union layer_table *next;
static struct baton baton = BATON_FREE;

/* All that its holder does may end up in the driver. */
static bool take_baton(void)
{
    bool is_taken = baton_take(&baton);
    if (is_taken)
        baton.is_sending = true;
    return is_taken;
}

static bool settle(const struct guarded *only, uint64_t patience)
{
    KEEP_ERRNO;
    if (!take_baton())
        return false;
    bool is_settled = posts_settle(only, patience);
    baton_drop(&baton);
    return is_settled;
}

static bool let_go(struct guarded *guarded)
{
    return settle(guarded, FREE_PATIENCE);
}

static void settle_all(void)
{
    settle(NULL, EXIT_PATIENCE);
}

static struct reach reach_of(const struct kernel_argument *argument)
{
    const struct memory *memory =
        argument->way == SET_MEMORY ? memories_find(argument->target) : NULL;
    if (memory && memory->counted.generation == argument->generation)
        return buffers_reach(memory->handle);
    return argument->way == SET_POINTER ? shared_reach(argument->target) : (struct reach){0};
}

static void note_arguments(struct post *post, const struct kernel *kernel, struct suspect launch)
{
    FOR_EACH (argument, &kernel->arguments) {
        const struct reach reach = reach_of(argument);
        launch.is.argument = (uint64_t)(argument - kernel->arguments.item);
        launch.is.offset = reach.offset;
        if (reach.guarded)
            post_note_argument(post, reach.guarded, &launch);
        if (reach.refusal)
            posts_tell_unguarded(reach.refusal);
    }
    if (kernel->has_inner_pointers)
        posts_tell_unguarded("memory that is reached through pointers in other memory");
}

/* Returns the queue's post, or NULL if the launch goes unwatched. */
static struct post *begin_launch(enum api_id id, const uint64_t *word)
{
    KEEP_ERRNO;
    uint64_t handle = command_word(id, word, PARAM(kernel));
    uint64_t number = kernels_last_launch();
    const struct kernel *kernel = kernels_find(generic_pointer(handle));
    const struct queue *queue = queues_find(command_queue(id, word));
    if (!kernel || !queue || !take_baton())
        return NULL;
    /* This runs before the exit handlers that drivers have registered so far. */
    static bool settles_at_exit;
    settles_at_exit = settles_at_exit || atexit(settle_all) == 0;
    const struct suspect launch = {kernel->name,
                                   {number, number, (uintptr_t)host.caller(), handle}};
    struct post *post = posts_open(queue);
    if (post) {
        note_arguments(post, kernel, launch);
        post_begin_launch(post, &launch, patience_holds(queue->handle, command_waits(id, word)));
    }
    baton_drop(&baton);
    return post;
}

/* After a fault, the looks that were made show how far the queue got. */
static void take_status(cl_int status)
{
    if (status != CL_SUCCESS)
        posts_look(NULL, AT_ANY_COST);
    posts_collect();
}

static uint64_t launch(enum api_id id, const uint64_t *word)
{
    struct post *post = begin_launch(id, word);
    uint64_t result = generic_call(next, id, word);
    if (!post || !take_baton())
        return result;
    KEEP_ERRNO;
    post_end_launch(post);
    take_status(generic_status(&api_calls[id], word, result));
    baton_drop(&baton);
    return result;
}

static uint64_t await(enum api_id id, const uint64_t *word)
{
    if (take_baton()) {
        KEEP_ERRNO;
        posts_look(NULL, IF_AFFORDABLE);
        baton_drop(&baton);
    }
    return generic_call(next, id, word);
}

static uint64_t pass(enum api_id id, const uint64_t *word)
{
    const struct api_call *is = &api_calls[id];
    if (is->role == ROLE_LAUNCH && id != API_clEnqueueNativeKernel)
        return launch(id, word);
    struct guarded *mapped =
        id == API_clEnqueueMapBuffer && command_word(id, word, PARAM(flags)) != CL_MAP_READ
            ? buffers_reach(generic_pointer(command_word(id, word, PARAM(buffer)))).guarded
            : NULL;
    if (mapped)
        mapped->host_reaches = true;
    bool waits = api_has_role(is, ROLES_WAITING);
    uint64_t result = waits ? await(id, word) : generic_call(next, id, word);
    cl_int status = generic_status(is, word, result);
    if ((waits || status != CL_SUCCESS) && take_baton()) {
        KEEP_ERRNO;
        take_status(status);
        baton_drop(&baton);
    }
    return result;
}

#define WRAPPED_ROLES (ROLES_WORK | ROLES_WAITING)
#define WRAPPED(id, word, from) pass(id, word)
#include "layers/wrappers.def"

/* Capture has counted the release by now. */
static cl_int release_memory(cl_mem handle)
{
    const struct guarded *guarded = memories_find(handle) ? NULL : buffers_reach(handle).guarded;
    if (guarded)
        settle(guarded, guarded->size >= LARGE ? LARGE_RELEASE_PATIENCE : 0);
    return next->clReleaseMemObject(handle);
}

static cl_int release_queue(cl_command_queue handle)
{
    if (!queues_find(handle) && take_baton()) {
        KEEP_ERRNO;
        struct post *post = posts_find(handle);
        if (post)
            post_close(post);
        baton_drop(&baton);
    }
    return next->clReleaseCommandQueue(handle);
}

static cl_int set_user_status(cl_event event, cl_int status)
{
    if (status < 0 && take_baton()) {
        posts_note_cancellation();
        baton_drop(&baton);
    }
    return next->clSetUserEventStatus(event, status);
}

static void in_child(void)
{
    baton = (struct baton)BATON_FREE;
    posts_forget();
}

static bool start(union layer_table *table, const union layer_table *below)
{
    if (!env_get(ENV_GUARDS) || setting_is_off(settings[SETTING_CAPTURE].text) ||
        pthread_atfork(NULL, NULL, in_child) != 0)
        return false;
    guarded_owner = &guards_layer;
    kernels_keep_all_arguments();
    contexts_start(table, below);
    buffers_start(table, below);
    shared_start(table, below, let_go);
    static union layer_table with_guards;
    with_guards = *table;
    next = &with_guards;
    for (enum api_id id = 0; id < API_CALLS; id++)
        if (api_has_role(&api_calls[id], WRAPPED_ROLES))
            table->slot[id] = wrapper_for(id);
    table->clReleaseMemObject = release_memory;
    table->clReleaseCommandQueue = release_queue;
    table->clSetUserEventStatus = set_user_status;
    return true;
}

const struct layer guards_layer = {.start = start, .serves_others = true};
