/* Mistakes that only the data of one launch brings out, and what a legal program may ask of memory
 * that lies between guards. */
#include <stdatomic.h>
#include <unistd.h>

#include "data.h"

static long stray = ITEMS;
static unsigned long launches = 1000;
static unsigned long culprit = 700;

/* The index that the culprit writes to. */
SCENE(stray)
{
    stray = strtol(scene_text, NULL, 0);
}

SCENE(launches)
{
    launches = scene_number;
}

SCENE(culprit)
{
    culprit = scene_number;
}

static bool way_is(const char *way)
{
    return scene_text && strcmp(scene_text, way) == 0;
}

/* The kernel counts its own launches, so all look alike from outside. */
static cl_kernel counting_kernel(const struct rig *rig)
{
    cl_kernel kernel = rig_kernel(rig,
                                  "kernel void rare(global int *out, global long *state)\n"
                                  "{ out[++state[0] == state[1] ? state[2] : 0] = 0; }",
                                  "rare");
    cl_long state[] = {0, (cl_long)culprit, stray};
    cl_mem buffer = clCreateBuffer(rig->context, CL_MEM_COPY_HOST_PTR, sizeof state, state, NULL);
    SET(kernel, 1, buffer);
    return kernel;
}

static void give_output(const struct rig *rig, cl_kernel kernel)
{
    cl_mem out = rig->out;
    if (way_is("odd"))
        out = data_counting(rig, 0, ITEMS - 1);
    else if (way_is("filled"))
        out = data_counting(rig, CL_MEM_HOST_NO_ACCESS, ITEMS);
    else if (way_is("part"))
        out = data_part(data_counting(rig, 0, 2 * (size_t)ITEMS), ITEMS, ITEMS);
    if (way_is("svm"))
        OK(clSetKernelArgSVMPointer(kernel, 0,
                                    clSVMAlloc(rig->context, 0, ITEMS * sizeof(cl_int), 0)));
    else
        SET(kernel, 0, out);
}

DATA(rare)
{
    cl_command_queue queue = way_is("out_of_order")
                                 ? data_queue(rig, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
                                 : rig->queue;
    cl_kernel kernel = counting_kernel(rig);
    cl_kernel innocent = data_adder(rig, rig->out, rig->out, 0);
    cl_event gate = way_is("held") ? clCreateUserEvent(rig->context, NULL) : NULL;
    give_output(rig, kernel);
    OK(clEnqueueFillBuffer(queue, rig->out, &(cl_int){0}, 4, 0, 4, 0, NULL, NULL));
    OK(clEnqueueBarrierWithWaitList(queue, !!gate, gate ? &gate : NULL, NULL));
    for (unsigned long i = 0; i < launches; i++) {
        data_launch(queue, kernel, 1);
        if (way_is("in_turn"))
            data_launch(queue, innocent, 1);
        if (way_is("out_of_order"))
            OK(clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL));
        if (way_is("waiting"))
            clFinish(queue);
    }
    if (gate)
        OK(clSetUserEventStatus(gate, CL_COMPLETE));
    if (clFinish(queue) != CL_SUCCESS || way_is("_exit"))
        _exit(EXIT_SUCCESS);
}

static void print_number(cl_mem memory, const char *name, cl_mem_info param)
{
    uint64_t number = 0;
    size_t size = 0;
    cl_int status = clGetMemObjectInfo(memory, param, sizeof number, &number, &size);
    printf(" %s=%d/%zu/%llx", name, status, size, (unsigned long long)number);
}

static void print_answers(const char *name, cl_mem memory, cl_mem owner)
{
    cl_mem associated = memory;
    void *pointer = NULL;
    printf("%s:", name);
    print_number(memory, "type", CL_MEM_TYPE);
    print_number(memory, "flags", CL_MEM_FLAGS);
    print_number(memory, "size", CL_MEM_SIZE);
    print_number(memory, "offset", CL_MEM_OFFSET);
    print_number(memory, "maps", CL_MEM_MAP_COUNT);
    print_number(memory, "references", CL_MEM_REFERENCE_COUNT);
    print_number(memory, "properties", CL_MEM_PROPERTIES);
    OK(clGetMemObjectInfo(memory, CL_MEM_HOST_PTR, sizeof pointer, &pointer, NULL));
    OK(clGetMemObjectInfo(memory, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), &associated, NULL));
    printf(" pointer=%d parent=%d\n", pointer != NULL, associated == owner);
}

static cl_mem try_part(cl_mem whole, cl_mem_flags flags, size_t origin, size_t size)
{
    cl_int status;
    cl_mem part = clCreateSubBuffer(whole, flags, CL_BUFFER_CREATE_TYPE_REGION,
                                    &(cl_buffer_region){origin, size}, &status);
    printf("part %llx at %zu of %zu: %d\n", (unsigned long long)flags, origin, size, status);
    return part;
}

