/* Loading the drivers in the command itself, as the library would. */
#pragma once

#include "cli/cli.h"
#include "loader/devices.h"
#include "loader/loader.h"

/* What became of the trial load, in words. */
extern const char *inventory_trial;

/* Returns a descriptor for stdout, on which no driver can write. With `quiet`, problems are only
 * collected. */
int inventory_load(const char *program, bool quiet);
const char *inventory_platform_string(const struct platform *platform, cl_platform_info param);
/* The .icd file, or else the variable or the ini line. */
const char *inventory_origin(const struct candidate *candidate);
/* Ends the command without running the drivers' exit handlers, some of which hang or crash. */
_Noreturn void inventory_exit(struct sink *sink, int status);
