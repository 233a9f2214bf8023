/* Plumbing for main.c: choosing a device, reading files, and checking results. It needs C99 and the
 * OpenCL headers. The exit status is 1 if results differ, and 2 if they could not be had. */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <ctype.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static int is_original_platform;
static cl_int status;

#define TRY(call) succeed(call, #call)

static inline void succeed(cl_int result, const char *what)
{
    if (result == CL_SUCCESS)
        return;
    fprintf(stderr, "%s failed with error %d\n", what, result);
    exit(2);
}

/* Devices */

struct original {
    const char *platform, *device, *driver_version;
};

static inline int contains(const char *text, const char *part)
{
    for (size_t i = 0; part[i]; i++) {
        if (!text[i])
            return 0;
        if (tolower((unsigned char)text[i]) != tolower((unsigned char)part[i]))
            return contains(text + 1, part);
    }
    return 1;
}

/* Without a wish, it is the original device, or else the first. */
static inline void open_device(const char *wish, const struct original *original)
{
    cl_platform_id platforms[64];
    cl_uint platform_count = 0;
    char chosen[600] = "";
    int best = 0;
    int number = 0;
    TRY(clGetPlatformIDs(64, platforms, &platform_count));
    for (cl_uint p = 0; p < platform_count && p < 64; p++) {
        cl_device_id devices[64];
        cl_uint count = 0;
        char platform[256] = "";
        clGetPlatformInfo(platforms[p], CL_PLATFORM_NAME, sizeof platform - 1, platform, NULL);
        clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, 64, devices, &count);
        for (cl_uint d = 0; d < count && d < 64; d++, number++) {
            char name[256] = "";
            char whole[sizeof chosen];
            clGetDeviceInfo(devices[d], CL_DEVICE_NAME, sizeof name - 1, name, NULL);
            snprintf(whole, sizeof whole, "%s (%s)", name, platform);
            printf("device %d: %s\n", number, whole);
            int is_number = *wish && !wish[strspn(wish, "0123456789")];
            int fits = is_number ? strtol(wish, NULL, 10) == number : contains(whole, wish);
            int score = fits * (1 + contains(platform, original->platform) +
                                contains(name, original->device));
            if (score <= best)
                continue;
            best = score;
            device = devices[d];
            is_original_platform = contains(platform, original->platform);
            memcpy(chosen, whole, sizeof chosen);
        }
    }
    succeed(best ? CL_SUCCESS : CL_DEVICE_NOT_FOUND, "finding such a device");
    printf("captured on %s (%s), driver %s\nrunning on  %s\n", original->device, original->platform,
           original->driver_version, chosen);
    fflush(stdout);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    succeed(status, "clCreateContext");
    queue = clCreateCommandQueue(context, device, 0, &status);
    succeed(status, "clCreateCommandQueue");
}

/* Files */

struct bytes {
    unsigned char *data; /* a NUL follows it */
    size_t size;
};

static inline struct bytes read_file(const char *name)
{
    FILE *file = fopen(name, "rb");
    long size = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    struct bytes all = {size < 0 ? NULL : calloc((size_t)size + 1, 1), (size_t)size};
    if (!all.data || fseek(file, 0, SEEK_SET) != 0 ||
        fread(all.data, 1, all.size, file) != all.size) {
        perror(name);
        exit(2);
    }
    fclose(file);
    return all;
}

/* The data of a .npy file of version 1, whose tenth byte ends the length of the rest of its header.
 */
static inline struct bytes read_array(const char *name)
{
    struct bytes all = read_file(name);
    size_t header = all.size < 10 ? SIZE_MAX : 10 + all.data[8] + 256 * (size_t)all.data[9];
    succeed(header <= all.size ? CL_SUCCESS : CL_INVALID_VALUE, name);
    all.size -= header;
    memmove(all.data, all.data + header, all.size);
    return all;
}

/* Programs */

static inline cl_program created(cl_program program, struct bytes code)
{
    free(code.data);
    succeed(status, "creating the program");
    return program;
}

