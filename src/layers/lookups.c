/* Which wrapper, if any, an extension lookup gets. */
#include "layers/hooks.h"

/* The last revision whose signatures we know, and the first with a properties parameter. */
#define COMMANDS_KNOWN CL_MAKE_VERSION(0, 9, 8)
#define COMMANDS_CHANGED CL_MAKE_VERSION(0, 9, 5)

static cl_int begin_range(const char *name UNUSED)
{
    return CL_SUCCESS;
}

static cl_int end_range(void)
{
    return CL_SUCCESS;
}

static cl_version commands_version(cl_device_id device)
{
    size_t size = 0;
    cl_version version = 0;
    trace_next->clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS_WITH_VERSION, 0, NULL, &size);
    cl_name_version *all = size ? calloc(1, size) : NULL;
    if (all && trace_next->clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS_WITH_VERSION, size, all,
                                           NULL) == CL_SUCCESS)
        for (size_t i = 0; i < size / sizeof *all; i++)
            if (strncmp(all[i].name, "cl_khr_command_buffer", sizeof all->name) == 0)
                version = all[i].version;
    free(all);
    return version;
}

/* The extension is provisional and its signatures move, so a wrong guess would corrupt the call. */
static bool revision_fits(const struct frame *frame, enum api_revision revision)
{
    cl_device_id devices[16];
    cl_uint count = 0;
    cl_version version = 0;
    if (revision == REVISION_ANY)
        return true;
    if (frame->call.is->param[0].type != TYPE_PLATFORM ||
        trace_next->clGetDeviceIDs(frame_pointer(frame, 0), CL_DEVICE_TYPE_ALL, LENGTH(devices),
                                   devices, &count) != CL_SUCCESS)
        return false;
    for (size_t i = 0; i < SMALLER(count, LENGTH(devices)) && !version; i++)
        version = commands_version(devices[i]);
    return version && version <= COMMANDS_KNOWN &&
           revision != (version < COMMANDS_CHANGED ? REVISION_COMMANDS_NEW : REVISION_COMMANDS_OLD);
}

void lookups_amend(struct frame *frame)
{
    const struct value *text = &frame->call.arg[frame->call.is->count - 1];
    const char *name = (const char *)text->data;
    enum api_id id = name ? api_find(name) : 0;
    if ((size_t)id < API_SLOTS)
        return;
    api_function target = API_FUNCTION(api_function, frame_result(frame));
    if (id < API_CALLS && api_calls[id].group == GROUP_RANGE)
        target =
            api_calls[id].role == ROLE_PUSH ? (api_function)begin_range : (api_function)end_range;
    if (!target)
        return;
    api_function wrapper = NULL;
    for (; !wrapper && id < API_CALLS && strcmp(api_calls[id].name, name) == 0; id++)
        if (revision_fits(frame, api_calls[id].revision))
            wrapper = extension_wrap(id, target);
    if (wrapper)
        frame->call.result = (uintptr_t)wrapper;
    else
        hooks_tell(frame, &(struct fact){.key = FACT_UNTRACED, .value = *text});
}
