/* Launches over each kind of argument and program, for capture. Each scene checks its results. */
#include "data.h"

static const char *const ADD = "kernel void add(global int *to, global const int *from, int n)\n"
                               "{ to[get_global_id(0)] = from[get_global_id(0)] + n; }";

cl_mem data_counting(const struct rig *rig, cl_mem_flags flags, size_t count)
{
    cl_int *numbers = calloc(count, sizeof *numbers);
    REQUIRE(numbers);
    for (size_t i = 0; i < count; i++)
        numbers[i] = (cl_int)i;
    cl_mem buffer = clCreateBuffer(rig->context, flags | CL_MEM_COPY_HOST_PTR,
                                   count * sizeof *numbers, numbers, NULL);
    free(numbers);
    REQUIRE(buffer);
    return buffer;
}

cl_kernel data_adder(const struct rig *rig, cl_mem to, cl_mem from, cl_int addend)
{
    cl_kernel kernel = rig_kernel(rig, ADD, "add");
    SET(kernel, 0, to);
    SET(kernel, 1, from);
    SET(kernel, 2, addend);
    return kernel;
}

void data_launch(cl_command_queue queue, cl_kernel kernel, size_t items)
{
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
}

cl_int data_at(const struct rig *rig, cl_mem buffer, size_t index)
{
    cl_int value;
    OK(clEnqueueReadBuffer(rig->queue, buffer, CL_TRUE, index * sizeof value, sizeof value, &value,
                           0, NULL, NULL));
    return value;
}

size_t data_read_file(const char *path, void *to, size_t room)
{
    FILE *file = fopen(path, "r");
    REQUIRE(file);
    size_t size = fread(to, 1, room, file);
    REQUIRE(fclose(file) == 0 && size < room);
    return size;
}

cl_command_queue data_queue(const struct rig *rig, cl_command_queue_properties properties)
{
    cl_command_queue queue = clCreateCommandQueue(rig->context, rig->device, properties, NULL);
    REQUIRE(queue);
    return queue;
}

cl_mem data_part(cl_mem whole, size_t first, size_t count)
{
    const cl_buffer_region region = {first * sizeof(cl_int), count * sizeof(cl_int)};
    cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
    REQUIRE(part);
    return part;
}

/* The kernel reads through one argument what it wrote through another. */
DATA(aliases)
{
    cl_kernel kernel = rig_kernel(rig,
                                  "kernel void alias(global int *a, global int *b, int shift) {\n"
                                  "    size_t i = get_global_id(0);\n"
                                  "    a[i + shift] = 7; b[i] += 1;\n"
                                  "}",
                                  "alias");
    cl_mem whole = data_counting(rig, 0, 4 * (size_t)ITEMS);
    SET(kernel, 0, whole);
    SET(kernel, 1, whole);
    SET(kernel, 2, (cl_int){0});
    data_launch(rig->queue, kernel, ITEMS);
    cl_mem part = data_part(whole, 2 * (size_t)ITEMS, ITEMS);
    SET(kernel, 1, part);
    SET(kernel, 2, (cl_int){2 * ITEMS});
    data_launch(rig->queue, kernel, ITEMS);
    REQUIRE(data_at(rig, whole, 5) == 8 && data_at(rig, part, 5) == 8);
    data_launch(rig->queue, data_adder(rig, data_part(whole, ITEMS, ITEMS), part, 1), ITEMS);
    REQUIRE(data_at(rig, whole, ITEMS) == 9);
}

/* Between two launches, the input changes in each way that there is. */
DATA(changed_inputs)
{
    enum { COUNT = 256 * ITEMS };
    static _Alignas(4096) cl_int own[COUNT];
    cl_mem out = data_counting(rig, 0, COUNT);
    const cl_mem inputs[] = {
        data_counting(rig, 0, COUNT), data_counting(rig, CL_MEM_ALLOC_HOST_PTR, COUNT),
        clCreateBuffer(rig->context, CL_MEM_USE_HOST_PTR, sizeof own, own, NULL)};
    for (const cl_mem *in = inputs; in < inputs + LENGTH(inputs); in++) {
        cl_kernel kernel = data_adder(rig, out, *in, 1);
        cl_command_queue queue = rig->queue;
        data_launch(queue, kernel, COUNT);
        OK(clEnqueueWriteBuffer(queue, *in, CL_TRUE, 0, 4, &(cl_int){10}, 0, NULL, NULL));
        data_launch(queue, kernel, COUNT);
        OK(clEnqueueFillBuffer(queue, data_part(*in, 0, ITEMS), &(cl_int){20}, 4, 4, 4, 0, NULL,
                               NULL));
        data_launch(queue, kernel, COUNT);
        OK(clEnqueueCopyBuffer(queue, out, *in, 0, 8, 4, 0, NULL, NULL));
        data_launch(queue, kernel, COUNT);
        cl_int *place =
            clEnqueueMapBuffer(queue, *in, CL_TRUE, CL_MAP_WRITE, 0, 16, 0, NULL, NULL, NULL);
        REQUIRE(place);
        place[3] = 30;
        OK(clEnqueueUnmapMemObject(queue, *in, place, 0, NULL, NULL));
        data_launch(queue, kernel, COUNT);
        REQUIRE(data_at(rig, out, 0) == 11 && data_at(rig, out, 1) == 21);
        REQUIRE(data_at(rig, out, 2) == 12 && data_at(rig, out, 3) == 31);
    }
}

