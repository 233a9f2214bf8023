/* What is wrong with a call before the driver sees it: released objects, objects of different
 * contexts, memory that is freed twice, and kernels' arguments. */
#pragma once

#include "check/checker.h"

/* As the call begins, in a process that skips no calls. */
void lifetimes_inspect(struct checker *checker, const struct open_call *open);
