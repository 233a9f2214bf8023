#include "layers/capture/programs.h"

#include "format/capture_file.h"
#include "format/digest.h"
#include "layers/capture/books.h"
#include "layers/capture/includes.h"
#include "layers/capture/write.h"

/* A program on one device, or on any if that is NULL. */
struct variant {
    cl_device_id device;
    struct text binary;
    struct recipe *recipe;
};

struct program {
    struct attachment attachment;
    enum unit_kind kind; /* UNIT_KINDS if it was linked */
    struct text code;    /* unless it is a binary */
    VECTOR(struct captured_constant) constants;
    VECTOR(struct variant) variants;
};

static const union layer_table *next;
/* Programs keep the binaries of what they have built, and load those the next time. */
static struct map by_binary;
static VECTOR(struct recipe *) binary_recipes;

static struct recipe *retain(struct recipe *recipe)
{
    if (recipe)
        recipe->users++;
    return recipe;
}

void recipe_release(struct recipe *recipe)
{
    if (!recipe || --recipe->users)
        return;
    text_free(&recipe->bytes);
    free(recipe);
}

static struct recipe *new_recipe(bool linked, const char *link_options, size_t units)
{
    struct recipe *recipe = units <= CAPTURE_LIST_LIMIT ? calloc(1, sizeof *recipe) : NULL;
    if (!recipe)
        return NULL;
    *recipe = (struct recipe){.users = 1, .units = units};
    write_program_start(&recipe->bytes, linked, link_options, units);
    recipe->units_at = recipe->bytes.size;
    return recipe;
}

static struct variant *variant_for(const struct program *program, cl_device_id device)
{
    struct variant *general = NULL;
    FOR_EACH (each, &program->variants) {
        if (each->device == device)
            return each;
        general = each->device ? general : each;
    }
    return general;
}

struct recipe *programs_recipe(cl_program handle, cl_device_id device)
{
    const struct program *program = BOOKS_FIND(program, TYPE_PROGRAM, handle);
    const struct variant *variant = program ? variant_for(program, device) : NULL;
    if (program && !variant && program->variants.count) /* as for a sub-device */
        variant = program->variants.item;
    struct recipe *recipe = variant ? variant->recipe : NULL;
    bool is_whole = recipe && !recipe->bytes.failed && recipe->bytes.size <= CAPTURE_PROGRAM_LIMIT;
    return is_whole ? retain(recipe) : NULL;
}

/* Takes over the reference. */
static void set_recipe(struct program *program, cl_device_id device, struct recipe *recipe)
{
    struct variant *variant = variant_for(program, device);
    if ((!variant || variant->device != device) && !(variant = VECTOR_ADD(&program->variants))) {
        recipe_release(recipe);
        return;
    }
    recipe_release(variant->recipe);
    variant->device = device;
    variant->recipe = recipe;
}

static struct program *renew(cl_program handle, enum unit_kind kind)
{
    struct program *program = BOOKS_ATTACH(program, TYPE_PROGRAM, handle);
    if (!program)
        return NULL;
    FOR_EACH (each, &program->variants) {
        text_free(&each->binary);
        recipe_release(each->recipe);
    }
    FOR_EACH (each, &program->constants)
        free((void *)each->value.data);
    program->variants.count = 0;
    program->constants.count = 0;
    text_free(&program->code);
    program->kind = kind;
    return program;
}

/* Of its code, with `binary` as that if it is one. */
static struct recipe *recipe_of(const struct program *program, const struct text *binary,
                                const char *options, const struct given_header *given,
                                size_t given_count)
{
    const struct text *code = program->kind == UNIT_BINARY ? binary : &program->code;
    struct recipe *recipe = new_recipe(false, "", 1);
    if (!recipe)
        return NULL;
    struct captured_unit unit = {
        program->kind, {code->size, (const uint8_t *)code->data}, options, .missing_include = ""};
    unit.constants.item = program->constants.item;
    unit.constants.count = program->constants.count;
    if (program->kind == UNIT_SOURCE)
        includes_write_unit(&recipe->bytes, unit, code, given, given_count);
    else
        write_unit(&recipe->bytes, &unit);
    recipe->bytes.failed |= code->failed;
    recipe->may_have_variables = strstr(options, "-cl-std=CL2") || strstr(options, "-cl-std=CL3") ||
                                 strcasestr(options, "-cl-std=CLC++") || program->kind == UNIT_IL;
    recipe->enqueues_kernels =
        recipe->may_have_variables &&
        memmem(recipe->bytes.data, recipe->bytes.size, "enqueue_kernel", strlen("enqueue_kernel"));
    return recipe;
}

static cl_program create_from_source(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *errcode)
{
    cl_program handle = next->clCreateProgramWithSource(context, count, strings, lengths, errcode);
    KEEP_ERRNO;
    struct program *program = renew(handle, UNIT_SOURCE);
    if (program)
        host_join_source(count, strings, lengths, &program->code);
    return handle;
}

static cl_program note_il(cl_program handle, const void *il, size_t size)
{
    KEEP_ERRNO;
    struct program *program = renew(handle, UNIT_IL);
    if (program)
        text_add(&program->code, il, size);
    return handle;
}

