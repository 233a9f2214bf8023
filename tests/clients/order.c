/* Launches that a layer which waits for commands could block or reorder. Each checks its results.
 */
#include <semaphore.h>

#include "data.h"

static cl_event launch_after(cl_command_queue queue, cl_kernel kernel, cl_event earlier)
{
    cl_event event;
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){ITEMS}, NULL, earlier ? 1 : 0,
                              earlier ? &earlier : NULL, &event));
    return event;
}

/* Their input arrives only after both launches were enqueued. */
DATA(held_launches)
{
    cl_mem numbers = data_counting(rig, 0, ITEMS);
    cl_kernel kernel = data_adder(rig, numbers, numbers, 1);
    cl_event gate = clCreateUserEvent(rig->context, NULL);
    cl_event event = launch_after(rig->queue, kernel, gate);
    data_launch(rig->queue, kernel, ITEMS);
    OK(clEnqueueWriteBuffer(data_queue(rig, 0), numbers, CL_TRUE, 0, 4, &(cl_int){100}, 0, NULL,
                            NULL));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clWaitForEvents(1, &event));
    cl_command_type type;
    OK(clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL));
    REQUIRE(type == CL_COMMAND_NDRANGE_KERNEL && data_at(rig, numbers, 0) == 102);
}

/* The launch that was enqueued first runs last. */
DATA(out_of_order)
{
    cl_command_queue queue = data_queue(rig, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_mem first = data_counting(rig, 0, ITEMS);
    cl_mem second = data_counting(rig, 0, ITEMS);
    cl_event gate = clCreateUserEvent(rig->context, NULL);
    launch_after(queue, data_adder(rig, rig->out, second, 10), gate);
    cl_event early = launch_after(queue, data_adder(rig, second, first, 5), NULL);
    OK(clWaitForEvents(1, &early));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clFinish(queue));
    REQUIRE(data_at(rig, rig->out, 1) == 16);
}

static void *add_often(void *shared)
{
    struct rig own = *(const struct rig *)shared;
    own.queue = data_queue(&own, 0);
    cl_mem numbers = data_counting(&own, 0, ITEMS);
    cl_kernel kernel = data_adder(&own, numbers, numbers, 1);
    for (int i = 0; i < 25; i++)
        data_launch(own.queue, kernel, ITEMS);
    REQUIRE(data_at(&own, numbers, 2) == 27);
    return NULL;
}

DATA(launching_threads)
{
    struct rig shared = *rig;
    scene_threads(scene_number, add_often, &shared);
}

struct follow_up {
    cl_command_queue queue;
    cl_kernel kernel;
    sem_t enqueued;
};

static void CL_CALLBACK launch_again(cl_event event UNUSED, cl_int status UNUSED, void *data)
{
    struct follow_up *next = data;
    data_launch(next->queue, next->kernel, ITEMS);
    sem_post(&next->enqueued);
}

DATA(launch_in_callback)
{
    static struct follow_up next;
    cl_mem numbers = data_counting(rig, 0, ITEMS);
    next = (struct follow_up){rig->queue, data_adder(rig, numbers, numbers, 1)};
    sem_init(&next.enqueued, 0, 0);
    cl_event gate = clCreateUserEvent(rig->context, NULL);
    OK(clSetEventCallback(launch_after(rig->queue, next.kernel, gate), CL_COMPLETE, launch_again,
                          &next));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clFlush(rig->queue));
    sem_wait(&next.enqueued);
    REQUIRE(data_at(rig, numbers, 0) == 2);
}

/* Prints whether a launch had ended by the time its call returned. */
DATA(ended_at_once)
{
    cl_int status;
    OK(clGetEventInfo(launch_after(rig->queue, rig->kernel, NULL),
                      CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    puts(status == CL_COMPLETE ? "ended" : "not ended");
}
