#include "reader/capture_decode.h"

#include "base/must.h"
#include "format/capture_file.h"
#include "format/digest.h"
#include "reader/cursor.h"

static struct cursor cursor_of(struct value bytes)
{
    return (struct cursor){bytes.data, bytes.data + bytes.number, false};
}

static bool is_whole(const struct cursor *in)
{
    return !in->bad && in->at == in->end;
}

/* Anything else is damage, and reads as `least`. */
static uint64_t take_between(struct cursor *in, uint64_t least, uint64_t most)
{
    uint64_t number = take_number(in);
    in->bad |= number < least || number > most;
    return in->bad ? least : number;
}

static size_t take_count(struct cursor *in)
{
    return (size_t)take_between(in, 0, CAPTURE_LIST_LIMIT);
}

static struct value take_bytes(struct cursor *in)
{
    struct value value = take_data(in);
    in->bad |= !value.data;
    return value;
}

static const char *take_string(struct cursor *in)
{
    struct value value = take_bytes(in);
    in->bad = in->bad || !value.number || value.data[value.number - 1];
    return in->bad ? "" : (const char *)value.data;
}

static struct content take_content(struct cursor *in, uint64_t limit)
{
    uint64_t root = take_number(in);
    return (struct content){root, take_between(in, 1, limit)};
}

/* Those who use a header create a file of its name. */
static const char *take_file_name(struct cursor *in)
{
    const char *name = take_string(in);
    in->bad |= !*name || *name == '.' || strchr(name, '/');
    return name;
}

static void take_unit(struct cursor *in, struct captured_unit *unit)
{
    unit->kind = (enum unit_kind)take_between(in, 0, UNIT_KINDS - 1);
    unit->code = take_bytes(in);
    unit->options = take_string(in);
    unit->missing_include = take_string(in);
    for (size_t left = take_count(in); left && !in->bad; left--) {
        struct captured_header *header = MUST_ADD(&unit->headers);
        header->name = take_file_name(in);
        header->text = take_bytes(in);
    }
    for (size_t left = take_count(in); left && !in->bad; left--) {
        struct captured_constant *constant = MUST_ADD(&unit->constants);
        constant->id = take_between(in, 0, UINT32_MAX);
        constant->value = take_bytes(in);
    }
}

bool decode_program(struct value bytes, struct captured_program *program)
{
    struct cursor in = cursor_of(bytes);
    program->id = digest_of(bytes.data, value_size(&bytes)).low | 1;
    program->linked = take_between(&in, 0, 1);
    program->link_options = take_string(&in);
    uint64_t units = take_between(&in, 1, program->linked ? CAPTURE_LIST_LIMIT : 1);
    for (; units && !in.bad; units--)
        take_unit(&in, MUST_ADD(&program->units));
    return is_whole(&in);
}

void decoded_program_free(struct captured_program *program)
{
    FOR_EACH (unit, &program->units) {
        VECTOR_FREE(&unit->headers);
        VECTOR_FREE(&unit->constants);
    }
    VECTOR_FREE(&program->units);
}

static void take_device(struct cursor *in, struct captured_device *device)
{
    device->name = take_string(in);
    device->vendor = take_string(in);
    device->driver_version = take_string(in);
    device->platform = take_string(in);
    device->type = take_number(in);
    device->address_bits = take_number(in);
    device->work_group_limit = take_number(in);
    device->local_memory = take_number(in);
    device->alignment = take_number(in);
}

/* A factor of an image's size, of which `rest` is left. */
static uint64_t take_extent(struct cursor *in, uint64_t *rest)
{
    uint64_t extent = take_between(in, 1, *rest);
    in->bad |= *rest % extent != 0;
    *rest /= extent;
    return extent;
}

static void take_region(struct cursor *in, struct captured_region *region)
{
    region->kind = (enum region_kind)take_between(in, 0, REGION_KINDS - 1);
    region->size = take_between(in, 1, CAPTURE_REGION_LIMIT);
    if (region->kind != REGION_IMAGE)
        return;
    struct captured_image *image = &region->image;
    uint64_t rest = region->size;
    image->type = take_between(in, CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE1D_BUFFER);
    image->order = take_between(in, 0, UINT32_MAX);
    image->data_type = take_between(in, 0, UINT32_MAX);
    image->pixel_size = take_extent(in, &rest);
    image->width = take_extent(in, &rest);
    image->height = take_extent(in, &rest);
    image->depth = take_extent(in, &rest);
    image->layers = take_extent(in, &rest);
    in->bad |= rest != 1;
}

