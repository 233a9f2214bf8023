#include "cli/inventory.h"

#include <fcntl.h>
#include <unistd.h>

#include "trial/tool.h"

const char *inventory_trial;

int inventory_load(const char *program, bool quiet)
{
    int out = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    config_load(cli_library(), program);
    if (!quiet)
        config_start_log();
    inventory_trial = trial_load_for_tool();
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
