#include "layers/capture/plans.h"

#include "base/image.h"
#include "format/capture_file.h"
#include "layers/capture/books.h"
#include "layers/capture/regions.h"
#include "layers/capture/store.h"
#include "layers/capture/write.h"
#include "layers/scripts/scripts.h"

void plan_mark(struct plan *plan, enum gap gap, uint64_t argument)
{
    if (plan->launch.gap || !gap)
        return;
    plan->launch.gap = gap;
    plan->launch.gap_argument = argument;
}

void plan_mark_region(struct plan *plan, enum gap gap, size_t region)
{
    FOR_EACH (each, &plan->launch.arguments)
        if (each->kind == ARGUMENT_MEMORY && each->region == region)
            plan_mark(plan, gap, (uint64_t)(each - plan->launch.arguments.item));
}

static struct captured_site site_at(uintptr_t address)
{
    static _Thread_local struct image image;
    static _Thread_local struct captured_site site = {.module = ""};
    struct captured_site line;
    if (scripts_site(address, &line))
        return line;
    if (!image_holds(&image, address)) {
        char path[PATH_MAX] = "";
        site.file = (struct module_fact){0};
        if (image_at(address, &image))
            site.file = (struct module_fact){image.bias, image_file(&image, path)};
        site.module = books_intern(path);
    }
    site.address = address;
    return site;
}

static const size_t *sizes_named(const struct launch_call *call, struct api_name name)
{
    return generic_pointer(command_word(call->id, call->word, name));
}

/* A task is one work-item. Sizes that are not valid are left for the driver to refuse. */
static void take_sizes(struct captured_launch *launch, const struct launch_call *call)
{
    int at = api_param_index(&api_calls[call->id], PARAM(dims));
    uint64_t dimensions = at < 0 ? 0 : call->word[at];
    const size_t *offset = sizes_named(call, PARAM(offset));
    const size_t *global = sizes_named(call, PARAM(global));
    const size_t *local = sizes_named(call, PARAM(local));
    dimensions = dimensions <= LENGTH(launch->global) ? dimensions : 0;
    launch->dimensions = LARGER(dimensions, 1);
    launch->has_local = local || at < 0;
    for (size_t i = 0; i < LENGTH(launch->global); i++) {
        launch->offset[i] = offset && i < dimensions ? offset[i] : 0;
        launch->global[i] = i >= dimensions ? 1 : global ? global[i] : 0;
        launch->local[i] = local && i < dimensions ? local[i] : 1;
    }
}

static enum gap take_sampler(const struct kernel_argument *set, struct captured_sampler *to)
{
    const struct counted *sampler = memories_find_sampler(set->target);
    cl_uint normalized = 0;
    cl_uint addressing = 0;
    cl_uint filter = 0;
    if (!sampler || sampler->generation != set->generation ||
        !HOST_ASK(normalized, clGetSamplerInfo, set->target, CL_SAMPLER_NORMALIZED_COORDS) ||
        !HOST_ASK(addressing, clGetSamplerInfo, set->target, CL_SAMPLER_ADDRESSING_MODE) ||
        !HOST_ASK(filter, clGetSamplerInfo, set->target, CL_SAMPLER_FILTER_MODE))
        return GAP_UNKNOWN_OBJECT;
    *to = (struct captured_sampler){normalized, addressing, filter};
    return GAP_NONE;
}

static bool takes_memory(const struct captured_argument *info)
{
    return info->address_space == CL_KERNEL_ARG_ADDRESS_GLOBAL ||
           info->address_space == CL_KERNEL_ARG_ADDRESS_CONSTANT;
}

/* Its bytes go to `*room`, which moves on. */
static enum gap take_value(const struct kernel_argument *set, struct captured_argument *to,
                           uint8_t **room)
{
    if (takes_memory(to)) {
        to->kind = ARGUMENT_NULL;
        return set->target ? GAP_UNKNOWN_OBJECT : GAP_NONE;
    }
    if (set->value.failed)
        return GAP_NO_MEMORY;
    to->kind = ARGUMENT_VALUE;
    to->value = (struct value){set->value.size, *room};
    if (set->value.size)
        *room = mempcpy(*room, set->value.data, set->value.size);
    return GAP_NONE;
}

