#include "layers/capture/kernels.h"

#include "layers/capture/books.h"
#include "layers/capture/queues.h"

static const union layer_table *next;
static bool (*may_choose)(const char *name);
static bool keeps_all_arguments;
static _Thread_local uint64_t last_launch;
static struct map past_index;
static VECTOR(struct kernel_past *) pasts;

static struct kernel_past *past_of(const char *name)
{
    books_open();
    uint32_t at = map_get(&past_index, (uintptr_t)name);
    struct kernel_past *past = at == MAP_NONE ? keep_alloc(sizeof *past) : pasts.item[at];
    if (at == MAP_NONE && past && VECTOR_PUSH(&pasts, past))
        map_put(&past_index, (uintptr_t)name, (uint32_t)pasts.count - 1);
    books_close();
    return past;
}

static void count_anew(void)
{
    FOR_EACH (past, &pasts)
        **past = (struct kernel_past){0};
}

static void ask_about(cl_kernel handle, cl_uint index, struct captured_argument *info)
{
    TEXT(text);
    cl_uint space = 0;
    cl_uint access = 0;
    *info = (struct captured_argument){.name = "", .type = ""};
    if (!HOST_ASK_ALL(&text, clGetKernelArgInfo, handle, index, CL_KERNEL_ARG_NAME))
        return;
    info->name = books_intern(text_get(&text));
    if (HOST_ASK_ALL(&text, clGetKernelArgInfo, handle, index, CL_KERNEL_ARG_TYPE_NAME))
        info->type = books_intern(text_get(&text));
    HOST_ASK(space, clGetKernelArgInfo, handle, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER);
    HOST_ASK(access, clGetKernelArgInfo, handle, index, CL_KERNEL_ARG_ACCESS_QUALIFIER);
    HOST_ASK(info->qualifiers, clGetKernelArgInfo, handle, index, CL_KERNEL_ARG_TYPE_QUALIFIER);
    info->address_space = space;
    info->access = access;
}

static struct kernel *note_kernel(cl_kernel handle)
{
    KEEP_ERRNO;
    TEXT(name);
    cl_uint count = 0;
    struct kernel *kernel =
        handle && HOST_ASK_ALL(&name, clGetKernelInfo, handle, CL_KERNEL_FUNCTION_NAME)
            ? BOOKS_ATTACH(kernel, TYPE_KERNEL, handle)
            : NULL;
    if (!kernel)
        return NULL;
    FOR_EACH (argument, &kernel->arguments)
        text_free(&argument->value);
    kernel->arguments.count = 0;
    kernel->name = books_intern(text_get(&name));
    kernel->past = past_of(kernel->name);
    kernel->is_choosable = may_choose(kernel->name);
    kernel->has_inner_pointers = false;
    kernel->program = NULL;
    if (!(kernel->is_choosable || keeps_all_arguments) ||
        !HOST_ASK(count, clGetKernelInfo, handle, CL_KERNEL_NUM_ARGS))
        return kernel;
    for (cl_uint i = 0; i < count; i++) {
        struct kernel_argument *argument = VECTOR_ADD(&kernel->arguments);
        if (!argument)
            return kernel;
        ask_about(handle, i, &argument->info);
    }
    HOST_ASK(kernel->program, clGetKernelInfo, handle, CL_KERNEL_PROGRAM);
    return kernel;
}

struct kernel *kernels_find(cl_kernel handle)
{
    struct kernel *kernel = BOOKS_FIND(kernel, TYPE_KERNEL, handle);
    if (!kernel) /* It may come from an unknown extension. */
        kernel = note_kernel(handle);
    return kernel && kernel->past ? kernel : NULL;
}

void kernels_keep_all_arguments(void)
{
    keeps_all_arguments = true;
}

uint64_t kernels_count_launch(const struct kernel *kernel)
{
    last_launch = ++kernel->past->launches;
    return last_launch;
}

uint64_t kernels_last_launch(void)
{
    return last_launch;
}

static cl_kernel create(cl_program program, const char *name, cl_int *errcode)
{
    cl_kernel handle = next->clCreateKernel(program, name, errcode);
    note_kernel(handle);
    return handle;
}

/* The recorder has lent a place for the count if the program gave none. */
static cl_int create_all(cl_program program, cl_uint room, cl_kernel *kernels, cl_uint *found)
{
    cl_int status = next->clCreateKernelsInProgram(program, room, kernels, found);
    for (cl_uint i = 0; status == CL_SUCCESS && kernels && found && i < SMALLER(room, *found); i++)
        note_kernel(kernels[i]);
    return status;
}

