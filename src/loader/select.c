#include "loader/select.h"

#include "base/log.h"
#include "base/pattern.h"
#include "loader/devices.h"
#include "loader/loader.h"
#include "loader/pci.h"

static struct pattern_name tagged(const char *tag, const char *value)
{
    return *value ? (struct pattern_name){keep_format("%s%s", tag, value), strlen(tag)}
                  : PATTERN_WORD("all");
}

static bool is_selected(const struct device *device, struct pattern *pattern)
{
    const char *index = keep_format("%zu", device->index);
    const char *whole = pci_has_domain(device->pci) ? device->pci : "";
    bool in_first_domain = !*whole || strncmp(whole, "0000:", strlen("0000:")) == 0;
    const struct pattern_name names[] = {
        PATTERN_WORD("all"),
        PATTERN_WORD(index),
        PATTERN_WORD(device->type & CL_DEVICE_TYPE_GPU ? "gpu" : "all"),
        PATTERN_WORD(device->type & CL_DEVICE_TYPE_CPU ? "cpu" : "all"),
        PATTERN_WORD(device->type & CL_DEVICE_TYPE_ACCELERATOR ? "accelerator" : "all"),
        {device->name, 0},
        /* Also as nvidia-smi and lspci print them. */
        tagged("uuid:", device->uuid),
        tagged("uuid:GPU-", device->uuid),
        tagged("pci:", device->pci),
        tagged("pci:0000", whole),
        tagged("pci:", in_first_domain ? pci_without_domain(device->pci) : ""),
    };
    return pattern_select(pattern, names, LENGTH(names)) >= 0;
}

static void report_no_match(const struct shown *shown)
{
    TEXT(all);
    FOR_EACH_DEVICE (each, shown)
        text_item(
            &all, ", ",
            keep_format("%zu: %s (%s)", each->index, each->name, device_type_name(each->type)));
    const char *cite = setting_cite(SETTING_DEVICES);
    for (size_t i = 0; i < loader.found.count; i++) {
        const struct candidate *each = loader.found.item[i];
        if (each->verdict == VERDICT_DISABLED && strstr(each->cause, cite))
            text_item(&all, ", ",
                      keep_format("driver %s (%s, not opened)", candidate_name(each),
                                  each->key[DRIVER_TYPES].text));
    }
    log_problem("%s matches no device; found: %s", cite, all.size ? text_get(&all) : "none");
}

static bool is_of_vendor(const struct device *device, const struct setting_value *keys)
{
    const char *vendor = keys[DRIVER_PCI_VENDOR].text;
    return vendor && strtoul(vendor, NULL, 16) == device->vendor;
}

static bool is_vendors_own(const struct device *device)
{
    return is_of_vendor(device, device->platform->driver->candidate->key);
}

/* A scheduler hides cards with variables that only the vendor's own driver obeys. */
static bool evades_scheduler(const struct device *device)
{
    if (!(device->type & CL_DEVICE_TYPE_GPU) || is_vendors_own(device))
        return false;
    for (const struct driver_section *each = config.ini.drivers; each; each = each->next) {
        struct strings variables = strings_split(each->key[DRIVER_VISIBILITY].text, ",");
        for (size_t i = 0; is_of_vendor(device, each->key) && i < variables.count; i++)
            if (env_is_set(variables.item[i]))
                return true;
    }
    return false;
}

/* Of two platforms for one card, the vendor's own is preferred, and then the earlier. */
static bool has_better_twin(const struct device *device, const struct shown *shown)
{
    int own = is_vendors_own(device);
    FOR_EACH_DEVICE (other, shown)
        if (other->shown && device_may_be_twin(device, other)) {
            int other_own = is_vendors_own(other);
            if (other_own != own ? other_own : other->index < device->index)
                return true;
        }
    return false;
}

static bool precedes(const struct device *a, const struct device *b)
{
    int order = *a->pci && *b->pci ? strcmp(a->pci, b->pci) : COMPARE(*b->pci, *a->pci);
    return order ? order < 0 : a->index < b->index;
}

/* Hides the devices that no rank should get. Returns how many are left. */
static size_t keep_cards(const struct shown *shown)
{
    cl_device_type wanted = CL_DEVICE_TYPE_ALL;
    size_t count = 0;
    FOR_EACH_DEVICE (each, shown) {
        each->shown &= !evades_scheduler(each);
        if (each->shown && each->type & CL_DEVICE_TYPE_GPU)
            wanted = CL_DEVICE_TYPE_GPU;
    }
    FOR_EACH_DEVICE (each, shown) {
        each->shown &= each->type & wanted && !has_better_twin(each, shown);
        count += each->shown;
    }
    return count;
}

static size_t place_by_address(const struct device *device, const struct shown *shown)
{
    size_t before = 0;
    FOR_EACH_DEVICE (other, shown)
        before += other->shown && precedes(other, device);
    return before;
}

static void bind_to_rank(const struct shown *shown)
{
    int rank = env_launcher().local_rank;
    size_t cards = keep_cards(shown);
    const struct device *own = NULL;
    if (rank < 0)
        log_problem("%s: no launcher gave this process a node-local rank, so it counts as 0",
                    setting_cite(SETTING_BIND));
    if (!cards) {
        log_problem("%s: the scheduler's variables leave no card to this process",
                    setting_cite(SETTING_BIND));
        return;
    }
    FOR_EACH_DEVICE (each, shown)
        if (each->shown && place_by_address(each, shown) == (size_t)LARGER(rank, 0) % cards)
            own = each;
    FOR_EACH_DEVICE (each, shown)
        each->shown = each == own;
}

void select_devices(const struct shown *shown)
{
    struct pattern pattern = pattern_parse(settings[SETTING_DEVICES].text);
    bool any = false;
    FOR_EACH_DEVICE (each, shown) {
        each->shown = is_selected(each, &pattern);
        any |= each->shown;
    }
    if (!any && pattern.count)
        report_no_match(shown);
    if (any && settings[SETTING_BIND].number == BIND_RANK)
        bind_to_rank(shown);
    for (size_t i = 0; i < shown->count; i++)
        shown->platform[i]->counts = (struct device_counts){0};
    FOR_EACH_DEVICE (each, shown) {
        struct device_counts *counts = &each->platform->counts;
        counts->gpus += each->shown && each->type & CL_DEVICE_TYPE_GPU;
        counts->cpus += each->shown && each->type & CL_DEVICE_TYPE_CPU;
        counts->total += each->shown;
    }
}
