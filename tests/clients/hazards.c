/* Memory that two parties may use at once. Each scene's text chooses a way to do it, or to mend it.
 */
#include <semaphore.h>

#include "data.h"

enum { BYTES = ITEMS * sizeof(cl_int) };
static cl_int host[ITEMS];

static bool is(const char *way)
{
    return strcmp(scene_text, way) == 0;
}

static cl_event write_part(cl_command_queue queue, cl_mem buffer, size_t offset, size_t size,
                           cl_event after)
{
    cl_event event;
    OK(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, offset, size, host, after ? 1 : 0,
                            after ? &after : NULL, &event));
    return event;
}

static void write_input(const struct rig *rig, size_t size)
{
    OK(clEnqueueWriteBuffer(rig->queue, rig->in, CL_TRUE, 0, size, host, 0, NULL, NULL));
}

static void CL_CALLBACK post(cl_event event UNUSED, cl_int status UNUSED, void *semaphore)
{
    sem_post(semaphore);
}

/* If `gate` holds the event, the callback comes from a thread of the driver. */
static void await_by_callback(cl_event event, cl_event gate)
{
    static sem_t done;
    sem_init(&done, 0, 0);
    OK(clSetEventCallback(event, CL_COMPLETE, post, &done));
    if (gate)
        OK(clSetUserEventStatus(gate, CL_COMPLETE));
    sem_wait(&done);
}

static void await_by_polling(cl_event event)
{
    for (cl_int status = CL_QUEUED; status != CL_COMPLETE;)
        OK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
}

/* A write on one queue, and a launch that reads it on another. */
DATA(write_then_launch)
{
    write_input(rig, BYTES);
    cl_command_queue other = data_queue(rig, 0);
    cl_event written = write_part(other, rig->in, 0, is("half") ? BYTES / 2 : BYTES, NULL);
    OK(clFlush(other));
    if (is("finish"))
        OK(clFinish(other));
    if (is("wait"))
        OK(clWaitForEvents(1, &written));
    if (is("poll"))
        await_by_polling(written);
    if (is("callback"))
        await_by_callback(written, NULL);
    if (is("blocking"))
        OK(clEnqueueReadBuffer(other, rig->out, CL_TRUE, 0, 4, &(cl_int){0}, 0, NULL, NULL));
    if (is("barrier"))
        OK(clEnqueueBarrierWithWaitList(rig->queue, 1, &written, NULL));
    if (is("third")) {
        cl_event relayed = write_part(data_queue(rig, 0), rig_buffer(rig, 4), 0, 4, written);
        OK(clWaitForEvents(1, &relayed));
    }
    cl_event gate = is("gate") ? clCreateUserEvent(rig->context, NULL) : written;
    bool waits = is("event") || is("gate");
    OK(clEnqueueNDRangeKernel(rig->queue, rig->kernel, 1, NULL, &(size_t){ITEMS}, NULL, waits,
                              waits ? &gate : NULL, NULL));
    OK(clFinish(other));
    if (is("gate"))
        OK(clSetUserEventStatus(gate, CL_COMPLETE));
}

/* A launch on one queue, and a read of its input or its output on another. */
DATA(launch_then_read)
{
    host[0] = 0x3f800000;
    write_input(rig, BYTES);
    cl_mem out = is("write_only")
                     ? clCreateBuffer(rig->context, CL_MEM_WRITE_ONLY, BYTES, NULL, NULL)
                     : rig->out;
    SET(rig->kernel, 0, out);
    data_launch(rig->queue, rig->kernel, ITEMS);
    OK(clEnqueueReadBuffer(data_queue(rig, 0), is("input") ? rig->in : out, CL_TRUE, 0, BYTES, host,
                           0, NULL, NULL));
}

/* In an out-of-order queue, a write to a buffer and a copy from a part of it. */
DATA(write_then_copy)
{
    cl_command_queue queue = data_queue(rig, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_mem whole = rig_buffer(rig, 2 * (size_t)BYTES);
    write_part(queue, whole, is("apart") ? 0 : BYTES, BYTES, NULL);
    if (is("barrier"))
        OK(clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL));
    if (is("marker"))
        OK(clEnqueueMarkerWithWaitList(queue, 0, NULL, NULL));
    OK(clEnqueueCopyBuffer(queue, data_part(whole, ITEMS, ITEMS), rig->out, 8, 0, 16, 0, NULL,
                           NULL));
    OK(clFinish(queue));
}

