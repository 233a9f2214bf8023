#include "worker/objects.h"

#include <inttypes.h>

#include "base/must.h"
#include "replay/memory.h"

static cl_mem own(struct launch_objects *objects, cl_mem memory)
{
    if (memory)
        *MUST_ADD(&objects->memories) = memory;
    return memory;
}

static cl_int create_image(struct launch_objects *objects, size_t index, uint8_t *data)
{
    const struct target *target = objects->target;
    const struct captured_region *region = &objects->launch->regions.item[index];
    const struct captured_image *image = &region->image;
    cl_mem_flags flags = memory_access(objects->launch, index);
    cl_image_format format = {(cl_channel_order)image->order, (cl_channel_type)image->data_type};
    cl_image_desc shape = {.image_type = (cl_mem_object_type)image->type,
                           .image_width = (size_t)image->width,
                           .image_height = (size_t)image->height,
                           .image_depth = (size_t)image->depth,
                           .image_array_size = (size_t)image->layers};
    cl_int status = CL_SUCCESS;
    if (image->type == CL_MEM_OBJECT_IMAGE1D_BUFFER) {
        shape.buffer =
            own(objects, target->cl->clCreateBuffer(target->context, flags | CL_MEM_COPY_HOST_PTR,
                                                    (size_t)region->size, data, &status));
        data = NULL;
    }
    if (status == CL_SUCCESS)
        objects->homes.item[index].memory =
            own(objects, target->cl->clCreateImage(target->context,
                                                   flags | (data ? CL_MEM_COPY_HOST_PTR : 0),
                                                   &format, &shape, data, &status));
    return status;
}

/* False if no lead brings all arguments in the region to the device's alignment. */
static bool find_lead(const struct launch_objects *objects, size_t index, size_t *lead)
{
    uint64_t bits = target_number(objects->target, CL_DEVICE_MEM_BASE_ADDR_ALIGN);
    uint64_t alignment = LARGER(bits / 8, 1);
    bool is_first = true;
    *lead = 0;
    FOR_EACH (argument, &objects->launch->arguments) {
        if (!argument_uses(argument, index))
            continue;
        size_t needed = (size_t)((alignment - argument->offset % alignment) % alignment);
        if (!is_first && needed != *lead) {
            *lead = 0;
            return false;
        }
        *lead = needed;
        is_first = false;
    }
    return true;
}

static cl_int create_memory(struct launch_objects *objects, size_t index, const uint8_t *data)
{
    const struct target *target = objects->target;
    const struct captured_region *region = &objects->launch->regions.item[index];
    struct home *home = &objects->homes.item[index];
    size_t size = (size_t)region->size;
    bool aligns = find_lead(objects, index, &home->lead);
    if ((region_is_pointed_at(region) || !aligns) &&
        target_number(target, CL_DEVICE_SVM_CAPABILITIES))
        home->svm = target->cl->clSVMAlloc(target->context, CL_MEM_READ_WRITE, size, 0);
    if (home->svm)
        return target->cl->clEnqueueSVMMemcpy(target->queue, CL_TRUE, home->svm, data, size, 0,
                                              NULL, NULL);
    cl_int status;
    home->memory = own(objects, target->cl->clCreateBuffer(target->context,
                                                           memory_access(objects->launch, index),
                                                           home->lead + size, NULL, &status));
    if (status != CL_SUCCESS)
        return status;
    return target->cl->clEnqueueWriteBuffer(target->queue, home->memory, CL_TRUE, home->lead, size,
                                            data, 0, NULL, NULL);
}

static cl_int set_memory(struct launch_objects *objects, cl_kernel kernel, cl_uint index)
{
    const union api_table *cl = objects->target->cl;
    const struct captured_argument *argument = &objects->launch->arguments.item[index];
    const struct captured_region *region = &objects->launch->regions.item[argument->region];
    const struct home *home = &objects->homes.item[argument->region];
    if (home->svm)
        return cl->clSetKernelArgSVMPointer(kernel, index, home->svm + argument->offset);
    cl_mem memory = home->memory;
    cl_int status = CL_SUCCESS;
    cl_buffer_region part = {home->lead + (size_t)argument->offset, (size_t)argument->size};
    if (region->kind != REGION_IMAGE && (part.origin || part.size != region->size))
        memory = own(objects, cl->clCreateSubBuffer(memory, 0, CL_BUFFER_CREATE_TYPE_REGION, &part,
                                                    &status));
    return status == CL_SUCCESS ? cl->clSetKernelArg(kernel, index, sizeof memory, &memory)
                                : status;
}