static enum gap take_argument(const struct kernel_argument *set, struct captured_argument *to,
                              uint8_t **room)
{
    *to = set->info;
    switch (set->way) {
    case SET_NEVER:
        return GAP_UNSET_ARGUMENT;
    case SET_QUEUE:
        return GAP_DEVICE_ENQUEUE;
    case SET_VALUE:
        return take_value(set, to, room);
    case SET_SIZE:
        to->kind = takes_memory(to) ? ARGUMENT_NULL : ARGUMENT_LOCAL;
        to->size = set->size;
        return GAP_NONE;
    case SET_SAMPLER:
        to->kind = ARGUMENT_SAMPLER;
        return take_sampler(set, &to->sampler);
    default:
        to->kind = set->target ? ARGUMENT_MEMORY : ARGUMENT_NULL;
        return GAP_NONE;
    }
}

static void take_arguments(struct plan *plan, const struct kernel *kernel)
{
    size_t size = 1;
    FOR_EACH (set, &kernel->arguments)
        size += set->value.size;
    plan->values = malloc(size);
    uint8_t *room = plan->values;
    for (size_t i = 0; i < kernel->arguments.count && !plan->launch.gap; i++) {
        struct captured_argument *to =
            room && i < CAPTURE_LIST_LIMIT ? VECTOR_ADD(&plan->launch.arguments) : NULL;
        plan_mark(plan, to ? take_argument(&kernel->arguments.item[i], to, &room) : GAP_NO_MEMORY,
                  i);
    }
}

static enum gap gap_of_program(const struct plan *plan, const struct launch_call *call)
{
    size_t variables = 0;
    if (call->id == API_clCommandNDRangeKernelKHR)
        return GAP_COMMAND_BUFFER;
    if (!plan->recipe)
        return GAP_UNKNOWN_OBJECT;
    if (plan->recipe->enqueues_kernels)
        return GAP_DEVICE_ENQUEUE;
    if (plan->recipe->may_have_variables)
        HOST_ASK(variables, clGetProgramBuildInfo, call->kernel->program, call->queue->device,
                 CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE);
    if (variables)
        return GAP_PROGRAM_VARIABLES;
    return call->kernel->has_inner_pointers ? GAP_INNER_POINTERS : GAP_NONE;
}

struct plan *plan_make(const struct launch_call *call)
{
    static const struct captured_device unknown = {"", "", "", ""};
    struct plan *plan = calloc(1, sizeof *plan);
    if (!plan)
        return NULL;
    plan->device = call->queue ? call->queue->described : unknown;
    plan->launch = (struct captured_launch){call->kernel->name, call->number,
                                            site_at((uintptr_t)host.caller()), &plan->device};
    take_sizes(&plan->launch, call);
    plan->recipe = call->queue ? programs_recipe(call->kernel->program, call->queue->device) : NULL;
    plan_mark(plan, gap_of_program(plan, call), CAPTURED_NO_ARGUMENT);
    take_arguments(plan, call->kernel);
    uint64_t argument = CAPTURED_NO_ARGUMENT;
    if (!plan->launch.gap) {
        enum gap gap = regions_find(call->kernel, &plan->launch, &plan->places, &argument);
        plan_mark(plan, gap, argument);
    }
    return plan;
}

void plan_free(struct plan *plan)
{
    recipe_release(plan->recipe);
    VECTOR_FREE(&plan->launch.arguments);
    VECTOR_FREE(&plan->launch.regions);
    VECTOR_FREE(&plan->places);
    free(plan->values);
    free(plan);
}

bool plan_write(struct plan *plan, unsigned file)
{
    struct recipe *recipe = plan->launch.gap ? NULL : plan->recipe;
    if (recipe && recipe->file != file) {
        recipe->content = store_content(recipe->bytes.data, recipe->bytes.size);
        recipe->file = file;
    }
    return write_launch(&plan->launch, recipe ? recipe->content : (struct content){0});
}
