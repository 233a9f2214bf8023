#include "cli/diagnose.h"

#include <grp.h>
#include <unistd.h>

#include "cli/launch.h"
#include "discover/choose.h"
#include "discover/resolve.h"
#include "loader/pci.h"
#include "trial/trial.h"

/* The first kind of node that exists but of which none can be opened. */
static const char *closed_node(const struct candidate *candidate)
{
    struct strings patterns = strings_split(candidate->key[DRIVER_NODES].text, ":");
    for (size_t p = 0; p < patterns.count; p++) {
        struct strings nodes = path_glob(patterns.item[p]);
        size_t open = 0;
        for (size_t i = 0; i < nodes.count; i++)
            open += access(nodes.item[i], R_OK | W_OK) == 0;
        if (!open)
            return nodes.count ? nodes.item[0] : NULL;
    }
    return NULL;
}

static void explain_emptiness(const struct candidate *candidate, struct diagnosis *is)
{
    const char *node = closed_node(candidate);
    const char *needs = candidate->key[DRIVER_NEEDS].text;
    struct stat file;
    if (node && stat(node, &file) == 0) {
        const struct group *group = getgrgid(file.st_gid);
        const char *name = group ? group->gr_name : keep_format("%u", file.st_gid);
        is->verdict = "no-access";
        is->cause = keep_format("you cannot open %s, which belongs to the group %s", node, name);
        is->remedy = keep_format("in a batch job, ask the scheduler for a GPU; otherwise an "
                                 "administrator must add you to the group %s",
                                 name);
        is->needs_mending = true;
    } else if (needs && !env_get(keep_span(needs, strcspn(needs, "=")))) {
        is->verdict = "needs-variable";
        is->cause = "it offers devices only when a variable names them";
        is->remedy = keep_format("set %s", needs);
    } else {
        is->verdict = "no-hardware";
        is->cause = is->platforms ? "it finds no device" : candidate->cause;
    }
}

struct diagnosis diagnose_candidate(const struct candidate *candidate)
{
    struct diagnosis is = {verdict_name(candidate->verdict), candidate->cause, candidate->remedy,
                           .needs_mending = verdict_is_fault(candidate->verdict)};
    for (size_t d = 0; d < loader.count; d++)
        if (loader.driver[d].candidate == candidate)
            is.driver = &loader.driver[d];
    for (; is.driver && is.platforms < is.driver->platform_count; is.platforms++)
        is.devices += is.driver->platform[is.platforms].device_count;
    bool loaded = candidate->verdict == VERDICT_LOADED ||
                  candidate->verdict == VERDICT_NO_PLATFORM ||
                  candidate->verdict == VERDICT_NO_DEVICE;
    if (loaded && !is.devices)
        explain_emptiness(candidate, &is);
    if (verdict_is_fault(candidate->verdict))
        is.remedy = keep_format("%s; to stop trying it, put enabled = no under [driver %s] in "
                                "~/.config/oclmux/oclmux.ini",
                                is.remedy, candidate_name(candidate));
    return is;
}

static bool is_served_or_left_out(const char *vendor)
{
    for (size_t d = 0; d < loader.count; d++)
        for (size_t p = 0; p < loader.driver[d].platform_count; p++)
            for (size_t i = 0; i < loader.driver[d].platform[p].device_count; i++) {
                const struct device *device = &loader.driver[d].platform[p].device[i];
                if (device->vendor == strtoul(vendor, NULL, 16) &&
                    !(device->type & CL_DEVICE_TYPE_CPU))
                    return true;
            }
    for (size_t i = 0; i < loader.found.count; i++) {
        const char *its = loader.found.item[i]->key[DRIVER_PCI_VENDOR].text;
        if (its && strcmp(its, vendor) == 0 && loader.found.item[i]->verdict == VERDICT_DISABLED)
            return true;
    }
    return false;
}

static bool was_found(const char *name)
{
    for (size_t i = 0; i < loader.found.count; i++)
        if (strings_have(&loader.found.item[i]->names, name))
            return true;
    return false;
}

void diagnose_hardware(struct strings *problems)
{
    struct strings vendors = {0};
    for (const struct driver_section *each = config.ini.drivers; each; each = each->next) {
        const char *vendor = each->key[DRIVER_PCI_VENDOR].text;
        struct strings cards = vendor ? pci_cards(strtoul(vendor, NULL, 16)) : (struct strings){0};
        if (!cards.count || strings_have(&vendors, vendor) || !choose_allows(each->name) ||
            is_served_or_left_out(vendor))
            continue;
        const char *names =
            each->key[DRIVER_NAMES].text ? each->key[DRIVER_NAMES].text : "its library";
        strings_add(&vendors, vendor);
        strings_add(
            problems,
            keep_format("hardware without a driver: no platform offers the %s card at %s; %s",
                        each->name, strings_join(&cards, ", "),
                        was_found(each->name)
                            ? "see its driver above"
                            : keep_format("unpack %.*s anywhere and name it in OCL_VENDOR_PATH",
                                          (int)strcspn(names, ":"), names)));
    }
}

