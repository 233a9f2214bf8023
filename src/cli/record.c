/* oclmux record */
#include "cli/folders.h"
#include "config/environment.h"

int verb_record(const struct options *options)
{
    folders_record_to(options->output);
    if (options->calls)
        setenv("OCL_RECORD_CALLS", options->calls, 1);
    unsetenv(ENV_LIVE);
    return verb_run(options);
}
