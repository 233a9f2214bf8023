/* Scenes about the loader: what is listed, and where calls go. */
#include "../mock/mock.h"
#include "scene.h"

static const char *platform_text(cl_platform_id platform, cl_platform_info param)
{
    static char text[256];
    *text = '\0';
    clGetPlatformInfo(platform, param, sizeof text, text, NULL);
    return text;
}

static void print_device(cl_device_id device)
{
    char name[256];
    OK(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL));
    printf("%s\n", name);
}

SCENE(platforms)
{
    cl_uint count = 0;
    cl_int error = clGetPlatformIDs(0, NULL, &count);
    REQUIRE(error == (count ? CL_SUCCESS : CL_PLATFORM_NOT_FOUND_KHR));
    cl_platform_id *platforms = calloc(count + 1, sizeof(cl_platform_id));
    clGetPlatformIDs(count + 1, platforms, NULL);
    for (cl_uint i = 0; i < count; i++)
        printf("%s\n", platform_text(platforms[i], CL_PLATFORM_NAME));
    free(platforms);
}

SCENE(default_platform)
{
    puts(platform_text(NULL, CL_PLATFORM_NAME));
}

SCENE(devices)
{
    cl_uint platforms = 0;
    clGetPlatformIDs(0, NULL, &platforms);
    for (cl_uint p = 0; p < platforms; p++) {
        cl_device_id devices[16];
        cl_uint count = 0;
        clGetDeviceIDs(rig_platform(p), CL_DEVICE_TYPE_ALL, LENGTH(devices), devices, &count);
        for (cl_uint i = 0; i < count; i++)
            print_device(devices[i]);
    }
}

/* The default device, and that of a context by type. */
SCENE(other_routes)
{
    cl_device_id device;
    OK(clGetDeviceIDs(NULL, CL_DEVICE_TYPE_DEFAULT, 1, &device, NULL));
    print_device(device);
    cl_context context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_ALL, NULL, NULL, NULL);
    OK(clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof(cl_device_id), &device, NULL));
    print_device(device);
    clReleaseContext(context);
}

