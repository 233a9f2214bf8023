/* Use after release, mixed contexts, mappings and leaks. */
#include <inttypes.h>

#include "check/check.h"
#include "model/unfinished.h"

/* So many objects left from one place are growth. Fewer are what any program holds at its end. */
enum { GROWTH = 16 };

/* NULL if it has been reported before. */
static struct finding *blame(struct findings *findings, const char *kind, struct model *model,
                             struct open_call *open)
{
    struct finding *finding = findings_get(findings, kind, model->process, open->call.caller,
                                           (uintptr_t)model_kernel_name(model, open));
    open->blame = checker_of(model)->unsafe = finding;
    if (finding->count++)
        return NULL;
    finding->call = unfinished_call_text(model->process, &open->call);
    return finding;
}

static NEVER_INLINE void report_released(struct findings *findings, struct model *model,
                                         struct open_call *open, struct thing thing, unsigned type,
                                         const char *as)
{
    bool twice = open->call.is->role == ROLE_RELEASE;
    struct finding *finding =
        blame(findings, twice ? "double-release" : "use-after-release", model, open);
    if (!finding)
        return;
    finding->message = keep_format(twice ? "%s%s is released once too often"
                                         : "%s%s is used after its last release",
                                   check_name(model, type, thing.handle), as);
    finding->detail = keep_format("created by %s\nlast released by %s\n",
                                  site_text_at(model->process, thing.created_at),
                                  site_text_at(model->process, thing.released_at));
    finding->fix = twice ? "release once for the creation and once for each retain"
                         : "release it after its last use, or retain it";
}

static uint64_t platform_of(struct model *model, unsigned type, uint64_t handle)
{
    const struct thing *thing = model_thing(model, type, handle);
    if (!thing || type == TYPE_DEVICE || type == TYPE_PLATFORM)
        return !thing ? 0 : type == TYPE_DEVICE ? thing->platform : handle;
    struct value devices =
        thing_fact(model_thing(model, TYPE_CONTEXT, thing->context), CL_CONTEXT_DEVICES, 0);
    return platform_of(model, TYPE_DEVICE, value_at(&devices, 0, model->process->who.word));
}

/* The first object of a call, which the others must agree with. */
struct anchor {
    unsigned type;
    uint64_t handle, context;
};

static NEVER_INLINE void compare(struct findings *findings, struct model *model,
                                 struct open_call *open, struct anchor a, struct anchor b)
{
    uint64_t first = platform_of(model, a.type, a.handle);
    uint64_t second = platform_of(model, b.type, b.handle);
    bool platforms = first && second && first != second;
    struct finding *finding =
        platforms || (a.context && b.context)
            ? blame(findings, platforms ? "mixed-platforms" : "mixed-contexts", model, open)
            : NULL;
    if (!finding)
        return;
    unsigned owner = platforms ? TYPE_PLATFORM : TYPE_CONTEXT;
    finding->message =
        keep_format("%s belongs to %s, but %s to %s", check_name(model, a.type, a.handle),
                    check_name(model, owner, platforms ? first : a.context),
                    check_name(model, b.type, b.handle),
                    check_name(model, owner, platforms ? second : b.context));
    finding->fix = platforms
                       ? "objects cannot cross platforms: make a context on each, and copy data "
                         "through the host"
                       : "create them in one context, which can hold several devices of a platform";
}

ALWAYS_INLINE void inspect(struct findings *findings, struct model *model, struct open_call *open,
                           struct anchor *anchor, unsigned type, const struct thing *thing)
{
    if (!thing)
        return;
    bool released = UNLIKELY(thing->references <= 0) && thing->created &&
                    (!thing->borrowed || open->call.is->role == ROLE_RELEASE);
    if (released && !model->untraced)
        report_released(findings, model, open, *thing, type, "");
    else if (!anchor->handle)
        *anchor = (struct anchor){type, thing->handle, thing->context};
    else if (UNLIKELY(thing->context != anchor->context || !thing->context))
        compare(findings, model, open, *anchor,
                (struct anchor){type, thing->handle, thing->context});
}

