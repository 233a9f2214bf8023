#include "check/leaks.h"

#include <inttypes.h>

/* So many objects left from one place are growth. Fewer are what any program holds at its end. */
enum { GROWTH = 16, PLACES_SHOWN = 8 };

struct leak {
    const struct api_call *creator;
    const char *noun;
    uint64_t caller, count, bytes;
    const char *place; /* in words, once it is needed */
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

static uint64_t variant_of(const struct model_object *object)
{
    if (object->id.type != TYPE_PROGRAM)
        return (uintptr_t)object->id.name;
    return object_fact(object, CL_PROGRAM_SOURCE, 0).data ? program_identity(&object->program)
                                                          : object->id.handle;
}

static const char *noun_of(unsigned type)
{
    if (type == TYPE_MEM)
        return "memory object";
    return type == TYPE_COMMANDS ? "command buffer" : api_handle_name(type);
}

static void gather(struct leaks *leaks, const struct model *model)
{
    FOR_EACH (each, &model->objects) {
        const struct model_object *object = *each;
        const struct life *life = &object->life;
        if (life->creator && life->references > 0 && !life->uncounted)
            add_leak(leaks,
                     (struct leak){life->creator, noun_of(object->id.type), life->created_by, 1,
                                   object->id.type == TYPE_MEM ? object->memory.size : 0},
                     variant_of(object));
    }
    FOR_EACH (each, &model->allocations.list) {
        const struct allocation *allocation = *each;
        if (!allocation->frees)
            add_leak(leaks,
                     (struct leak){allocation->creator, "allocation", allocation->caller, 1,
                                   allocation->size},
                     0);
    }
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

static void report_growth(struct findings *findings, const struct process *process,
                          const struct leak *leak)
{
    struct finding *finding = findings_get(findings, FINDING_LEAK, process, leak->caller, 0);
    if (finding->count++)
        return;
    finding->message =
        keep_format("%s from %s were never released", amount(leak), leak->creator->name);
    finding->fix = "release each one when it is no longer needed, or make one and reuse it";
}

ORDER(largest_first, leak, 2 * COMPARE(b->bytes, a->bytes) + COMPARE(b->count, a->count))

/* One line may be several calls, and may make several kernels. */
static void list_held(const struct process *process, const struct leaks *leaks, struct text *out)
{
    struct leaks lines = {0};
    FOR_EACH (leak, &leaks->all)
        if (leak->count < GROWTH) {
            struct leak line = *leak;
            line.place = site_text_at(process, leak->caller);
            line.caller = hash_string(0, line.place);
            add_leak(&lines, line, 0);
        }
    VECTOR_SORT(&lines.all, largest_first);
    struct leak rest = {.noun = "more object"};
    for (size_t i = 0; i < lines.all.count; i++) {
        const struct leak *line = &lines.all.item[i];
        if (i < PLACES_SHOWN)
            text_format(out, "%s from %s\n", amount(line), line->place);
        rest.count += i < PLACES_SHOWN ? 0 : line->count;
        rest.bytes += i < PLACES_SHOWN ? 0 : line->bytes;
    }
    if (rest.count)
        text_format(out, "and %s in %zu more lines\n", amount(&rest),
                    lines.all.count - PLACES_SHOWN);
    map_free(&lines.index);
    VECTOR_FREE(&lines.all);
}

static void report_held(struct findings *findings, const struct process *process,
                        const struct leaks *leaks)
{
    struct leak held = {.noun = "object"};
    FOR_EACH (leak, &leaks->all)
        if (leak->count < GROWTH) {
            held.count += leak->count;
            held.bytes += leak->bytes;
        }
    struct finding *note =
        held.count ? findings_get(findings, FINDING_HELD_AT_EXIT, process, 0, 0) : NULL;
    if (!note || note->count++)
        return;
    TEXT(places);
    list_held(process, leaks, &places);
    note->note = true;
    note->message = keep_format("%s still held at exit, which is harmless unless the number grows",
                                amount(&held));
    note->detail = keep_text(&places);
}

/* Mapping a buffer of the host's memory for good is how programs get pinned memory to transfer
 * from. That matters only if a kernel gets the buffer. */
static bool is_staging(const struct mapping *mapping)
{
    const struct model_object *memory = mapping->memory;
    return mapping->pinned &&
           (memory->generation != mapping->generation || !memory->memory.is_argument);
}

/* Shared memory may be freed while it is mapped, as Khronos's C++ allocator does. */
static bool needs_unmapping(const struct model *model, const struct mapping *mapping)
{
    if (mapping->memory)
        return !is_staging(mapping) || mapping->count >= GROWTH;
    const struct allocation *allocation = allocations_find(&model->allocations, mapping->pointer);
    return allocation && allocation->serial == mapping->allocation && !allocation->frees &&
           !allocation->fine_grained;
}

static void report_mapping(struct findings *findings, const struct process *process,
                           const struct mapping *mapping)
{
    struct finding *finding =
        findings_get(findings, FINDING_NEVER_UNMAPPED, process, mapping->caller, mapping->writes);
    if (!finding->count) {
        finding->message = keep_format(
            "a mapping of %" PRIu64 " bytes of %s was never unmapped", mapping->size,
            mapping->memory ? keep_format("mem#%" PRIu32, mapping->number) : "shared memory");
        finding->fix = mapping->writes
                           ? "unmap it: until then the device need not see what the host wrote"
                           : "unmap it before a command writes there, and before mapping it again";
    }
    finding->count += mapping->count;
    /* One that only reads has lost no data. */
    finding->note = !mapping->writes && finding->count < GROWTH;
}

void leaks_report(struct findings *findings, const struct model *model)
{
    struct leaks leaks = {0};
    gather(&leaks, model);
    FOR_EACH (mapping, &model->mappings.list)
        if (needs_unmapping(model, mapping))
            report_mapping(findings, model->process, mapping);
    FOR_EACH (leak, &leaks.all)
        if (leak->count >= GROWTH)
            report_growth(findings, model->process, leak);
    report_held(findings, model->process, &leaks);
    map_free(&leaks.index);
    VECTOR_FREE(&leaks.all);
}