SCENE(sub_device)
{
    const cl_device_partition_property equally[] = {CL_DEVICE_PARTITION_EQUALLY, 1, 0};
    cl_device_id device;
    cl_device_id parts[1024];
    cl_uint count;
    OK(clGetDeviceIDs(NULL, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    OK(clCreateSubDevices(device, equally, LENGTH(parts), parts, &count));
    cl_context context = clCreateContext(NULL, 1, parts, NULL, NULL, NULL);
    OK(clReleaseContext(context));
    while (count--)
        OK(clReleaseDevice(parts[count]));
}

/* A call from each row: every handle is `object`, and all else is zero or one. */
static void *object;
static cl_int outcome;

#define NOT_NULL(type) \
    _Generic((type *)0, cl_uint *: 1, const cl_event **: &object, const cl_device_id **: &object, cl_int **: &outcome, default: 0)
#define ARG(i, type, name, meaning) \
    API_IF_NAMED(name, type name = \
                           (type)(api_is_handle(API_TYPE_OF(type)) ? (uintptr_t)object \
                                                                   : (uintptr_t)NOT_NULL(type)));
#define KEEP_STATUS outcome =
#define KEEP_ERRCODE
#define KEEP_ADDRESS
#define KEEP_NOTHING
#define GAP(name)
#define CALL(name, version, type, kind, route, group, role, ...) \
    static void call_##name(void) \
    { \
        API_EACH(ARG, API_BLANK, __VA_ARGS__) \
        KEEP_##kind name(API_ARGS(__VA_ARGS__)); \
    }
#include "api/calls.def" // NOLINT(performance-no-int-to-ptr)
#undef CALL

static const struct {
    void (*call)(void);
    const char *route;
} rows[API_SLOTS] = {
#define CALL(name, version, type, kind, route, ...) [API_##name] = {call_##name, #route},
#include "api/calls.def"
};

static bool is_routed(enum api_id id)
{
    return rows[id].call && strcmp(rows[id].route, "OWN") != 0;
}

/* Prints the calls that do not reach the platform's driver. */
SCENE(every_call)
{
    cl_platform_id platform = object = rig_platform((unsigned)scene_number);
    for (enum api_id id = 0; (size_t)id < API_SLOTS; id++) {
        outcome = CL_SUCCESS;
        if (rows[id].call)
            rows[id].call();
        if (is_routed(id) &&
            strcmp(platform_text(platform, MOCK_LAST_CALL), api_calls[id].name) != 0)
            printf("%s %d\n", api_calls[id].name, outcome);
    }
}

SCENE(null_handles)
{
    static const cl_int codes[] = {
        [TYPE_DEVICE] = -33, [TYPE_CONTEXT] = -34, [TYPE_QUEUE] = -36,
        [TYPE_MEM] = -38,    [TYPE_SAMPLER] = -41, [TYPE_PROGRAM] = -44,
        [TYPE_KERNEL] = -48, [TYPE_EVENT] = -58,   [TYPE_UINT] = -58,
    };
    size_t checked = 0;
    object = NULL;
    for (enum api_id id = 0; (size_t)id < API_SLOTS; id++) {
        if (!is_routed(id))
            continue;
        outcome = CL_SUCCESS;
        rows[id].call();
        checked++;
        REQUIRE(outcome == (api_calls[id].result <= RESULT_ERRCODE
                                ? codes[api_calls[id].param[0].type]
                                : CL_SUCCESS));
    }
    printf("%zu\n", checked);
}

SCENE(bad_platforms)
{
    char junk[16] = "junk";
    cl_platform_id unknown = (cl_platform_id)junk;
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)unknown,
                                                0};
    cl_uint count;
    size_t size;
    REQUIRE(clGetPlatformInfo(unknown, CL_PLATFORM_NAME, 0, NULL, &size) == CL_INVALID_PLATFORM);
    REQUIRE(clGetDeviceIDs(unknown, CL_DEVICE_TYPE_ALL, 0, NULL, &count) == CL_INVALID_PLATFORM);
    REQUIRE(clUnloadPlatformCompiler(unknown) == CL_INVALID_PLATFORM);
    REQUIRE(clGetGLContextInfoKHR(properties, 0, 0, NULL, &size) == CL_INVALID_PLATFORM);
    REQUIRE(!clGetExtensionFunctionAddressForPlatform(unknown, "clGetGLContextInfoKHR"));
    REQUIRE(!clCreateContextFromType(properties, CL_DEVICE_TYPE_ALL, NULL, NULL, &outcome) &&
            outcome == CL_INVALID_PLATFORM);
    REQUIRE(!clCreateContext(properties, 0, NULL, NULL, NULL, &outcome) &&
            outcome == CL_INVALID_PLATFORM);
    REQUIRE(!clCreateContext(NULL, 0, NULL, NULL, NULL, &outcome) && outcome == CL_INVALID_VALUE);
    REQUIRE(!clCreateContext(NULL, 1, &(cl_device_id){NULL}, NULL, NULL, &outcome) &&
            outcome == CL_INVALID_DEVICE);
    REQUIRE(clGetPlatformIDs(0, NULL, NULL) == CL_INVALID_VALUE &&
            clWaitForEvents(0, NULL) == CL_INVALID_VALUE);
    REQUIRE(!clGetExtensionFunctionAddress(NULL) &&
            !clGetExtensionFunctionAddressForPlatform(NULL, NULL));
}

SCENE(lookup)
{
    printf("%d %d\n", !!clGetExtensionFunctionAddress(scene_text),
           !!clGetExtensionFunctionAddressForPlatform(rig_platform(0), scene_text));
}

SCENE(loader_info)
{
    cl_int (*info)(cl_uint, size_t, void *, size_t *) =
        API_FUNCTION(__typeof__(info), clGetExtensionFunctionAddress("clGetICDLoaderInfoOCLICD"));
    char text[64];
    REQUIRE(info && info(5, sizeof text, text, NULL) == CL_INVALID_VALUE &&
            info(3, 2, text, NULL) == CL_INVALID_VALUE);
    for (cl_uint param = 1; param <= 4; param++)
        if (info(param, sizeof text, text, NULL) == CL_SUCCESS)
            puts(text);
}

/* Objects of a driver that has more than one table. */
SCENE(rig)
{
    struct rig rig = rig_on((unsigned)scene_number);
    OK(clFinish(rig.queue));
    rig_release(&rig);
}

SCENE(newest_call)
{
    struct rig rig = rig_on(0);
    size_t local = 0;
    printf("%d\n", clGetKernelSuggestedLocalWorkSize(rig.queue, rig.kernel, 1, NULL,
                                                     &(size_t){ITEMS}, &local));
    rig_release(&rig);
}

SCENE(new_queue)
{
    struct rig rig = rig_on(0);
    OK(clReleaseCommandQueue(
        clCreateCommandQueueWithProperties(rig.context, rig.device, NULL, NULL)));
    rig_release(&rig);
}
