#include "trial/tool.h"

#include <dlfcn.h>

#include "loader/arrange.h"
#include "loader/loader.h"
#include "loader/lookup.h"
#include "loader/routers.h"
#include "trial/trial.h"

const char *trial_load_for_tool(void)
{
    /* As in the trial: a driver that links to libOpenCL gets ours, which then loads nothing. */
    setenv(ENV_IN_TRIAL, "1", 1);
    dlopen(config.library, RTLD_LAZY | RTLD_GLOBAL);
    lookup_start(&routers_table);
    loader_gather();
    struct needs needs = arrange_needs();
    needs.descriptions = true;
    return trial_load_drivers(needs);
}
