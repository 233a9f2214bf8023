#include "layers/capture/deferred.h"

#include "layers/capture/books.h"
#include "layers/capture/file.h"
#include "layers/capture/proxies.h"
#include "layers/capture/snapshot.h"
#include "layers/capture/store.h"
#include "layers/capture/write.h"
#include "layers/module/patience.h"

/* The search for launches that have ended stops after LOOKS that have not. */
enum { BACKLOG_BYTES = 1 << 30, BACKLOG_COUNT = 1 << 14, LOOKS = 64 };

struct deferred {
    struct deferred *next;
    struct plan *plan;
    uint8_t *copies; /* before, and then after */
    size_t size;     /* of each */
    cl_event end;    /* of all that uses the copies; NULL if nothing does */
};

static struct deferred *first, *last;
static atomic_size_t count;
static size_t bytes;

static void push(struct deferred *deferred)
{
    books_open();
    deferred->next = NULL;
    *(first ? &last->next : &first) = deferred;
    last = deferred;
    books_close();
}

/* The one after `before`, or the first. Only the holder of the baton takes any out. */
static struct deferred *after(const struct deferred *before)
{
    books_open();
    struct deferred *deferred = before ? before->next : first;
    books_close();
    return deferred;
}

static void take_out(struct deferred *before, const struct deferred *deferred)
{
    books_open();
    *(before ? &before->next : &first) = deferred->next;
    if (last == deferred)
        last = before;
    books_close();
}

/* Takes over the plan. NULL if there is no memory. */
static struct deferred *make(struct plan *plan)
{
    struct deferred *deferred = malloc(sizeof *deferred);
    if (!deferred) {
        capture_file_stop(ENOMEM);
        capture_file_miss();
        plan_free(plan);
        return NULL;
    }
    *deferred = (struct deferred){.plan = plan};
    count++;
    return deferred;
}

void deferred_add_gap(struct plan *plan)
{
    struct deferred *deferred = make(plan);
    if (deferred)
        push(deferred);
}

bool deferred_any(void)
{
    return count;
}

/* Each command waits for the one before, so that the last one's end is that of all. A marker would
 * not do: PoCL's also wait for whatever else an out-of-order queue holds. */
static struct wait_list follow(struct deferred *deferred, cl_event event)
{
    if (deferred->end)
        host.driver->clReleaseEvent(deferred->end);
    deferred->end = event;
    return (struct wait_list){1, &deferred->end};
}

/* Returns what the next command has to wait for. */
static struct wait_list read_regions(const struct launch_call *call, struct deferred *deferred,
                                     uint8_t *to, struct wait_list waits)
{
    struct plan *plan = deferred->plan;
    holds_t holds = patience_holds(call->queue->handle, waits);
    for (size_t i = 0; i < plan->places.count && !plan->launch.gap; i++) {
        const struct captured_region *region = &plan->launch.regions.item[i];
        cl_event event = place_read(call->queue, &plan->places.item[i], region, 0,
                                    (size_t)region->size, to, waits);
        if (!event) {
            plan_mark_region(plan, GAP_UNREADABLE, i);
            break;
        }
        patience_note_event(event, holds);
        waits = follow(deferred, event);
        to += region->size;
    }
    return waits;
}

static bool make_room(struct deferred *deferred)
{
    uint64_t size = 0;
    FOR_EACH (region, &deferred->plan->launch.regions)
        size += region->size;
    if (count >= BACKLOG_COUNT || bytes + 2 * size > BACKLOG_BYTES) {
        plan_mark(deferred->plan, GAP_BACKLOG, CAPTURED_NO_ARGUMENT);
        return false;
    }
    deferred->copies = malloc(2 * (size_t)size + 1);
    if (!deferred->copies) {
        plan_mark(deferred->plan, GAP_NO_MEMORY, CAPTURED_NO_ARGUMENT);
        return false;
    }
    deferred->size = (size_t)size;
    bytes += 2 * deferred->size;
    return true;
}

/* The program gets the last read's event, so that what follows the launch also follows that. */
static struct sent send_between_reads(struct baton *baton, const union layer_table *next,
                                      const struct launch_call *call, struct deferred *deferred)
{
    cl_event *theirs = command_event_place(call->id, call->word);
    const struct wait_list waits = command_waits(call->id, call->word);
    command_set_waits(call->id, call->word, read_regions(call, deferred, deferred->copies, waits));
    const struct sent sent = baton_send(baton, next, call->id, call->word, true);
    if (!sent.event) {
        deferred->plan->launch.outcome = OUTCOME_REFUSED;
        deferred->plan->launch.status = sent.status;
        return sent;
    }
    host.driver->clRetainEvent(sent.event);
    read_regions(call, deferred, deferred->copies + deferred->size, follow(deferred, sent.event));
    if (theirs && deferred->end != sent.event &&
        host.driver->clRetainEvent(deferred->end) == CL_SUCCESS) {
        proxies_add(deferred->end, *theirs);
        *theirs = deferred->end;
    }
    return sent;
}

struct sent deferred_send(struct baton *baton, const union layer_table *next,
                          const struct launch_call *call, struct plan *plan)
{
    struct deferred *deferred = make(plan);
    const struct sent sent = deferred && make_room(deferred)
                                 ? send_between_reads(baton, next, call, deferred)
                                 : baton_send(baton, next, call->id, call->word, false);
    if (deferred)
        push(deferred);
    capture_file_note_waiting(count);
    return sent;
}

static void store(struct deferred *deferred)
{
    struct plan *plan = deferred->plan;
    unsigned file = store_prepare();
    if (!file) {
        capture_file_miss();
        return;
    }
    snapshot_take_copy(plan, deferred->copies, BEFORE_LAUNCH);
    if (!plan_write(plan, file))
        return;
    if (plan->launch.outcome != OUTCOME_REFUSED && !plan->launch.gap) {
        plan->launch.outcome = OUTCOME_DONE;
        snapshot_take_copy(plan, deferred->copies + deferred->size, AFTER_LAUNCH);
    }
    write_outcome(&plan->launch);
}

static void retire(struct deferred *deferred)
{
    store(deferred);
    plan_free(deferred->plan);
    bytes -= 2 * deferred->size;
    free(deferred);
    capture_file_note_waiting(--count);
}

void deferred_store(void)
{
    KEEP_ERRNO;
    struct deferred *before = NULL;
    size_t looks = LOOKS;
    for (struct deferred *deferred; count && looks && (deferred = after(before));) {
        cl_int status = deferred->end ? patience_status(deferred->end) : CL_COMPLETE;
        if (!api_has_ended(status)) {
            before = deferred;
            looks--;
            continue;
        }
        take_out(before, deferred);
        uint8_t *copies = deferred->copies;
        if (deferred->end)
            host.driver->clReleaseEvent(deferred->end);
        if (status != CL_COMPLETE)
            plan_mark(deferred->plan, GAP_NEVER_STARTED, CAPTURED_NO_ARGUMENT);
        retire(deferred);
        free(copies);
    }
}

void deferred_give_up(void)
{
    for (struct deferred *deferred; (deferred = after(NULL));) {
        take_out(NULL, deferred);
        plan_mark(deferred->plan, GAP_NEVER_STARTED, CAPTURED_NO_ARGUMENT);
        retire(deferred);
    }
}

void deferred_forget(void)
{
    first = NULL;
    count = 0;
    bytes = 0;
}
