#include "check/lent_memory.h"

static void report_source(struct checker *checker, const struct event *event)
{
    const struct process *process = checker->model->process;
    struct finding *finding =
        findings_get(checker->findings, FINDING_HOST_MEMORY, process, event->fact.subject, 0);
    if (finding->count++)
        return;
    finding->message = "the source of a non-blocking write was changed or freed before the program "
                       "had waited for it";
    if (event->open)
        finding->detail =
            keep_format("that happened before %s, called by %s\n", event->open->call.is->name,
                        site_text_at(process, event->open->call.caller));
    finding->fix = "make the write blocking, or leave its source alone until you have waited for "
                   "its event or its queue";
}

/* A driver may change the host's copy whenever it likes once a kernel has written the buffer, and
 * until a transfer has ended; but not while the buffer is idle. */
static void report_host_pointer(struct checker *checker, const struct event *event)
{
    struct model *model = checker->model;
    const struct model_object *root = model_find(model, TYPE_MEM, event->fact.subject);
    if (!root || !event->open || process_has_gaps(model->process) || hazards_are_in_doubt(model))
        return;
    const struct object_marks *marks = checker_marks(checker, root);
    bool was_idle = event->fact.aux;
    if (root->memory.mappings || (!was_idle && (marks->is_kernels_output || marks->is_in_transfer)))
        return;
    struct finding *finding = findings_get(checker->findings, FINDING_HOST_MEMORY, model->process,
                                           event->open->call.caller, root->life.created_by);
    if (finding->count++)
        return;
    finding->message =
        keep_format("the host has changed the memory of %s, a CL_MEM_USE_HOST_PTR buffer, without "
                    "mapping it",
                    model_name(model, root));
    finding->call = process_call_text(model->process, &event->open->call);
    finding->detail =
        keep_format("created by %s\n", site_text_at(model->process, root->life.created_by));
    finding->fix =
        "change it between clEnqueueMapBuffer and clEnqueueUnmapMemObject, or follow the "
        "change with clEnqueueWriteBuffer: a GPU works on its own copy";
}

void lent_memory_take_fact(struct checker *checker, const struct event *event)
{
    if (event->fact.key == FACT_SOURCE_CHANGED)
        report_source(checker, event);
    else
        report_host_pointer(checker, event);
}

void lent_memory_take_command(struct checker *checker)
{
    const struct order *order = &checker->model->order;
    FOR_EACH (access, &checker->hazards.accesses) {
        const struct model_object *root = access_root(access);
        if (LIKELY(!(root->memory.flags & CL_MEM_USE_HOST_PTR)))
            continue;
        struct object_marks *marks = checker_marks(checker, root);
        if (access->argument == NOT_AN_ARGUMENT) {
            marks->is_in_transfer = true;
            history_join(&marks->transfers, &order->until_latest);
            continue;
        }
        /* The memory was looked at just now, so a change from here on is a new one. */
        marks->is_kernels_output |= access->may_write;
        if (history_covers(&order->complete, &marks->transfers) && !root->memory.mappings)
            marks->is_in_transfer = false;
    }
}
