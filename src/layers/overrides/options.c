/* OCL_BUILD_OPTIONS: changes the options of every build. */
#include "base/build_options.h"
#include "layers/module/host.h"

static const union layer_table *next;
static const char *changes;
static const char *link_changes;

static const char *changed(const char *options, const char *by, struct text *room)
{
    KEEP_ERRNO;
    build_options_change(options ? options : "", by, room);
    text_get(room);
    if (room->failed)
        return options;
    host_mark("OCL_BUILD_OPTIONS: the options are \"%s\"", text_get(room));
    return text_get(room);
}

static cl_int build(cl_program program, cl_uint num_devices, const cl_device_id *devices,
                    const char *options, api_program_notify callback, void *user_data)
{
    TEXT(room);
    return next->clBuildProgram(program, num_devices, devices, changed(options, changes, &room),
                                callback, user_data);
}

static cl_int compile(cl_program program, cl_uint num_devices, const cl_device_id *devices,
                      const char *options, cl_uint num_headers, const cl_program *headers,
                      const char **header_names, api_program_notify callback, void *user_data)
{
    TEXT(room);
    return next->clCompileProgram(program, num_devices, devices, changed(options, changes, &room),
                                  num_headers, headers, header_names, callback, user_data);
}

static cl_program link_programs(cl_context context, cl_uint num_devices,
                                const cl_device_id *devices, const char *options,
                                cl_uint num_programs, const cl_program *programs,
                                api_program_notify callback, void *user_data, cl_int *errcode)
{
    TEXT(room);
    if (options && *link_changes)
        options = changed(options, link_changes, &room);
    return next->clLinkProgram(context, num_devices, devices, options, num_programs, programs,
                               callback, user_data, errcode);
}

/* A linker refuses most of a compiler's options, so it gets only the removals. */
static const char *removals_in(const char *all)
{
    TEXT(removals);
    for (struct build_option option; build_option_next(&all, &option);)
        if (*option.text == '!')
            build_option_add(option, &removals);
    return keep_text(&removals);
}

static bool start(union layer_table *table, const union layer_table *below)
{
    next = below;
    changes = settings[SETTING_BUILD_OPTIONS].text;
    if (!changes)
        return false;
    link_changes = removals_in(changes);
    table->clBuildProgram = build;
    table->clCompileProgram = compile;
    table->clLinkProgram = link_programs;
    return true;
}

const struct layer options_layer = {.start = start};
