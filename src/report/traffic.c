#include "report/traffic.h"

#include <inttypes.h>

#include "base/keep.h"
#include "model/transfers.h"
#include "report/timing.h"

const char *const direction_names[DIRECTIONS] = {
    [TO_DEVICE] = "host to device",
    [TO_HOST] = "device to host",
    [ON_DEVICE] = "device to device",
    [FILLED] = "filled",
    [MAPPED] = "mapped",
    [ON_HOST] = "host to host",
    [UNKNOWN_DIRECTION] = "copied, direction unknown",
};

static NEVER_INLINE uint32_t add_row(struct traffic *traffic, const struct process *process,
                                     const struct call *call, struct transfer_total row)
{
    row.call = call->is->name;
    row.site = site_of(process, call->caller);
    const uint64_t parts[] = {row.direction, row.buffer, site_hash(&row.site)};
    uint32_t at =
        must_index(&traffic->index, hash_bytes(0, parts, sizeof parts), traffic->all.count);
    if (at == traffic->all.count)
        *MUST_ADD(&traffic->all) = row;
    return at;
}

static uint32_t row_of(struct traffic *traffic, const struct process *process,
                       const struct call *call, const struct transfer *transfer)
{
    uint32_t buffer =
        transfer->memory ? SMALLER(transfer->memory->id.number, BUFFERS_NAMED + 1) : 0;
    uint64_t key = (call->caller << 12 | buffer << 3 | transfer->direction) + 1;
    uint32_t at = map_get(&traffic->by_caller, key);
    if (UNLIKELY(at == MAP_NONE)) {
        at = add_row(traffic, process, call,
                     (struct transfer_total){transfer->direction, .buffer = buffer});
        must(!key || map_put(&traffic->by_caller, key, at));
    }
    return at;
}

/* Of a copy, the target. */
static const struct model_object *memory_of(struct model *model, const struct open_call *open)
{
    int last = -1;
    FOR_EACH_PARAM (i, open->layout->handles)
        if (open->call.is->param[i].type == TYPE_MEM)
            last = i;
    return model_at(model, &open->call, TYPE_MEM, last);
}

struct transfer traffic_take(struct traffic *traffic, struct model *model,
                             const struct open_call *open, bool waited_for_kernel)
{
    const struct call *call = &open->call;
    struct transfer transfer = {.direction = TO_DEVICE};
    if (call->is->role == ROLE_CREATE) {
        transfer.memory = model_get(model, TYPE_MEM, call->result);
        transfer.bytes = transfer.memory->memory.size;
    } else {
        transfer =
            (struct transfer){0, transfer_direction(model, open), transfer_bytes(model, open),
                              memory_of(model, open), call_number_at(call, open->layout->blocking)};
    }
    transfer.row = row_of(traffic, model->process, call, &transfer);
    struct direction_total *direction = &traffic->directions[transfer.direction];
    struct transfer_total *row = &traffic->all.item[transfer.row];
    direction->count++;
    direction->bytes += transfer.bytes;
    row->count++;
    row->bytes += transfer.bytes;
    if (!waited_for_kernel)
        histogram_add(&row->calls, call->end - call->start);
    if (transfer.is_blocking) {
        direction->blocking_bytes += transfer.bytes;
        direction->blocking_ns += call->end - call->start;
    }
    return transfer;
}

void traffic_take_time(struct traffic *traffic, uint32_t row, const struct span *span)
{
    traffic->directions[span->direction].timed_bytes += span->bytes;
    traffic->directions[span->direction].timed_ns += span->end - span->start;
    histogram_add(&traffic->all.item[row].device, span->end - span->start);
}

const struct histogram *transfer_times(const struct transfer_total *transfer)
{
    return transfer->device.count ? &transfer->device : &transfer->calls;
}

uint64_t transfer_time(const struct transfer_total *transfer)
{
    const struct histogram *times = transfer_times(transfer);
    return share_of(transfer->count, times->count, times->total);
}

const char *transfer_buffer_text(const struct transfer_total *transfer)
{
    if (!transfer->buffer)
        return "shared memory";
    return transfer->buffer > BUFFERS_NAMED ? "later buffers"
                                            : keep_format("mem#%" PRIu32, transfer->buffer);
}

uint64_t direction_bandwidth(const struct direction_total *direction)
{
    return direction->timed_ns
               ? share_of(direction->timed_bytes, direction->timed_ns, SECOND)
               : share_of(direction->blocking_bytes, direction->blocking_ns, SECOND);
}

ORDER(transfer_order, transfer_total, 2 * COMPARE(b->bytes, a->bytes) + COMPARE(b->count, a->count))

void traffic_settle(struct traffic *traffic)
{
    VECTOR_SORT(&traffic->all, transfer_order);
}

void traffic_free(struct traffic *traffic)
{
    FOR_EACH (row, &traffic->all) {
        histogram_free(&row->device);
        histogram_free(&row->calls);
    }
    VECTOR_FREE(&traffic->all);
    map_free(&traffic->index);
    map_free(&traffic->by_caller);
}
