/* oclmux record */
#include "base/file.h"
#include "cli/child.h"
#include "cli/folders.h"
#include "cli/launch.h"
#include "cli/signals.h"
#include "config/environment.h"
#include "format/format.h"

static bool is_later(struct timespec a, struct timespec b)
{
    return a.tv_sec != b.tv_sec ? a.tv_sec > b.tv_sec : a.tv_nsec > b.tv_nsec;
}

/* Thousands of ranks may share the folder, so it is listed only if its time has stayed. */
static bool has_new_file(const char *folder, struct timespec since)
{
    struct stat is;
    struct strings files = {0};
    if (stat(folder, &is) != 0 || is_later(is.st_mtim, since) ||
        !folder_list(folder, FORMAT_SUFFIX, &files))
        return true;
    for (size_t i = 0; i < files.count; i++)
        if (stat(files.item[i], &is) == 0 && !is_later(since, is.st_mtim))
            return true;
    return false;
}

int verb_record(const struct options *options)
{
    const char *program = options->operands[0];
    struct stat folder = {0};
    folders_record_to(options->output);
    stat(options->output, &folder);
    if (options->calls)
        setenv("OCL_RECORD_CALLS", options->calls, 1);
    if (options->sites)
        setenv(ENV_SCRIPTS, "1", 1);
    unsetenv(ENV_LIVE);
    launch_prepare(program);
    pid_t child = child_start(options->operands, NULL);
    int status = child_wait(child);
    signals_stop();
    if (child_has_started(program, status) && !has_new_file(options->output, folder.st_mtim))
        cli_say("nothing was recorded in %s, as %s", options->output,
                child_no_call_text(program, status));
    return child_pass_status(status);
}
