#include "replay/main_text.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>

#include "format/launch_list.h"
#include "format/render_value.h"
#include "replay/options.h"

enum { NAME_LIMIT = 60 };

/* Foreign text as part of an identifier or a file's name. */
static const char *plain(const char *text)
{
    TEXT(out);
    for (; *text && out.size < NAME_LIMIT; text++)
        text_char(&out, isascii(*text) && isalnum(*text) ? *text : '_');
    return keep_text(&out);
}

/* Foreign text as a string of C. It appears nowhere else, not even in comments. */
static const char *literal(const char *text)
{
    TEXT(out);
    for (text_char(&out, '"'); *text; text++) {
        if (strchr("\"\\?", *text))
            text_format(&out, "\\%c", *text);
        else
            text_format(&out, *text >= ' ' && *text <= '~' ? "%c" : "\\%03o", (unsigned char)*text);
    }
    text_char(&out, '"');
    return keep_text(&out);
}

/* By its name in OpenCL's headers, unless it is an extension's. */
static const char *constant(uint64_t value)
{
    TEXT(name);
    render_number(&(struct render){.out = &name}, TYPE_NAME, value);
    bool is_core = value >= CL_R && value <= CL_FILTER_LINEAR;
    return is_core ? keep_text(&name) : keep_format("0x%" PRIx64, value);
}

const char *main_text_unit_file(const struct captured_launch *launch, size_t unit)
{
    static const char *const endings[UNIT_KINDS] = {"cl", "spv", "bin", "names"};
    return keep_format("%s%s.%s", plain(launch->kernel),
                       launch->program->linked ? keep_format("-%zu", unit + 1) : "",
                       endings[launch->program->units.item[unit].kind]);
}

const char *main_text_header_folder(const struct captured_launch *launch, size_t unit)
{
    return launch->program->linked ? keep_format("include-%zu", unit + 1) : "include";
}

static bool is_in_region(const struct replay *replay, const struct view *view, size_t region)
{
    return replay->launch->arguments.item[view->argument].region == region;
}

const struct view *main_text_view_of(const struct replay *replay, size_t region)
{
    FOR_EACH (view, &replay->views)
        if (is_in_region(replay, view, region))
            return view;
    return NULL;
}

/* "arg1_out" */
static const char *name_of(const struct replay *replay, size_t region)
{
    const struct view *view = main_text_view_of(replay, region);
    if (!view)
        return keep_format("memory%zu", region);
    return keep_format("arg%zu%s%s", view->argument, *view->name ? "_" : "", plain(view->name));
}

bool main_text_region_changed(const struct replay *replay, size_t region)
{
    size_t offset = memory_offset(replay->launch, region);
    return replay->launch->outcome == OUTCOME_DONE &&
           memcmp(replay->before.data + offset, replay->after.data + offset,
                  (size_t)replay->launch->regions.item[region].size) != 0;
}

const char *main_text_data_file(const struct replay *replay, size_t region, enum moment moment)
{
    bool is_result = moment == MOMENT_AFTER && main_text_region_changed(replay, region);
    return keep_format("%s%s.npy", name_of(replay, region), is_result ? ".expected" : "");
}

static const char *options_text(const struct captured_launch *launch, size_t index)
{
    const struct captured_unit *unit = &launch->program->units.item[index];
    TEXT(own);
    TEXT(any);
    if (unit->headers.count) {
        text_format(&own, "-I %s", main_text_header_folder(launch, index));
        text_str(&any, text_get(&own));
    }
    options_for_unit(unit, AUDIENCE_SAME_VENDOR, "", &own);
    options_for_unit(unit, AUDIENCE_ANY_VENDOR, "", &any);
    if (own.size == any.size)
        return literal(text_get(&own));
    return keep_format("\n        is_original_platform ? %s\n                             : %s",
                       literal(text_get(&own)), literal(text_get(&any)));
}