static void take_memory(struct cursor *in, const struct captured_launch *launch,
                        struct captured_argument *argument)
{
    argument->region = take_number(in);
    in->bad |= argument->region >= launch->regions.count;
    uint64_t size = in->bad ? 0 : launch->regions.item[argument->region].size;
    argument->offset = take_between(in, 0, size);
    argument->size = take_between(in, 0, size - argument->offset);
    argument->flags = take_number(in);
}

static void take_argument(struct cursor *in, struct captured_launch *launch)
{
    struct captured_argument *argument = MUST_ADD(&launch->arguments);
    argument->kind = (enum argument_kind)take_between(in, 0, ARGUMENT_KINDS - 1);
    argument->name = take_string(in);
    argument->type = take_string(in);
    argument->address_space = take_number(in);
    argument->access = take_number(in);
    argument->qualifiers = take_number(in);
    if (argument->kind == ARGUMENT_VALUE) {
        argument->value = take_bytes(in);
    } else if (argument->kind == ARGUMENT_LOCAL) {
        argument->size = take_number(in);
    } else if (argument->kind == ARGUMENT_SAMPLER) {
        argument->sampler.normalized = take_number(in);
        argument->sampler.addressing = take_number(in);
        argument->sampler.filter = take_number(in);
    } else if (argument->kind == ARGUMENT_MEMORY) {
        take_memory(in, launch, argument);
    }
}

static void take_gap(struct cursor *in, struct captured_launch *launch)
{
    launch->gap = (enum gap)take_between(in, 0, GAPS - 1);
    launch->gap_argument = launch->gap ? take_number(in) - 1 : CAPTURED_NO_ARGUMENT;
}

static void take_sizes(struct cursor *in, struct captured_launch *launch)
{
    launch->dimensions = take_between(in, 1, LENGTH(launch->global));
    launch->has_local = take_between(in, 0, 1);
    for (size_t i = 0; i < LENGTH(launch->global); i++) {
        bool used = i < launch->dimensions;
        launch->offset[i] = used ? take_number(in) : 0;
        launch->global[i] = used ? take_number(in) : 1;
        launch->local[i] = used ? take_number(in) : 1;
    }
}

static bool take_description(struct cursor *in, struct decoded_launch *to)
{
    struct captured_launch *launch = &to->launch;
    launch->kernel = take_string(in);
    launch->site.address = take_number(in);
    launch->site.module = take_string(in);
    launch->site.file.bias = take_number(in);
    launch->site.file.modified = take_number(in);
    take_device(in, &to->device);
    launch->device = &to->device;
    take_sizes(in, launch);
    take_gap(in, launch);
    if (launch->gap)
        return is_whole(in);
    to->program = take_content(in, CAPTURE_PROGRAM_LIMIT);
    for (size_t left = take_count(in); left && !in->bad; left--)
        take_region(in, MUST_ADD(&launch->regions));
    for (size_t left = take_count(in); left && !in->bad; left--)
        take_argument(in, launch);
    return is_whole(in);
}

static void take_start(struct cursor *in, struct decoded_launch *to)
{
    to->launch.number = take_between(in, 1, UINT64_MAX);
    to->description = take_content(in, CAPTURE_LAUNCH_LIMIT);
}

bool decode_launch_start(struct value record, struct decoded_launch *to)
{
    struct cursor in = cursor_of(record);
    decoded_launch_free(to);
    take_start(&in, to);
    return !in.bad;
}

bool decode_launch(struct value record, struct value description, struct decoded_launch *to)
{
    struct cursor described = cursor_of(description);
    if (!take_description(&described, to))
        return false;
    struct cursor in = cursor_of(record);
    take_start(&in, to);
    FOR_EACH (region, &to->launch.regions)
        region->before = (struct content){take_number(&in), region->size};
    return is_whole(&in);
}

bool decode_outcome(struct value record, struct captured_launch *launch)
{
    struct cursor in = cursor_of(record);
    bool had_gap = launch->gap != GAP_NONE;
    take_gap(&in, launch);
    if (launch->gap || had_gap)
        return launch->gap && is_whole(&in);
    launch->outcome = (enum outcome)take_between(&in, 0, OUTCOMES - 1);
    launch->status = (cl_int)(0 - (uint32_t)take_between(&in, 0, UINT32_MAX));
    for (size_t i = 0; launch->outcome == OUTCOME_DONE && i < launch->regions.count; i++) {
        struct captured_region *region = &launch->regions.item[i];
        region->after = (struct content){take_number(&in), region->size};
    }
    return is_whole(&in) && launch->outcome != OUTCOME_UNKNOWN;
}

void decoded_launch_free(struct decoded_launch *decoded)
{
    VECTOR_FREE(&decoded->launch.arguments);
    VECTOR_FREE(&decoded->launch.regions);
    *decoded = (struct decoded_launch){0};
}