static inline cl_program load_source(const char *name)
{
    struct bytes code = read_file(name);
    const char *text = (const char *)code.data;
    return created(clCreateProgramWithSource(context, 1, &text, NULL, &status), code);
}

static inline cl_program load_il(const char *name)
{
    struct bytes code = read_file(name);
    return created(clCreateProgramWithIL(context, code.data, code.size, &status), code);
}

static inline cl_program load_binary(const char *name)
{
    struct bytes code = read_file(name);
    const unsigned char *binary = code.data;
    return created(
        clCreateProgramWithBinary(context, 1, &device, &code.size, &binary, NULL, &status), code);
}

static inline cl_program load_built_in(const char *name)
{
    struct bytes code = read_file(name);
    return created(
        clCreateProgramWithBuiltInKernels(context, 1, &device, (const char *)code.data, &status),
        code);
}

static inline void built(cl_program program, cl_int result)
{
    static char log[1 << 20];
    if (result != CL_SUCCESS && program &&
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL) ==
            CL_SUCCESS)
        fprintf(stderr, "%s\n", log);
    succeed(result, "the build");
}

static inline void build(cl_program program, const char *options)
{
    built(program, clBuildProgram(program, 1, &device, options, NULL, NULL));
}

static inline void compile(cl_program program, const char *options)
{
    built(program, clCompileProgram(program, 1, &device, options, 0, NULL, NULL, NULL, NULL));
}

static inline cl_program link_units(const char *options, cl_uint count, const cl_program *units)
{
    cl_program program =
        clLinkProgram(context, 1, &device, options, count, units, NULL, NULL, &status);
    built(program, status);
    return program;
}

static inline cl_kernel kernel_of(cl_program program, const char *name)
{
    cl_kernel kernel = clCreateKernel(program, name, &status);
    succeed(status, "clCreateKernel");
    return kernel;
}

/* Arguments */

static inline cl_mem load_buffer(const char *name, cl_mem_flags flags)
{
    struct bytes array = read_array(name);
    cl_mem buffer =
        clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, array.size, array.data, &status);
    succeed(status, "clCreateBuffer");
    free(array.data);
    return buffer;
}

static inline cl_mem part_of(cl_mem buffer, size_t origin, size_t size)
{
    const cl_buffer_region region = {origin, size};
    cl_mem part = clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
    succeed(status, "clCreateSubBuffer");
    return part;
}

static inline cl_mem load_image(const char *name, cl_mem_flags flags, cl_image_format format,
                                cl_image_desc shape)
{
    struct bytes array = {NULL, 0};
    if (shape.image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
        shape.buffer = load_buffer(name, flags);
    else
        array = read_array(name);
    cl_mem image = clCreateImage(context, flags | (array.data ? CL_MEM_COPY_HOST_PTR : 0), &format,
                                 &shape, array.data, &status);
    succeed(status, "clCreateImage");
    free(array.data);
    return image;
}

static inline char *load_svm(const char *name)
{
    struct bytes array = read_array(name);
    char *memory = clSVMAlloc(context, CL_MEM_READ_WRITE, array.size, 0);
    succeed(memory ? CL_SUCCESS : CL_MEM_OBJECT_ALLOCATION_FAILURE, "clSVMAlloc");
    TRY(clEnqueueSVMMemcpy(queue, CL_TRUE, memory, array.data, array.size, 0, NULL, NULL));
    free(array.data);
    return memory;
}

static inline cl_sampler sampler_of(cl_bool normalized, cl_addressing_mode addressing,
                                    cl_filter_mode filter)
{
    cl_sampler sampler = clCreateSampler(context, normalized, addressing, filter, &status);
    succeed(status, "clCreateSampler");
    return sampler;
}

/* Results. Each fetch sets what the checks after it look at. */

static struct bytes expected, got;
static size_t mismatches;

static inline void expect(const char *name)
{
    free(expected.data);
    free(got.data);
    expected = read_array(name);
    got = read_array(name);
    for (size_t i = 0; i < got.size; i++) /* What is not fetched must not match. */
        got.data[i] ^= 0xff;
}

static inline void fetch_buffer(cl_mem buffer, const char *name)
{
    expect(name);
    TRY(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, got.size, got.data, 0, NULL, NULL));
}

