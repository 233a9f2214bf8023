#include "check/progress.h"

#include "base/must.h"

/* The place of one that has nothing on its way is used again. */
static struct queue_progress *queue_at(struct progress *progress, uint64_t handle)
{
    struct queue_progress *idle = NULL;
    FOR_EACH (queue, &progress->queues) {
        if (queue->queue == handle)
            return queue;
        if (!queue->looks.count)
            idle = queue;
    }
    idle = idle ? idle : MUST_ADD(&progress->queues);
    idle->queue = handle;
    return idle;
}

static void end_up_to(struct queue_progress *queue, uint64_t look)
{
    while (queue->ended < queue->looks.count && queue->looks.item[queue->ended].look <= look)
        queue->ended++;
    if (!queue->ended || queue->ended < queue->looks.count / 2)
        return;
    queue->looks.count -= queue->ended;
    memmove(queue->looks.item, queue->looks.item + queue->ended,
            queue->looks.count * sizeof *queue->looks.item);
    queue->ended = 0;
}

struct suspects progress_running(const struct progress *progress)
{
    struct suspects all = {0};
    FOR_EACH (queue, &progress->queues) {
        if (queue->ended == queue->looks.count)
            continue;
        const struct suspects *oldest = &queue->looks.item[queue->ended].launches;
        all.is_incomplete |= oldest->is_incomplete || all.count + oldest->count > SUSPECTS_LIMIT;
        for (size_t i = 0; i < oldest->count && all.count < SUSPECTS_LIMIT; i++)
            all.suspect[all.count++] = oldest->suspect[i];
    }
    return all;
}

void progress_describe_fault(struct finding *finding, const char *launch, const char *list)
{
    finding->message = keep_format("%s faults, most likely far outside its memory", launch);
    finding->fix = keep_format(
        "check its indexes; `oclmux compare --against oclgrind -k %s -- CMD` shows the line", list);
}

struct finding *progress_blame(struct findings *findings, const struct process *process,
                               const struct suspects *launches)
{
    const struct suspect *first = launches->suspect;
    struct finding *finding = findings_get(findings, FINDING_KERNEL_FAULT, process,
                                           first->is.caller, hash_string(0, first->kernel));
    if (finding->count++)
        return finding;
    progress_describe_fault(finding, suspects_text(launches), suspects_list(launches));
    finding->detail =
        keep_format("all earlier launches on its queue had ended\n%s", suspects_advice(launches));
    finding->yields_up_to = first->is.last;
    return finding;
}

struct finding *progress_fault(struct progress *progress, struct findings *findings,
                               const struct process *process)
{
    if (progress->fault || !progress->has_failed)
        return progress->fault;
    const struct suspects running = progress_running(progress);
    if (running.count)
        progress->fault = progress_blame(findings, process, &running);
    return progress->fault;
}

void progress_take_fact(struct progress *progress, const struct process *process,
                        const struct fact *fact)
{
    struct queue_progress *queue = queue_at(progress, fact->subject);
    if (fact->key == FACT_LOOK) {
        *MUST_ADD(&queue->looks) =
            (struct awaited_look){fact->aux, suspects_read(process, fact, 0)};
    } else if (fact->key == FACT_LOOK_ENDED) {
        end_up_to(queue, fact->aux);
    } else {
        progress->has_failed = true;
    }
}

void progress_free(struct progress *progress)
{
    FOR_EACH (queue, &progress->queues)
        VECTOR_FREE(&queue->looks);
    VECTOR_FREE(&progress->queues);
}
