#include "check/hazards.h"

#include <inttypes.h>

#include "format/launch_list.h"

/* Of one buffer. Older ones are forgotten. */
enum { PENDING_LIMIT = 256 };
enum { DOUBTS_LIMIT = 1024 };

/* "clEnqueueWriteBuffer" or "blur:17". */
static const char *command_text(const struct pending *is)
{
    if (!is->is)
        return "the host";
    return is->kernel ? launch_name(is->kernel, is->launch) : is->is->name;
}

/* "blur:17 gets mem#3 as argument 0". */
static const char *deed_text(const struct model *model, const struct pending *is)
{
    const struct access *access = &is->access;
    const char *bytes = access_bytes_text(model, access);
    if (access->argument != NOT_AN_ARGUMENT)
        return keep_format("%s gets %s as argument %d", command_text(is), bytes, access->argument);
    const char *verb = access->may_write ? "writes" : "reads";
    return keep_format("%s %s %s%s", command_text(is), is->is->role == ROLE_MAP ? "maps" : verb,
                       access->is_exact ? "" : "part of ", bytes);
}

static const char *doubt_of(const struct model *model)
{
    const char *unseen = model->unseen.maker[TYPE_EVENT];
    return unseen ? keep_format("an unseen call of %s", unseen) : model->order.doubt;
}

bool hazards_are_in_doubt(const struct model *model)
{
    return model->unseen.maker[TYPE_EVENT] || model->order.doubt;
}

static const char *unless_text(const struct model *model)
{
    return hazards_are_in_doubt(model) ? keep_format(", unless by %s", doubt_of(model)) : "";
}

/* Returns the finding if it is new and needs its words. */
static struct finding *accuse(struct hazards *hazards, enum finding_kind kind,
                              const struct open_call *open, const struct pending *by,
                              uint64_t other_caller, bool is_certain)
{
    struct process *process = hazards->model->process;
    const struct site other = site_of(process, other_caller);
    const uint64_t parts[] = {(uintptr_t)by->kernel, (uint64_t)by->access.argument, other.offset,
                              is_certain};
    struct finding *finding = findings_get(hazards->findings, kind, process, by->caller,
                                           hash_bytes(0, parts, sizeof parts));
    if (finding->count++)
        return NULL;
    finding->note = !is_certain;
    finding->call = open ? process_call_text(process, &open->call) : NULL;
    return finding;
}

/* False if nothing more can be learnt of the bytes that it uses. */
static bool party_of(const struct hazards *hazards, const struct pending *is, struct party *party)
{
    const struct access *access = &is->access;
    *party = (struct party){command_text(is), 0, (size_t)access->argument, access->bytes.start,
                            access->may_write};
    if (access->argument == NOT_AN_ARGUMENT)
        return access->is_exact;
    if (is->kernel)
        party->launch = launch_key_if_likely(
            &hazards->doubts->keys, hazards->model->process->who.pid, is->kernel, is->launch);
    return party->launch;
}

/* For a note that has its detail: adds the reservation, which a second run may remove. */
static void doubt(struct hazards *hazards, struct finding *finding, const struct pending *one,
                  const struct pending *other, const char *reservation)
{
    struct doubt doubt = {finding, finding->detail,
                          byte_range_common(one->access.bytes, other->access.bytes)};
    finding->detail = keep_format("%sthat is harmless only if %s\n", finding->detail, reservation);
    if (!hazards_are_in_doubt(hazards->model) && hazards->doubts->all.count < DOUBTS_LIMIT &&
        party_of(hazards, one, &doubt.party[0]) && party_of(hazards, other, &doubt.party[1]))
        *MUST_ADD(&hazards->doubts->all) = doubt;
}

/* Whether `sure` leaves `other` no byte that it could use in safety. */
static bool leaves_no_room(const struct access *sure, const struct access *other)
{
    return sure->is_exact && (other->is_exact || access_covers(sure, other)) &&
           (sure->must_write || other->must_write);
}

