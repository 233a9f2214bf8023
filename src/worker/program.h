/* Building captured programs, each once. */
#pragma once

#include "replay/message.h"
#include "worker/target.h"

/* NULL, with the reason, if the device cannot build the job's program. Its headers are put in
 * `folder`, which must not exist, for as long as the build takes. */
cl_program program_for(const struct target *target, const struct job *job, const char *folder,
                       struct text *reason);
