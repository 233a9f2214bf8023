/* Asks the driver what the readers of a trace need to know and the program did not ask. A text
 * trace gets only kernels' names and types, and the logs of failed builds. */
#include "layers/chain.h"
#include "layers/generic.h"
#include "layers/queries.h"
#include "layers/watch.h"

static const union layer_table *next;
static bool for_recording;

static void tell_kernel(cl_kernel kernel)
{
    queries_tell_kernel_name(kernel);
    if (watch_wants_text())
        queries_tell_scalars(kernel);
    if (for_recording)
        queries_tell_kernel_details(kernel);
}

static void tell_created(const struct api_call *is, void *handle)
{
    if (is->result_type == TYPE_KERNEL)
        tell_kernel(handle);
    else if (is->result_type == TYPE_CONTEXT)
        queries_tell_context(handle);
    else
        queries_tell_image(handle);
}

static void tell_failure(cl_int status, const uint64_t *word)
{
    static atomic_bool told_all_devices;
    if (status == CL_DEVICE_NOT_FOUND && !atomic_exchange(&told_all_devices, true))
        queries_tell_all_devices();
    else if (status == CL_INVALID_KERNEL_NAME)
        queries_tell_kernel_names(generic_pointer(word[0]));
}

/* The watching layers have lent a place for the status wherever the program gave none. */
static uint64_t create(enum api_id id, const uint64_t *word)
{
    const struct api_call *is = &api_calls[id];
    uint64_t result = generic_call(next, id, word);
    cl_int status = generic_status(is, word, result);
    chain_settle(id, CL_SUCCESS);
    if (status != CL_SUCCESS && for_recording)
        tell_failure(status, word);
    else if (status == CL_SUCCESS && result)
        tell_created(is, generic_pointer(result));
    return result;
}

#define WRAPPED_ROLES (API_FLAG(ROLE_CREATE) | API_FLAG(ROLE_LIST))
#define WRAPPED(id, word, from) create(id, word)
#include "layers/wrappers.def"

static cl_int create_kernels(cl_program program, cl_uint room, cl_kernel *kernels, cl_uint *found)
{
    cl_int status = next->clCreateKernelsInProgram(program, room, kernels, found);
    chain_settle(API_clCreateKernelsInProgram, CL_SUCCESS);
    for (cl_uint i = 0; status == CL_SUCCESS && kernels && found && i < SMALLER(room, *found); i++)
        tell_kernel(kernels[i]);
    return status;
}

/* A build with a callback may still be running, unless it has failed. */
static void tell_build(cl_program program, cl_int status, bool has_callback)
{
    if (api_is_build_failure(status))
        queries_tell_build_logs(program, true);
    else if (status == CL_SUCCESS && !has_callback && for_recording)
        queries_tell_build_logs(program, false);
}

/* A callback may release the program before its log is read. Returns whether it is now retained. */
static bool retain_for(cl_program program, api_program_notify callback)
{
    KEEP_ERRNO;
    return callback && chain_driver.clRetainProgram(program) == CL_SUCCESS;
}

static void after_build(enum api_id id, cl_program program, cl_int status, bool has_callback,
                        bool retained)
{
    KEEP_ERRNO;
    chain_settle(id, CL_SUCCESS);
    if (retained || !has_callback)
        tell_build(program, status, has_callback);
    if (retained)
        chain_driver.clReleaseProgram(program);
}

static cl_int build(cl_program program, cl_uint num_devices, const cl_device_id *devices,
                    const char *options, api_program_notify callback, void *user_data)
{
    bool retained = retain_for(program, callback);
    cl_int status =
        next->clBuildProgram(program, num_devices, devices, options, callback, user_data);
    after_build(API_clBuildProgram, program, status, callback, retained);
    return status;
}

static cl_int compile(cl_program program, cl_uint num_devices, const cl_device_id *devices,
                      const char *options, cl_uint num_headers, const cl_program *headers,
                      const char **header_names, api_program_notify callback, void *user_data)
{
    bool retained = retain_for(program, callback);
    cl_int status = next->clCompileProgram(program, num_devices, devices, options, num_headers,
                                           headers, header_names, callback, user_data);
    after_build(API_clCompileProgram, program, status, callback, retained);
    return status;
}

static cl_program link_programs(cl_context context, cl_uint num_devices,
                                const cl_device_id *devices, const char *options,
                                cl_uint num_programs, const cl_program *programs,
                                api_program_notify callback, void *user_data, cl_int *errcode)
{
    cl_program program = next->clLinkProgram(context, num_devices, devices, options, num_programs,
                                             programs, callback, user_data, errcode);
    if (program && errcode)
        after_build(API_clLinkProgram, program, *errcode, callback, false);
    return program;
}

static bool is_of_interest(enum api_id id)
{
    const struct api_call *is = &api_calls[id];
    bool makes_image = is->result_type == TYPE_MEM && api_param_index(is, PARAM(format)) >= 0;
    return is->result_type == TYPE_KERNEL ||
           (for_recording &&
            (makes_image || is->result_type == TYPE_CONTEXT || id == API_clGetDeviceIDs));
}

static bool start(union layer_table *table, const union layer_table *below)
{
    next = below;
    for_recording = watch_wants_recording();
    if (!for_recording && !watch_wants_text())
        return false;
    for (enum api_id id = 0; id < API_CALLS; id++)
        if (is_of_interest(id))
            table->slot[id] = wrapper_for(id);
    table->clCreateKernelsInProgram = create_kernels;
    table->clBuildProgram = build;
    table->clCompileProgram = compile;
    table->clLinkProgram = link_programs;
    return true;
}

const struct layer facts_layer = {.start = start, .serves_others = true};
