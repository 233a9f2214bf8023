#include "check/lifetimes.h"

#include <inttypes.h>

#include "check/errors.h"
#include "model/arguments.h"

static uint64_t by_kernel(const struct checker *checker, const struct open_call *open)
{
    return (uintptr_t)process_kernel_name(checker->model->process, open);
}

/* If `unseen` names a function that could make the call legal, the finding is only a note. Returns
 * the finding if it needs its words. */
static struct finding *accuse_unless(struct checker *checker, enum finding_kind kind,
                                     const struct open_call *open, const char *unseen)
{
    if (!unseen)
        return checker_accuse(checker, kind, open, by_kernel(checker, open));
    struct process *process = checker->model->process;
    struct finding *finding = findings_get(checker->findings, kind, process, open->call.caller,
                                           hash_string(by_kernel(checker, open), unseen));
    if (finding->count++)
        return NULL;
    finding->note = true;
    finding->call = process_call_text(process, &open->call);
    return finding;
}

static const char *unless_text(const char *unseen)
{
    return unseen ? keep_format(", unless an unseen call of %s has replaced it", unseen) : "";
}

/* `as` says what the object is to the call, if it is no parameter. */
static NEVER_INLINE void report_released(struct checker *checker, const struct open_call *open,
                                         const struct model_object *object, const char *as,
                                         const char *unseen)
{
    const struct model *model = checker->model;
    bool twice = open->call.is->role == ROLE_RELEASE;
    struct finding *finding = accuse_unless(
        checker, twice ? FINDING_DOUBLE_RELEASE : FINDING_USE_AFTER_RELEASE, open, unseen);
    if (!finding)
        return;
    finding->message = keep_format(
        "%s%s is %s%s", model_name(model, object), as,
        twice ? "released once too often" : "used after its last release", unless_text(unseen));
    finding->detail = keep_format("created by %s\nlast released by %s\n",
                                  site_text_at(model->process, object->life.created_by),
                                  site_text_at(model->process, object->life.released_by));
    finding->fix = twice ? "release once for the creation and once for each retain"
                         : "release it after its last use, or retain it";
}

static NEVER_INLINE void compare_owners(struct checker *checker, const struct open_call *open,
                                        const struct model_object *a, const struct model_object *b)
{
    struct model *model = checker->model;
    uint64_t first = model_platform(model, a);
    uint64_t second = model_platform(model, b);
    bool platforms = first && second && first != second;
    if (!platforms && !(a->context && b->context))
        return;
    struct finding *finding =
        checker_accuse(checker, platforms ? FINDING_MIXED_PLATFORMS : FINDING_MIXED_CONTEXTS, open,
                       by_kernel(checker, open));
    if (!finding)
        return;
    unsigned owner = platforms ? TYPE_PLATFORM : TYPE_CONTEXT;
    finding->message = keep_format(
        "%s belongs to %s, but %s to %s", model_name(model, a),
        process_handle_text(model->process, owner, platforms ? first : a->context->id.handle),
        model_name(model, b),
        process_handle_text(model->process, owner, platforms ? second : b->context->id.handle));
    finding->fix = platforms
                       ? "objects cannot cross platforms: make a context on each, and copy data "
                         "through the host"
                       : "create them in one context, which can hold several devices of a platform";
}

static NEVER_INLINE void inspect_given_up(struct checker *checker, const struct open_call *open,
                                          const struct model_object *object)
{
    const struct model *model = checker->model;
    bool may_be_new = object->id.type == TYPE_PROGRAM && model->linking;
    if (!may_be_new && (object_is_dead(object) || open->call.is->role == ROLE_RELEASE))
        report_released(checker, open, object, "", model->unseen.maker[object->id.type]);
}

static bool may_differ_in_owner(const struct model_object *a, const struct model_object *b)
{
    return a->context != b->context || !a->context;
}

/* The first object that the program holds is the one that the others must agree with. */
ALWAYS_INLINE void inspect_parameters(struct checker *checker, const struct open_call *open,
                                      struct finding *const *blame)
{
    const struct call *call = &open->call;
    const struct model_object *first = NULL;
    FOR_EACH_PARAM (i, open->layout->handles)
        for (size_t k = 0, count = call_length(call, i); k < count && !*blame; k++) {
            const struct model_object *object =
                model_get(checker->model, call->is->param[i].type, call_item(call, i, k));
            if (!object)
                continue;
            if (object_is_given_up(object))
                inspect_given_up(checker, open, object);
            else if (!first)
                first = object;
            else if (UNLIKELY(may_differ_in_owner(first, object)))
                compare_owners(checker, open, first, object);
        }
}

/* Some drivers take any value for a buffer, and crash at the launch. A forked child does not know
 * its parent's buffers, nor their context. */
