#include "layers/guards/looks.h"

#include "layers/guards/contexts.h"

#define MICROSECOND (MILLISECOND / 1000)
enum { PAGE = SIDES * GUARD, PAGES = 1024 };

/* No guard ends in this, unless a kernel has written it there. */
static const uint64_t not_landed = UINT64_C(0x6f636c6d75780000);

void lookout_open(struct lookout *lookout)
{
    const struct guarded_context *context = contexts_find(lookout->context);
    cl_command_queue_properties properties = 0;
    HOST_ASK(properties, clGetCommandQueueInfo, lookout->queue, CL_QUEUE_PROPERTIES);
    lookout->is_out_of_order = properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    lookout->is_native = context && context->is_host;
}

/* The mapping comes before all copies, and none is judged before it has ended. */
static void pin_pages(struct lookout *lookout)
{
    lookout->pinned = host.driver->clCreateBuffer(lookout->context, CL_MEM_ALLOC_HOST_PTR,
                                                  (size_t)PAGES * PAGE, NULL, NULL);
    if (lookout->pinned)
        lookout->pages = host.driver->clEnqueueMapBuffer(lookout->queue, lookout->pinned, CL_FALSE,
                                                         CL_MAP_WRITE_INVALIDATE_REGION, 0,
                                                         (size_t)PAGES * PAGE, 0, NULL, NULL, NULL);
}

void lookout_close(struct lookout *lookout)
{
    if (lookout->pages)
        host.driver->clEnqueueUnmapMemObject(lookout->queue, lookout->pinned, lookout->pages, 0,
                                             NULL, NULL);
    if (lookout->pinned)
        host.driver->clReleaseMemObject(lookout->pinned);
}

bool lookout_arm(const struct lookout *lookout, const struct guarded *guarded)
{
    const union layer_table *cl = host.driver;
    cl_int status = CL_SUCCESS;
    for (enum side side = 0; status == CL_SUCCESS && side < SIDES; side++) {
        size_t offset = guarded_offset(guarded, side);
        const uint8_t *pattern = guarded_pattern(guarded, side);
        status = guarded->whole
                     ? cl->clEnqueueWriteBuffer(lookout->queue, guarded->whole, CL_FALSE, offset,
                                                GUARD, pattern, 0, NULL, NULL)
                     : cl->clEnqueueSVMMemcpy(lookout->queue, CL_FALSE, guarded->address + offset,
                                              pattern, GUARD, 0, NULL, NULL);
    }
    return status == CL_SUCCESS;
}

uint64_t lookout_cost(const struct lookout *lookout, size_t sightings)
{
    return lookout->is_native ? 3 * MICROSECOND + sightings * MICROSECOND / 4
                              : 4 * MICROSECOND + sightings * 4 * MICROSECOND;
}

bool lookout_make_room(struct lookout *lookout, size_t sightings)
{
    if (lookout->is_native)
        return true;
    if (sightings && !lookout->pinned)
        pin_pages(lookout);
    return sightings && lookout->pages &&
           lookout->pages_taken - lookout->pages_given + sightings <= PAGES;
}

uint64_t lookout_stride(const struct lookout *lookout)
{
    enum { STEPS = 32, FREE_STEPS = 22 };
    size_t step = (lookout->pages_taken - lookout->pages_given) * STEPS / PAGES;
    return UINT64_C(1) << (LARGER(step, FREE_STEPS) - FREE_STEPS);
}

static void tell_end(const struct look *look)
{
    host.tell(&(struct fact){
        .key = FACT_LOOK_ENDED, .subject = (uintptr_t)look->queue, .aux = look->number});
}

static void look_natively(void *arguments)
{
    const struct look *look = *(const struct look **)arguments;
    for (size_t i = 0; i < look->count; i++) {
        struct guarded *guarded = look->sighting[i].guarded;
        for (enum side side = 0; side < SIDES; side++)
            guarded_judge(guarded, side, guarded->address + guarded_offset(guarded, side),
                          &look->sighting[i].suspects);
    }
    tell_end(look);
}

static cl_int send_native(const struct lookout *lookout, struct look *look, cl_event after)
{
    return host.driver->clEnqueueNativeKernel(lookout->queue, look_natively, &look, sizeof look, 0,
                                              NULL, NULL, !!after, after ? &after : NULL,
                                              &look->event);
}

static cl_int copy_guard(const struct lookout *lookout, const struct sighting *sighting,
                         enum side side, cl_event after, cl_event *event)
{
    const struct guarded *guarded = sighting->guarded;
    size_t offset = guarded_offset(guarded, side);
    uint8_t *to = sighting->copy + (size_t)side * GUARD;
    if (guarded->whole)
        return host.driver->clEnqueueReadBuffer(lookout->queue, guarded->whole, CL_FALSE, offset,
                                                GUARD, to, !!after, after ? &after : NULL, event);
    return host.driver->clEnqueueSVMMemcpy(lookout->queue, CL_FALSE, to, guarded->address + offset,
                                           GUARD, !!after, after ? &after : NULL, event);
}

static uint8_t *last_word(const struct look *look)
{
    return look->sighting[look->count - 1].copy + PAGE - sizeof not_landed;
}

/* An event costs as much as a copy, so only the last has one. */
static cl_int send_copies(struct lookout *lookout, struct look *look, cl_event after)
{
    cl_int status = CL_SUCCESS;
    for (size_t i = 0; i < look->count; i++)
        look->sighting[i].copy = lookout->pages + lookout->pages_taken++ % PAGES * PAGE;
    memcpy(last_word(look), &not_landed, sizeof not_landed);
    for (size_t i = 0; status == CL_SUCCESS && i < SIDES * look->count; i++) {
        bool is_last = i + 1 == SIDES * look->count && !after;
        status = copy_guard(lookout, &look->sighting[i / SIDES], i % SIDES, after,
                            is_last ? &look->event : NULL);
    }
    if (status == CL_SUCCESS && after)
        return host.driver->clEnqueueMarkerWithWaitList(lookout->queue, 0, NULL, &look->event);
    return status;
}

bool lookout_send(struct lookout *lookout, struct look *look)
{
    cl_event after = NULL;
    if (lookout->is_out_of_order &&
        host.driver->clEnqueueMarkerWithWaitList(lookout->queue, 0, NULL, &after) != CL_SUCCESS)
        return false;
    cl_int status =
        lookout->is_native ? send_native(lookout, look, after) : send_copies(lookout, look, after);
    if (after)
        host.driver->clReleaseEvent(after);
    return status == CL_SUCCESS;
}

bool lookout_has_seen(const struct lookout *lookout, const struct look *look)
{
    return !lookout->is_native && !lookout->is_out_of_order && look->event &&
           memcmp(last_word(look), &not_landed, sizeof not_landed) != 0;
}

void lookout_conclude(struct lookout *lookout, struct look *look, bool has_seen)
{
    if (lookout->is_native)
        return;
    for (size_t i = 0; i < look->count; i++) {
        const struct sighting *sighting = &look->sighting[i];
        for (enum side side = 0; has_seen && side < SIDES; side++)
            guarded_judge(sighting->guarded, side, sighting->copy + (size_t)side * GUARD,
                          &sighting->suspects);
        lookout->pages_given += sighting->copy != NULL;
    }
    if (has_seen)
        tell_end(look);
}
