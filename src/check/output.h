/* Findings for people and for programs. They must be settled. */
#pragma once

#include "base/json.h"
#include "check/findings.h"

/* The errors, the notes, and a line that counts them. */
void findings_print(const struct findings *findings, struct text *out, bool colour);
/* Adds keys to the object that is open. */
void findings_json(const struct findings *findings, struct json *json);