DATA(launch_while_mapped)
{
    cl_mem whole = data_counting(rig, 0, 2 * (size_t)ITEMS);
    cl_mem part = data_part(whole, ITEMS, ITEMS);
    void *place =
        clEnqueueMapBuffer(rig->queue, whole, CL_TRUE, is("reading") ? CL_MAP_READ : CL_MAP_WRITE,
                           is("apart") ? 0 : BYTES, BYTES, 0, NULL, NULL, NULL);
    if (is("unmapped"))
        OK(clEnqueueUnmapMemObject(rig->queue, whole, place, 0, NULL, NULL));
    SET(rig->kernel, 1, part);
    data_launch(rig->queue, rig->kernel, ITEMS);
    if (!is("unmapped"))
        OK(clEnqueueUnmapMemObject(rig->queue, whole, place, 0, NULL, NULL));
}

DATA(read_without_blocking)
{
    cl_command_queue other = data_queue(rig, 0);
    cl_event read;
    cl_event gate = is("callback") ? clCreateUserEvent(rig->context, NULL) : NULL;
    OK(clEnqueueReadBuffer(other, rig->out, CL_FALSE, 0, BYTES, host, gate ? 1 : 0,
                           gate ? &gate : NULL, &read));
    OK(clFlush(other));
    if (is("callback"))
        await_by_callback(read, gate);
    if (is("relayed"))
        write_part(rig->queue, rig->in, 0, 4, read);
    sleep_ns(20 * MILLISECOND);
}

DATA(write_read_only)
{
    data_launch(rig->queue,
                data_adder(rig, data_counting(rig, CL_MEM_READ_ONLY, ITEMS),
                           data_counting(rig, 0, ITEMS), 1),
                ITEMS);
}

/* The source of a write is changed, by the host or by a read. */
DATA(change_source)
{
    enum { LARGE = 64 << 20 };
    cl_int *source = calloc(is("freed") ? LARGE : BYTES, 1);
    REQUIRE(source);
    cl_mem other = data_counting(rig, 0, ITEMS);
    cl_event written;
    if (is("read_before"))
        OK(clEnqueueReadBuffer(rig->queue, other, CL_FALSE, 0, BYTES, source, 0, NULL, NULL));
    OK(clEnqueueWriteBuffer(rig->queue, rig->in, is("blocking"), 0, BYTES, source, 0, NULL,
                            &written));
    OK(clFlush(rig->queue));
    if (is("read_after"))
        OK(clEnqueueReadBuffer(rig->queue, other, CL_FALSE, 0, BYTES, source, 0, NULL, NULL));
    if (is("poll"))
        await_by_polling(written);
    if (is("callback"))
        await_by_callback(written, NULL);
    sleep_ns(300 * MILLISECOND); /* so that the driver is done, without the program knowing */
    if (strncmp(scene_text, "read", strlen("read")) != 0)
        source[ITEMS - 1] = 1;
    bool frees_first = is("freed");
    if (!frees_first)
        OK(clFinish(rig->queue));
    free(source);
}

/* The same for a rectangle, of which the host changes a byte inside or between the rows. */
DATA(change_rectangle)
{
    static cl_int source[ITEMS];
    OK(clEnqueueWriteBufferRect(rig->queue, rig->in, CL_FALSE, (size_t[3]){0}, (size_t[3]){8, 1},
                                (size_t[]){16, 4, 1}, 0, 0, 64, 0, source, 0, NULL, NULL));
    source[is("inside") ? 18 : 17] = 1;
}

/* The memory of a kernel's CL_MEM_USE_HOST_PTR input changes between two launches. */
DATA(change_host_pointer)
{
    static _Alignas(4096) cl_int own[ITEMS];
    cl_mem buffer = clCreateBuffer(rig->context, CL_MEM_USE_HOST_PTR, BYTES, own, NULL);
    cl_kernel kernel = data_adder(rig, is("kernel") || is("both") ? buffer : rig->out, buffer, 1);
    for (cl_int round = 1; round <= 3; round++) {
        data_launch(rig->queue, kernel, ITEMS);
        OK(clFinish(rig->queue));
        cl_int *place = own;
        if (is("mapped"))
            place = clEnqueueMapBuffer(rig->queue, buffer, CL_TRUE, CL_MAP_WRITE, 0, BYTES, 0, NULL,
                                       NULL, NULL);
        if (!is("kernel"))
            place[7] = 100 * round;
        if (is("mapped"))
            OK(clEnqueueUnmapMemObject(rig->queue, buffer, place, 0, NULL, NULL));
        if (is("written"))
            OK(clEnqueueWriteBuffer(rig->queue, buffer, CL_FALSE, 0, BYTES, own, 0, NULL, NULL));
    }
}