static void add_bytes(struct text *out, struct value value)
{
    text_format(out, "%zu, (unsigned char[]){", value_size(&value));
    for (size_t i = 0; i < value_size(&value); i++)
        text_format(out, "%s0x%02x", !i ? "" : i % 16 ? ", " : ",\n        ", value.data[i]);
    text_char(out, '}');
}

static void add_program(struct text *out, const struct captured_launch *launch)
{
    static const char *const loaders[UNIT_KINDS] = {"source", "il", "binary", "built_in"};
    const struct captured_program *program = launch->program;
    for (size_t i = 0; i < program->units.count; i++) {
        const struct captured_unit *unit = &program->units.item[i];
        const char *name = program->linked ? keep_format("unit%zu", i + 1) : "program";
        text_format(out, "    cl_program %s = load_%s(%s);\n", name, loaders[unit->kind],
                    literal(main_text_unit_file(launch, i)));
        FOR_EACH (each, &unit->constants) {
            text_format(out, "    TRY(clSetProgramSpecializationConstant(%s, %" PRIu64 ", ", name,
                        each->id);
            add_bytes(out, each->value);
            TEXT_LITERAL(out, "));\n");
        }
        if (unit->kind != UNIT_BUILT_IN && !(program->linked && unit->kind == UNIT_BINARY))
            text_format(out, "    %s(%s, %s);\n", program->linked ? "compile" : "build", name,
                        options_text(launch, i));
    }
    if (program->linked) {
        TEXT(options);
        options_for_link(program, AUDIENCE_ANY_VENDOR, &options);
        text_format(out, "    cl_program program = link_units(%s, %zu, (cl_program[]){",
                    literal(text_get(&options)), program->units.count);
        for (size_t i = 0; i < program->units.count; i++)
            text_format(out, "%sunit%zu", i ? ", " : "", i + 1);
        TEXT_LITERAL(out, "});\n");
    }
    text_format(out, "    cl_kernel kernel = kernel_of(program, %s);\n\n", literal(launch->kernel));
}

/* A buffer will do for shared memory, unless an argument points into its middle. */
static bool needs_svm(const struct captured_launch *launch, size_t region)
{
    FOR_EACH (argument, &launch->arguments)
        if (argument_uses(argument, region) && argument->offset &&
            region_is_pointed_at(&launch->regions.item[region]))
            return true;
    return false;
}

static const char *kind_of(const struct captured_launch *launch, size_t region)
{
    if (launch->regions.item[region].kind == REGION_IMAGE)
        return "image";
    return needs_svm(launch, region) ? "svm" : "buffer";
}

static void add_region(struct text *out, const struct replay *replay, size_t region)
{
    const struct captured_launch *launch = replay->launch;
    const struct captured_image *image = &launch->regions.item[region].image;
    cl_mem_flags access = memory_access(launch, region);
    bool is_svm = needs_svm(launch, region);
    text_format(out, "    %s%s = load_%s(%s", is_svm ? "char *" : "cl_mem ",
                name_of(replay, region), kind_of(launch, region),
                literal(main_text_data_file(replay, region, MOMENT_BEFORE)));
    if (!is_svm)
        text_format(out, ", CL_MEM_%s",
                    access == CL_MEM_READ_ONLY    ? "READ_ONLY"
                    : access == CL_MEM_WRITE_ONLY ? "WRITE_ONLY"
                                                  : "READ_WRITE");
    if (launch->regions.item[region].kind == REGION_IMAGE)
        text_format(out,
                    ",\n        (cl_image_format){%s, %s},\n        (cl_image_desc){%s, %" PRIu64
                    ", %" PRIu64 ", %" PRIu64 ", .image_array_size = %" PRIu64 "}",
                    constant(image->order), constant(image->data_type), constant(image->type),
                    image->width, image->height, image->depth, image->layers);
    TEXT_LITERAL(out, ");\n");
}