static cl_program create_from_il(cl_context context, const void *il, size_t size, cl_int *errcode)
{
    return note_il(next->clCreateProgramWithIL(context, il, size, errcode), il, size);
}

static cl_program create_from_il_khr(cl_context context, const void *il, size_t size,
                                     cl_int *errcode)
{
    return note_il(next->clCreateProgramWithILKHR(context, il, size, errcode), il, size);
}

static cl_program create_built_in(cl_context context, cl_uint num_devices,
                                  const cl_device_id *devices, const char *names, cl_int *errcode)
{
    cl_program handle =
        next->clCreateProgramWithBuiltInKernels(context, num_devices, devices, names, errcode);
    KEEP_ERRNO;
    struct program *program = renew(handle, UNIT_BUILT_IN);
    if (program) {
        text_str(&program->code, names);
        set_recipe(program, NULL, recipe_of(program, NULL, "", NULL, 0));
    }
    return handle;
}

static uint64_t key_of(const void *binary, size_t size)
{
    return digest_of(binary, size).low | 1;
}

/* A reference to what the binary was built from, if that was in this process; or NULL. */
static struct recipe *origin_of(const struct text *binary)
{
    uint64_t key = key_of(binary->data, binary->size);
    books_open();
    uint32_t at = map_get(&by_binary, key);
    struct recipe *recipe = at == MAP_NONE ? NULL : retain(binary_recipes.item[at]);
    books_close();
    return recipe;
}

static void note_binaries(struct program *program, const char *options)
{
    FOR_EACH (each, &program->variants) {
        struct recipe *origin = origin_of(&each->binary);
        recipe_release(each->recipe);
        each->recipe = origin ? origin : recipe_of(program, &each->binary, options, NULL, 0);
    }
}

static cl_program create_from_binary(cl_context context, cl_uint num_devices,
                                     const cl_device_id *devices, const size_t *lengths,
                                     const unsigned char **binaries, cl_int *binary_status,
                                     cl_int *errcode)
{
    cl_program handle = next->clCreateProgramWithBinary(context, num_devices, devices, lengths,
                                                        binaries, binary_status, errcode);
    KEEP_ERRNO;
    struct program *program = renew(handle, UNIT_BINARY);
    for (cl_uint i = 0; program && i < num_devices; i++) {
        struct variant *variant = VECTOR_ADD(&program->variants);
        if (!variant)
            break;
        variant->device = devices[i];
        text_add(&variant->binary, binaries[i], lengths[i]);
    }
    if (program)
        note_binaries(program, "");
    return handle;
}

static void remember_origin(const void *binary, size_t size, struct recipe *recipe)
{
    uint64_t key = key_of(binary, size);
    books_open();
    if (map_get(&by_binary, key) == MAP_NONE && VECTOR_PUSH(&binary_recipes, retain(recipe)))
        map_put(&by_binary, key, (uint32_t)binary_recipes.count - 1);
    books_close();
}

static cl_int get_info(cl_program handle, cl_program_info param, size_t size, void *value,
                       size_t *size_ret)
{
    cl_int status = next->clGetProgramInfo(handle, param, size, value, size_ret);
    KEEP_ERRNO;
    TEXT(devices);
    TEXT(sizes);
    if (status != CL_SUCCESS || param != CL_PROGRAM_BINARIES || !value ||
        !HOST_ASK_ALL(&devices, clGetProgramInfo, handle, CL_PROGRAM_DEVICES) ||
        !HOST_ASK_ALL(&sizes, clGetProgramInfo, handle, CL_PROGRAM_BINARY_SIZES))
        return status;
    unsigned char *const *binaries = value;
    for (size_t i = 0; i < SMALLER(SMALLER(devices.size, sizes.size), size) / sizeof *binaries;
         i++) {
        struct recipe *recipe = programs_recipe(handle, ((const cl_device_id *)devices.data)[i]);
        if (recipe && binaries[i])
            remember_origin(binaries[i], ((const size_t *)sizes.data)[i], recipe);
        recipe_release(recipe);
    }
    return status;
}

static cl_int set_constant(cl_program handle, cl_uint id, size_t size, const void *value)
{
    cl_int status = next->clSetProgramSpecializationConstant(handle, id, size, value);
    KEEP_ERRNO;
    struct program *program =
        status == CL_SUCCESS ? BOOKS_FIND(program, TYPE_PROGRAM, handle) : NULL;
    if (!program)
        return status;
    struct captured_constant *constant = NULL;
    FOR_EACH (each, &program->constants)
        constant = each->id == id ? each : constant;
    uint8_t *copy = malloc(size);
    if (!copy || (!constant && !(constant = VECTOR_ADD(&program->constants)))) {
        program->code.failed = true;
        free(copy);
        return status;
    }
    free((void *)constant->value.data);
    *constant = (struct captured_constant){id, {size, memcpy(copy, value, size)}};
    return status;
}

/* A build's callback may already use the program, so a first build is noted beforehand. A later
 * one is noted afterwards, as it is refused if the program has kernels. */
