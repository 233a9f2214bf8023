#include "loader/devices.h"

#include "loader/pci.h"

/* cl_nv_device_attribute_query and cl_amd_device_attribute_query, for drivers from before
 * cl_khr_pci_bus_info. */
enum { PCI_BUS_NV = 0x4008, PCI_SLOT_NV = 0x4009, PCI_DOMAIN_NV = 0x400A, TOPOLOGY_AMD = 0x4037 };
enum { TOPOLOGY_PCIE_AMD = 1, PCI_FUNCTIONS = 8 };

bool device_info(const struct device *device, cl_device_info param, size_t size, void *value)
{
    size_t got = size;
    return device->platform->table->clGetDeviceInfo(device->id, param, size, value, &got) ==
               CL_SUCCESS &&
           got == size;
}

const char *device_string(const struct device *device, cl_device_info param)
{
    size_t size = 0;
    device->platform->table->clGetDeviceInfo(device->id, param, 0, NULL, &size);
    char *text = size ? keep_alloc(size + 1) : NULL;
    return text && device_info(device, param, size, text) ? text_trim(text) : "";
}

const char *device_type_name(cl_device_type type)
{
    return type & CL_DEVICE_TYPE_GPU           ? "gpu"
           : type & CL_DEVICE_TYPE_CPU         ? "cpu"
           : type & CL_DEVICE_TYPE_ACCELERATOR ? "accelerator"
                                               : "custom";
}

bool device_has_extension(const char *extensions, const char *name)
{
    size_t size = strlen(name);
    for (const char *at = extensions; (at = strstr(at, name)); at += size)
        if ((at == extensions || at[-1] == ' ') && (!at[size] || at[size] == ' '))
            return true;
    return false;
}

union amd_topology {
    cl_uint type;
    struct {
        cl_uchar unused[21], bus, device, function;
    } pcie;
};

/* Returns whether the address was found. Its domain is left alone if the driver has none. */
static bool ask_address(const struct device *device, const char *extensions,
                        cl_device_pci_bus_info_khr *at)
{
    union amd_topology topology;
    cl_uint slot;
    if (device_has_extension(extensions, "cl_khr_pci_bus_info"))
        return device_info(device, CL_DEVICE_PCI_BUS_INFO_KHR, sizeof *at, at);
    if (device_has_extension(extensions, "cl_nv_device_attribute_query") &&
        device_info(device, PCI_BUS_NV, sizeof at->pci_bus, &at->pci_bus) &&
        device_info(device, PCI_SLOT_NV, sizeof slot, &slot)) {
        device_info(device, PCI_DOMAIN_NV, sizeof at->pci_domain, &at->pci_domain);
        at->pci_device = slot / PCI_FUNCTIONS;
        at->pci_function = slot % PCI_FUNCTIONS;
        return true;
    }
    if (!device_has_extension(extensions, "cl_amd_device_attribute_query") ||
        !device_info(device, TOPOLOGY_AMD, sizeof topology, &topology) ||
        topology.type != TOPOLOGY_PCIE_AMD)
        return false;
    at->pci_bus = topology.pcie.bus;
    at->pci_device = topology.pcie.device;
    at->pci_function = topology.pcie.function;
    return true;
}

static const char *pci_address(const struct device *device, const char *extensions)
{
    cl_device_pci_bus_info_khr at = {.pci_domain = CL_UINT_MAX};
    if (!ask_address(device, extensions, &at))
        return "";
    const char *rest = keep_format("%02x:%02x.%x", at.pci_bus, at.pci_device, at.pci_function);
    return at.pci_domain == CL_UINT_MAX ? pci_complete(rest, device->vendor)
                                        : keep_format("%04x:%s", at.pci_domain, rest);
}

static const char *uuid(const struct device *device, const char *extensions)
{
    static const cl_uchar none[CL_UUID_SIZE_KHR];
    cl_uchar bytes[CL_UUID_SIZE_KHR];
    if (!device_has_extension(extensions, "cl_khr_device_uuid") ||
        !device_info(device, CL_DEVICE_UUID_KHR, sizeof bytes, bytes) ||
        !memcmp(bytes, none, sizeof none))
        return "";
    TEXT(text);
    for (size_t i = 0; i < sizeof bytes; i++)
        text_format(&text, "%s%02x", i == 4 || i == 6 || i == 8 || i == 10 ? "-" : "", bytes[i]);
    return keep_text(&text);
}

/* Fails like clGetDeviceIDs. `ids` has room for DEVICES_LIMIT. */
static cl_int ask(const struct platform *platform, cl_device_type type, cl_device_id *ids,
                  cl_uint *count)
{
    *count = 0;
    cl_int error = platform->table->clGetDeviceIDs(platform->id, type, DEVICES_LIMIT, ids, count);
    *count = error == CL_SUCCESS ? SMALLER(*count, DEVICES_LIMIT) : 0;
    return error;
}

