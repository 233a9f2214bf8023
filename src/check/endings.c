#include "check/endings.h"

#include "check/errors.h"
#include "model/unfinished.h"

/* A wrapper script passes on a death by a signal as a status from here up. */
enum { FIRST_SIGNAL_STATUS = 129 };

/* Returns whether a kernel is among the unfinished commands. */
static bool account(struct finding *finding, struct model *model, const struct open_call *open,
                    const char *heading)
{
    TEXT(commands);
    bool has_kernel = unfinished_commands(&commands, model, open);
    finding->call = open ? process_call_text(model->process, &open->call) : NULL;
    if (!commands.size)
        return false;
    TEXT(detail);
    text_format(&detail, "%s:\n", heading);
    text_indent(&detail, "  ", commands.data, commands.size);
    finding->detail = keep_text(&detail);
    return has_kernel;
}

static const char *whereabouts(const struct open_call *open)
{
    if (!open)
        return "outside any OpenCL call";
    return keep_format("%s %s", open->in_callback ? "in its own callback from" : "inside",
                       open->call.is->name);
}

static struct finding *cause_of_crash(struct checker *checker, const struct open_call *open)
{
    struct finding *cause = open ? *checker_blame(checker, open) : NULL;
    if (open && !cause)
        cause = errors_cause_of_null(checker, open);
    return cause ? cause : checker->unsafe;
}

/* In these calls the host only waits, or hands a command over. */
static bool is_kernels_crash(const struct open_call *open, const char *how)
{
    return open && !open->in_callback && api_has_role(open->call.is, ROLES_WAITING | ROLES_WORK) &&
           (strstr(how, "SIGSEGV") || strstr(how, "SIGBUS"));
}

static const char *while_text(const struct checker *checker)
{
    const struct suspects running = progress_running(&checker->progress);
    return running.count ? keep_format(", while %s was running", suspects_text(&running)) : "";
}

/* Returns the finding if it is a new one. */
static struct finding *report_death(struct checker *checker, const struct open_call *open,
                                    const char *how, bool is_mistake)
{
    const struct process *process = checker->model->process;
    const char *message = keep_format("%s %s %s", process_label(process), how, whereabouts(open));
    const struct suspects running = progress_running(&checker->progress);
    struct finding *cause = is_mistake ? cause_of_crash(checker, open) : NULL;
    if (!cause && running.count && is_kernels_crash(open, how))
        cause = progress_blame(checker->findings, process, &running);
    if (cause) {
        errors_follow(cause);
        cause->aftermath = message;
        return NULL;
    }
    struct finding *finding =
        findings_get(checker->findings, is_mistake ? FINDING_CRASH : FINDING_ENDED, process,
                     open ? open->call.caller : 0, 0);
    if (finding->count++)
        return NULL;
    finding->message = keep_format("%s%s", message, while_text(checker));
    finding->note = !is_mistake;
    bool has_kernel = account(finding, checker->model, open,
                              open ? "commands not known to have finished"
                                   : "kernels not known to have finished");
    if (is_mistake && has_kernel)
        finding->fix =
            "a kernel may have gone outside its memory: `oclmux check --races` shows where";
    return finding;
}

void endings_death(struct checker *checker, const char *how, bool is_mistake)
{
    if (checker->end_reported)
        return;
    checker->end_reported = true;
    bool in_call = false;
    FOR_EACH_OPEN_CALL (open, checker->model->process) {
        report_death(checker, open, how ? how : "crashed or was killed", is_mistake);
        in_call = true;
    }
    if (in_call)
        return;
    if (how) {
        report_death(checker, NULL, how, is_mistake);
        return;
    }
    /* Outside a call, _exit and exec look just like a crash. */
    struct finding *finding =
        report_death(checker, NULL, "ended by a signal, _exit or exec", false);
    if (finding)
        finding->error_from = FIRST_SIGNAL_STATUS;
}

static void report_hang(struct checker *checker, const struct open_call *open, uint64_t patience)
{
    struct finding *finding = findings_get(checker->findings, FINDING_HANG, checker->model->process,
                                           open->call.caller, 0);
    if (finding->count++)
        return;
    TEXT(message);
    text_format(&message, "%s has not returned after ", open->call.is->name);
    text_duration(&message, patience);
    text_str(&message, while_text(checker));
    finding->message = keep_text(&message);
    account(finding, checker->model, open, "it may be waiting for");
    finding->fix =
        finding->detail
            ? "look in those for an endless loop, a barrier that not all work-items reach, or "
              "an event that nothing completes"
            : "no unfinished command is known; if the call is only slow, raise --hang";
}

bool endings_hang(struct checker *checker, uint64_t deadline, uint64_t patience)
{
    bool any = false;
    FOR_EACH_OPEN_CALL (open, checker->model->process)
        if (!open->in_callback && open->resumed <= deadline) {
            report_hang(checker, open, patience);
            any = true;
        }
    checker->end_reported |= any;
    return any;
}
