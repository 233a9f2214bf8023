#include "report/kernels.h"

#include <inttypes.h>

#include "base/keep.h"

/* With fewer work-items than this for each compute unit, a driver cannot use them all. */
enum { SMALLEST_GPU_GROUP = 32 };

uint64_t kernel_device_time(const struct kernel_total *kernel)
{
    return kernel->whole_ns + timing_scale(&kernel->sampled, kernel->sampled_ns);
}

uint64_t kernel_launches_missed(const struct kernel_total *kernel)
{
    const struct timing *sampled = &kernel->sampled;
    return timing_missed(&kernel->whole) +
           (sampled->timed ? timing_missed(sampled) : sampled->commands);
}

static uint32_t row_of(struct kernels *kernels, const struct model *model,
                       const struct open_call *open, const struct model_object *kernel)
{
    const char *name = kernel && kernel->id.name ? kernel->id.name : open->call.is->name;
    uint64_t identity = kernel ? kernel->kernel.program_identity : 0;
    uint32_t at =
        must_index(&kernels->index, hash_number((uintptr_t)name, identity), kernels->all.count);
    if (at == kernels->all.count)
        *MUST_ADD(&kernels->all) =
            (struct kernel_total){name, identity, kernel ? kernel->kernel.program_number : 0, at,
                                  .site = site_of(model->process, open->call.caller)};
    return at;
}

static NEVER_INLINE struct known_kernel look_up(struct kernels *kernels, const struct model *model,
                                                const struct open_call *open,
                                                const struct model_object *kernel,
                                                const struct model_object *device)
{
    uint64_t handle = device ? device->id.handle : 0;
    bool is_gpu = object_fact_number(device, CL_DEVICE_TYPE, 0) & CL_DEVICE_TYPE_GPU;
    const struct known_kernel known = {kernel ? kernel->generation : 0,
                                       row_of(kernels, model, open, kernel),
                                       device,
                                       true,
                                       object_fact_number(kernel, CL_KERNEL_LOCAL_MEM_SIZE, handle),
                                       object_fact_number(device, CL_DEVICE_MAX_COMPUTE_UNITS, 0),
                                       is_gpu ? SMALLEST_GPU_GROUP : 1};
    struct kernel_total *total = &kernels->all.item[known.row];
    uint64_t private_bytes = object_fact_number(kernel, CL_KERNEL_PRIVATE_MEM_SIZE, handle);
    total->private_bytes = LARGER(total->private_bytes, private_bytes);
    return known;
}

/* By Boyer and Moore's majority vote. */
static void take_size(struct kernel_total *total, const struct known_kernel *known,
                      const struct open_call *open)
{
    const struct call_layout *layout = open->layout;
    struct work_size size = {0};
    uint64_t groups = 1;
    for (size_t d = 0; layout->global >= 0 && layout->local >= 0 && d < MAX_DIMS; d++) {
        size.global[d] = call_item(&open->call, layout->global, d);
        size.local[d] = call_item(&open->call, layout->local, d);
        if (size.global[d] && groups < known->units * known->smallest_group)
            groups *= size.local[d] ? (size.global[d] - 1) / size.local[d] + 1 : size.global[d];
    }
    if (!size.local[0])
        groups = (groups - 1) / known->smallest_group + 1;
    total->units += known->units;
    total->idle_units += known->units - SMALLER(groups, known->units);
    if (LIKELY(memcmp(&size, &total->size, sizeof size) == 0)) {
        total->size_votes++;
        return;
    }
    total->sizes_vary |= total->enqueue.count > 0;
    if (total->size_votes)
        total->size_votes--;
    if (!total->size_votes) {
        total->size = size;
        total->size_votes = 1;
    }
}

uint32_t kernels_take_launch(struct kernels *kernels, struct model *model,
                             const struct open_call *open, const struct model_object *device,
                             bool is_chosen, bool *is_first)
{
    const struct call *call = &open->call;
    const struct model_object *kernel = model_at(model, call, TYPE_KERNEL, open->layout->kernel);
    struct known_kernel unknown = {0};
    struct known_kernel *known = kernel ? MUST_AT(&kernels->known, kernel->id.index) : &unknown;
    if (UNLIKELY(!kernel || !known->is_known || known->generation != kernel->generation ||
                 known->device != device))
        *known = look_up(kernels, model, open, kernel, device);
    struct kernel_total *total = &kernels->all.item[known->row];
    *is_first = total->last_process != model->process->index + 1;
    total->last_process = model->process->index + 1;
    take_size(total, known, open);
    histogram_add(&total->enqueue, call->end - call->start);
    timing_count(model->process->who.sample > 1 ? &total->sampled : &total->whole, is_chosen);
    uint64_t local_bytes = known->local_bytes + (kernel ? kernel->kernel.dynamic_local : 0);
    total->local_bytes = LARGER(total->local_bytes, local_bytes);
    return known->row;
}

void kernel_take_time(struct kernel_total *kernel, const struct process *process, uint64_t ns)
{
    histogram_add(&kernel->device, ns);
    if (process->who.sample > 1) {
        kernel->sampled.timed++;
        kernel->sampled_ns += ns;
    } else {
        kernel->whole.timed++;
        kernel->whole_ns += ns;
    }
}

ORDER(kernel_order, kernel_total,
      2 * COMPARE(kernel_device_time(b), kernel_device_time(a)) +
          COMPARE(b->enqueue.total, a->enqueue.total))

void kernels_settle(struct kernels *kernels)
{
    struct map first_of_name = {0};
    FOR_EACH (kernel, &kernels->all) {
        struct kernel_total *first =
            &kernels->all.item[must_index(&first_of_name, (uintptr_t)kernel->name, kernel->order)];
        kernel->has_namesake = first != kernel;
        first->has_namesake |= first != kernel;
    }
    map_free(&first_of_name);
    VECTOR_SORT(&kernels->all, kernel_order);
}

void kernels_free(struct kernels *kernels)
{
    FOR_EACH (kernel, &kernels->all) {
        histogram_free(&kernel->enqueue);
        histogram_free(&kernel->device);
    }
    VECTOR_FREE(&kernels->all);
    VECTOR_FREE(&kernels->known);
    map_free(&kernels->index);
}

const char *kernel_label(const struct kernel_total *kernel)
{
    return kernel->has_namesake
               ? keep_format("%s of program#%" PRIu32, kernel->name, kernel->program)
               : kernel->name;
}

static void add_sizes(struct text *out, const uint64_t *sizes)
{
    for (size_t d = 0; d < MAX_DIMS && sizes[d]; d++)
        text_format(out, "%s%" PRIu64, d ? "x" : "", sizes[d]);
}

const char *kernel_size_text(const struct kernel_total *kernel)
{
    TEXT(text);
    add_sizes(&text, kernel->size.global);
    if (kernel->size.local[0])
        TEXT_LITERAL(&text, " by ");
    add_sizes(&text, kernel->size.local);
    if (kernel->sizes_vary)
        TEXT_LITERAL(&text, " and others");
    return keep_text(&text);
}
