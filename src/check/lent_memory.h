/* The host's memory, changed while the driver had the use of it. */
#pragma once

#include "check/checker.h"

/* For FACT_SOURCE_CHANGED and FACT_HOST_POINTER_CHANGED. */
void lent_memory_take_fact(struct checker *checker, const struct event *event);
/* After hazards_take, with the accesses that it found. */
void lent_memory_take_command(struct checker *checker);
