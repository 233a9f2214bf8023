/* The text of a call, for the live trace and for recordings alike. */
#pragma once

#include "format/render_value.h"

#define RENDER_UNFINISHED " <unfinished ...>"

/* "name(inputs)" */
void render_inputs(const struct render *render, const struct call *call);
/* " = result outputs <duration>" */
void render_results(const struct render *render, const struct call *call);
/* Whole lines for the facts that a trace shows; nothing for the others. */
void render_fact(const struct render *render, const struct fact *fact);
void render_param(const struct render *render, const struct call *call, int index);
