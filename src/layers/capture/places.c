#include "layers/capture/places.h"

static const size_t origin[3];

static cl_int read_pointed_at(const struct queue *queue, enum region_kind kind, const uint8_t *from,
                              size_t size, uint8_t *to, struct wait_list waits, cl_event *event)
{
    __typeof__(host.driver->clEnqueueSVMMemcpy) copy =
        kind == REGION_SVM ? host.driver->clEnqueueSVMMemcpy
                           : HOST_EXTENSION(queue->device, clEnqueueMemcpyINTEL);
    return copy ? copy(queue->handle, CL_FALSE, to, from, size, waits.count, waits.events, event)
                : CL_INVALID_OPERATION;
}

/* What the host may not read, it may still copy. */
static cl_int read_by_copy(const struct queue *queue, const struct place *place,
                           const struct captured_region *region, size_t offset, size_t size,
                           uint8_t *to, struct wait_list waits, cl_event *event)
{
    const union layer_table *cl = host.driver;
    cl_int status;
    cl_event copied = NULL;
    size_t extent[3];
    cl_mem open = cl->clCreateBuffer(queue->context, CL_MEM_READ_WRITE, size, NULL, &status);
    if (!open)
        return status;
    captured_image_extent(&region->image, extent);
    status =
        region->kind == REGION_IMAGE
            ? cl->clEnqueueCopyImageToBuffer(queue->handle, place->object, open, origin, extent, 0,
                                             waits.count, waits.events, &copied)
            : cl->clEnqueueCopyBuffer(queue->handle, place->object, open, place->offset + offset, 0,
                                      size, waits.count, waits.events, &copied);
    if (status == CL_SUCCESS) {
        status =
            cl->clEnqueueReadBuffer(queue->handle, open, CL_FALSE, 0, size, to, 1, &copied, event);
        cl->clReleaseEvent(copied);
    }
    cl->clReleaseMemObject(open);
    return status;
}

cl_event place_read(const struct queue *queue, const struct place *place,
                    const struct captured_region *region, size_t offset, size_t size, uint8_t *to,
                    struct wait_list waits)
{
    const union layer_table *cl = host.driver;
    cl_event event = NULL;
    cl_int status;
    size_t extent[3];
    captured_image_extent(&region->image, extent);
    if (!place->root)
        status =
            read_pointed_at(queue, region->kind, place->pointer + offset, size, to, waits, &event);
    else if (!place->host_may_read)
        status = read_by_copy(queue, place, region, offset, size, to, waits, &event);
    else if (region->kind == REGION_IMAGE)
        status = cl->clEnqueueReadImage(queue->handle, place->object, CL_FALSE, origin, extent, 0,
                                        0, to, waits.count, waits.events, &event);
    else
        status =
            cl->clEnqueueReadBuffer(queue->handle, place->object, CL_FALSE, place->offset + offset,
                                    size, to, waits.count, waits.events, &event);
    return status == CL_SUCCESS ? event : NULL;
}

bool place_await(cl_event event)
{
    if (!event)
        return false;
    cl_int status = host.driver->clWaitForEvents(1, &event);
    host.driver->clReleaseEvent(event);
    return status == CL_SUCCESS;
}
