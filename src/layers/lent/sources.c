/* While launches are captured, tells when the host changes the source of an unfinished write. */
#include "layers/capture/allocations.h"
#include "layers/capture/books.h"
#include "layers/lent/lent.h"
#include "layers/module/command.h"

enum { SOURCES_LIMIT = 64, TARGETS_LIMIT = 64 };

struct source {
    struct lent lent;
    const void *caller;
};

struct range {
    uintptr_t start, end;
};

static const union layer_table *next;
/* These are under the lock of the books. */
static struct source sources[SOURCES_LIMIT];
static atomic_size_t source_count;
static struct range targets[TARGETS_LIMIT]; /* where the driver has ever been free to write */
static size_t target_count;
static atomic_bool is_blind;

/* Before the program can learn that any write has ended, and before the driver may change one's
 * source itself. */
static void settle_sources(void)
{
    const void *changed[SOURCES_LIMIT];
    size_t count = 0;
    if (!source_count)
        return;
    books_open();
    for (size_t i = 0; i < source_count; i++)
        if (lent_has_changed(&sources[i].lent) && !is_blind)
            changed[count++] = sources[i].caller;
    source_count = 0;
    books_close();
    for (size_t i = 0; i < count; i++)
        host.tell(&(struct fact){.key = FACT_SOURCE_CHANGED, .subject = (uintptr_t)changed[i]});
}

/* A size of 0 is one that is not known. */
static void add_target(uintptr_t start, uint64_t size)
{
    const struct range new = {start, size && size < UINTPTR_MAX - start ? start + (size_t)size
                                                                        : UINTPTR_MAX};
    books_open();
    size_t at = 0;
    while (at < target_count && at + 1 < TARGETS_LIMIT &&
           (targets[at].end < new.start || new.end < targets[at].start))
        at++;
    if (at == target_count)
        targets[target_count++] = new;
    targets[at] =
        (struct range){SMALLER(targets[at].start, new.start), LARGER(targets[at].end, new.end)};
    books_close();
}

static void add_source(struct lent lent)
{
    uintptr_t start = (uintptr_t)lent.data;
    books_open();
    bool is_own = source_count < SOURCES_LIMIT;
    for (size_t i = 0; is_own && i < target_count; i++)
        is_own = targets[i].end <= start || start + lent.size <= targets[i].start;
    if (is_own) {
        sources[source_count] = (struct source){lent, host.caller()};
        source_count++;
    }
    books_close();
}

/* Of a rectangle or an image, the first row; of all rows if they lie side by side. */
static size_t first_rows(enum api_id id, const uint64_t *word, const uint8_t **data)
{
    const size_t *region = generic_pointer(command_word(id, word, PARAM(region)));
    const size_t *origin = generic_pointer(command_word(id, word, PARAM(host_origin)));
    bool is_image = id == API_clEnqueueWriteImage;
    size_t pixel = 1;
    if (!region || (is_image ? !HOST_ASK(pixel, clGetImageInfo,
                                         generic_pointer(command_word(id, word, PARAM(image))),
                                         CL_IMAGE_ELEMENT_SIZE)
                             : !origin))
        return 0;
    size_t row = region[0] * pixel;
    size_t row_pitch =
        (size_t)command_word(id, word, is_image ? PARAM(row_pitch) : PARAM(host_row_pitch));
    size_t slice_pitch =
        (size_t)command_word(id, word, is_image ? PARAM(slice_pitch) : PARAM(host_slice_pitch));
    row_pitch = row_pitch ? row_pitch : row;
    if (origin)
        *data += origin[0] + origin[1] * row_pitch +
                 origin[2] * (slice_pitch ? slice_pitch : row_pitch * region[1]);
    return row_pitch == row && !slice_pitch ? row * region[1] * region[2] : row;
}

/* The host's memory that a command reads all of; without data if there is none. */
static struct lent source_of(enum api_id id, const uint64_t *word)
{
    const uint8_t *data = generic_pointer(
        command_word(id, word, api_calls[id].role == ROLE_WRITE ? PARAM(ptr) : PARAM(src_ptr)));
    size_t size = (size_t)command_word(id, word, PARAM(size));
    if (data && !size)
        size = first_rows(id, word, &data);
    if (!data || !size || allocations_look_up(data, &(struct shared_allocation){0}))
        return (struct lent){0};
    return lent_take(data, size);
}

static uint64_t transfer(enum api_id id, const uint64_t *word)
{
    unsigned role = api_calls[id].role;
    bool blocks = command_word(id, word, PARAM(blocking));
    uint64_t size = command_word(id, word, PARAM(size));
    uint64_t target = command_word(id, word, role == ROLE_READ ? PARAM(ptr) : PARAM(dst_ptr));
    if (blocks || target || role == ROLE_MAP || role == ROLE_UNMAP)
        settle_sources();
    const struct lent source = blocks ? (struct lent){0} : source_of(id, word);
    if (target && !blocks)
        add_target((uintptr_t)target, size);
    uint64_t result = generic_call(next, id, word);
    if (generic_status(&api_calls[id], word, result) != CL_SUCCESS)
        return result;
    if (source.data)
        add_source(source);
    if (role == ROLE_MAP && !blocks && result)
        add_target((uintptr_t)result, size);
    return result;
}

static uint64_t pass(enum api_id id, const uint64_t *word)
{
    const struct api_call *is = &api_calls[id];
    if (api_has_role(is, ROLES_TRANSFER | API_FLAG(ROLE_UNMAP)))
        return transfer(id, word);
    if (is->role == ROLE_CREATE) {
        if (command_word(id, word, PARAM(flags)) & CL_MEM_USE_HOST_PTR)
            add_target((uintptr_t)command_word(id, word, PARAM(host_ptr)),
                       command_word(id, word, PARAM(size)));
        return generic_call(next, id, word);
    }
    if (id == API_clEnqueueNativeKernel || id == API_clEnqueueSVMFree ||
        id == API_clEnqueueSignalSemaphoresKHR)
        is_blind = true;
    else if (!command_is(id))
        settle_sources();
    return generic_call(next, id, word);
}

#define WRAPPED_ROLES (COMMAND_ROLES | ROLES_WAITING | API_FLAG(ROLE_CREATE) | API_FLAG(ROLE_QUERY))
#define WRAPPED(id, word, from) pass(id, word)
#include "layers/wrappers.def"

static void hear(const struct fact *fact)
{
    if (command_is_unknown(fact))
        is_blind = true;
    if (fact->key == FACT_CALLBACK && fact->aux)
        settle_sources();
}

static bool start(union layer_table *table, const union layer_table *below)
{
    next = below;
    for (enum api_id id = 0; id < API_CALLS; id++) {
        const struct api_call *is = &api_calls[id];
        if (command_is(id) || api_has_role(is, ROLES_WAITING) || id == API_clGetEventInfo ||
            id == API_clGetEventProfilingInfo ||
            (is->role == ROLE_CREATE && is->result_type == TYPE_MEM))
            table->slot[id] = wrapper_for(id);
    }
    return books_owner;
}

const struct layer write_sources_layer = {.start = start, .hear = hear};
