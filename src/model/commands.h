/* Commands from their enqueueing to their end. This is the one place that decides what the host has
 * seen complete. */
#pragma once

#include "model/model.h"

/* Each returns the span that it completes, valid until the next call, or NULL. */

/* For any call that succeeded, once the objects that it made are known. */
const struct span *commands_take_call(struct model *model, const struct open_call *open);
/* For FACT_DEVICE_TIME. */
const struct span *commands_take_time(struct model *model, const struct fact *fact);
/* For FACT_CALLBACK. */
void commands_take_callback(struct model *model, const struct fact *fact);

/* The command that the call enqueues, without a serial. */
void commands_describe(struct model *model, const struct open_call *open, struct command *command);
