/* The objects that a call gives the program: those that it creates, lists or only names. */
#pragma once

#include "model/model.h"

/* For a call that succeeded, or that failed and still returned an object. */
void results_take(struct model *model, const struct open_call *open);