static NEVER_INLINE void report_unordered(struct hazards *hazards, const struct open_call *open,
                                          const struct pending *earlier,
                                          const struct pending *later)
{
    const struct model *model = hazards->model;
    bool do_clash = leaves_no_room(&earlier->access, &later->access) ||
                    leaves_no_room(&later->access, &earlier->access);
    struct finding *finding = accuse(hazards, FINDING_UNORDERED, open, later, earlier->caller,
                                     do_clash && !hazards_are_in_doubt(model));
    if (!finding)
        return;
    finding->message = keep_format("%s, and nothing orders it after %s%s", deed_text(model, later),
                                   command_text(earlier), unless_text(model));
    finding->detail =
        keep_format("%s on queue#%" PRIu32 ", enqueued by %s\n", deed_text(model, earlier),
                    earlier->queue, site_text_at(model->process, earlier->caller));
    if (!do_clash)
        doubt(hazards, finding, earlier, later, "neither writes a byte that the other uses");
    finding->fix = keep_format(
        "ask %s for its event and put that in this call's wait list, or %s", earlier->is->name,
        earlier->queue == later->queue
            ? "enqueue a barrier between them: the queue is out of order"
            : keep_format("call clFinish on queue#%" PRIu32 " first; clFlush does not wait",
                          earlier->queue));
}

/* Whether whatever is unordered with `earlier` from now on is so with `later` too, and no less of a
 * mistake. */
static bool supersedes(const struct access *later, const struct access *earlier)
{
    return access_covers(later, earlier) && later->may_write >= earlier->may_write &&
           later->must_write >= earlier->must_write && later->is_exact >= earlier->is_exact;
}

static void meet_pending(struct hazards *hazards, const struct open_call *open,
                         const struct pending *new)
{
    const struct order *order = &hazards->model->order;
    const struct model_object *root = access_root(&new->access);
    pendings_t *list = MUST_AT(&hazards->by_root, root->id.index);
    size_t kept = 0;
    FOR_EACH (old, list) {
        const struct model_object *memory = old->access.memory;
        if (memory->generation != old->generation || memory->memory.root != root ||
            memory->memory.root_generation != root->generation ||
            history_has(&order->complete, old->command))
            continue;
        bool is_ordered = history_has(&order->until_latest, old->command);
        if (!is_ordered && accesses_clash(&old->access, &new->access))
            report_unordered(hazards, open, old, new);
        if (!is_ordered || !supersedes(&new->access, &old->access))
            list->item[kept++] = *old;
    }
    list->count = kept;
    if (kept == PENDING_LIMIT) {
        list->count /= 2;
        memmove(list->item, list->item + list->count, list->count * sizeof *new);
    }
    *MUST_ADD(list) = *new;
}

static NEVER_INLINE void meet_mappings(struct hazards *hazards, const struct open_call *open,
                                       const struct pending *launch)
{
    const struct model *model = hazards->model;
    FOR_EACH (mapping, &model->mappings.list) {
        const struct access host = access_of_mapping(model, mapping);
        if (!host.memory || access_root(&host) != access_root(&launch->access))
            continue;
        bool is_certain = (mapping->writes || launch->access.must_write) &&
                          (!access_is_shared(&host) || access_covers(&host, &launch->access));
        struct finding *finding =
            accesses_clash(&host, &launch->access)
                ? accuse(hazards, FINDING_MAPPED, open, launch, mapping->caller, is_certain)
                : NULL;
        if (!finding)
            continue;
        finding->message = keep_format("%s while it is mapped for %s", deed_text(model, launch),
                                       mapping->writes ? "writing" : "reading");
        finding->detail = keep_format("%s, mapped by %s\n", access_bytes_text(model, &host),
                                      site_text_at(model->process, mapping->caller));
        if (!is_certain)
            doubt(hazards, finding, launch, &(struct pending){host},
                  mapping->writes ? "the kernel keeps to other bytes"
                                  : "the kernel does not write it");
        finding->fix =
            keep_format("enqueue %s before the launch: until then, the host and the device may "
                        "each have their own copy",
                        access_is_shared(&host) ? "clEnqueueSVMUnmap" : "clEnqueueUnmapMemObject");
    }
}

