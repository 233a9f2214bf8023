/* oclmux record */
#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/launch.h"
#include "config/environment.h"

int verb_record(const struct options *options)
{
    const char *folder = path_absolute(options->output);
    const char *inside = path_join(folder, ".");
    if (access(inside, W_OK) != 0 &&
        (errno != ENOENT || !folder_make(folder) || access(inside, W_OK) != 0))
        cli_fail(EXIT_FAILURE, "cannot record to %s: %s", options->output, strerror(errno));
    setenv("OCL_RECORD", folder, 1);
    if (options->calls)
        setenv("OCL_RECORD_CALLS", options->calls, 1);
    setenv(ENV_RUN, keep_format("%d-%" PRIu64, getpid(), clock_ns(CLOCK_REALTIME)), 1);
    unsetenv(ENV_LIVE);
    return verb_run(options);
}
