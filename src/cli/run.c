/* oclmux run */
#include "cli/launch.h"

int verb_run(const struct options *options)
{
    launch_prepare(options->operands[0]);
    launch_exec(options->operands);
}