static void note_read(struct hazards *hazards, const struct pending *read)
{
    size_t kept = 0;
    FOR_EACH (old, &hazards->reads)
        if (!history_has(&hazards->model->order.complete, old->command) &&
            (old->caller != read->caller || old->command.chain != read->command.chain))
            hazards->reads.item[kept++] = *old;
    hazards->reads.count = kept;
    *MUST_ADD(&hazards->reads) = *read;
}

static uint64_t count_launch(struct hazards *hazards, const char *kernel)
{
    size_t at = must_index(&hazards->kernel_index, (uintptr_t)kernel, hazards->launches.count);
    return ++*MUST_AT(&hazards->launches, at);
}

static uint64_t key_launch(const struct hazards *hazards, const struct open_call *open,
                           const char *kernel, uint64_t number)
{
    struct launch_keys *keys = &hazards->doubts->keys;
    int pid = hazards->model->process->who.pid;
    if (!keys->captured)
        return 0;
    launch_keys_note(keys, pid, kernel, open->thread);
    return launch_key_if_likely(keys, pid, kernel, number);
}

void hazards_take(struct hazards *hazards, const struct open_call *open)
{
    struct model *model = hazards->model;
    const struct call *call = &open->call;
    const char *kernel =
        open->layout->kernel < 0 ? NULL : process_kernel_name(model->process, open);
    uint64_t launch = kernel && !(call->tag & TAG_INJECTED) ? count_launch(hazards, kernel) : 0;
    hazards->launch_key = launch ? key_launch(hazards, open, kernel, launch) : 0;
    const struct model_object *queue = model_at(model, call, TYPE_QUEUE, open->layout->queue);
    hazards->accesses.count = 0;
    if (call_failed(call) || !queue)
        return;
    accesses_find(model, open, &hazards->accesses);
    FOR_EACH (access, &hazards->accesses) {
        const struct pending new = {*access,
                                    access->memory->generation,
                                    model->order.latest,
                                    call->is,
                                    kernel,
                                    launch,
                                    call->caller,
                                    queue->id.number};
        if (call->is->role == ROLE_READ)
            note_read(hazards, &new);
        if (order_latest_is_held(&model->order))
            continue;
        meet_pending(hazards, open, &new);
        if (UNLIKELY(access_root(access)->memory.mappings) && access->argument != NOT_AN_ARGUMENT)
            meet_mappings(hazards, open, &new);
    }
}

void hazards_end(struct hazards *hazards)
{
    const struct model *model = hazards->model;
    FOR_EACH (read, &hazards->reads) {
        struct finding *finding = history_has(&model->order.complete, read->command)
                                      ? NULL
                                      : accuse(hazards, FINDING_NEVER_AWAITED, NULL, read, 0,
                                               !hazards_are_in_doubt(model));
        if (!finding)
            continue;
        finding->message =
            keep_format("a non-blocking %s on queue#%" PRIu32 " was never waited for%s",
                        read->is->name, read->queue, unless_text(model));
        finding->fix = "make it blocking, or wait for its event or its queue before using or "
                       "freeing the memory that it fills";
    }
}

void hazards_free(struct hazards *hazards)
{
    FOR_EACH (list, &hazards->by_root)
        VECTOR_FREE(list);
    VECTOR_FREE(&hazards->by_root);
    VECTOR_FREE(&hazards->reads);
    map_free(&hazards->kernel_index);
    VECTOR_FREE(&hazards->launches);
    VECTOR_FREE(&hazards->accesses);
}
