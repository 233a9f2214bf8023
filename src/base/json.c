#include "base/json.h"

static void new_line(struct json *json)
{
    text_format(json->out, "\n%*s", (int)(2 * json->depth), "");
}

static void begin_value(struct json *json, const char *key)
{
    if (json->needs_comma)
        text_char(json->out, ',');
    if (json->depth)
        new_line(json);
    if (key) {
        text_json(json->out, key);
        TEXT_LITERAL(json->out, ": ");
    }
    json->needs_comma = true;
}

void json_open(struct json *json, const char *key, char bracket)
{
    begin_value(json, key);
    text_char(json->out, bracket);
    json->depth++;
    json->needs_comma = false;
}

void json_close(struct json *json, char bracket)
{
    json->depth--;
    if (json->needs_comma)
        new_line(json);
    text_char(json->out, bracket);
    json->needs_comma = true;
    if (!json->depth)
        text_char(json->out, '\n');
}

void json_null(struct json *json, const char *key)
{
    begin_value(json, key);
    TEXT_LITERAL(json->out, "null");
}

void json_string(struct json *json, const char *key, const char *value)
{
    if (!value) {
        json_null(json, key);
        return;
    }
    begin_value(json, key);
    text_json(json->out, value);
}

void json_fixed(struct json *json, const char *key, uint64_t value, unsigned decimals)
{
    begin_value(json, key);
    text_fixed(json->out, value, decimals);
}

void json_uint(struct json *json, const char *key, uint64_t value)
{
    json_fixed(json, key, value, 0);
}

void json_bool(struct json *json, const char *key, bool value)
{
    begin_value(json, key);
    text_str(json->out, value ? "true" : "false");
}

void json_strings(struct json *json, const char *key, const struct strings *list)
{
    json_open(json, key, '[');
    for (size_t i = 0; i < list->count; i++)
        json_string(json, NULL, list->item[i]);
    json_close(json, ']');
}
