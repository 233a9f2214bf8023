#include "layers/capture/memories.h"

#include "layers/capture/books.h"

static const union layer_table *next;
static _Atomic uint64_t epoch = 1;
static atomic_bool is_blind;

static struct counted *find(enum api_type type, const void *handle)
{
    return BOOKS_FIND(counted, type, handle);
}

struct memory *memories_find(const void *handle)
{
    struct memory *memory = BOOKS_FIND(memory, TYPE_MEM, handle);
    return memory && memory->counted.references > 0 ? memory : NULL;
}

int memories_references(const void *handle)
{
    const struct memory *memory = memories_find(handle);
    return memory ? memory->counted.references : 0;
}

struct counted *memories_find_sampler(const void *handle)
{
    struct counted *sampler = find(TYPE_SAMPLER, handle);
    return sampler && sampler->references > 0 ? sampler : NULL;
}

static void renew(struct counted *counted)
{
    if (!counted)
        return;
    counted->references = 1;
    counted->generation++;
}

static void note_memory(enum api_id id, const uint64_t *word, cl_mem handle)
{
    struct memory *memory = BOOKS_ATTACH(memory, TYPE_MEM, handle);
    if (!memory)
        return;
    const struct api_call *is = &api_calls[id];
    int listed = api_param_index(is, PARAM(properties));
    const cl_mem_properties *properties = listed < 0 ? NULL : generic_pointer(word[listed]);
    cl_mem parent = NULL;
    cl_mem_flags flags = 0;
    HOST_ASK(parent, clGetMemObjectInfo, handle, CL_MEM_ASSOCIATED_MEMOBJECT);
    HOST_ASK(flags, clGetMemObjectInfo, handle, CL_MEM_FLAGS);
    const struct memory *above = BOOKS_FIND(memory, TYPE_MEM, parent);
    memory->handle = handle;
    memory->size = 0;
    HOST_ASK(memory->size, clGetMemObjectInfo, handle, CL_MEM_SIZE);
    memory->root = above ? above->root : memory;
    memory->is_private = !parent && is->group == GROUP_MEMORY && !(flags & CL_MEM_USE_HOST_PTR) &&
                         api_param_index(is, PARAM(host_ptr)) >= 0 && !(properties && *properties);
    memory->mappings = 0;
    memory->last = (struct last_stored){0};
    renew(&memory->counted);
}

static uint64_t create(enum api_id id, const uint64_t *word)
{
    uint64_t result = generic_call(next, id, word);
    KEEP_ERRNO;
    if (result && api_calls[id].result_type == TYPE_MEM)
        note_memory(id, word, generic_pointer(result));
    else if (result)
        renew(BOOKS_ATTACH(counted, TYPE_SAMPLER, generic_pointer(result)));
    return result;
}

/* Beforehand, as the address may be reused at once. */
static uint64_t count(enum api_id id, const uint64_t *word)
{
    const struct api_call *is = &api_calls[id];
    struct counted *counted = find(is->param[0].type, generic_pointer(word[0]));
    if (counted)
        counted->references += is->role == ROLE_RETAIN ? 1 : -1;
    return generic_call(next, id, word);
}

#define COUNTING (API_FLAG(ROLE_RETAIN) | API_FLAG(ROLE_RELEASE))
#define WRAPPED_ROLES (API_FLAG(ROLE_CREATE) | COUNTING)
#define WRAPPED(id, word, from) (api_calls[id].role == ROLE_CREATE ? create : count)(id, word)
#include "layers/wrappers.def"

void memories_start(union layer_table *table, const union layer_table *below)
{
    next = below;
    for (enum api_id id = 0; id < API_CALLS; id++) {
        const struct api_call *is = &api_calls[id];
        unsigned type = api_has_role(is, COUNTING) ? is->param[0].type : is->result_type;
        if (is->count && api_has_role(is, WRAPPED_ROLES) &&
            (type == TYPE_MEM || type == TYPE_SAMPLER))
            table->slot[id] = wrapper_for(id);
    }
}

void memories_note_command(enum api_id id, const uint64_t *word)
{
    const struct api_call *is = &api_calls[id];
    if (is->role == ROLE_READ || is->group == GROUP_SYNC)
        return;
    if (!api_has_role(is, ROLES_TRANSFER | API_FLAG(ROLE_UNMAP))) {
        memories_doubt_all(false);
        return;
    }
    for (int i = 0; i < is->count; i++) {
        bool is_target = is->param[i].type == TYPE_MEM && i != api_param_index(is, PARAM(src));
        const struct memory *memory =
            is_target ? BOOKS_FIND(memory, TYPE_MEM, generic_pointer(word[i])) : NULL;
        if (!memory)
            continue;
        memory->root->last.object = NULL;
        memory->root->mappings += (is->role == ROLE_MAP) - (is->role == ROLE_UNMAP);
    }
}

void memories_doubt_all(bool for_good)
{
    epoch++;
    if (for_good)
        is_blind = true;
}

uint64_t memories_epoch(void)
{
    return is_blind ? 0 : epoch;
}
