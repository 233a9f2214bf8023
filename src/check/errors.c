#include "check/errors.h"

#include "check/builds.h"
#include "check/rules.h"
#include "format/render.h"
#include "model/unfinished.h"

/* Programs ask for what they may not get, to learn what a driver can do. */
static bool is_probe(const struct call *call)
{
    return call->is->role == ROLE_QUERY &&
           (call->status == CL_INVALID_VALUE || call->status == CL_INVALID_OPERATION ||
            call->status == CL_KERNEL_ARG_INFO_NOT_AVAILABLE ||
            call_number(call, PARAM(param)) == CL_QUEUE_SIZE);
}

/* Platforms and devices are not created. */
static bool is_bad_handle(struct model *model, unsigned type, uint64_t handle)
{
    const struct model_object *object = model_get(model, type, handle);
    return !object || (type != TYPE_PLATFORM && type != TYPE_DEVICE && !object->life.creator &&
                       model_sees_all(model, type));
}

/* The parameter that the error is about, if it is NULL or was never created; otherwise -1. */
static int bad_handle(struct model *model, const struct open_call *open)
{
    const struct call *call = &open->call;
    FOR_EACH_PARAM (i, open->layout->handles) {
        unsigned type = call->is->param[i].type;
        if (call->status != api_handle_error(type) &&
            !(type == TYPE_EVENT && call->status == CL_INVALID_EVENT_WAIT_LIST))
            continue;
        for (size_t k = 0; k < call_length(call, i); k++)
            if (is_bad_handle(model, type, call_item(call, i, k)))
                return i;
    }
    return -1;
}

/* What drivers answer once their device has failed. NVIDIA also has numbers of its own. */
static bool may_follow_fault(cl_int status)
{
    enum { LAST_STANDARD_ERROR = -2000 };
    return status == CL_OUT_OF_RESOURCES || status == CL_INVALID_COMMAND_QUEUE ||
           status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST ||
           status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_MAP_FAILURE ||
           status == CL_DEVICE_NOT_AVAILABLE || status < LAST_STANDARD_ERROR;
}

static struct finding *earlier_cause(struct checker *checker, const struct open_call *open)
{
    const struct call *call = &open->call;
    struct model *model = checker->model;
    struct finding *fault = progress_fault(&checker->progress, checker->findings, model->process);
    if (fault && may_follow_fault(call->status))
        return fault;
    int bad = bad_handle(model, open);
    if (bad >= 0)
        return checker->null_cause[call->is->param[bad].type];
    if (call->status == CL_INVALID_VALUE && call_has(call, PARAM(num_devices)) &&
        !call_number(call, PARAM(num_devices)) && !checker->got_device)
        return checker->null_cause[TYPE_DEVICE];
    const struct model_object *broken = NULL;
    if (call->status == CL_INVALID_KERNEL_ARGS)
        broken = model_first(model, call, TYPE_KERNEL);
    else if (call->status == CL_INVALID_PROGRAM_EXECUTABLE)
        broken = model_first(model, call, TYPE_PROGRAM);
    return broken ? checker_marks(checker, broken)->cause : NULL;
}

/* What the program lacks, or has broken, after this failure. */
static void spread(struct checker *checker, const struct call *call, struct finding *cause)
{
    const struct api_call *is = call->is;
    if (api_is_handle(is->result_type))
        checker->null_cause[is->result_type] = cause;
    for (int i = 0; i < is->count; i++)
        if (api_is_output(&is->param[i]) && api_is_handle(is->param[i].type) &&
            (call->arg[i].number || is->role == ROLE_LIST))
            checker->null_cause[is->param[i].type] = cause;
    if (is->role != ROLE_BUILD && is->role != ROLE_SET_ARG)
        return;
    const struct model_object *broken = format_has_result(is)
                                            ? model_get(checker->model, TYPE_PROGRAM, call->result)
                                            : model_subject(checker->model, call);
    if (broken)
        checker_marks(checker, broken)->cause = cause;
}

static void explain_by_handle(struct finding *finding, const struct call *call, int bad)
{
    const struct api_param *param = &call->is->param[bad];
    bool null = param->shape == SHAPE_VALUE && !call->arg[bad].number;
    finding->message = keep_format(null ? "the parameter %s is NULL%.0s"
                                        : "the parameter %s holds no %s that this process created",
                                   param->name, api_handle_name(param->type));
    finding->fix = "check that the variable was initialised, and the result of the call that "
                   "should have set it";
}

static void explain_unknown(struct finding *finding, struct model *model,
                            const struct open_call *open, const char *error)
{
    TEXT(kernels);
    finding->message =
        keep_format("%s failed with %s; the cause is not known", open->call.is->name, error);
    if (api_has_role(open->call.is, ROLES_COMMAND | ROLES_WAITING))
        unfinished_commands(&kernels, model, NULL);
    if (!kernels.size)
        return;
    TEXT(detail);
    TEXT_LITERAL(&detail,
                 "drivers report a kernel's fault at a later call; not known to have finished:\n");
    text_indent(&detail, "  ", kernels.data, kernels.size);
    finding->detail = keep_text(&detail);
    finding->fix = "`oclmux check --races` shows whether a kernel goes outside its memory";
}

/* Bad options leave a log too, but a rule explains them. */
static bool is_explained_by_log(const struct call *call)
{
    return api_is_build_failure(call->status) && call->status != CL_INVALID_BUILD_OPTIONS;
}