DATA(no_host_access)
{
    cl_mem hidden = data_counting(rig, CL_MEM_HOST_NO_ACCESS, ITEMS);
    data_launch(rig->queue, data_adder(rig, hidden, hidden, 3), ITEMS);
    data_launch(rig->queue, data_adder(rig, rig->out, hidden, 4), ITEMS);
    REQUIRE(data_at(rig, rig->out, 1) == 8);
}

DATA(values)
{
    const struct {
        cl_char letter;
        cl_int number;
    } pair = {2, 30};
    cl_kernel kernel =
        rig_kernel(rig,
                   "typedef struct { char letter; int number; } pair;\n"
                   "kernel void values(global int *out, pair p, int4 v, local int *shared, global "
                   "int *none) {\n"
                   "    size_t me = get_local_id(1) * 4 + get_local_id(0);\n"
                   "    shared[me] = me; barrier(CLK_LOCAL_MEM_FENCE);\n"
                   "    out[get_global_id(1) * 32 + get_global_id(0)] =\n"
                   "        p.letter + p.number + v.w + shared[7 - me] + (none ? 1000 : 0);\n"
                   "}",
                   "values");
    cl_mem out = data_counting(rig, 0, ITEMS);
    SET(kernel, 0, out);
    SET(kernel, 1, pair);
    SET(kernel, 2, ((cl_int4){{1, 2, 3, 400}}));
    OK(clSetKernelArg(kernel, 3, 8 * sizeof(cl_int), NULL));
    SET(kernel, 4, (cl_mem){NULL});
    OK(clEnqueueNDRangeKernel(rig->queue, kernel, 2, (size_t[]){8, 2}, (size_t[]){16, 4},
                              (size_t[]){4, 2}, 0, NULL, NULL));
    REQUIRE(data_at(rig, out, 2 * 32 + 8) == 439 && data_at(rig, out, 0) == 0);
}

static void launch_over_image(const struct rig *rig, const char *type, const char *place,
                              cl_image_desc shape)
{
    static const cl_image_format format = {CL_RGBA, CL_SIGNED_INT32};
    static cl_int pixels[ITEMS];
    char source[400];
    for (int i = 0; i < ITEMS; i++)
        pixels[i] = i;
    snprintf(source, sizeof source,
             "#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable\n"
             "kernel void copy(write_only %s to, read_only %s from, global int *sum) {\n"
             "    int i = get_global_id(0); int4 pixel = read_imagei(from, %s);\n"
             "    write_imagei(to, %s, pixel + 1); sum[i] = pixel.y;\n"
             "}",
             type, type, place, place);
    cl_kernel kernel = rig_kernel(rig, source, "copy");
    for (cl_uint i = 0; i < 2; i++) {
        bool over_buffer = shape.image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER;
        shape.buffer = over_buffer ? data_counting(rig, 0, ITEMS) : NULL;
        cl_mem image = clCreateImage(rig->context, over_buffer ? 0 : CL_MEM_COPY_HOST_PTR, &format,
                                     &shape, over_buffer ? NULL : pixels, NULL);
        REQUIRE(image);
        SET(kernel, i, image);
    }
    SET(kernel, 2, rig->out);
    data_launch(rig->queue, kernel, 4);
    REQUIRE(data_at(rig, rig->out, 0) == 1 && data_at(rig, rig->out, 1) > 4);
}

DATA(images)
{
    launch_over_image(rig, "image1d_t", "i", (cl_image_desc){CL_MEM_OBJECT_IMAGE1D, 5});
    launch_over_image(rig, "image1d_buffer_t", "i",
                      (cl_image_desc){CL_MEM_OBJECT_IMAGE1D_BUFFER, 5});
    launch_over_image(rig, "image1d_array_t", "(int2)i",
                      (cl_image_desc){CL_MEM_OBJECT_IMAGE1D_ARRAY, 5, .image_array_size = 4});
    launch_over_image(rig, "image2d_t", "(int2)i", (cl_image_desc){CL_MEM_OBJECT_IMAGE2D, 5, 6});
    launch_over_image(rig, "image2d_array_t", "(int4)i",
                      (cl_image_desc){CL_MEM_OBJECT_IMAGE2D_ARRAY, 5, 6, .image_array_size = 4});
    launch_over_image(rig, "image3d_t", "(int4)i", (cl_image_desc){CL_MEM_OBJECT_IMAGE3D, 5, 6, 7});
}

