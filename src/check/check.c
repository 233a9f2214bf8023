#include "check/check.h"

#include "model/unfinished.h"

const char *check_name(struct model *model, unsigned type, uint64_t handle)
{
    TEXT(text);
    render_number(&(struct render){&text, &model->process->objects, false}, type, handle);
    return keep_text(&text);
}

static void account(struct finding *finding, struct process *process, const struct open_call *open,
                    const char *heading)
{
    TEXT(commands);
    unfinished_commands(&commands, process, open);
    finding->call = open ? unfinished_call_text(process, &open->call) : NULL;
    if (!commands.size)
        return;
    TEXT(detail);
    text_format(&detail, "%s:\n", heading);
    text_indent(&detail, "  ", commands.data, commands.size);
    finding->detail = keep_text(&detail);
}

/* Returns the finding if it is a new one. */
static struct finding *report_death(struct findings *findings, struct process *process,
                                    const struct open_call *open, const char *how, bool is_mistake)
{
    const char *message =
        keep_format("%s %s %s %s", process_label(process), how, open ? "inside" : "outside",
                    open ? open->call.is->name : "any OpenCL call");
    struct model *model = model_of(process);
    struct finding *cause = !open         ? NULL
                            : open->blame ? open->blame
                                          : errors_cause_of_null(model, open);
    if (is_mistake && (cause || (cause = checker_of(model)->unsafe))) {
        errors_follow(cause);
        cause->aftermath = message;
        return NULL;
    }
    struct finding *finding = findings_get(findings, is_mistake ? "crash" : "ended", process,
                                           open ? open->call.caller : 0, 0);
    if (finding->count++)
        return NULL;
    finding->message = message;
    finding->note = !is_mistake;
    account(finding, process, open,
            open ? "commands not known to have finished" : "kernels not known to have finished");
    if (is_mistake && finding->detail && strstr(finding->detail, "  kernel "))
        finding->fix =
            "a kernel may have gone outside its memory: `oclmux check --races` shows where";
    return finding;
}

void check_death(struct findings *findings, struct process *process, const char *how,
                 bool is_mistake)
{
    struct checker *checker = checker_of(model_of(process));
    if (checker->crash_reported)
        return;
    FOR_EACH_OPEN_CALL (open, process) {
        report_death(findings, process, open, how ? how : "crashed or was killed", is_mistake);
        checker->crash_reported = true;
    }
    /* Outside a call, _exit and exec look just like a crash. */
    struct finding *finding =
        checker->crash_reported
            ? NULL
            : report_death(findings, process, NULL, how ? how : "ended by a signal, _exit or exec",
                           is_mistake && how);
    if (finding)
        finding->error_from = how ? 0 : 129; /* A wrapper script passes on a signal so. */
    checker->crash_reported = true;
}

bool check_hang(struct findings *findings, struct process *process, uint64_t deadline,
                uint64_t patience)
{
    bool any = false;
    FOR_EACH_OPEN_CALL (open, process) {
        if (open->call.start > deadline)
            continue;
        any = checker_of(model_of(process))->crash_reported = true;
        struct finding *finding = findings_get(findings, "hang", process, open->call.caller, 0);
        if (finding->count++)
            continue;
        TEXT(message);
        text_format(&message, "%s has not returned after ", open->call.is->name);
        text_duration(&message, patience);
        finding->message = keep_text(&message);
        account(finding, process, open, "it may be waiting for");
        finding->fix =
            finding->detail
                ? "look in those for an endless loop, a barrier that not all work-items reach, or "
                  "an event that nothing completes"
                : "no unfinished command is known; if the call is only slow, raise --hang";
    }
    return any;
}

static void end_process(struct findings *findings, struct model *model)
{
    struct checker *checker = checker_of(model);
    struct process *process = model->process;
    FOR_EACH (each, &checker->no_device)
        (*each)->count += (*each)->consequences || (*each)->aftermath ||
                          (!checker->got_context &&
                           !(checker->got_device && strstr((*each)->call, "clGetDeviceIDs")));
    if (process->exited && !reader_has_gaps(process))
        lifetimes_end(findings, model);
    VECTOR_FREE(&checker->no_device);
    VECTOR_FREE(&checker->mappings);
    map_free(&checker->by_pointer);
    free(checker);
    model->checker = NULL;
}

static void take_success(struct model *model, const struct open_call *open)
{
    const struct api_call *is = open->call.is;
    if (is->role == ROLE_LIST && is->param[0].type == TYPE_PLATFORM)
        checker_of(model)->got_device = true;
    else if (is->result_type == TYPE_CONTEXT)
        checker_of(model)->got_context = true;
    else if (is->role == ROLE_BUILD && is->param[0].type == TYPE_PROGRAM &&
             open->call.arg[0].number)
        model_thing(model, TYPE_PROGRAM, open->call.arg[0].number)->cause = NULL;
    else
        lifetimes_leave(model, open);
}

void check_event(struct findings *findings, const struct event *event)
{
    struct model *model = model_of(event->process);
    /* With calls missing, nothing can be concluded about lifetimes. */
    if (event->kind == EVENT_ENTER && !event->process->who.partial && !event->process->damaged)
        lifetimes_enter(findings, model, event->open);
    else if (event->kind == EVENT_LEAVE && UNLIKELY(call_failed(&event->open->call)))
        errors_explain(findings, model, event->open);
    else if (event->kind == EVENT_LEAVE && event->open->call.is->role != ROLE_SET_ARG)
        take_success(model, event->open);
    else if (event->kind == EVENT_END)
        end_process(findings, model);
}
