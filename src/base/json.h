/* Writing JSON. `key` is NULL for the elements of an array and for the outermost value. */
#pragma once

#include "base/keep.h"

struct json {
    struct text *out;
    unsigned depth;
    bool needs_comma;
};

void json_open(struct json *json, const char *key, char bracket);
void json_close(struct json *json, char bracket);
void json_string(struct json *json, const char *key, const char *value); /* null for NULL */
void json_uint(struct json *json, const char *key, uint64_t value);
void json_fixed(struct json *json, const char *key, uint64_t value, unsigned decimals);
void json_bool(struct json *json, const char *key, bool value);
void json_null(struct json *json, const char *key);
void json_strings(struct json *json, const char *key, const struct strings *list);
