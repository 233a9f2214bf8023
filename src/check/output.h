/* Findings for people and for programs. They must be settled. */
#pragma once

#include "base/json.h"
#include "check/findings.h"

/* The errors, and then the notes. */
void findings_print(const struct findings *findings, struct text *out, bool colour);
void findings_print_count(const struct findings *findings, struct text *out);
/* Adds keys to the object that is open. */
void findings_json(const struct findings *findings, struct json *json);

/* For others who report in the same way: "error[KIND]: ", and the key "site". */
void findings_add_heading(struct text *out, const char *kind, bool is_note, bool colour);
void findings_site_json(const struct site *site, struct json *json);
