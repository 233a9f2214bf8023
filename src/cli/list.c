/* oclmux list */
#include "cli/inventory.h"

struct traits {
    const char *version, *c_version, *driver_version;
    cl_ulong memory, max_alloc, local_memory;
    size_t max_group;
    cl_uint units;
    bool fp64;
};

static struct traits traits_of(const struct device *device)
{
    struct traits traits = {
        .version = device_string(device, CL_DEVICE_VERSION),
        .c_version = device_string(device, CL_DEVICE_OPENCL_C_VERSION),
        .driver_version = device_string(device, CL_DRIVER_VERSION),
        .fp64 = device_has_extension(device_string(device, CL_DEVICE_EXTENSIONS), "cl_khr_fp64"),
    };
    device_info(device, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof traits.memory, &traits.memory);
    device_info(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof traits.max_alloc, &traits.max_alloc);
    device_info(device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof traits.local_memory, &traits.local_memory);
    device_info(device, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof traits.max_group, &traits.max_group);
    device_info(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof traits.units, &traits.units);
    return traits;
}

static void print_device(struct text *out, const struct device *device)
{
    struct traits traits = traits_of(device);
    cli_line(out, "  device %zu: %s (%s)", device->index, device->name,
             device_type_name(device->type));
    cli_line(out, "    %.10s, %.12s, %u compute units, work-groups up to %zu, %s", traits.version,
             traits.c_version, traits.units, traits.max_group, traits.fp64 ? "fp64" : "no fp64");
    cli_line(out, "    memory %s, largest buffer %s, local memory %s", cli_size(traits.memory),
             cli_size(traits.max_alloc), cli_size(traits.local_memory));
    cli_line(out, "    pci:%s uuid:%s", *device->pci ? device->pci : "none",
             *device->uuid ? device->uuid : "none");
}

static void print_platform(struct text *out, size_t index, const struct platform *platform)
{
    const struct candidate *candidate = platform->driver->candidate;
    cli_line(out, "platform %zu: %s (%.10s)", index,
             inventory_platform_string(platform, CL_PLATFORM_NAME),
             inventory_platform_string(platform, CL_PLATFORM_VERSION));
    cli_line(out, "  driver %s: %s, from %s", candidate_name(candidate), candidate->path,
             inventory_origin(candidate));
    for (size_t i = 0; i < platform->device_count; i++)
        if (platform->device[i].shown)
            print_device(out, &platform->device[i]);
    if (!platform->device_count)
        cli_line(out, "  no device");
}

static void device_json(struct json *json, const struct device *device)
{
    struct traits traits = traits_of(device);
    json_open(json, NULL, '{');
    json_uint(json, "index", device->index);
    json_string(json, "name", device->name);
    json_string(json, "type", device_type_name(device->type));
    json_string(json, "version", traits.version);
    json_string(json, "opencl_c_version", traits.c_version);
    json_string(json, "driver_version", traits.driver_version);
    json_uint(json, "compute_units", traits.units);
    json_uint(json, "max_work_group_size", traits.max_group);
    json_uint(json, "global_memory", traits.memory);
    json_uint(json, "max_allocation", traits.max_alloc);
    json_uint(json, "local_memory", traits.local_memory);
    json_bool(json, "fp64", traits.fp64);
    json_string(json, "pci", *device->pci ? device->pci : NULL);
    json_string(json, "uuid", *device->uuid ? device->uuid : NULL);
    json_close(json, '}');
}

static void platform_json(struct json *json, const struct platform *platform)
{
    const struct candidate *candidate = platform->driver->candidate;
    json_open(json, NULL, '{');
    json_string(json, "name", inventory_platform_string(platform, CL_PLATFORM_NAME));
    json_string(json, "vendor", inventory_platform_string(platform, CL_PLATFORM_VENDOR));
    json_string(json, "version", inventory_platform_string(platform, CL_PLATFORM_VERSION));
    json_string(json, "driver", candidate_name(candidate));
    json_string(json, "library", candidate->path);
    json_string(json, "origin", inventory_origin(candidate));
    json_open(json, "devices", '[');
    for (size_t i = 0; i < platform->device_count; i++)
        if (platform->device[i].shown)
            device_json(json, &platform->device[i]);
    json_close(json, ']');
    json_close(json, '}');
}

int verb_list(const struct options *options)
{
    struct sink sink = sink_open(NULL, inventory_load("oclmux", false));
    struct json json = {.out = &sink.text};
    const struct shown *shown = shown_get();
    if (options->json) {
        json_open(&json, NULL, '{');
        json_open(&json, "platforms", '[');
        for (size_t i = 0; i < shown->count; i++)
            platform_json(&json, shown->platform[i]);
        json_close(&json, ']');
        json_close(&json, '}');
    } else if (!shown->count) {
        cli_line(&sink.text, "no platform; `oclmux doctor` says why");
    }
    for (size_t i = 0; i < shown->count && !options->json; i++)
        print_platform(&sink.text, i, shown->platform[i]);
    inventory_exit(&sink, shown->count ? EXIT_SUCCESS : EXIT_FAILURE);
}
