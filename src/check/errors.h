/* From a failed call to a finding: a probe, a consequence of an earlier failure, or a cause. */
#pragma once

#include "check/checker.h"

/* For each call that has failed, and each that has succeeded. */
void errors_explain(struct checker *checker, const struct open_call *open);
void errors_take_success(struct checker *checker, const struct open_call *open);
/* As a call begins: applies the rules that hold whatever the driver answers. */
void errors_foresee(struct checker *checker, const struct open_call *open);
/* At the process's end: decides which searches for a device were only probes. */
void errors_end(const struct checker *checker);

/* The failure that left one of the call's objects NULL, or NULL. */
struct finding *errors_cause_of_null(const struct checker *checker, const struct open_call *open);
/* The program went on after this finding as if nothing had happened. */
void errors_follow(struct finding *cause);