static bool is_unbuilt(cl_program handle)
{
    const struct program *program = BOOKS_FIND(program, TYPE_PROGRAM, handle);
    return program && !program->variants.count;
}

// NOLINTBEGIN(clang-analyzer-unix.Malloc): it cannot follow the count of a recipe's users
static void note_build(cl_program handle, cl_uint num_devices, const cl_device_id *devices,
                       const char *options, const struct given_header *given, size_t given_count)
{
    KEEP_ERRNO;
    struct program *program = BOOKS_FIND(program, TYPE_PROGRAM, handle);
    options = options ? options : "";
    if (!program || program->kind == UNIT_BUILT_IN || program->kind == UNIT_KINDS)
        return;
    if (program->kind == UNIT_BINARY) {
        note_binaries(program, options);
        return;
    }
    struct recipe *recipe = recipe_of(program, NULL, options, given, given_count);
    for (cl_uint i = 0; devices && i < num_devices; i++)
        set_recipe(program, devices[i], retain(recipe));
    for (size_t i = 0; !devices && i < program->variants.count; i++)
        set_recipe(program, program->variants.item[i].device, retain(recipe));
    if (!devices)
        set_recipe(program, NULL, retain(recipe));
    recipe_release(recipe);
}

static cl_int build(cl_program handle, cl_uint num_devices, const cl_device_id *devices,
                    const char *options, api_program_notify callback, void *user_data)
{
    bool is_first = is_unbuilt(handle);
    if (is_first)
        note_build(handle, num_devices, devices, options, NULL, 0);
    cl_int status =
        next->clBuildProgram(handle, num_devices, devices, options, callback, user_data);
    if (!is_first && status == CL_SUCCESS)
        note_build(handle, num_devices, devices, options, NULL, 0);
    return status;
}

static cl_int compile(cl_program handle, cl_uint num_devices, const cl_device_id *devices,
                      const char *options, cl_uint num_headers, const cl_program *headers,
                      const char **names, api_program_notify callback, void *user_data)
{
    VECTOR(struct given_header) given = {0};
    for (cl_uint i = 0; headers && names && i < num_headers; i++) {
        const struct program *header = BOOKS_FIND(program, TYPE_PROGRAM, headers[i]);
        if (header && names[i] &&
            !VECTOR_PUSH(&given, (struct given_header){names[i], &header->code}))
            break;
    }
    note_build(handle, num_devices, devices, options, given.item, given.count);
    VECTOR_FREE(&given);
    return next->clCompileProgram(handle, num_devices, devices, options, num_headers, headers,
                                  names, callback, user_data);
}

static struct recipe *link_recipes(const char *options, cl_device_id device, cl_uint count,
                                   const cl_program *programs)
{
    struct recipe parts = {0};
    for (cl_uint i = 0; programs && i < count; i++) {
        struct recipe *part = programs_recipe(programs[i], device);
        parts.bytes.failed |= !part;
        if (!part)
            break;
        text_add(&parts.bytes, part->bytes.data + part->units_at,
                 part->bytes.size - part->units_at);
        parts.units += part->units;
        parts.enqueues_kernels |= part->enqueues_kernels;
        parts.may_have_variables |= part->may_have_variables;
        recipe_release(part);
    }
    struct recipe *recipe =
        parts.bytes.failed ? NULL : new_recipe(true, options ? options : "", parts.units);
    if (recipe) {
        text_add(&recipe->bytes, parts.bytes.data, parts.bytes.size);
        recipe->enqueues_kernels = parts.enqueues_kernels;
        recipe->may_have_variables = parts.may_have_variables;
    }
    text_free(&parts.bytes);
    return recipe;
}

static cl_program link_programs(cl_context context, cl_uint num_devices,
                                const cl_device_id *devices, const char *options,
                                cl_uint num_programs, const cl_program *programs,
                                api_program_notify callback, void *user_data, cl_int *errcode)
{
    struct recipe *recipe =
        link_recipes(options, devices && num_devices ? *devices : NULL, num_programs, programs);
    cl_program handle = next->clLinkProgram(context, num_devices, devices, options, num_programs,
                                            programs, callback, user_data, errcode);
    KEEP_ERRNO;
    struct program *program = renew(handle, UNIT_KINDS);
    if (program)
        set_recipe(program, NULL, retain(recipe));
    recipe_release(recipe);
    return handle;
}
// NOLINTEND(clang-analyzer-unix.Malloc)

void programs_start(union layer_table *table, const union layer_table *below)
{
    next = below;
    table->clCreateProgramWithSource = create_from_source;
    table->clCreateProgramWithIL = create_from_il;
    table->clCreateProgramWithILKHR = create_from_il_khr;
    table->clCreateProgramWithBuiltInKernels = create_built_in;
    table->clCreateProgramWithBinary = create_from_binary;
    table->clGetProgramInfo = get_info;
    table->clSetProgramSpecializationConstant = set_constant;
    table->clBuildProgram = build;
    table->clCompileProgram = compile;
    table->clLinkProgram = link_programs;
}