static void describe(struct platform *platform, size_t *index)
{
    cl_device_id ids[DEVICES_LIMIT];
    cl_uint count;
    ask(platform, CL_DEVICE_TYPE_ALL, ids, &count);
    platform->device = keep_alloc(count * sizeof *platform->device);
    for (; platform->device && platform->device_count < count; platform->device_count++) {
        struct device *device = &platform->device[platform->device_count];
        *device = (struct device){ids[platform->device_count], platform, (*index)++, .shown = true};
        const char *extensions = device_string(device, CL_DEVICE_EXTENSIONS);
        device_info(device, CL_DEVICE_TYPE, sizeof device->type, &device->type);
        device_info(device, CL_DEVICE_VENDOR_ID, sizeof device->vendor, &device->vendor);
        device->name = device_string(device, CL_DEVICE_NAME);
        device->pci = pci_address(device, extensions);
        device->uuid = uuid(device, extensions);
    }
}

void devices_describe(const struct shown *shown)
{
    size_t index = 0;
    for (size_t i = 0; i < shown->count; i++) {
        struct driver *driver = shown->platform[i]->driver;
        uint64_t began = driver_begin_step(driver);
        describe(shown->platform[i], &index);
        driver_end_step(driver, began);
    }
}

const char *devices_place(cl_device_id id)
{
    TEXT(text);
    struct device device = {id, platform_of_object(id)};
    if (!device.platform)
        return "";
    FOR_EACH_DEVICE (each, shown_get())
        if (each->id == id && shown_get()->filtered)
            text_format(&text, "device %zu", each->index);
    const char *extensions = device_string(&device, CL_DEVICE_EXTENSIONS);
    device_info(&device, CL_DEVICE_VENDOR_ID, sizeof device.vendor, &device.vendor);
    const char *const parts[][2] = {{"pci:", pci_address(&device, extensions)},
                                    {"uuid:", uuid(&device, extensions)}};
    for (size_t i = 0; i < LENGTH(parts); i++)
        if (*parts[i][1]) {
            text_item(&text, ", ", parts[i][0]);
            text_str(&text, parts[i][1]);
        }
    return keep_text(&text);
}

static bool has_same_name(const struct device *a, const struct device *b)
{
    return (pci_has_domain(a->pci) && strcmp(a->pci, b->pci) == 0) ||
           (*a->uuid && strcmp(a->uuid, b->uuid) == 0);
}

static bool has_same_slot(const struct device *a, const struct device *b)
{
    return *a->pci && a->vendor == b->vendor &&
           strcmp(pci_without_domain(a->pci), pci_without_domain(b->pci)) == 0;
}

static bool has_slot_to_itself(const struct device *device)
{
    size_t sharers = 0;
    for (size_t i = 0; i < device->platform->device_count; i++)
        sharers += has_same_slot(device, &device->platform->device[i]);
    return sharers == 1;
}

bool device_may_be_twin(const struct device *a, const struct device *b)
{
    bool both_whole = pci_has_domain(a->pci) && pci_has_domain(b->pci);
    return a->platform != b->platform &&
           (has_same_name(a, b) || (!both_whole && has_same_slot(a, b)));
}

bool device_is_twin(const struct device *a, const struct device *b)
{
    return device_may_be_twin(a, b) &&
           (has_same_name(a, b) || (has_slot_to_itself(a) && has_slot_to_itself(b)));
}

static bool is_shown(const struct platform *platform, cl_device_id id)
{
    for (size_t i = 0; i < platform->device_count; i++)
        if (platform->device[i].id == id)
            return platform->device[i].shown;
    return false;
}

cl_int devices_list(const struct platform *platform, cl_device_type type, cl_uint room,
                    cl_device_id *devices, cl_uint *found)
{
    if (devices ? !room : !found)
        return CL_INVALID_VALUE;
    cl_device_id ids[DEVICES_LIMIT];
    cl_uint count;
    cl_uint kept = 0;
    cl_int error = ask(platform, type, ids, &count);
    if (error != CL_SUCCESS && error != CL_DEVICE_NOT_FOUND)
        return error;
    for (cl_uint i = 0; i < count; i++)
        if (is_shown(platform, ids[i]))
            ids[kept++] = ids[i];
    /* If the driver's default device is hidden, the first that is shown takes its place. */
    for (size_t i = 0; !kept && type & CL_DEVICE_TYPE_DEFAULT && i < platform->device_count; i++)
        if (platform->device[i].shown)
            ids[kept++] = platform->device[i].id;
    for (cl_uint i = 0; devices && i < SMALLER(kept, room); i++)
        devices[i] = ids[i];
    if (found)
        *found = kept;
    return kept ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}
