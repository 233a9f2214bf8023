#include "cli/inventory.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

#include "loader/arrange.h"
#include "loader/lookup.h"
#include "loader/routers.h"
#include "trial/trial.h"

const char *inventory_trial;

int inventory_load(const char *program, bool quiet)
{
    int out = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    config_load(cli_library(), program);
    if (!quiet)
        config_start_log();
    /* As in the trial: a driver that links to libOpenCL gets ours, which then loads nothing. */
    setenv(ENV_IN_TRIAL, "1", 1);
    dlopen(config.library, RTLD_LAZY | RTLD_GLOBAL);
    lookup_start(&routers_table);
    loader_gather();
    struct needs needs = arrange_needs();
    needs.descriptions = true;
    inventory_trial = trial_load_drivers(needs);
    if (!quiet)
        loader_report();
    return out;
}

const char *inventory_platform_string(const struct platform *platform, cl_platform_info param)
{
    char text[1024] = "";
    platform->table->clGetPlatformInfo(platform->id, param, sizeof text - 1, text, NULL);
    return keep_string(text_trim(text));
}

const char *inventory_origin(const struct candidate *candidate)
{
    if (candidate->icd && tier_is_setting(candidate->tier))
        return keep_format("%s, by %s", candidate->icd, candidate->origin);
    return candidate->icd ? candidate->icd : candidate->origin;
}

void inventory_exit(struct sink *sink, int status)
{
    sink_close(sink);
    _exit(status);
}