DATA(sampler)
{
    cl_kernel kernel = rig_kernel(rig,
                                  "kernel void wrap(global int *out, image2d_t in, sampler_t s)\n"
                                  "{ *out = read_imagei(in, s, (float2)(1.75f, 0.5f)).x; }",
                                  "wrap");
    cl_mem image = clCreateImage(
        rig->context, CL_MEM_COPY_HOST_PTR, &(cl_image_format){CL_RGBA, CL_SIGNED_INT32},
        &(cl_image_desc){CL_MEM_OBJECT_IMAGE2D, 2, 1}, (cl_int[]){1, 2, 3, 4, 5, 6, 7, 8}, NULL);
    cl_sampler sampler =
        clCreateSampler(rig->context, CL_TRUE, CL_ADDRESS_REPEAT, CL_FILTER_NEAREST, NULL);
    SET(kernel, 0, rig->out);
    SET(kernel, 1, image);
    SET(kernel, 2, sampler);
    data_launch(rig->queue, kernel, 1);
    REQUIRE(data_at(rig, rig->out, 0) == 5);
}

static cl_int *shared_counting(const struct rig *rig)
{
    cl_int *numbers = clSVMAlloc(rig->context, CL_MEM_READ_WRITE, ITEMS * sizeof *numbers, 0);
    REQUIRE(numbers);
    OK(clEnqueueSVMMap(rig->queue, CL_TRUE, CL_MAP_WRITE, numbers, ITEMS * sizeof *numbers, 0, NULL,
                       NULL));
    for (int i = 0; i < ITEMS; i++)
        numbers[i] = i;
    OK(clEnqueueSVMUnmap(rig->queue, numbers, 0, NULL, NULL));
    return numbers;
}

/* The kernel also reaches back from where its argument points. */
DATA(interior_pointers)
{
    cl_kernel kernel = rig_kernel(
        rig, "kernel void back(global int *to, global int *from) { to[1] = from[-3]; }", "back");
    cl_int *numbers = shared_counting(rig);
    cl_int value;
    OK(clSetKernelArgSVMPointer(kernel, 0, numbers + 501));
    OK(clSetKernelArgSVMPointer(kernel, 1, numbers + 13));
    data_launch(rig->queue, kernel, 1);
    OK(clEnqueueSVMMemcpy(rig->queue, CL_TRUE, &value, numbers + 502, sizeof value, 0, NULL, NULL));
    REQUIRE(value == 10);
}

DATA(pointers_in_data)
{
    cl_kernel kernel = rig_kernel(
        rig, "kernel void follow(global int *out, global ulong *p) { *out = *(global int *)*p; }",
        "follow");
    cl_int *holder = shared_counting(rig);
    const cl_int *target = shared_counting(rig) + 9;
    OK(clEnqueueSVMMemcpy(rig->queue, CL_TRUE, holder, &target, sizeof target, 0, NULL, NULL));
    SET(kernel, 0, rig->out);
    OK(clSetKernelArgSVMPointer(kernel, 1, holder));
    data_launch(rig->queue, kernel, 1);
    REQUIRE(data_at(rig, rig->out, 0) == 9);
}

static void expect_of_program(const struct rig *rig, cl_program program, cl_int expected)
{
    cl_kernel kernel = clCreateKernel(program, "put", NULL);
    REQUIRE(kernel);
    SET(kernel, 0, rig->out);
    data_launch(rig->queue, kernel, 1);
    REQUIRE(data_at(rig, rig->out, 0) == expected);
}

DATA(linked)
{
    cl_program header = rig_program(rig, "int twice(int);\n#define BASE 20");
    const cl_program units[] = {
        rig_program(rig, "#include \"base.h\"\n"
                         "kernel void put(global int *out) { *out = twice(BASE) + EXTRA; }"),
        rig_program(rig, "int twice(int n) { return FACTOR * n; }"),
    };
    OK(clCompileProgram(units[0], 0, NULL, "-DEXTRA=2", 1, &header, (const char *[]){"base.h"},
                        NULL, NULL));
    OK(clCompileProgram(units[1], 0, NULL, "-DFACTOR=2", 0, NULL, NULL, NULL, NULL));
    cl_program program = clLinkProgram(rig->context, 0, NULL, "", 2, units, NULL, NULL, NULL);
    REQUIRE(program);
    expect_of_program(rig, program, 42);
}

/* As a program's own cache does, in the file `binary`. */
DATA(save_binary)
{
    cl_program program = rig_program(rig, "kernel void put(global int *out) { *out = 5; }");
    size_t size;
    OK(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    OK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    uint8_t *binary = malloc(size);
    OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
    FILE *file = fopen("binary", "w");
    REQUIRE(file && fwrite(binary, size, 1, file) && fclose(file) == 0);
    free(binary);
}

DATA(from_binary)
{
    static uint8_t binary[4 << 20];
    const size_t size = data_read_file("binary", binary, sizeof binary);
    cl_program program = clCreateProgramWithBinary(rig->context, 1, &rig->device, &size,
                                                   (const uint8_t *[]){binary}, NULL, NULL);
    OK(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    expect_of_program(rig, program, 5);
}