static void print_context_references(const struct rig *rig)
{
    cl_uint count;
    OK(clGetContextInfo(rig->context, CL_CONTEXT_REFERENCE_COUNT, sizeof count, &count, NULL));
    printf("context: %u\n", count);
}

static void ask_about_buffer(const struct rig *rig, cl_mem_flags flags)
{
    static const cl_mem_flags of_parts[] = {0, CL_MEM_READ_WRITE, CL_MEM_WRITE_ONLY,
                                            CL_MEM_HOST_READ_ONLY, CL_MEM_HOST_NO_ACCESS};
    static char data[8192];
    cl_mem buffer = clCreateBuffer(rig->context, flags, sizeof data,
                                   flags & CL_MEM_COPY_HOST_PTR ? data : NULL, NULL);
    print_answers("buffer", buffer, NULL);
    print_context_references(rig);
    for (size_t i = 0; i < LENGTH(of_parts); i++) {
        cl_mem part = try_part(buffer, of_parts[i], 4096, 4096);
        if (!part)
            continue;
        print_answers("part", part, buffer);
        print_answers("its buffer", buffer, NULL);
        OK(clReleaseMemObject(part));
    }
    OK(clReleaseMemObject(buffer));
}

/* What these print is the same under `check` as without. */
DATA(memory_queries)
{
    static const cl_mem_flags all[] = {
        0,
        CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
        CL_MEM_WRITE_ONLY | CL_MEM_HOST_READ_ONLY,
        CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR,
        CL_MEM_HOST_WRITE_ONLY | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR,
    };
    for (size_t i = 0; i < LENGTH(all); i++)
        ask_about_buffer(rig, all[i]);
    print_answers(
        "with properties",
        clCreateBufferWithProperties(rig->context, (cl_mem_properties[]){0}, 0, 100, NULL, NULL),
        NULL);
    cl_ulong largest;
    OK(clGetDeviceInfo(rig->device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof largest, &largest, NULL));
    OK(clReleaseMemObject(clCreateBuffer(rig->context, 0, (size_t)largest, NULL, NULL)));
}

DATA(past_the_end)
{
    enum { SIZE = ITEMS * sizeof(cl_int) };
    static char data[2 * SIZE];
    cl_command_queue queue = rig->queue;
    cl_mem buffer = data_counting(rig, 0, ITEMS);
    cl_int status;
    data_launch(queue, data_adder(rig, buffer, buffer, 1), ITEMS);
    printf("%d\n", clEnqueueReadBuffer(queue, buffer, CL_TRUE, 4, SIZE, data, 0, NULL, NULL));
    printf("%d\n", clEnqueueWriteBuffer(queue, buffer, CL_TRUE, SIZE, 1, data, 0, NULL, NULL));
    printf("%d\n", clEnqueueCopyBuffer(queue, rig->in, buffer, 0, 4, SIZE, 0, NULL, NULL));
    printf("%d\n", clEnqueueCopyBuffer(queue, buffer, buffer, 0, 4, 8, 0, NULL, NULL));
    printf("%d\n", clEnqueueFillBuffer(queue, buffer, data, 4, 4, SIZE, 0, NULL, NULL));
    printf("%d\n",
           clEnqueueReadBufferRect(queue, buffer, CL_TRUE, (size_t[3]){0}, (size_t[3]){0},
                                   (size_t[]){SIZE, 2, 1}, 0, 0, 0, 0, data, 0, NULL, NULL));
    printf("%d\n",
           clEnqueueCopyBufferRect(queue, rig->in, buffer, (size_t[3]){0}, (size_t[3]){4, 63},
                                   (size_t[]){64, 1, 1}, 0, 0, 64, 0, 0, NULL, NULL));
    cl_mem image = clCreateImage(rig->context, 0, &(cl_image_format){CL_RGBA, CL_SIGNED_INT32},
                                 &(cl_image_desc){CL_MEM_OBJECT_IMAGE2D, 4, 4}, NULL, NULL);
    const size_t pixels[] = {4, 4, 1};
    printf("%d\n", clEnqueueCopyImageToBuffer(queue, image, buffer, (size_t[3]){0}, pixels,
                                              SIZE - 16, 0, NULL, NULL));
    printf("%d\n", clEnqueueCopyBufferToImage(queue, buffer, image, SIZE - 16, (size_t[3]){0},
                                              pixels, 0, NULL, NULL));
    clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, SIZE + 1, 0, NULL, NULL, &status);
    printf("%d\n", status);
    try_part(buffer, 0, 0, SIZE + 1);
    try_part(buffer, 0, SIZE, 4);
    try_part(buffer, 0, 0, 0);
    try_part(buffer, 0, 4, 4);
    try_part(try_part(buffer, 0, 0, SIZE), 0, 0, 4);
    cl_mem hidden = data_counting(rig, CL_MEM_HOST_NO_ACCESS, ITEMS);
    printf("%d\n", clEnqueueReadBuffer(queue, hidden, CL_TRUE, 0, 4, data, 0, NULL, NULL));
}