/* A kernel does not keep its arguments alive. */
static void inspect_arguments(struct findings *findings, struct model *model,
                              struct open_call *open)
{
    const struct thing *kernel =
        model_thing(model, TYPE_KERNEL, open->call.arg[open->layout->kernel].number);
    struct details *details = kernel ? kernel->details : NULL;
    if (details && UNLIKELY(!details->fits) && !open->blame) {
        errors_foresee(findings, model, open);
        details->fits = !open->blame;
    }
    if (!details || details->releases_checked == model->releases || model->untraced)
        return;
    FOR_EACH (arg, &details->args) {
        const struct thing *mem = model_thing(model, TYPE_MEM, arg->mem);
        if (mem && thing_is_released(mem) && model_object(model, mem)->number == arg->mem_number) {
            report_released(findings, model, open, *mem, TYPE_MEM,
                            keep_format(", still argument %td,", arg - details->args.item));
            return;
        }
    }
    details->releases_checked = model->releases;
}

static struct mapping *find_mapping(struct checker *checker, uint64_t pointer, bool is_allocation)
{
    uint32_t at = map_get(&checker->by_pointer, pointer << 1 | is_allocation);
    return at == MAP_NONE ? NULL : &checker->mappings.item[at];
}

static void inspect_free(struct findings *findings, struct model *model, struct open_call *open)
{
    const struct mapping *memory =
        find_mapping(checker_of(model), call_number(&open->call, "ptr"), true);
    struct finding *finding = memory && !memory->count && !model->untraced
                                  ? blame(findings, "double-release", model, open)
                                  : NULL;
    if (!finding)
        return;
    finding->message = keep_format("%" PRIu64 " bytes from %s are freed twice", memory->size,
                                   memory->creator->name);
    finding->detail =
        keep_format("allocated by %s\n", site_text_at(model->process, memory->caller));
    finding->fix = "free it once, and set the pointer to NULL";
}

/* Some drivers take any value for a buffer, and crash at the launch. */
static void inspect_value(struct findings *findings, struct model *model, struct open_call *open)
{
    const struct call *call = &open->call;
    struct kernel_arg *arg = value_size(&call->arg[SET_VALUE]) == model->process->who.word
                                 ? model_argument(model, call)
                                 : NULL;
    if (!arg || arg->takes_any || open->blame ||
        !value_at(&call->arg[SET_VALUE], 0, model->process->who.word))
        return;
    errors_foresee(findings, model, open);
    arg->takes_any = !open->blame;
}

void lifetimes_enter(struct findings *findings, struct model *model, struct open_call *open)
{
    const struct call *call = &open->call;
    struct anchor anchor = {0};
    for (unsigned left = open->layout->handles; left; left &= left - 1) {
        int i = __builtin_ctz(left);
        unsigned type = call->is->param[i].type;
        for (size_t k = 0, count = call_length(call, i); k < count && !open->blame; k++)
            inspect(findings, model, open, &anchor, type,
                    model_thing(model, type, call_item(call, i, k)));
    }
    const struct thing *mem = call->is->role == ROLE_SET_ARG ? model_passed_mem(model, call) : NULL;
    if (mem)
        inspect(findings, model, open, &anchor, TYPE_MEM, mem);
    else if (call->is->role == ROLE_SET_ARG && call->is->count > SET_VALUE)
        inspect_value(findings, model, open);
    else if (call->is->role == ROLE_FREE)
        inspect_free(findings, model, open);
    else if (call->is->role == ROLE_LAUNCH && open->layout->kernel >= 0)
        inspect_arguments(findings, model, open);
}

static void take_back(struct checker *checker, uint64_t pointer, bool is_free)
{
    struct mapping *mapping = find_mapping(checker, pointer, is_free);
    if (mapping && mapping->count)
        mapping->count--;
    /* Khronos's C++ allocator frees shared memory that is still mapped. */
    if (is_free && (mapping = find_mapping(checker, pointer, false)))
        mapping->count = 0;
}

void lifetimes_leave(struct model *model, const struct open_call *open)
{
    const struct call *call = &open->call;
    unsigned role = call->is->role;
    if (role == ROLE_MAP || role == ROLE_ALLOC) {
        struct checker *checker = checker_of(model);
        uint64_t pointer = call->result ? call->result : call_number(call, "ptr");
        uint32_t at = must_index(&checker->by_pointer, pointer << 1 | (role == ROLE_ALLOC),
                                 checker->mappings.count);
        struct mapping *mapping = MUST_AT(&checker->mappings, at);
        const struct thing *mem = model_first(model, call, TYPE_MEM);
        if (!mapping->count++)
            *mapping = (struct mapping){
                pointer,  mem ? mem->handle : 0, model_bytes_moved(model, open), call->caller, 1,
                call->is, role == ROLE_ALLOC};
    } else if (role == ROLE_UNMAP || role == ROLE_FREE) {
        int at = call->is->count > 1 ? LARGER(api_param_index(call->is, PARAM(ptr)),
                                              api_param_index(call->is, PARAM(ptrs)))
                                     : -1;
        for (size_t k = 0; at >= 0 && k < call_length(call, at); k++)
            take_back(checker_of(model), call_item(call, at, k), role == ROLE_FREE);
    }
}