void diagnose_twins(struct strings *notes)
{
    const struct shown *shown = shown_get();
    FOR_EACH_DEVICE (a, shown)
        FOR_EACH_DEVICE (b, shown)
            if (a->index < b->index && a->shown && b->shown && device_is_twin(a, b))
                strings_add(notes, keep_format("devices %zu and %zu are one card, %s, offered by "
                                               "both %s and %s; OCL_DRIVERS='!%s' keeps the first",
                                               a->index, b->index, a->name,
                                               candidate_name(a->platform->driver->candidate),
                                               candidate_name(b->platform->driver->candidate),
                                               candidate_name(b->platform->driver->candidate)));
}

void diagnose_deaths(const char *program, struct strings *notes)
{
    trial_condemn_killers(program);
    const struct driver *suspect = trial_suspect(program);
    if (suspect && !verdict_is_fault(suspect->candidate->verdict))
        strings_add(notes,
                    keep_format("a start of %s died in driver %s, by a crash or a signal from "
                                "outside; its next start finds out which, and skips a driver that "
                                "crashes beside the program's own libraries",
                                path_name(program), candidate_name(suspect->candidate)));
}

static const char *pyopencl_under(const char *prefix, const char *version)
{
    const char *const places[] = {"lib/%s/site-packages", "local/lib/%s/dist-packages",
                                  "lib/%.7s/dist-packages"};
    for (size_t i = 0; prefix && i < LENGTH(places); i++) {
        const struct strings found = path_glob(
            keep_format("%s/%s/pyopencl/_cl*.so", prefix, keep_format(places[i], version)));
        if (found.count)
            return found.item[0];
    }
    return NULL;
}

/* The module that a Python would import. That of a virtual environment is a link to another. */
static const char *pyopencl_of(const char *name, const char *real)
{
    const char *version = path_name(real);
    if (strncmp(version, "python3.", strlen("python3.")) != 0)
        return NULL;
    const char *prefixes[] = {path_folder(path_folder(launch_locate(name))),
                              env_get("HOME") ? path_join(env_get("HOME"), ".local") : NULL,
                              path_folder(path_folder(real))};
    const char *module = NULL;
    for (size_t i = 0; i < LENGTH(prefixes) && !module; i++)
        module = pyopencl_under(prefixes[i], version);
    return module;
}

/* As in conda, whose libraries have a run path to their own tree, which beats LD_LIBRARY_PATH. */
static const char *opened_by(const char *program)
{
    const char *prefix = path_folder(path_folder(program));
    const char *own = path_join(prefix, "lib/libOpenCL.so.1");
    return file_exists(path_join(prefix, "conda-meta")) && file_exists(own)
               ? own
               : resolve_name("libOpenCL.so.1");
}

struct program_report diagnose_program(const char *name)
{
    struct program_report report = {.path = launch_find(name)};
    struct stat file;
    if (!report.path || stat(report.path, &file) != 0)
        return (struct program_report){0};
    report.library = launch_dependency(report.path, "libOpenCL");
    report.links = report.library;
    if (!report.links && (report.module = pyopencl_of(name, report.path)))
        report.library = launch_dependency(report.module, "libOpenCL");
    if (!report.library)
        report.library = opened_by(report.path);
    else if (*report.library != '/')
        report.library = NULL;
    report.ours = report.library && strcmp(path_real(report.library), config.library) == 0;
    const char *folder = path_folder(config.library);
    if (file.st_mode & (S_ISUID | S_ISGID) && !report.ours)
        report.remedy = keep_format(
            "it is setuid or setgid, so it ignores LD_PRELOAD: link it with -Wl,-rpath,%s", folder);
    else if (!report.ours && !report.links)
        report.remedy = keep_format(
            "start it with `oclmux run -- %s`, or set LD_PRELOAD=%s/libOpenCL.so.1", name, folder);
    else if (!report.ours)
        report.remedy = keep_format("start it with `oclmux run -- %s`, or set "
                                    "LD_PRELOAD=%s/libOpenCL.so.1, or link it with -Wl,-rpath,%s",
                                    name, folder, folder);
    return report;
}
