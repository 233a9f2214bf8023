#include "model/arguments.h"

#include "base/keep.h"
#include "model/declarations.h"

enum { ARGS_LIMIT = 4096 };

static bool is_held(const struct model *model, unsigned type, uint64_t handle)
{
    const struct model_object *object = model_find(model, type, handle);
    return object && object->life.creator && !object_is_dead(object);
}

struct model_object *arguments_passed_memory(struct model *model, const struct open_call *open)
{
    uint64_t handle;
    if (!arguments_pass_word(model, open, &handle))
        return NULL;
    struct model_object *memory = model_find(model, TYPE_MEM, handle);
    /* Samplers and queues are passed in the same way, and may have taken over its address. */
    if (memory && object_is_given_up(memory) &&
        (is_held(model, TYPE_SAMPLER, handle) || is_held(model, TYPE_QUEUE, handle)))
        return NULL;
    return memory;
}

static enum arg_need look_up_need(const struct model_object *kernel, uint64_t index, unsigned word,
                                  bool *is_input)
{
    const struct block *mark = keep_mark();
    struct declaration is = declaration_of(kernel, index, word);
    keep_release(mark);
    *is_input = is.is_input;
    if (is.is_local)
        return NEED_LOCAL;
    if (is.is_memory)
        return NEED_MEMORY;
    return is.size ? NEED_VALUE : NEED_UNKNOWN;
}

enum arg_need arguments_need(const struct model *model, struct model_object *kernel, uint64_t index)
{
    if (!kernel || index >= ARGS_LIMIT)
        return NEED_UNKNOWN;
    struct kernel_arg *arg = MUST_AT(&kernel->kernel.args, (size_t)index);
    if (UNLIKELY(arg->need == NEED_NOT_LOOKED_UP))
        arg->need = look_up_need(kernel, index, model->process->who.word, &arg->is_input);
    return arg->need;
}

/* A NULL buffer is passed just like local memory of a pointer's size. */
static uint64_t local_size_of(const struct model *model, struct model_object *kernel,
                              const struct open_call *open)
{
    const struct call *call = &open->call;
    if (call_number_at(call, open->layout->value))
        return 0;
    uint64_t size = call_number_at(call, open->layout->size);
    if (size != model->process->who.word)
        return size;
    uint64_t index = call_number_at(call, open->layout->index);
    return arguments_need(model, kernel, index) == NEED_LOCAL ? size : 0;
}

ALWAYS_INLINE void store(struct model_object *kernel, const struct open_call *open,
                         uint64_t local_size, const struct model_object *memory)
{
    uint64_t index = call_number_at(&open->call, open->layout->index);
    if (!kernel || index >= ARGS_LIMIT)
        return;
    struct kernel_arg *arg = MUST_AT(&kernel->kernel.args, (size_t)index);
    kernel->kernel.dynamic_local += local_size - arg->local_size;
    arg->set = true;
    arg->local_size = local_size;
    arg->pointer = open->call.is->param[LARGER(open->layout->value, 0)].shape == SHAPE_VALUE
                       ? call_number_at(&open->call, open->layout->value)
                       : 0;
    arg->memory = memory;
    arg->generation = memory ? memory->generation : 0;
}

void arguments_set(struct model *model, const struct open_call *open)
{
    struct model_object *kernel = model_at(model, &open->call, TYPE_KERNEL, open->layout->kernel);
    struct model_object *memory = arguments_passed_memory(model, open);
    if (memory)
        memory->memory.is_argument = true;
    store(kernel, open, local_size_of(model, kernel, open), memory);
}

void arguments_set_unknown(struct model *model, const struct open_call *open)
{
    store(model_at(model, &open->call, TYPE_KERNEL, open->layout->kernel), open, 0, NULL);
}

void arguments_clone(struct model_object *clone, const struct model_object *original)
{
    FOR_EACH (arg, &original->kernel.args)
        *MUST_ADD(&clone->kernel.args) = *arg;
    clone->kernel.dynamic_local = original->kernel.dynamic_local;
}