static cl_int set_sampler(struct launch_objects *objects, cl_kernel kernel, cl_uint index)
{
    const struct target *target = objects->target;
    const struct captured_sampler *captured = &objects->launch->arguments.item[index].sampler;
    cl_int status;
    cl_sampler sampler = target->cl->clCreateSampler(target->context, (cl_bool)captured->normalized,
                                                     (cl_addressing_mode)captured->addressing,
                                                     (cl_filter_mode)captured->filter, &status);
    if (status != CL_SUCCESS)
        return status;
    *MUST_ADD(&objects->samplers) = sampler;
    return target->cl->clSetKernelArg(kernel, index, sizeof sampler, &sampler);
}

static cl_int set_argument(struct launch_objects *objects, cl_kernel kernel, cl_uint index)
{
    const union api_table *cl = objects->target->cl;
    const struct captured_argument *argument = &objects->launch->arguments.item[index];
    cl_mem none = NULL;
    switch (argument->kind) {
    case ARGUMENT_MEMORY:
        return set_memory(objects, kernel, index);
    case ARGUMENT_SAMPLER:
        return set_sampler(objects, kernel, index);
    case ARGUMENT_LOCAL:
        return cl->clSetKernelArg(kernel, index, (size_t)argument->size, NULL);
    case ARGUMENT_NULL:
        return cl->clSetKernelArg(kernel, index, sizeof none, &none);
    case ARGUMENT_VALUE:
    case ARGUMENT_KINDS:
        break;
    }
    return cl->clSetKernelArg(kernel, index, value_size(&argument->value), argument->value.data);
}

bool objects_create(struct launch_objects *objects, cl_kernel kernel, uint8_t *block,
                    struct text *reason)
{
    const struct captured_launch *launch = objects->launch;
    for (size_t i = 0; i < launch->regions.count; i++) {
        bool is_image = launch->regions.item[i].kind == REGION_IMAGE;
        uint8_t *data = block + memory_offset(launch, i);
        MUST_ADD(&objects->homes);
        if (is_image && !target_number(objects->target, CL_DEVICE_IMAGE_SUPPORT)) {
            TEXT_LITERAL(reason, "it uses an image, and the device has none");
            return false;
        }
        if (!target_accepts(is_image ? create_image(objects, i, data)
                                     : create_memory(objects, i, data),
                            is_image ? "creating an image" : "creating a buffer", reason))
            return false;
    }
    for (cl_uint i = 0; i < launch->arguments.count; i++) {
        char what[64];
        snprintf(what, sizeof what, "setting argument %u", i);
        if (!target_accepts(set_argument(objects, kernel, i), what, reason))
            return false;
    }
    return true;
}

static cl_int read_region(const struct launch_objects *objects, size_t index, uint8_t *data)
{
    const union api_table *cl = objects->target->cl;
    cl_command_queue queue = objects->target->queue;
    const struct captured_region *region = &objects->launch->regions.item[index];
    const struct home *home = &objects->homes.item[index];
    size_t size = (size_t)region->size;
    if (home->svm)
        return cl->clEnqueueSVMMemcpy(queue, CL_TRUE, data, home->svm, size, 0, NULL, NULL);
    if (region->kind != REGION_IMAGE)
        return cl->clEnqueueReadBuffer(queue, home->memory, CL_TRUE, home->lead, size, data, 0,
                                       NULL, NULL);
    size_t extent[3];
    captured_image_extent(&region->image, extent);
    return cl->clEnqueueReadImage(queue, home->memory, CL_TRUE, (size_t[3]){0}, extent, 0, 0, data,
                                  0, NULL, NULL);
}

bool objects_read(const struct launch_objects *objects, uint8_t *block, struct text *reason)
{
    cl_int status = CL_SUCCESS;
    for (size_t i = 0; i < objects->homes.count && status == CL_SUCCESS; i++)
        status = read_region(objects, i, block + memory_offset(objects->launch, i));
    return target_accepts(status, "reading its results", reason);
}

void objects_release(struct launch_objects *objects)
{
    const struct target *target = objects->target;
    while (objects->memories.count)
        target->cl->clReleaseMemObject(objects->memories.item[--objects->memories.count]);
    FOR_EACH (sampler, &objects->samplers)
        target->cl->clReleaseSampler(*sampler);
    FOR_EACH (home, &objects->homes)
        if (home->svm)
            target->cl->clSVMFree(target->context, home->svm);
    VECTOR_FREE(&objects->memories);
    VECTOR_FREE(&objects->samplers);
    VECTOR_FREE(&objects->homes);
}
