#include "discover/candidate.h"

static const struct {
    const char *name, *remedy;
} verdicts[VERDICTS] = {
    [VERDICT_PENDING] = {"pending", NULL},
    [VERDICT_LOADED] = {"loaded", NULL},
    [VERDICT_DISABLED] = {"disabled", NULL},
    [VERDICT_SHADOWED] = {"shadowed", NULL},
    [VERDICT_NO_PLATFORM] = {"no-platform", NULL},
    [VERDICT_NO_DEVICE] = {"no-device", NULL},
    [VERDICT_BAD_ICD] = {"bad-icd-file",
                         "write the driver library's path on the file's first line"},
    [VERDICT_STALE] = {"stale-path",
                       "name the driver's present path in OCL_VENDOR_PATH, or add its "
                       "folder to LD_LIBRARY_PATH"},
    [VERDICT_WRONG_ELF] = {"wrong-architecture",
                           "name a build for this architecture in OCL_VENDOR_PATH"},
    [VERDICT_NOT_ICD] = {"not-an-icd", "name the vendor's ICD library instead"},
    [VERDICT_LOADER] = {"is-a-loader", "name the vendor's driver, not a libOpenCL"},
    [VERDICT_MISSING_DEPENDENCY] = {"missing-dependency",
                                    "add the folder that holds it to LD_LIBRARY_PATH"},
    [VERDICT_LOAD_FAILED] = {"load-failed", "name a build for this system in OCL_VENDOR_PATH"},
    [VERDICT_CLASH] = {"version-clash", "put a newer copy of that library in LD_PRELOAD, or use a "
                                        "build of the driver for this system"},
    [VERDICT_CRASHED] = {"crashed", "name another version of it in OCL_VENDOR_PATH"},
    [VERDICT_TIMED_OUT] = {"timed-out", "if it is only slow, raise OCL_PROBE_TIMEOUT"},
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

const char *verdict_name(enum verdict verdict)
{
    return verdicts[verdict].name;
}