static void describe(struct finding *finding, const struct scope *scope, const struct rule *rule)
{
    const struct call *call = &scope->open->call;
    struct model *model = scope->model;
    TEXT(error);
    render_error(&error, call->status);
    const char *result = call->status ? text_get(&error) : "NULL";
    int bad = bad_handle(model, scope->open);
    finding->call = keep_format("%s = %s", process_call_text(model->process, call), result);
    if (call->tag & TAG_INJECTED) {
        finding->note = true;
        finding->message = keep_format("OCL_INJECT made %s fail with %s", call->is->name, result);
    } else if (is_explained_by_log(call)) {
        builds_explain(finding, model, scope->open);
    } else if (rule) {
        finding->message = expression_fill(scope, rule->message);
        finding->fix = expression_fill(scope, rule->fix);
    } else if (bad >= 0) {
        explain_by_handle(finding, call, bad);
    } else {
        explain_unknown(finding, model, scope->open, result);
    }
}

/* Failures fold if they have the same place, error, explanation and subject. */
static uint64_t variant_of(struct model *model, const struct open_call *open,
                           const struct rule *rule)
{
    const struct call *call = &open->call;
    const struct model_object *program =
        is_explained_by_log(call) ? model_first(model, call, TYPE_PROGRAM) : NULL;
    struct value source = object_fact(program, CL_PROGRAM_SOURCE, 0);
    const uint64_t parts[] = {open->layout->name, (uint32_t)call->status, (uintptr_t)rule,
                              (uintptr_t)process_kernel_name(model->process, open),
                              call_number(call, PARAM(index))};
    return hash_bytes(hash_bytes(0, source.data, value_size(&source)), parts, sizeof parts);
}

static enum finding_kind kind_of_failure(const struct call *call)
{
    if (call->tag & TAG_INJECTED)
        return FINDING_INJECTED;
    return is_explained_by_log(call) ? FINDING_BUILD : FINDING_CALL_FAILED;
}

static struct finding *new_cause(struct checker *checker, const struct open_call *open)
{
    const struct call *call = &open->call;
    struct model *model = checker->model;
    struct scope scope = {model, open, 0};
    bool injected = call->tag & TAG_INJECTED;
    const struct rule *rule = injected ? NULL : rule_find(&scope, call->status);
    if (!rule && !injected && is_probe(call))
        return NULL;
    struct finding *finding =
        findings_get(checker->findings, kind_of_failure(call), model->process,
                     site_of_user(model->process, open), variant_of(model, open, rule));
    if (!finding->message)
        describe(finding, &scope, rule);
    /* Only counting devices is a probe, unless the program then fails. */
    if (call->status == CL_DEVICE_NOT_FOUND && call->is->role == ROLE_LIST && !injected &&
        !finding->consequences) {
        finding->note = !call_number(call, PARAM(devices));
        finding->error_from = finding->note ? EXIT_FAILURE : 0;
    }
    if (call->status != CL_DEVICE_NOT_FOUND || injected)
        finding->count++;
    else if (checker->no_device.count < FINDINGS_LIMIT)
        *MUST_ADD(&checker->no_device) = finding;
    return finding;
}

void errors_explain(struct checker *checker, const struct open_call *open)
{
    const struct call *call = &open->call;
    if (*checker_blame(checker, open))
        return;
    struct finding *cause = call->tag & TAG_INJECTED ? NULL : earlier_cause(checker, open);
    /* Clean-up code often releases what it never got. */
    bool tidying = call->is->role == ROLE_RELEASE && !call->arg[0].number;
    if (tidying && (!cause || cause->note || !cause->count))
        return;
    if (cause) {
        cause->consequences++;
        errors_follow(cause);
    } else {
        cause = new_cause(checker, open);
    }
    if (cause)
        spread(checker, call, cause);
}

void errors_take_success(struct checker *checker, const struct open_call *open)
{
    const struct api_call *is = open->call.is;
    checker->got_device |= is->role == ROLE_LIST && is->param[0].type == TYPE_PLATFORM;
    checker->got_context |= is->result_type == TYPE_CONTEXT;
    const struct model_object *built =
        is->role == ROLE_BUILD ? model_subject(checker->model, &open->call) : NULL;
    if (built)
        checker_marks(checker, built)->cause = NULL;
}

void errors_foresee(struct checker *checker, const struct open_call *open)
{
    struct scope scope = {checker->model, open, 0};
    const struct rule *rule = rule_find(&scope, BEFOREHAND);
    if (!rule)
        return;
    struct finding *finding = checker_accuse(
        checker, open->call.is->role == ROLE_LAUNCH ? FINDING_OVER_LIMIT : FINDING_BAD_ARGUMENT,
        open, variant_of(checker->model, open, rule));
    if (!finding)
        return;
    finding->message = expression_fill(&scope, rule->message);
    finding->fix = expression_fill(&scope, rule->fix);
}

void errors_end(const struct checker *checker)
{
    FOR_EACH (each, &checker->no_device) {
        struct finding *finding = *each;
        bool only_listed = finding->call && strstr(finding->call, "clGetDeviceIDs");
        bool found_another = checker->got_context || (checker->got_device && only_listed);
        finding->count += finding->consequences || finding->aftermath || !found_another;
    }
}

struct finding *errors_cause_of_null(const struct checker *checker, const struct open_call *open)
{
    FOR_EACH_PARAM (i, open->layout->handles) {
        struct finding *cause = checker->null_cause[open->call.is->param[i].type];
        if (cause && call_length(&open->call, i) && !call_item(&open->call, i, 0))
            return cause;
    }
    return NULL;
}

void errors_follow(struct finding *cause)
{
    if (cause->note && !cause->error_from)
        cause->fix = "the program went on as if the call had succeeded: check its result";
    cause->note = false;
}
