#include "model/transfers.h"

uint64_t transfer_bytes(struct model *model, const struct open_call *open)
{
    const struct call *call = &open->call;
    int region = open->layout->region;
    if (open->layout->size >= 0 || region < 0)
        return call_number_at(call, open->layout->size);
    uint64_t element = 1;
    FOR_EACH_PARAM (i, open->layout->handles) {
        if (call->is->param[i].type != TYPE_MEM)
            continue;
        uint64_t size =
            object_fact_number(model_at(model, call, TYPE_MEM, i), CL_IMAGE_ELEMENT_SIZE, 0);
        element = LARGER(element, size);
    }
    return element * call_item(call, region, 0) * call_item(call, region, 1) *
           call_item(call, region, 2);
}

static const struct allocation *live_allocation(const struct model *model, uint64_t address)
{
    const struct allocation *allocation =
        model->allocations.tree ? allocations_find(&model->allocations, address) : NULL;
    return allocation && !allocation->frees ? allocation : NULL;
}

static enum direction direction_between(const struct model *model, uint64_t from, uint64_t to)
{
    const struct allocation *source = live_allocation(model, from);
    const struct allocation *target = live_allocation(model, to);
    bool may_miss_one = process_skips_calls(model->process) || model->unseen.maker[TYPE_POINTER];
    if ((!source || !target) && may_miss_one)
        return UNKNOWN_DIRECTION;
    bool to_device = target && target->home != HOME_HOST;
    if (source && source->home != HOME_HOST)
        return to_device ? ON_DEVICE : TO_HOST;
    return to_device ? TO_DEVICE : ON_HOST;
}

/* The host's side of a buffer's read or write may be unified memory on the device. */
static bool stays_on_device(const struct model *model, const struct open_call *open)
{
    const struct allocation *other =
        live_allocation(model, call_number_at(&open->call, open->layout->ptr));
    return other && other->home == HOME_DEVICE;
}

enum direction transfer_direction(const struct model *model, const struct open_call *open)
{
    const struct call *call = &open->call;
    switch (call->is->role) {
    case ROLE_WRITE:
        return stays_on_device(model, open) ? ON_DEVICE : TO_DEVICE;
    case ROLE_READ:
        return stays_on_device(model, open) ? ON_DEVICE : TO_HOST;
    case ROLE_FILL:
        return FILLED;
    case ROLE_MAP:
        return MAPPED;
    case ROLE_COPY:
        if (!call_has(call, PARAM(src_ptr)))
            return ON_DEVICE;
        return direction_between(model, call_number(call, PARAM(src_ptr)),
                                 call_number(call, PARAM(dst_ptr)));
    default:
        return UNKNOWN_DIRECTION;
    }
}
