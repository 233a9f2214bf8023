/* While launches are captured, tells when the memory of a CL_MEM_USE_HOST_PTR buffer has changed
 * before a launch, and whether that happened while no command can have been using it. */
#include "layers/capture/allocations.h"
#include "layers/capture/books.h"
#include "layers/capture/kernels.h"
#include "layers/lent/lent.h"

enum { BUSY_LIMIT = 64 };

extern const struct layer host_pointers_layer;

enum activity {
    QUIET,     /* all its commands had ended when its fingerprint was taken */
    BUSY,      /* on one queue */
    UNTRACKED, /* for good */
};

struct host_buffer {
    struct attachment attachment;
    struct lent lent;
    enum activity activity;
    cl_command_queue queue; /* while it is busy */
    uint64_t last_command;
};

static const union layer_table *next;
static atomic_bool has_host_buffers;
static _Atomic uint64_t commands_sent;
/* These, and the buffers, are under the lock of the books. */
static struct host_buffer *busy[BUSY_LIMIT];
static size_t busy_count;

/* That of its root, or NULL. */
static struct host_buffer *host_buffer_of(const struct memory *memory)
{
    struct host_buffer *buffer =
        memory
            ? (struct host_buffer *)host.find(&host_pointers_layer, TYPE_MEM, memory->root->handle)
            : NULL;
    return buffer && buffer->lent.data ? buffer : NULL;
}

/* Before a command is sent, and again afterwards, as another thread may wait in between. */
static void note_use(const struct memory *memory, cl_command_queue queue)
{
    struct host_buffer *buffer = host_buffer_of(memory);
    if (!buffer)
        return;
    books_open();
    if (buffer->activity == QUIET && busy_count < BUSY_LIMIT) {
        busy[busy_count++] = buffer;
        buffer->activity = BUSY;
        buffer->queue = queue;
    } else if (buffer->activity == QUIET || buffer->queue != queue) {
        buffer->activity = UNTRACKED;
    }
    buffer->last_command = ++commands_sent;
    books_close();
}

/* The queue has ended all commands up to that one. */
static void note_wait(cl_command_queue queue, uint64_t last_command)
{
    size_t kept = 0;
    books_open();
    for (size_t i = 0; i < busy_count; i++) {
        struct host_buffer *buffer = busy[i];
        if (buffer->activity == BUSY && buffer->queue == queue &&
            buffer->last_command <= last_command) {
            buffer->lent = lent_take(buffer->lent.data, buffer->lent.size);
            buffer->activity = QUIET;
        }
        if (buffer->activity == BUSY)
            busy[kept++] = buffer;
    }
    busy_count = kept;
    books_close();
}

static const struct memory *memory_in(const struct kernel_argument *argument)
{
    return argument->way == SET_MEMORY ? memories_find(argument->target) : NULL;
}

static void look_at_arguments(const struct kernel *kernel)
{
    FOR_EACH (argument, &kernel->arguments) {
        const struct memory *memory = memory_in(argument);
        struct host_buffer *buffer = host_buffer_of(memory);
        if (!buffer)
            continue;
        books_open();
        bool has_changed = lent_has_changed(&buffer->lent);
        bool was_quiet = buffer->activity == QUIET;
        books_close();
        if (has_changed)
            host.tell(&(struct fact){(uintptr_t)memory->root->handle, FACT_HOST_POINTER_CHANGED,
                                     was_quiet});
    }
}

static void note_uses(enum api_id id, const uint64_t *word, const struct kernel *kernel)
{
    const struct api_call *is = &api_calls[id];
    cl_command_queue queue = command_queue(id, word);
    if (kernel)
        FOR_EACH (argument, &kernel->arguments)
            note_use(memory_in(argument), queue);
    for (int i = 0; i < is->count; i++) {
        const cl_mem *list = generic_pointer(word[i]);
        if (is->param[i].type == TYPE_MEM && is->param[i].shape == SHAPE_VALUE)
            note_use(memories_find(generic_pointer(word[i])), queue);
        else if (is->param[i].type == TYPE_MEM && list)
            for (size_t k = 0; k < word[i - 1]; k++)
                note_use(memories_find(list[k]), queue);
    }
}

static bool is_in_order(cl_command_queue queue)
{
    cl_command_queue_properties properties;
    return HOST_ASK(properties, clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES) &&
           !(properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

static uint64_t enqueue(enum api_id id, const uint64_t *word)
{
    const struct kernel *kernel =
        kernels_find(generic_pointer(command_word(id, word, PARAM(kernel))));
    cl_command_queue queue = command_queue(id, word);
    bool blocks = command_word(id, word, PARAM(blocking));
    if (kernel)
        look_at_arguments(kernel);
    note_uses(id, word, kernel);
    uint64_t last_command = commands_sent;
    uint64_t result = generic_call(next, id, word);
    KEEP_ERRNO;
    if (generic_status(&api_calls[id], word, result) != CL_SUCCESS)
        return result;
    if (id == API_clFinish || (blocks && is_in_order(queue)))
        note_wait(queue, last_command);
    else
        note_uses(id, word, kernel);
    return result;
}

static uint64_t create(enum api_id id, const uint64_t *word)
{
    uint64_t result = generic_call(next, id, word);
    KEEP_ERRNO;
    cl_mem handle = generic_pointer(result);
    const uint8_t *data = generic_pointer(command_word(id, word, PARAM(host_ptr)));
    size_t size = (size_t)command_word(id, word, PARAM(size));
    bool is_lent = command_word(id, word, PARAM(flags)) & CL_MEM_USE_HOST_PTR && data && size &&
                   !allocations_look_up(data, &(struct shared_allocation){0});
    struct host_buffer *buffer =
        (struct host_buffer *)(is_lent ? host.attach(&host_pointers_layer, TYPE_MEM, handle,
                                                     sizeof *buffer)
                                       : host.find(&host_pointers_layer, TYPE_MEM, handle));
    if (!buffer)
        return result;
    has_host_buffers = true;
    books_open();
    buffer->lent = is_lent ? lent_take(data, size) : (struct lent){0};
    buffer->activity = QUIET;
    books_close();
    return result;
}

static uint64_t pass(enum api_id id, const uint64_t *word)
{
    if (api_calls[id].role == ROLE_CREATE)
        return create(id, word);
    return has_host_buffers ? enqueue(id, word) : generic_call(next, id, word);
}

#define WRAPPED_ROLES (COMMAND_ROLES | API_FLAG(ROLE_FINISH) | API_FLAG(ROLE_CREATE))
#define WRAPPED(id, word, from) pass(id, word)
#include "layers/wrappers.def"

static bool start(union layer_table *table, const union layer_table *below)
{
    next = below;
    for (enum api_id id = 0; id < API_CALLS; id++) {
        const struct api_call *is = &api_calls[id];
        if (command_is(id) || id == API_clFinish ||
            (is->role == ROLE_CREATE && is->result_type == TYPE_MEM))
            table->slot[id] = wrapper_for(id);
    }
    return books_owner;
}

const struct layer host_pointers_layer = {.start = start};
