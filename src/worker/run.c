#include "worker/run.h"

#include <inttypes.h>

#include "worker/objects.h"

static uint64_t group_size(const struct captured_launch *launch)
{
    return launch->has_local ? launch->local[0] * launch->local[1] * launch->local[2] : 1;
}

static bool group_fits(const struct captured_launch *launch, uint64_t limit, const char *whose,
                       struct text *reason)
{
    if (limit && group_size(launch) > limit)
        text_format(reason, "its work-groups of %" PRIu64 " pass the %s limit of %" PRIu64,
                    group_size(launch), whose, limit);
    return !limit || group_size(launch) <= limit;
}

bool run_is_possible(const struct target *target, const struct job *job, struct text *reason)
{
    /* Some compilers would quietly use floats instead. */
    if (job->uses_double && !target_is_like(target, &job->device) &&
        !target_number(target, CL_DEVICE_DOUBLE_FP_CONFIG)) {
        TEXT_LITERAL(reason, "it uses double, and the device lacks cl_khr_fp64");
        return false;
    }
    return group_fits(&job->launch, target_number(target, CL_DEVICE_MAX_WORK_GROUP_SIZE),
                      "device's", reason);
}

static uint64_t kernel_number(const struct target *target, cl_kernel kernel,
                              cl_kernel_work_group_info param)
{
    uint64_t number = 0;
    target->cl->clGetKernelWorkGroupInfo(kernel, target->device->id, param, sizeof number, &number,
                                         NULL);
    return number;
}

/* PoCL aborts instead of refusing. */
static bool local_memory_fits(const struct target *target, cl_kernel kernel, struct text *reason)
{
    uint64_t needed = kernel_number(target, kernel, CL_KERNEL_LOCAL_MEM_SIZE);
    uint64_t limit = target_number(target, CL_DEVICE_LOCAL_MEM_SIZE);
    if (needed > limit)
        text_format(reason,
                    "it needs %" PRIu64 " bytes of local memory, and the device has %" PRIu64,
                    needed, limit);
    return needed <= limit;
}

static enum job_step execute(const struct target *target, cl_kernel kernel,
                             const struct captured_launch *launch, struct text *reason)
{
    const union api_table *cl = target->cl;
    size_t offset[3];
    size_t global[3];
    size_t local[3];
    for (size_t i = 0; i < LENGTH(global); i++) {
        offset[i] = (size_t)launch->offset[i];
        global[i] = (size_t)launch->global[i];
        local[i] = (size_t)launch->local[i];
    }
    cl_event event = NULL;
    cl_int status =
        cl->clEnqueueNDRangeKernel(target->queue, kernel, (cl_uint)launch->dimensions, offset,
                                   global, launch->has_local ? local : NULL, 0, NULL, &event);
    if (status != CL_SUCCESS) {
        /* NVIDIA runs larger groups than it says, so the limit is only an explanation. */
        if (group_fits(launch, kernel_number(target, kernel, CL_KERNEL_WORK_GROUP_SIZE), "kernel's",
                       reason))
            target_accepts(status, "the launch", reason);
        return STEP_REFUSED;
    }
    cl_int state = CL_COMPLETE;
    status = cl->clFinish(target->queue);
    cl->clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    cl->clReleaseEvent(event);
    return target_accepts(state < 0 ? state : status, "it", reason) ? STEP_DONE : STEP_FAILED;
}

enum job_step run_launch(const struct target *target, cl_program program,
                         const struct captured_launch *launch, uint8_t *block, struct text *reason)
{
    cl_int status;
    cl_kernel kernel = target->cl->clCreateKernel(program, launch->kernel, &status);
    if (!target_accepts(status, "clCreateKernel", reason))
        return STEP_REFUSED;
    struct launch_objects objects = {.target = target, .launch = launch};
    enum job_step step = STEP_REFUSED;
    if (objects_create(&objects, kernel, block, reason) &&
        local_memory_fits(target, kernel, reason))
        step = execute(target, kernel, launch, reason);
    if (step == STEP_DONE && !objects_read(&objects, block, reason))
        step = STEP_FAILED;
    objects_release(&objects);
    target->cl->clReleaseKernel(kernel);
    return step;
}
