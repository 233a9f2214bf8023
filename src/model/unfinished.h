/* The account of a process that died or hung: its calls in flight and its unfinished commands. */
#pragma once

#include "model/model.h"

#define FOR_EACH_OPEN_CALL(each, process) \
    FOR_EACH (each##_stream, &(process)->streams) \
        for (struct open_call * (each) = each##_stream->stack.item; \
             (each) && (each) < each##_stream->stack.item + each##_stream->depth; (each)++)

/* The call as a trace shows it before its result. Kept. */
const char *unfinished_call_text(struct process *process, const struct call *call);
/* One line for each command that `open` may be waiting for, and for each user event that was never
 * set. With NULL, for the kernels on all queues. */
void unfinished_commands(struct text *out, struct process *process, const struct open_call *open);
/* "PROGRAM (pid 12, rank 3 on HOST)". Kept. */
const char *process_label(const struct process *process);
