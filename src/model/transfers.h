/* What a command of ROLES_TRANSFER moves. */
#pragma once

#include "model/model.h"

/* 0 for a call that has neither a size nor a region. */
uint64_t transfer_bytes(struct model *model, const struct open_call *open);
enum direction transfer_direction(const struct model *model, const struct open_call *open);
