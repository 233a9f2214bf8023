#include "check/builds.h"

#include <inttypes.h>

#include "check/source_lines.h"

enum { LOG_LINES_SHOWN = 40 };

/* The log must have the sign, and the source the other. */
static const struct {
    const char *in_log, *in_source, *fix;
    bool needs_no_fp64;
} hints[] = {
#define C_HEADER(name) \
    { \
        name ".h", "include", \
            "OpenCL C has no C library: remove #include <" name \
            ".h>; printf and the math functions are built in", \
            false \
    }
    C_HEADER("stdio"),
    C_HEADER("stdlib"),
    C_HEADER("math"),
    C_HEADER("string"),
    C_HEADER("stdint"),
    C_HEADER("assert"),
    {"double", "",
     "this device has no cl_khr_fp64: use float, with an f after each literal, or choose a device "
     "that `oclmux list` shows with fp64",
     true},
    {"fp64", "",
     "this device has no cl_khr_fp64: use float, with an f after each literal, or choose a device "
     "that `oclmux list` shows with fp64",
     true},
    {"cl_khr_fp16", "half",
     "add #pragma OPENCL EXTENSION cl_khr_fp16 : enable, on a device that has it", false},
    {"cl_khr_fp64", "double", "add #pragma OPENCL EXTENSION cl_khr_fp64 : enable", false},
    {"file not found", "include",
     "add the header's folder to the build options with -I, as an absolute path", false},
    {"pointer arguments to kernel functions", "",
     "declare pointer arguments __global, __constant or __local", false},
    {"threadIdx", "threadIdx",
     "threadIdx and blockIdx are CUDA: use get_local_id, get_group_id and get_global_id", false},
};

/* Compilers write FILE:LINE:COLUMN somewhere in a message. An included file's lines are not ours.
 */
static uint64_t line_number_in(const char *message, uint64_t *column)
{
    for (const char *at = message; (at = strchr(at, ':')); at++) {
        char *end;
        uint64_t line = at[1] >= '1' && at[1] <= '9' ? strtoull(at + 1, &end, 10) : 0;
        if (!line || *end != ':' || !(*column = strtoull(end + 1, &end, 10)))
            continue;
        return at - message >= 2 && strncmp(at - 2, ".h", 2) == 0 ? 0 : line;
    }
    return 0;
}

static void add_source_line(struct text *out, const struct value *line, uint64_t number,
                            uint64_t column)
{
    size_t size = value_size(line);
    text_format(out, "%5" PRIu64 " | %.*s\n      | ", number, (int)size, line->data);
    for (size_t i = 0; i + 1 < SMALLER(column, size + 1); i++)
        text_char(out, line->data[i] == '\t' ? '\t' : ' ');
    TEXT_LITERAL(out, "^\n");
}

static const char *annotated(const char *log, const char *source)
{
    TEXT(out);
    struct strings lines = strings_split(log, "\n");
    struct source_lines source_lines = source_lines_of(source, strlen(source));
    bool renumbered = strstr(source, "#line");
    for (size_t i = 0; i < SMALLER(lines.count, LOG_LINES_SHOWN); i++) {
        uint64_t column = 0;
        uint64_t number = renumbered ? 0 : line_number_in(lines.item[i], &column);
        struct value line = source_line(&source_lines, number);
        text_format(&out, "%s\n", lines.item[i]);
        if (!line.data)
            continue;
        add_source_line(&out, &line, number, column);
        /* Some compilers quote the line themselves, with a caret below. */
        if (i + 2 < lines.count && strchr(lines.item[i + 2], '^') &&
            !lines.item[i + 2][strspn(lines.item[i + 2], "^~ ")])
            i += 2;
    }
    if (lines.count > LOG_LINES_SHOWN)
        text_format(&out, "and %zu more lines\n", lines.count - LOG_LINES_SHOWN);
    source_lines_free(&source_lines);
    return keep_text(&out);
}

static const char *hint_for(const char *log, const char *source, const struct model_object *device)
{
    const char *extensions = object_fact_text(device, CL_DEVICE_EXTENSIONS, 0);
    bool no_fp64 = extensions && !strstr(extensions, "cl_khr_fp64");
    for (size_t i = 0; i < LENGTH(hints); i++)
        if (strstr(log, hints[i].in_log) && strstr(source, hints[i].in_source) &&
            (no_fp64 || !hints[i].needs_no_fp64))
            return hints[i].fix;
    return NULL;
}

void builds_explain(struct finding *finding, struct model *model, const struct open_call *open)
{
    const struct call *call = &open->call;
    uint64_t handle = call->result ? call->result : call_number(call, PARAM(program));
    const struct model_object *program = model_get(model, TYPE_PROGRAM, handle);
    const char *source = object_fact_text(program, CL_PROGRAM_SOURCE, 0);
    finding->message = keep_format("%s failed, and the driver gave no log", call->is->name);
    if (!program)
        return;
    FOR_EACH (fact, &program->facts) {
        const char *log = (const char *)fact->data;
        const struct model_object *device =
            fact->key == FACT_FAILED_LOG && *log ? model_get(model, TYPE_DEVICE, fact->aux) : NULL;
        if (!device)
            continue;
        const char *name = device->id.name;
        finding->message = keep_format("%s does not build for %s", model_name(model, program),
                                       name ? name : "its device");
        finding->detail = annotated(log, source ? source : "");
        finding->fix = hint_for(log, source ? source : "", device);
        if (strcasestr(log, "error"))
            return;
    }
}
