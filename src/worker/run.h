/* One launch on the device. */
#pragma once

#include "replay/message.h"
#include "worker/target.h"

/* False, with the reason, if the device is known to be unable, whatever its compiler says. */
bool run_is_possible(const struct target *target, const struct job *job, struct text *reason);
/* Runs the kernel on `block` (replay/memory.h), in place. Returns the job's last step. */
enum job_step run_launch(const struct target *target, cl_program program,
                         const struct captured_launch *launch, uint8_t *block, struct text *reason);