static cl_kernel clone_kernel(cl_kernel source, cl_int *errcode)
{
    cl_kernel handle = next->clCloneKernel(source, errcode);
    KEEP_ERRNO;
    const struct kernel *original = BOOKS_FIND(kernel, TYPE_KERNEL, source);
    struct kernel *clone = note_kernel(handle);
    if (!original || !clone || clone->arguments.count != original->arguments.count)
        return handle;
    clone->has_inner_pointers = original->has_inner_pointers;
    for (size_t i = 0; i < clone->arguments.count; i++) {
        const struct kernel_argument *from = &original->arguments.item[i];
        struct kernel_argument *to = &clone->arguments.item[i];
        *to = *from;
        to->value = (struct text){0};
        text_add(&to->value, from->value.data, from->value.size);
    }
    return handle;
}

static struct kernel_argument *argument_of(cl_kernel handle, cl_uint index, cl_int status)
{
    struct kernel *kernel = status == CL_SUCCESS ? BOOKS_FIND(kernel, TYPE_KERNEL, handle) : NULL;
    return kernel && index < kernel->arguments.count ? &kernel->arguments.item[index] : NULL;
}

/* Handles are passed as plain bytes. */
static void recognise(struct kernel_argument *argument)
{
    const struct captured_argument *info = &argument->info;
    memcpy(&argument->target, argument->value.data, sizeof argument->target);
    const struct memory *memory = memories_find(argument->target);
    const struct counted *sampler = memories_find_sampler(argument->target);
    bool is_number =
        info->address_space == CL_KERNEL_ARG_ADDRESS_PRIVATE && strstr(info->type, "long");
    if (is_number)
        return;
    if (memory || sampler) {
        argument->way = memory ? SET_MEMORY : SET_SAMPLER;
        argument->generation = memory ? memory->counted.generation : sampler->generation;
    } else if (queues_find(argument->target)) {
        argument->way = SET_QUEUE;
    }
}

static cl_int set_argument(cl_kernel handle, cl_uint index, size_t size, const void *value)
{
    cl_int status = next->clSetKernelArg(handle, index, size, value);
    struct kernel_argument *argument = argument_of(handle, index, status);
    if (!argument)
        return status;
    KEEP_ERRNO;
    argument->way = value ? SET_VALUE : SET_SIZE;
    argument->size = size;
    argument->target = NULL;
    argument->value.size = 0;
    text_add(&argument->value, value, value ? size : 0);
    if (argument->value.size == sizeof argument->target)
        recognise(argument);
    return status;
}

static cl_int note_pointer(cl_kernel handle, cl_uint index, const void *pointer, cl_int status)
{
    struct kernel_argument *argument = argument_of(handle, index, status);
    if (argument) {
        argument->way = SET_POINTER;
        argument->target = generic_pointer((uintptr_t)pointer);
    }
    return status;
}

static cl_int set_svm_pointer(cl_kernel handle, cl_uint index, const void *pointer)
{
    return note_pointer(handle, index, pointer,
                        next->clSetKernelArgSVMPointer(handle, index, pointer));
}

static cl_int set_usm_pointer(cl_kernel handle, cl_uint index, const void *pointer)
{
    return note_pointer(handle, index, pointer,
                        next->clSetKernelArgMemPointerINTEL(handle, index, pointer));
}

static cl_int set_exec_info(cl_kernel handle, cl_kernel_exec_info param, size_t size,
                            const void *value)
{
    cl_int status = next->clSetKernelExecInfo(handle, param, size, value);
    struct kernel *kernel = status == CL_SUCCESS ? BOOKS_FIND(kernel, TYPE_KERNEL, handle) : NULL;
    if (kernel &&
        (param == CL_KERNEL_EXEC_INFO_SVM_PTRS || param == CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL))
        kernel->has_inner_pointers = size;
    return status;
}

void kernels_start(union layer_table *table, const union layer_table *below,
                   bool (*may_choose_by_name)(const char *name))
{
    next = below;
    may_choose = may_choose_by_name;
    pthread_atfork(NULL, NULL, count_anew);
    table->clCreateKernel = create;
    table->clCreateKernelsInProgram = create_all;
    table->clCloneKernel = clone_kernel;
    table->clSetKernelArg = set_argument;
    table->clSetKernelArgSVMPointer = set_svm_pointer;
    table->clSetKernelArgMemPointerINTEL = set_usm_pointer;
    table->clSetKernelExecInfo = set_exec_info;
}