static inline void fetch_svm(const char *memory, const char *name)
{
    expect(name);
    TRY(clEnqueueSVMMemcpy(queue, CL_TRUE, got.data, memory, got.size, 0, NULL, NULL));
}

static inline void fetch_image(cl_mem image, const char *name)
{
    static const cl_image_info queries[] = {CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT, CL_IMAGE_DEPTH,
                                            CL_IMAGE_ARRAY_SIZE};
    const size_t origin[3] = {0, 0, 0};
    size_t region[4] = {1, 1, 1, 1};
    cl_mem_object_type type;
    TRY(clGetMemObjectInfo(image, CL_MEM_TYPE, sizeof type, &type, NULL));
    for (int i = 0; i < 4; i++) {
        TRY(clGetImageInfo(image, queries[i], sizeof *region, &region[i], NULL));
        region[i] += !region[i];
    }
    if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
        region[type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 1 : 2] = region[3];
    expect(name);
    TRY(clEnqueueReadImage(queue, image, CL_TRUE, origin, region, 0, 0, got.data, 0, NULL, NULL));
}

/* Each element has `lanes` of them side by side. The rest is in bytes: element 0 has its first at
 * `origin`, and only those from `start` up to `end` are looked at. */
struct numbers {
    enum { UNSIGNED, SIGNED, FLOATS } kind;
    size_t width, lanes, stride, origin, start, end;
};

static inline double number_at(const struct numbers *are, const unsigned char *data)
{
    union {
        uint64_t bits;
        float single;
        double twice;
    } is = {0};
    memcpy(&is, data, are->width);
    uint64_t sign = (uint64_t)1 << (8 * are->width - 1);
    if (are->kind != FLOATS)
        return are->kind == SIGNED ? (double)(int64_t)((is.bits ^ sign) - sign) : (double)is.bits;
    if (are->width != 2)
        return are->width == 4 ? (double)is.single : is.twice;
    int exponent = (int)(is.bits / 1024 % 32);
    double fraction = (double)(is.bits % 1024);
    double half = ldexp(exponent ? 1024 + fraction : 2 * fraction, exponent - 25);
    if (exponent == 31)
        half = is.bits % 1024 ? (double)NAN : (double)INFINITY;
    return is.bits & sign ? -half : half;
}

static inline int is_near(double a, double b, double relative, double absolute)
{
    if (!isfinite(a) || !isfinite(b))
        return isnan(a) && isnan(b);
    return relative + absolute > 0 && fabs(a - b) <= relative * fmax(fabs(a), fabs(b)) + absolute;
}

/* They may differ by `relative` times their size, plus `absolute`. */
static inline void check(const char *name, struct numbers are, double relative, double absolute)
{
    size_t wrong = 0;
    size_t count = 0;
    for (size_t at = are.origin % are.stride; at < are.end && at < got.size; at += are.stride)
        for (size_t lane = 0; lane < are.lanes; lane++) {
            size_t place = at + lane * are.width;
            if (place < are.start || place + are.width > are.end || place + are.width > got.size)
                continue;
            double a = number_at(&are, got.data + place);
            double b = number_at(&are, expected.data + place);
            count++;
            if (memcmp(got.data + place, expected.data + place, are.width) == 0 ||
                is_near(a, b, relative, absolute))
                continue;
            if (wrong++ < 5)
                printf("%s: element %lld, lane %zu is %.9g, and was captured as %.9g\n", name,
                       ((long long)at - (long long)are.origin) / (long long)are.stride, lane, a, b);
        }
    printf("%s: %zu of %zu differ\n", name, wrong, count);
    mismatches += wrong;
}

static inline int verdict(void)
{
    puts(mismatches ? "FAIL: the results differ from the captured ones"
                    : "PASS: the results match the captured ones");
    return mismatches > 0;
}
