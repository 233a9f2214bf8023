#include "discover/candidate.h"

enum gravity {
    NO_FAULT,
    MISNAMED, /* a stale file of the system is common, and not worth a warning */
    BROKEN,
};

static const struct {
    enum gravity gravity;
    const char *name, *remedy;
} verdicts[VERDICTS] = {
    [VERDICT_PENDING] = {NO_FAULT, "pending", NULL},
    [VERDICT_LOADED] = {NO_FAULT, "loaded", NULL},
    [VERDICT_DISABLED] = {NO_FAULT, "disabled", NULL},
    [VERDICT_SHADOWED] = {NO_FAULT, "shadowed", NULL},
    [VERDICT_NO_PLATFORM] = {NO_FAULT, "no-platform", NULL},
    [VERDICT_NO_DEVICE] = {NO_FAULT, "no-device", NULL},
    [VERDICT_BAD_ICD] = {MISNAMED, "bad-icd-file",
                         "write the driver library's path on the file's first line"},
    [VERDICT_STALE] = {MISNAMED, "stale-path",
                       "name the driver's present path in OCL_VENDOR_PATH, or add its "
                       "folder to LD_LIBRARY_PATH"},
    [VERDICT_WRONG_ELF] = {MISNAMED, "wrong-architecture",
                           "name a build for this architecture in OCL_VENDOR_PATH"},
    [VERDICT_NOT_ICD] = {MISNAMED, "not-an-icd", "name the vendor's ICD library instead"},
    [VERDICT_LOADER] = {MISNAMED, "is-a-loader", "name the vendor's driver, not a libOpenCL"},
    [VERDICT_MISSING_DEPENDENCY] = {MISNAMED, "missing-dependency",
                                    "add the folder that holds it to LD_LIBRARY_PATH"},
    [VERDICT_LOAD_FAILED] = {MISNAMED, "load-failed",
                             "name a build for this system in OCL_VENDOR_PATH"},
    [VERDICT_CLASH] = {BROKEN, "version-clash",
                       "put a newer copy of that library in LD_PRELOAD, or use a "
                       "build of the driver for this system"},
    [VERDICT_CRASHED] = {BROKEN, "crashed", "name another version of it in OCL_VENDOR_PATH"},
    [VERDICT_TIMED_OUT] = {BROKEN, "timed-out", "if it is only slow, raise OCL_PROBE_TIMEOUT"},
};

const char *candidate_name(const struct candidate *candidate)
{
    return candidate->names.count ? candidate->names.item[0] : candidate->family;
}

void candidate_judge(struct candidate *candidate, enum verdict verdict, const char *cause)
{
    candidate->verdict = verdict;
    candidate->cause = cause;
    candidate->remedy = verdicts[verdict].remedy;
}

bool candidate_is_worth_a_warning(const struct candidate *candidate)
{
    enum gravity gravity = verdicts[candidate->verdict].gravity;
    return gravity == BROKEN || (gravity == MISNAMED && candidate->by_user);
}

bool verdict_is_fault(enum verdict verdict)
{
    return verdicts[verdict].gravity != NO_FAULT;
}

const char *verdict_name(enum verdict verdict)
{
    return verdicts[verdict].name;
}
