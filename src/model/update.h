/* What each kind of event does to the model. Only the loop calls these. */
#pragma once

#include "model/model.h"

/* Releases and frees take effect as the call begins: the address may be reused before it ends. */
void update_enter(struct model *model, const struct open_call *open);
/* These two return the span that the event completes, or NULL. */
const struct span *update_leave(struct model *model, const struct open_call *open);
const struct span *update_fact(struct model *model, const struct event *event);
void update_abandon(struct model *model, const struct open_call *open);