static void inspect_other_value(struct checker *checker, const struct open_call *open,
                                struct model_object *kernel, uint64_t index)
{
    uint64_t word;
    if (arguments_pass_word(checker->model, open, &word) && word && kernel->context &&
        arguments_need(checker->model, kernel, index) == NEED_MEMORY)
        errors_foresee(checker, open);
}

static void inspect_argument(struct checker *checker, const struct open_call *open)
{
    struct model *model = checker->model;
    struct model_object *kernel = model_at(model, &open->call, TYPE_KERNEL, open->layout->kernel);
    if (!kernel || object_is_dead(kernel))
        return;
    uint64_t index = call_number_at(&open->call, open->layout->index);
    const struct model_object *memory = arguments_passed_memory(model, open);
    if (!memory) {
        inspect_other_value(checker, open, kernel, index);
        return;
    }
    if (LIKELY(!object_is_given_up(memory) && !may_differ_in_owner(kernel, memory)) ||
        arguments_need(model, kernel, index) == NEED_VALUE)
        return;
    if (object_is_given_up(memory))
        inspect_given_up(checker, open, memory);
    else
        compare_owners(checker, open, kernel, memory);
}

/* A kernel does not keep its arguments alive. Returns whether they all are. */
static bool inspect_held_arguments(struct checker *checker, const struct open_call *open,
                                   struct model_object *kernel)
{
    const struct model *model = checker->model;
    for (size_t i = 0; i < kernel->kernel.args.count; i++) {
        const struct kernel_arg *arg = &kernel->kernel.args.item[i];
        if (!arg->memory || !object_is_dead(arg->memory) ||
            arg->memory->generation != arg->generation ||
            arguments_need(model, kernel, i) == NEED_VALUE)
            continue;
        const char *setter = model->unseen.argument_setter;
        char as[sizeof ", still argument 18446744073709551615,"];
        snprintf(as, sizeof as, ", still argument %zu,", i);
        report_released(checker, open, arg->memory, as,
                        setter ? setter : model->unseen.maker[TYPE_MEM]);
        return false;
    }
    return true;
}

static void inspect_launch(struct checker *checker, const struct open_call *open)
{
    struct model *model = checker->model;
    struct model_object *kernel = model_at(model, &open->call, TYPE_KERNEL, open->layout->kernel);
    if (!kernel || object_is_dead(kernel))
        return;
    const struct model_object *queue =
        model_at(model, &open->call, TYPE_QUEUE, open->layout->queue);
    const struct model_object *device = queue ? queue->queue.device : NULL;
    struct object_marks *marks = checker_marks(checker, kernel);
    if (UNLIKELY(marks->fitting_device != device ||
                 marks->fitting_local < kernel->kernel.dynamic_local)) {
        errors_foresee(checker, open);
        if (*checker_blame(checker, open))
            return;
        marks->fitting_device = device;
        marks->fitting_local = kernel->kernel.dynamic_local;
    }
    if (marks->releases_checked != model->memory_releases &&
        inspect_held_arguments(checker, open, kernel))
        marks->releases_checked = model->memory_releases;
}

static void report_freed(struct checker *checker, const struct open_call *open,
                         const struct allocation *allocation)
{
    const char *unseen = checker->model->unseen.maker[TYPE_POINTER];
    struct finding *finding = accuse_unless(checker, FINDING_DOUBLE_RELEASE, open, unseen);
    if (!finding)
        return;
    finding->message = keep_format("%" PRIu64 " bytes from %s are freed twice%s", allocation->size,
                                   allocation->creator->name, unless_text(unseen));
    finding->detail =
        keep_format("allocated by %s\n", site_text_at(checker->model->process, allocation->caller));
    finding->fix = "free it once, and set the pointer to NULL";
}

static void inspect_free(struct checker *checker, const struct open_call *open)
{
    const struct call *call = &open->call;
    int at = allocations_freed_by(call);
    for (size_t k = 0; at >= 0 && k < call_length(call, at); k++) {
        const struct allocation *allocation =
            allocations_find(&checker->model->allocations, call_item(call, at, k));
        if (allocation && allocation->frees && allocation->start == call_item(call, at, k)) {
            report_freed(checker, open, allocation);
            return;
        }
    }
}

void lifetimes_inspect(struct checker *checker, const struct open_call *open)
{
    struct finding *const *blame = checker_blame(checker, open);
    unsigned role = open->call.is->role;
    inspect_parameters(checker, open, blame);
    if (*blame)
        return;
    if (role == ROLE_SET_ARG)
        inspect_argument(checker, open);
    else if (role == ROLE_LAUNCH)
        inspect_launch(checker, open);
    else if (role == ROLE_FREE)
        inspect_free(checker, open);
}
