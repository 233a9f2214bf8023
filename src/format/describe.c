#include "format/describe.h"

#include "format/encode.h"

static void write_row(struct text *out, const char *name, const uint8_t *fields, size_t count)
{
    struct value values[] = {{strlen(name), (const uint8_t *)name}, {count, fields}};
    for (size_t i = 0; i < LENGTH(values); i++) {
        uint8_t bytes[sizeof api_calls->name + VARINT_ROOM];
        text_add(out, bytes, (size_t)(put_data(bytes, values[i]) - bytes));
    }
}

void describe_calls(struct text *out)
{
    uint8_t count[VARINT_ROOM];
    text_add(out, count, (size_t)(put_number(count, API_CALLS) - count));
    for (const struct api_call *call = api_calls; call < api_calls + API_CALLS; call++) {
        const uint8_t fields[] = {call->version, call->result, call->result_type,
                                  call->group,   call->role,   call->count};
        write_row(out, call->name, fields, sizeof fields);
        for (const struct api_param *param = call->param; param < call->param + call->count;
             param++) {
            const uint8_t more[] = {param->shape, param->type, param->width, (uint8_t)param->count,
                                    param->fixed};
            write_row(out, param->name, more, sizeof more);
        }
    }
}
