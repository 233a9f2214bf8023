#include "layers/guards/shared.h"

#include "layers/capture/allocations.h"
#include "layers/generic.h"
#include "layers/guards/contexts.h"

/* By the pointer that the program got. */
struct shared {
    struct attachment attachment;
    struct guarded *_Atomic guarded; /* or NULL */
    const char *refusal;
};

static const union layer_table *next;
static bool (*let_go)(struct guarded *guarded);

static struct shared *find(const void *pointer)
{
    return (struct shared *)host.find(guarded_owner, TYPE_POINTER, pointer);
}

static struct guarded *guarded_at(const void *pointer)
{
    const struct shared *shared = find(pointer);
    return shared ? shared->guarded : NULL;
}

struct reach shared_reach(const void *pointer)
{
    struct shared_allocation allocation;
    if (!pointer)
        return (struct reach){0};
    if (!allocations_look_up(pointer, &allocation))
        return (struct reach){.refusal = "pointers to the host's own memory"};
    if (allocation.kind != REGION_SVM)
        return (struct reach){.refusal = "unified memory"};
    const struct shared *shared = find(generic_pointer(allocation.start));
    if (!shared)
        return (struct reach){0};
    return (struct reach){shared->guarded, (uintptr_t)pointer - allocation.start,
                          shared->guarded && allocation.flags & CL_MEM_SVM_FINE_GRAIN_BUFFER
                              ? "the host's use of fine-grained SVM"
                              : shared->refusal};
}

static bool renew(const void *pointer, struct guarded *guarded, const char *refusal)
{
    KEEP_ERRNO;
    struct shared *shared =
        (struct shared *)host.attach(guarded_owner, TYPE_POINTER, pointer, sizeof *shared);
    if (!shared)
        return false;
    /* It went with its context. */
    struct guarded *unfreed = atomic_exchange(&shared->guarded, guarded);
    if (unfreed)
        guarded_release(unfreed);
    shared->refusal = refusal;
    return true;
}

static uint8_t *allocate_guarded(cl_context context, cl_svm_mem_flags flags, size_t size,
                                 cl_uint alignment)
{
    KEEP_ERRNO;
    struct guarded *guarded = guarded_new(context, size);
    if (!guarded)
        return NULL;
    guarded->host_reaches = true;
    guarded->address = next->clSVMAlloc(context, flags, guarded_whole_size(guarded), alignment);
    guarded->is_armed = guarded->address && contexts_find(context)->is_host;
    if (guarded->is_armed)
        guarded_write_patterns(guarded, guarded->address);
    if (guarded->address && renew(guarded->address + GUARD, guarded, NULL))
        return guarded->address + GUARD;
    if (guarded->address)
        next->clSVMFree(context, guarded->address);
    guarded_release(guarded);
    return NULL;
}

static void *allocate(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    const char *refusal = size && alignment <= GUARD
                              ? contexts_refusal(contexts_find(context), size)
                              : "SVM that is aligned to more than a page";
    void *pointer = refusal ? NULL : allocate_guarded(context, flags, size, alignment);
    if (pointer)
        return pointer;
    pointer = next->clSVMAlloc(context, flags, size, alignment);
    renew(pointer, NULL, refusal ? refusal : "memory too large to guard");
    return pointer;
}

/* What the driver is to free for it; NULL for nothing. */
static void *to_be_freed(void *pointer)
{
    struct guarded *guarded = guarded_at(pointer);
    if (!guarded)
        return pointer;
    return let_go(guarded) ? guarded->address : NULL;
}

/* Unless the address has been given out again. */
static void forget(const void *pointer, struct guarded *guarded)
{
    struct guarded *expected = guarded;
    if (guarded && atomic_compare_exchange_strong(&find(pointer)->guarded, &expected, NULL))
        guarded_release(guarded);
}

static void free_now(cl_context context, void *pointer)
{
    void *real = to_be_freed(pointer);
    forget(pointer, guarded_at(pointer));
    if (real || !pointer)
        next->clSVMFree(context, real);
}

/* A callback gets the program's own pointers, and frees them itself. */
static cl_int free_later(cl_command_queue queue, cl_uint count, void **pointers,
                         api_svm_notify callback, void *user_data, cl_uint num_wait,
                         const cl_event *wait, cl_event *event)
{
    if (callback || !count || !pointers)
        return next->clEnqueueSVMFree(queue, count, pointers, callback, user_data, num_wait, wait,
                                      event);
    void **real = calloc(count, sizeof *real);
    struct guarded **guarded = calloc(count, sizeof *guarded);
    cl_int status = CL_OUT_OF_HOST_MEMORY;
    if (real && guarded) {
        for (cl_uint i = 0; i < count; i++) {
            guarded[i] = guarded_at(pointers[i]);
            real[i] = to_be_freed(pointers[i]);
        }
        status = next->clEnqueueSVMFree(queue, count, real, NULL, user_data, num_wait, wait, event);
    }
    KEEP_ERRNO;
    for (cl_uint i = 0; status == CL_SUCCESS && i < count; i++)
        forget(pointers[i], guarded[i]);
    free(real);
    free(guarded);
    return status;
}

void shared_start(union layer_table *table, const union layer_table *below,
                  bool (*let_go_of)(struct guarded *guarded))
{
    next = below;
    let_go = let_go_of;
    table->clSVMAlloc = allocate;
    table->clSVMFree = free_now;
    table->clEnqueueSVMFree = free_later;
}
