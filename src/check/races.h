/* Oclgrind's reports, folded into one finding for each line of a kernel. */
#pragma once

#include "check/findings.h"

/* Takes the complete reports at the start of `log` and leaves the rest; with `last`, takes all. */
void races_read(struct findings *findings, struct text *log, bool last);
