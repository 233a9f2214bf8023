/* What a launch does outside its memory. */
#pragma once

#include "replay/inquiry.h"

void outside_report_write(struct inquiry *all, const struct breach *is);
/* Once `plain` and `poisoned` are known. */
void outside_look_for_reads(struct inquiry *all);
