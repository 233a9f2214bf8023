#include "check/trespasses.h"

#include <inttypes.h>

#include "model/declarations.h"

/* Beyond this a fact is damaged. */
#define LARGEST_MEMORY (INT64_C(1) << 56)

static int64_t divide_down(int64_t number, int64_t by)
{
    return number / by - (number % by < 0);
}

void trespass_describe(struct finding *finding, const struct trespass *is)
{
    int64_t origin = (int64_t)is->offset;
    int64_t width = (int64_t)is->width;
    int64_t first = divide_down(is->first - origin, width);
    int64_t last = divide_down(is->last - origin, width);
    finding->message =
        keep_format("%s writes %s %s", is->launch,
                    is->first < 0 ? "before the start of" : "past the end of", is->argument);
    finding->detail = keep_format("it writes between bytes %" PRId64 " and %" PRId64 " of %" PRIu64
                                  ", which are [%" PRId64 "] to [%" PRId64 "] as %s\n%s",
                                  origin + first * width, origin + (last + 1) * width - 1, is->size,
                                  first, last, is->type, is->more);
    finding->fix =
        "have the kernel skip the work-items that lie outside, or make the buffer larger";
}

const char *trespass_argument_text(size_t index, const char *name)
{
    return name && *name ? keep_format("argument %zu (%s)", index, name)
                         : keep_format("argument %zu", index);
}

static struct finding *finding_for(struct checker *checker, const struct suspect *suspect,
                                   bool is_before)
{
    uint64_t variant = trespass_variant((size_t)suspect->is.argument, is_before);
    return findings_get(checker->findings, FINDING_OUT_OF_BOUNDS, checker->model->process,
                        suspect->is.caller, hash_string(variant, suspect->kernel));
}

/* The kernel may have been released since, and its address given to another. */
static struct declaration declaration_in(const struct model *model, const struct suspect *suspect)
{
    const struct model_object *kernel = model_find(model, TYPE_KERNEL, suspect->is.kernel);
    bool is_same = kernel && kernel->id.name == suspect->kernel;
    return declaration_of(is_same ? kernel : NULL, suspect->is.argument, model->process->who.word);
}

static void describe(struct finding *finding, const struct model *model,
                     const struct trespass_fact *seen, const struct suspects *suspects)
{
    const struct suspect *first = suspects->suspect;
    const struct declaration declared = declaration_in(model, first);
    const char *element =
        declared.type ? keep_span(declared.type, strcspn(declared.type, "*")) : "";
    uint64_t width = declaration_type_size(element);
    const char *argument = trespass_argument_text((size_t)first->is.argument, declared.name);
    const char *host = "unless the host did so, through a pointer to the same memory\n";
    trespass_describe(
        finding,
        &(struct trespass){
            suspects_text(suspects),
            suspects->count > 1 ? keep_format("%s of %s", argument, first->kernel) : argument,
            seen->first, seen->last, seen->size, first->is.offset, width ? element : "bytes",
            LARGER(width, 1),
            keep_format("%s%s", seen->host_reaches ? host : "", suspects_advice(suspects))});
    finding->yields_up_to = first->is.last;
}

static bool is_plausible(int64_t offset)
{
    return offset > -LARGEST_MEMORY && offset < LARGEST_MEMORY;
}

void trespasses_take_fact(struct checker *checker, const struct fact *fact)
{
    struct trespass_fact seen;
    const struct suspects suspects = suspects_read(checker->model->process, fact, sizeof seen);
    if (!suspects.count)
        return;
    memcpy(&seen, fact->value.data, sizeof seen);
    if (!is_plausible(seen.first) || !is_plausible(seen.last) ||
        !is_plausible((int64_t)suspects.suspect->is.offset))
        return;
    /* One that is known to do it is taken to have done it again. */
    struct finding *finding = NULL;
    for (size_t i = suspects.count; i-- && !(finding && finding->count);)
        finding = finding_for(checker, &suspects.suspect[i], seen.first < 0);
    if (!finding->count++)
        describe(finding, checker->model, &seen, &suspects);
}