/* The launch has so many items. */
DATA(add_to_half_written)
{
    write_input(rig, BYTES / 2);
    data_launch(rig->queue, data_adder(rig, rig->out, rig->in, 1), scene_number);
}

/* Of 1,000 launches, the 700th has one item too many, or a wrong count. */
DATA(overrun_once)
{
    cl_kernel kernel = rig_kernel(rig,
                                  "kernel void mark(global int *o, int n) { if (get_global_id(0) < "
                                  "n) o[get_global_id(0)] = 1; }",
                                  "mark");
    SET(kernel, 0, rig->out);
    for (int i = 1; i <= 1000; i++) {
        SET(kernel, 1, (cl_int){ITEMS + (i == 700 || is("size"))});
        data_launch(rig->queue, kernel, i == 700 || is("count") ? ITEMS + 1 : ITEMS);
    }
}

/* Two launches on two queues. The first adds to, or from, a buffer that the second gets too. */
DATA(two_launches)
{
    cl_mem shared = data_counting(rig, 0, 2 * (size_t)ITEMS);
    cl_mem other = data_counting(rig, 0, ITEMS);
    cl_kernel half = rig_kernel(rig,
                                "kernel void half_of(global int *to, global int *from, int at)\n"
                                "{ to[get_global_id(0) + at] = from[get_global_id(0) + at] + 1; }",
                                "half_of");
    cl_kernel first =
        is("overwrites") ? data_adder(rig, other, shared, 1) : data_adder(rig, shared, other, 9);
    cl_mem own = data_counting(rig, 0, 2 * (size_t)ITEMS);
    SET(half, 0, *(is("reads") ? &own : &shared));
    SET(half, 1, *(is("reads") ? &shared : &own));
    SET(half, 2, (cl_int){is("apart") ? ITEMS : 0});
    cl_command_queue queue = data_queue(rig, 0);
    data_launch(rig->queue, first, ITEMS);
    data_launch(queue, half, ITEMS);
    OK(clFinish(queue));
}

/* One launch writes half of a buffer, and the next reads so many of its items. */
DATA(add_to_half_computed)
{
    data_launch(rig->queue, data_adder(rig, rig->in, data_counting(rig, 0, ITEMS), 1), ITEMS / 2);
    data_launch(rig->queue, data_adder(rig, rig->out, rig->in, 1), scene_number);
}

/* A launch reads SVM that is unwritten, mapped or being filled; or none of those. */
DATA(launch_on_svm)
{
    cl_svm_mem_flags flags = is("fine") ? CL_MEM_SVM_FINE_GRAIN_BUFFER : 0;
    cl_int *numbers = clSVMAlloc(rig->context, CL_MEM_READ_WRITE | flags, BYTES, 0);
    cl_kernel kernel = data_adder(rig, rig->out, rig->in, 1);
    cl_command_queue other = data_queue(rig, 0);
    OK(clSetKernelArgSVMPointer(kernel, 1, numbers));
    if (is("filled") || is("unordered"))
        OK(clEnqueueSVMMemFill(is("filled") ? rig->queue : other, numbers, host, 4, BYTES, 0, NULL,
                               NULL));
    if (is("mapped") || is("unmapped"))
        OK(clEnqueueSVMMap(rig->queue, CL_TRUE, CL_MAP_WRITE, numbers, BYTES, 0, NULL, NULL));
    if (is("mapped") || is("unmapped") || is("fine"))
        memset(numbers, 1, BYTES);
    if (is("unmapped"))
        OK(clEnqueueSVMUnmap(rig->queue, numbers, 0, NULL, NULL));
    data_launch(rig->queue, kernel, ITEMS);
    if (is("mapped"))
        OK(clEnqueueSVMUnmap(rig->queue, numbers, 0, NULL, NULL));
    OK(clFinish(other));
}