/* False unless it is a plain number, or a vector of them, that C can write exactly. */
static bool add_numbers(struct text *out, const struct element *type, struct value value)
{
    enum scalar scalar = type->field->scalar;
    const struct scalar_row *row = &scalar_rows[scalar];
    if (type->size != value_size(&value) || type->fields > 1 || *type->field->name ||
        scalar == SCALAR_HALF || (row->class != CLASS_INTEGER && row->class != CLASS_FLOAT))
        return false;
    TEXT(list);
    for (size_t at = 0; at < type->size; at += row->size) {
        double number = scalar_value(scalar, value.data + at);
        if (!isfinite(number) || (number == 0 && signbit(number)) || fabs(number) >= 0x1p63)
            return false;
        text_str(&list, at ? ", " : "");
        scalar_print(scalar, value.data + at, &list);
    }
    text_format(out, "%zu, (cl_%s[]){%s}", type->size, row->name, text_get(&list));
    return true;
}

static void add_memory_argument(struct text *out, const struct replay *replay, size_t index)
{
    const struct captured_argument *argument = &replay->launch->arguments.item[index];
    const struct captured_region *region = &replay->launch->regions.item[argument->region];
    const char *name = name_of(replay, (size_t)argument->region);
    if (needs_svm(replay->launch, (size_t)argument->region))
        text_format(out, "clSetKernelArgSVMPointer(kernel, %zu, %s + %" PRIu64 ")", index, name,
                    argument->offset);
    else if (region->kind == REGION_IMAGE || argument->size == region->size)
        text_format(out, "clSetKernelArg(kernel, %zu, sizeof(cl_mem), &%s)", index, name);
    else
        text_format(out,
                    "clSetKernelArg(kernel, %zu, sizeof(cl_mem), &(cl_mem){part_of(%s, %" PRIu64
                    ", %" PRIu64 ")})",
                    index, name, argument->offset, argument->size);
}

static void add_argument(struct text *out, const struct replay *replay, size_t index)
{
    const struct captured_argument *argument = &replay->launch->arguments.item[index];
    const struct captured_sampler *sampler = &argument->sampler;
    const struct parameter parameter = view_parameter(replay->launch, replay->outline, index);
    TEXT_LITERAL(out, "    TRY(");
    if (argument->kind == ARGUMENT_MEMORY)
        add_memory_argument(out, replay, index);
    else
        text_format(out, "clSetKernelArg(kernel, %zu, ", index);
    if (argument->kind == ARGUMENT_LOCAL)
        text_format(out, "%" PRIu64 ", NULL", argument->size);
    else if (argument->kind == ARGUMENT_NULL)
        TEXT_LITERAL(out, "sizeof(cl_mem), NULL");
    else if (argument->kind == ARGUMENT_SAMPLER)
        text_format(out, "sizeof(cl_sampler),\n        &(cl_sampler){sampler_of(%s, %s, %s)}",
                    sampler->normalized ? "CL_TRUE" : "CL_FALSE", constant(sampler->addressing),
                    constant(sampler->filter));
    else if (argument->kind == ARGUMENT_VALUE &&
             (parameter.is_pointer || !add_numbers(out, parameter.type, argument->value)))
        add_bytes(out, argument->value);
    text_str(out, argument->kind == ARGUMENT_MEMORY ? ");" : "));");
    text_format(out, *parameter.name ? " /* %s */\n" : "%s\n", plain(parameter.name));
}

static void add_sizes(struct text *out, const char *name, const uint64_t *sizes, uint64_t count)
{
    text_format(out, "    const size_t %s[] = {", name);
    for (size_t i = 0; i < count; i++)
        text_format(out, "%s%" PRIu64, i ? ", " : "", sizes[i]);
    TEXT_LITERAL(out, "};\n");
}

