/* Functions obtained by address would bypass the layers, so the lookups hand out entries to the
 * chain instead. */
#include "layers/chain.h"
#include "layers/entries.h"
#include "layers/pages.h"

/* The last revision whose signatures we know, and the first with a properties parameter. */
#define COMMANDS_KNOWN CL_MAKE_VERSION(0, 9, 8)
#define COMMANDS_CHANGED CL_MAKE_VERSION(0, 9, 5)

static const union layer_table *next;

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
    chain_driver.clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS_WITH_VERSION, 0, NULL, &size);
    cl_name_version *all = size ? calloc(1, size) : NULL;
    if (all && chain_driver.clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS_WITH_VERSION, size, all,
                                            NULL) == CL_SUCCESS)
        for (size_t i = 0; i < size / sizeof *all; i++)
            if (strncmp(all[i].name, "cl_khr_command_buffer", sizeof all->name) == 0)
                version = all[i].version;
    free(all);
    return version;
}

/* The extension is provisional and its signatures move, so a wrong guess would corrupt the call.
 * `platform` is NULL if the lookup does not take one. */
static bool revision_fits(const cl_platform_id *platform, enum api_revision revision)
{
    cl_device_id devices[16];
    cl_uint count = 0;
    cl_version version = 0;
    if (revision == REVISION_ANY)
        return true;
    if (!platform || chain_driver.clGetDeviceIDs(*platform, CL_DEVICE_TYPE_ALL, LENGTH(devices),
                                                 devices, &count) != CL_SUCCESS)
        return false;
    for (size_t i = 0; i < SMALLER(count, LENGTH(devices)) && !version; i++)
        version = commands_version(devices[i]);
    return version && version <= COMMANDS_KNOWN &&
           revision != (version < COMMANDS_CHANGED ? REVISION_COMMANDS_NEW : REVISION_COMMANDS_OLD);
}

/* What to hand out in place of the driver's `address`. */
static void *replace(const cl_platform_id *platform, const char *name, void *address)
{
    KEEP_ERRNO;
    const uint8_t *text = (const uint8_t *)name;
    if (!name || !pages_readable(&(struct pages){0}, text, 1))
        return address;
    enum api_id id = api_find(name);
    api_function target = API_FUNCTION(api_function, address);
    if (id < API_CALLS && api_calls[id].group == GROUP_RANGE)
        target = id == API_clPushRangeOCLMUX ? (api_function)begin_range : (api_function)end_range;
    if (!target || (size_t)id < API_SLOTS)
        return address;
    for (; id < API_CALLS && strcmp(api_calls[id].name, name) == 0; id++) {
        api_function entry =
            revision_fits(platform, api_calls[id].revision) ? entry_for(id, target) : NULL;
        if (entry)
            return API_ADDRESS(entry);
    }
    chain_tell(&(struct fact){.key = FACT_UNTRACED, .value = {strlen(name), text}});
    return address;
}

static void *look_up(const char *name)
{
    void *address = next->clGetExtensionFunctionAddress(name);
    chain_settle(API_clGetExtensionFunctionAddress, CL_SUCCESS);
    return replace(NULL, name, address);
}

static void *look_up_for(cl_platform_id platform, const char *name)
{
    void *address = next->clGetExtensionFunctionAddressForPlatform(platform, name);
    chain_settle(API_clGetExtensionFunctionAddressForPlatform, CL_SUCCESS);
    return replace(&platform, name, address);
}

static bool start(union layer_table *table, const union layer_table *below)
{
    next = below;
    table->clGetExtensionFunctionAddress = look_up;
    table->clGetExtensionFunctionAddressForPlatform = look_up_for;
    return true;
}

const struct layer lookups_layer = {.start = start, .serves_others = true};
