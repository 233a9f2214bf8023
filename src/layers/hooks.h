/* The parts of the tracing layer that hooks.c calls on. */
#pragma once

#include "layers/frame.h"

extern const union api_table trace_wrappers;

/* Passes a fact to the recording and the text trace. */
void hooks_tell(struct frame *frame, const struct fact *fact);
/* Makes the call fail, or succeed, without the driver. */
void hooks_answer(struct frame *frame, cl_int status);

/* facts.c: what readers need to know and the program did not ask. */
bool facts_concern(const struct api_call *call);
void facts_prepare(struct frame *frame);
void facts_gather(struct frame *frame, bool for_recording);

/* lookups.c and extensions.c. A NULL wrapper means that there is none left. */
void lookups_amend(struct frame *frame);
api_function extension_wrap(enum api_id id, api_function target);

/* inject.c */
void inject_start(void);
bool inject_concerns(enum api_id id);
void inject_before(struct frame *frame);

/* timing.c, with profiling.c, which hides it from the program. */
void timing_start(uint32_t one_in);
bool timing_concerns(const struct api_call *call);
void timing_before(struct frame *frame);
void timing_amend(struct frame *frame);
void timing_done(struct frame *frame);
bool profiling_again(struct frame *frame);

/* textlog.c */
bool textlog_start(const char *file, int rank);
void textlog_enter(struct frame *frame);
void textlog_fact(struct frame *frame, const struct fact *fact);
void textlog_leave(struct frame *frame);