struct leak {
    const struct api_call *creator;
    const char *noun;
    uint64_t caller, count, bytes;
};

struct leaks {
    struct map index;
    VECTOR(struct leak) all;
};

/* `variant` keeps apart what a cache holds, such as different kernels made by one line. */
static void add_leak(struct leaks *leaks, struct leak one, uint64_t variant)
{
    uint32_t at = must_index(&leaks->index, hash_number(hash_string(one.caller, one.noun), variant),
                             leaks->all.count);
    struct leak *leak = MUST_AT(&leaks->all, at);
    one.count += leak->count;
    one.bytes += leak->bytes;
    *leak = one;
}

static void add_thing(struct leaks *leaks, struct model *model, const struct thing *thing)
{
    const struct object *object = model_object(model, thing);
    struct value source = thing_fact(thing, CL_PROGRAM_SOURCE, 0);
    uint64_t variant = (uintptr_t)object->name;
    if (object->type == TYPE_PROGRAM)
        variant = source.data ? hash_bytes(thing->flags, source.data, value_size(&source))
                              : thing->handle;
    const char *noun = object->type == TYPE_MEM        ? "memory object"
                       : object->type == TYPE_COMMANDS ? "command buffer"
                                                       : api_handle_name(object->type);
    add_leak(leaks,
             (struct leak){thing->creator, noun, thing->created_at, 1,
                           object->type == TYPE_MEM ? thing->size : 0},
             variant);
}

static const char *amount(const struct leak *leak)
{
    TEXT(text);
    text_format(&text, "%" PRIu64 " %s%s", leak->count, leak->noun, leak->count == 1 ? "" : "s");
    if (leak->bytes) {
        TEXT_LITERAL(&text, " (");
        text_size(&text, leak->bytes);
        text_char(&text, ')');
    }
    return keep_text(&text);
}

static void report_leaks(struct findings *findings, struct model *model, const struct leaks *leaks)
{
    struct leak few = {.noun = "object"};
    TEXT(places);
    FOR_EACH (leak, &leaks->all) {
        if (leak->count < GROWTH) {
            if (leak - leaks->all.item < 8 &&
                !findings_get(findings, "held-at-exit", NULL, 0, 0)->count)
                text_format(&places, "%s from %s\n", amount(leak),
                            site_text_at(model->process, leak->caller));
            few.count += leak->count;
            few.bytes += leak->bytes;
            continue;
        }
        struct finding *finding = findings_get(findings, "leak", model->process, leak->caller, 0);
        if (finding->count++)
            continue;
        finding->message =
            keep_format("%s from %s were never released", amount(leak), leak->creator->name);
        finding->fix = "release each one when it is no longer needed, or make one and reuse it";
    }
    struct finding *note = few.count ? findings_get(findings, "held-at-exit", NULL, 0, 0) : NULL;
    if (note && !note->count++) {
        note->note = true;
        note->message = keep_format(
            "%s still held at exit, which is harmless unless the number grows", amount(&few));
        note->detail = keep_text(&places);
    }
}

static void report_mapping(struct findings *findings, struct model *model,
                           const struct mapping *mapping)
{
    struct finding *finding =
        findings_get(findings, "never-unmapped", model->process, mapping->caller, 0);
    if (!finding->count) {
        finding->message =
            keep_format("a mapping of %" PRIu64 " bytes of %s was never unmapped", mapping->size,
                        mapping->mem ? check_name(model, TYPE_MEM, mapping->mem) : "shared memory");
        finding->fix = "unmap it: until then the device need not see what the host wrote";
    }
    finding->count += mapping->count;
}

void lifetimes_end(struct findings *findings, struct model *model)
{
    struct leaks leaks = {0};
    FOR_EACH (thing, &model->things)
        if (thing->created && thing->references > 0)
            add_thing(&leaks, model, thing);
    FOR_EACH (mapping, &checker_of(model)->mappings)
        if (mapping->count && mapping->is_allocation)
            add_leak(
                &leaks,
                (struct leak){mapping->creator, "allocation", mapping->caller, 1, mapping->size},
                0);
        else if (mapping->count)
            report_mapping(findings, model, mapping);
    report_leaks(findings, model, &leaks);
    map_free(&leaks.index);
    VECTOR_FREE(&leaks.all);
}
