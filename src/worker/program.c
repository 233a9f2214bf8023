#include "worker/program.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "base/file.h"
#include "base/must.h"
#include "replay/options.h"

struct built {
    cl_program program; /* or NULL */
    const char *reason;
};

struct build {
    const struct target *target;
    const struct job *job;
    const char *folder;
    struct text *reason;
};

static enum audience audience_of(const struct build *build)
{
    return target_is_of_vendor(build->target, &build->job->device) ? AUDIENCE_SAME_VENDOR
                                                                   : AUDIENCE_ANY_VENDOR;
}

/* The compiler's first error, without the name of its temporary file. */
static void explain_failure(const struct build *build, cl_program program, cl_int status)
{
    const struct target *target = build->target;
    TEXT(log);
    size_t size = 0;
    if (program)
        target->cl->clGetProgramBuildInfo(program, target->device->id, CL_PROGRAM_BUILD_LOG, 0,
                                          NULL, &size);
    if (size && text_reserve(&log, size) &&
        target->cl->clGetProgramBuildInfo(program, target->device->id, CL_PROGRAM_BUILD_LOG, size,
                                          log.data, NULL) == CL_SUCCESS)
        log.size = size;
    const char *all = text_get(&log);
    const char *line = strcasestr(all, "error");
    line = line ? line : all + strspn(all, " \n");
    int length = (int)strcspn(line, "\n");
    const char *name = memmem(line, (size_t)length, ".cl:", strlen(".cl:"));
    const char *rest = name ? name + strlen(".cl:") : line;
    target_accepts(status, "the build", build->reason);
    if (length)
        text_format(build->reason, ": %s%.*s", name ? "line " : "", length - (int)(rest - line),
                    rest);
}

static cl_program create(const struct build *build, const struct captured_unit *unit)
{
    const struct target *target = build->target;
    const union api_table *cl = target->cl;
    const cl_device_id *device = &target->device->id;
    size_t size = value_size(&unit->code);
    TEXT(text);
    text_add(&text, unit->code.data, size);
    const char *source = text_get(&text);
    const uint8_t *binary = unit->code.data;
    cl_int status = CL_SUCCESS;
    cl_program program = NULL;
    if (unit->kind == UNIT_SOURCE)
        program = cl->clCreateProgramWithSource(target->context, 1, &source, NULL, &status);
    else if (unit->kind == UNIT_BUILT_IN)
        program =
            cl->clCreateProgramWithBuiltInKernels(target->context, 1, device, source, &status);
    else if (unit->kind == UNIT_IL && !*device_string(target->device, CL_DEVICE_IL_VERSION))
        TEXT_LITERAL(build->reason, "its program is SPIR-V, which the device does not take");
    else if (unit->kind == UNIT_IL)
        program = cl->clCreateProgramWithIL(target->context, binary, size, &status);
    else if (!target_is_like(target, &build->job->device) && !strstr(unit->options, "-x spir"))
        TEXT_LITERAL(build->reason, "its program is a binary for another device; if that came from "
                                    "a cache of the program's, clear the cache");
    else
        program = cl->clCreateProgramWithBinary(target->context, 1, device, &size, &binary, NULL,
                                                &status);
    FOR_EACH (constant, &unit->constants)
        if (program && status == CL_SUCCESS)
            status = cl->clSetProgramSpecializationConstant(
                program, (cl_uint)constant->id, value_size(&constant->value), constant->value.data);
    return target_accepts(status, "creating its program", build->reason) ? program : NULL;
}

/* Leaves the process in the folder: drivers disagree on how a path with a blank is quoted. */
static bool write_headers(const struct build *build, const struct captured_unit *unit)
{
    bool written = mkdir(build->folder, 0700) == 0 && chdir(build->folder) == 0;
    FOR_EACH (header, &unit->headers) {
        FD(fd) = written ? open(header->name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600) : -1;
        written = fd >= 0 && file_write_all(fd, header->text.data, value_size(&header->text));
    }
    if (!written)
        text_format(build->reason, "its headers cannot be written: %s", strerror(errno));
    return written;
}

static cl_int translate(const struct build *build, const struct captured_unit *unit,
                        cl_program program)
{
    const struct target *target = build->target;
    TEXT(options);
    /* NVIDIA's cache of builds goes by source and options, and overlooks what headers hold. */
    if (unit->headers.count)
        text_format(&options, "-I . -D OCLMUX_HEADERS=%" PRIu64, build->job->program.id);
    options_for_unit(unit, audience_of(build), build->job->changes, &options);
    if (!build->job->program.linked)
        return target->cl->clBuildProgram(program, 1, &target->device->id, text_get(&options), NULL,
                                          NULL);
    return target->cl->clCompileProgram(program, 1, &target->device->id, text_get(&options), 0,
                                        NULL, NULL, NULL, NULL);
}

static cl_program build_unit(const struct build *build, const struct captured_unit *unit)
{
    cl_program program = create(build, unit);
    if (!program || unit->kind == UNIT_BUILT_IN ||
        (unit->kind == UNIT_BINARY && build->job->program.linked))
        return program;
    FD(home) = open(".", O_PATH | O_CLOEXEC);
    bool has_headers = !unit->headers.count || write_headers(build, unit);
    cl_int status = has_headers ? translate(build, unit, program) : CL_SUCCESS;
    if (unit->headers.count && fchdir(home) == 0)
        folder_remove(build->folder);
    if (status != CL_SUCCESS)
        explain_failure(build, program, status);
    if (status != CL_SUCCESS && *unit->missing_include)
        text_format(build->reason, "; #include %s was not captured", unit->missing_include);
    return has_headers && status == CL_SUCCESS ? program : NULL;
}

static cl_program link_units(const struct build *build, const cl_program *units, size_t count)
{
    const struct target *target = build->target;
    TEXT(options);
    cl_int status;
    options_for_link(&build->job->program, audience_of(build), &options);
    cl_program program =
        target->cl->clLinkProgram(target->context, 1, &target->device->id, text_get(&options),
                                  (cl_uint)count, units, NULL, NULL, &status);
    if (status != CL_SUCCESS)
        explain_failure(build, program, status);
    return status == CL_SUCCESS ? program : NULL;
}

static cl_program build_program(const struct build *build)
{
    const struct captured_program *captured = &build->job->program;
    VECTOR(cl_program) units = {0};
    cl_program program = NULL;
    FOR_EACH (unit, &captured->units) {
        program = build_unit(build, unit);
        if (!program)
            break;
        *MUST_ADD(&units) = program;
    }
    if (program && captured->linked)
        program = link_units(build, units.item, units.count);
    VECTOR_FREE(&units);
    return program;
}

cl_program program_for(const struct target *target, const struct job *job, const char *folder,
                       struct text *reason)
{
    static struct map index;
    static VECTOR(struct built) all;
    size_t at = must_index(&index, job_program_key(job), all.count);
    if (at == all.count) {
        TEXT(why);
        cl_program program = build_program(&(struct build){target, job, folder, &why});
        *MUST_ADD(&all) = (struct built){program, keep_text(&why)};
    }
    text_str(reason, all.item[at].reason);
    return all.item[at].program;
}