static void print_all(const struct rig *rig, const char *step, cl_mem buffer)
{
    cl_uint numbers[2 * ITEMS];
    OK(clEnqueueReadBuffer(rig->queue, buffer, CL_TRUE, 0, sizeof numbers, numbers, 0, NULL, NULL));
    cl_uint sum = 0;
    for (size_t i = 0; i < LENGTH(numbers); i++)
        sum = sum * 31 + numbers[i];
    printf("%s: %x\n", step, sum);
}

static void add_one(void *arguments)
{
    cl_int *const *numbers = arguments;
    ++**numbers;
}

/* Each way of reaching a buffer finds the same bytes. */
DATA(every_transfer)
{
    cl_command_queue queue = rig->queue;
    cl_mem buffer = data_counting(rig, 0, 2 * (size_t)ITEMS);
    cl_mem other = data_counting(rig, CL_MEM_ALLOC_HOST_PTR, 2 * (size_t)ITEMS);
    const size_t origin[3] = {8, 1};
    const size_t region[3] = {16, 3, 1};
    cl_int words[64] = {0};
    data_launch(queue, data_adder(rig, data_part(buffer, ITEMS, ITEMS), other, 5), ITEMS);
    print_all(rig, "launch", buffer);
    OK(clEnqueueFillBuffer(queue, buffer, &(cl_int){7}, 4, 40, 80, 0, NULL, NULL));
    print_all(rig, "fill", buffer);
    OK(clEnqueueCopyBuffer(queue, buffer, other, 4, 400, 200, 0, NULL, NULL));
    print_all(rig, "copy", other);
    OK(clEnqueueCopyBufferRect(queue, other, buffer, origin, (size_t[3]){0, 9}, region, 64, 0, 64,
                               0, 0, NULL, NULL));
    print_all(rig, "copy a rectangle", buffer);
    OK(clEnqueueReadBufferRect(queue, other, CL_TRUE, origin, origin, region, 64, 0, 32, 0, words,
                               0, NULL, NULL));
    OK(clEnqueueWriteBufferRect(queue, buffer, CL_TRUE, origin, origin, region, 128, 0, 32, 0,
                                words, 0, NULL, NULL));
    print_all(rig, "read and write one", buffer);
    cl_int *place = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 16, 16,
                                       0, NULL, NULL, NULL);
    place[1] += place[0];
    OK(clEnqueueUnmapMemObject(queue, buffer, place, 0, NULL, NULL));
    OK(clEnqueueMigrateMemObjects(queue, 1, &buffer, 0, 0, NULL, NULL));
    print_all(rig, "map", buffer);
    const cl_image_format format = {CL_RGBA, CL_SIGNED_INT32};
    cl_mem image = clCreateImage(rig->context, 0, &format,
                                 &(cl_image_desc){CL_MEM_OBJECT_IMAGE2D, 4, 4}, NULL, NULL);
    OK(clEnqueueCopyBufferToImage(queue, other, image, 32, (size_t[3]){0}, (size_t[]){4, 4, 1}, 0,
                                  NULL, NULL));
    OK(clEnqueueCopyImageToBuffer(queue, image, buffer, (size_t[3]){0}, (size_t[]){4, 4, 1}, 640, 0,
                                  NULL, NULL));
    print_all(rig, "through an image", buffer);
    image = clCreateImage(rig->context, 0, &format,
                          &(cl_image_desc){CL_MEM_OBJECT_IMAGE1D_BUFFER, 64, .buffer = buffer},
                          NULL, NULL);
    OK(clEnqueueWriteImage(queue, image, CL_TRUE, (size_t[3]){3}, (size_t[]){4, 1, 1}, 0, 0, words,
                           0, NULL, NULL));
    print_all(rig, "as an image", buffer);
    print_number(image, "flags", CL_MEM_FLAGS);
    cl_mem argument = buffer;
    printf("%d\n", clEnqueueNativeKernel(queue, add_one, &argument, sizeof(cl_mem), 1, &buffer,
                                         (const void *[]){&argument}, 0, NULL, NULL));
    print_all(rig, "native", buffer);
}

static atomic_int endings;

static void note_ending(cl_mem memory UNUSED, void *name)
{
    puts(name);
    endings++;
}

