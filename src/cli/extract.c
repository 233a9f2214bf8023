/* oclmux extract */
#include <errno.h>

#include "base/file.h"
#include "cli/chosen.h"
#include "replay/reproducer.h"

/* Ends the command unless just one launch is chosen. */
static void make_sure_of_one(const struct options *options)
{
    struct chosen chosen;
    chosen_open(&chosen, options->operands[0], false, options->launches, options);
    const struct captured_launch *launch = chosen_next(&chosen);
    if (!launch) {
        for (size_t i = 0; i < chosen.captures.notes.count; i++)
            cli_say("%s", chosen.captures.notes.item[i]);
        cli_fail(EXIT_FAILURE, "%s holds no launch of %s", options->operands[0], options->launches);
    }
    const char *first = launch_name(launch->kernel, launch->number);
    const struct captured_process *process = chosen.captures.process;
    launch = chosen_next(&chosen);
    if (launch && chosen.captures.process != process)
        cli_fail(EXIT_FAILURE,
                 "%s is in several processes, such as %d and %d: choose one with --pid or --rank",
                 options->launches, process->pid, chosen.captures.process->pid);
    if (launch)
        cli_fail(EXIT_FAILURE, "%s names several launches, such as %s and %s: choose one",
                 options->launches, first, launch_name(launch->kernel, launch->number));
    chosen_close(&chosen);
}

int verb_extract(const struct options *options)
{
    struct strings present = {0};
    if (folder_list(options->output, "", &present) && present.count)
        cli_fail(EXIT_FAILURE, "%s is not empty: name a new folder", options->output);
    make_sure_of_one(options);
    struct chosen chosen;
    struct replay replay = {0};
    TEXT(reason);
    chosen_open(&chosen, options->operands[0], false, options->launches, options);
    const struct captured_launch *launch = chosen_next(&chosen);
    if (!launch)
        cli_fail(EXIT_FAILURE, "%s has changed", options->operands[0]);
    const char *name = launch_name(launch->kernel, launch->number);
    if (!replay_load(&replay, &chosen.captures, launch, &reason))
        cli_fail(EXIT_FAILURE, "%s cannot be run again: %s", name, text_get(&reason));
    const struct tolerance tolerance = {tolerance_accuracy(launch, replay.outline, ""),
                                        options->has_tolerance, options->tolerance};
    if (!reproducer_write(&replay, &tolerance, options->output))
        cli_fail(EXIT_FAILURE, "cannot write to %s: %s", options->output, strerror(errno));
    cli_say("wrote %s to %s; `make -C %s run` runs it", name, options->output, options->output);
    cli_say("it contains your program's kernels and %s of its data: look before you share it",
            cli_size(replay.size));
    replay_free(&replay);
    chosen_close(&chosen);
    return EXIT_SUCCESS;
}