static void add_launch(struct text *out, const struct captured_launch *launch)
{
    bool has_offset = launch->offset[0] || launch->offset[1] || launch->offset[2];
    text_char(out, '\n');
    if (has_offset)
        add_sizes(out, "offset", launch->offset, launch->dimensions);
    add_sizes(out, "global", launch->global, launch->dimensions);
    if (launch->has_local)
        add_sizes(out, "local", launch->local, launch->dimensions);
    text_format(out,
                "    TRY(clEnqueueNDRangeKernel(queue, kernel, %" PRIu64
                ", %s, global, %s, 0, NULL, NULL));\n"
                "    TRY(clFinish(queue));\n\n",
                launch->dimensions, has_offset ? "offset" : "NULL",
                launch->has_local ? "local" : "NULL");
}

static void add_view_checks(struct text *out, const struct replay *replay, const struct view *view,
                            size_t base, const struct tolerance *tolerance)
{
    const struct element *type = view->type;
    double typical =
        tolerance_typical(view, replay_bytes(&replay->before), replay_bytes(&replay->after));
    for (const struct field *field = type->field; field < type->field + type->fields; field++) {
        const struct scalar_row *row = &scalar_rows[field->scalar];
        const struct allowance allowance =
            row->packed[0] ? (struct allowance){0}
                           : tolerance_allowance(tolerance, field->scalar, typical);
        const char *label = keep_format("argument %zu%s%s%s", view->argument,
                                        *view->name ? " " : "", view->name, field->name);
        text_format(out,
                    "    check(%s, (struct numbers){%s, %u, .lanes = %zu, .stride = %zu,\n"
                    "        .origin = %zu, .start = %zu, .end = %zu}, %.3g, %.3g);\n",
                    literal(label),
                    row->class == CLASS_FLOAT ? "FLOATS"
                    : row->is_signed          ? "SIGNED"
                                              : "UNSIGNED",
                    row->size, field->count, type->size, view->origin - base + field->offset,
                    view->start - base, view->end - base, allowance.relative, allowance.absolute);
    }
}

static void add_checks(struct text *out, const struct replay *replay,
                       const struct tolerance *tolerance)
{
    const struct captured_launch *launch = replay->launch;
    if (launch->outcome != OUTCOME_DONE) {
        TEXT_LITERAL(out, "    puts(\"It ran to its end. When it was captured it did not, so there "
                          "are no results to match.\");\n"
                          "    return 0;\n");
        return;
    }
    for (size_t region = 0; region < launch->regions.count; region++) {
        bool matters = main_text_region_changed(replay, region);
        FOR_EACH (view, &replay->views)
            matters |= is_in_region(replay, view, region) && !view->is_input;
        if (!matters)
            continue;
        text_format(out, "    fetch_%s(%s, %s);\n", kind_of(launch, region),
                    name_of(replay, region),
                    literal(main_text_data_file(replay, region, MOMENT_AFTER)));
        FOR_EACH (view, &replay->views)
            if (is_in_region(replay, view, region))
                add_view_checks(out, replay, view, memory_offset(launch, region), tolerance);
    }
    TEXT_LITERAL(out, "    return verdict();\n");
}

void main_text_add(struct text *out, const struct replay *replay, const struct tolerance *tolerance)
{
    const struct captured_launch *launch = replay->launch;
    text_format(
        out,
        "/* The launch %s, as `oclmux extract` wrote it. `make run` runs it, and fails unless its\n"
        " * results match the captured ones; add DEVICE=NAME for another device.\n"
        " *\n"
        " * This folder contains the kernels and the data of the program that it was captured "
        "from. */\n"
        "#include \"helpers.h\"\n\n"
        "int main(int argc, char **argv)\n{\n"
        "    const struct original original = {%s, %s,\n        %s};\n"
        "    open_device(argc > 1 ? argv[1] : \"\", &original);\n",
        launch_name(plain(launch->kernel), launch->number), literal(launch->device->platform),
        literal(launch->device->name), literal(launch->device->driver_version));
    add_program(out, launch);
    for (size_t i = 0; i < launch->regions.count; i++)
        add_region(out, replay, i);
    for (size_t i = 0; i < launch->arguments.count; i++)
        add_argument(out, replay, i);
    add_launch(out, launch);
    add_checks(out, replay, tolerance);
    TEXT_LITERAL(out, "}\n");
}