/* A buffer lasts as long as its parts. */
DATA(destructors)
{
    static char names[][8] = {"buffer", "part"};
    cl_mem buffer = data_counting(rig, 0, 2 * (size_t)ITEMS);
    cl_mem part = data_part(buffer, ITEMS, ITEMS);
    cl_kernel kernel = data_adder(rig, part, part, 1);
    OK(clSetMemObjectDestructorCallback(buffer, note_ending, names[0]));
    OK(clSetMemObjectDestructorCallback(part, note_ending, names[1]));
    OK(clReleaseMemObject(buffer));
    data_launch(rig->queue, kernel, ITEMS);
    printf("%d\n", data_at(rig, part, 1));
    OK(clReleaseKernel(kernel));
    OK(clReleaseMemObject(part));
    OK(clFinish(rig->queue));
    while (endings < 2)
        sleep_ns(MILLISECOND);
}

static void free_each(cl_command_queue queue UNUSED, cl_uint count, void **pointers, void *context)
{
    for (cl_uint i = 0; i < count; i++)
        clSVMFree(context, pointers[i]);
}

DATA(svm_lifetimes)
{
    enum { SIZE = ITEMS * sizeof(cl_int) };
    cl_kernel kernel = data_adder(rig, rig->out, rig->out, 1);
    for (cl_uint way = 0; way < 30; way++) {
        cl_uint alignment = way % 2 ? 128 : 0;
        void *numbers = clSVMAlloc(rig->context, CL_MEM_READ_WRITE, SIZE, alignment);
        REQUIRE(numbers && (uintptr_t)numbers % 128 == 0);
        OK(clEnqueueSVMMemFill(rig->queue, numbers, &way, sizeof way, SIZE, 0, NULL, NULL));
        OK(clSetKernelArgSVMPointer(kernel, 1, numbers));
        data_launch(rig->queue, kernel, ITEMS);
        if (way % 3)
            OK(clEnqueueSVMFree(rig->queue, 1, &numbers, way % 3 == 1 ? free_each : NULL,
                                rig->context, 0, NULL, NULL));
        REQUIRE(data_at(rig, rig->out, ITEMS - 1) == (cl_int)way + 1);
        if (way % 3 == 0)
            clSVMFree(rig->context, numbers);
    }
    cl_bool uses_svm = CL_FALSE;
    void *under = clSVMAlloc(rig->context, CL_MEM_READ_WRITE, SIZE, 0);
    cl_mem over = clCreateBuffer(rig->context, CL_MEM_USE_HOST_PTR, SIZE, under, NULL);
    OK(clGetMemObjectInfo(over, CL_MEM_USES_SVM_POINTER, sizeof uses_svm, &uses_svm, NULL));
    OK(clEnqueueSVMMemFill(rig->queue, under, &(cl_int){9}, sizeof(cl_int), SIZE, 0, NULL, NULL));
    printf("%u %d\n", uses_svm, data_at(rig, over, 5));
}

static void *churn_objects(void *shared)
{
    const struct rig *rig = shared;
    for (cl_int i = 0; i < 100; i++) {
        cl_command_queue queue = data_queue(rig, 0);
        cl_mem out = rig_buffer(rig, ITEMS * sizeof(cl_float));
        cl_kernel kernel = clCreateKernel(rig->program, "scale", NULL);
        SET(kernel, 0, out);
        SET(kernel, 1, rig->in);
        SET(kernel, 2, (cl_float){2});
        data_launch(queue, kernel, ITEMS);
        if (i % 2)
            OK(clFinish(queue));
        OK(clReleaseKernel(kernel));
        OK(clReleaseMemObject(out));
        OK(clFinish(queue));
        OK(clReleaseCommandQueue(queue));
    }
    return NULL;
}

/* Threads that share one input, each with queues and buffers that come and go. */
SCENE(short_lives)
{
    struct rig rig = rig_on(0);
    OK(clEnqueueFillBuffer(rig.queue, rig.in, &(cl_float){1}, 4, 0, ITEMS * sizeof(cl_float), 0,
                           NULL, NULL));
    OK(clFinish(rig.queue));
    scene_threads(3, churn_objects, &rig);
    rig_release(&rig);
}

/* Buffers and parts, many of which get the handle of one that has just gone. */
SCENE(reused_handles)
{
    struct rig rig = rig_on(0);
    for (int round = 0; round < 50; round++) {
        cl_mem buffers[16];
        for (size_t i = 0; i < LENGTH(buffers); i++)
            buffers[i] = i % 4 == 3 ? try_part(buffers[i - 1], 0, 0, 64) : rig_buffer(&rig, 512);
        OK(clFinish(rig.queue));
        for (size_t i = 0; i < LENGTH(buffers); i++) {
            size_t offset = 1;
            OK(clGetMemObjectInfo(buffers[i], CL_MEM_OFFSET, sizeof offset, &offset, NULL));
            REQUIRE(offset == 0);
            OK(clReleaseMemObject(buffers[i]));
        }
    }
    OK(clFinish(rig.queue));
    rig_release(&rig);
}
