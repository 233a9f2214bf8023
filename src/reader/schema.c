#include "reader/schema.h"

#include "reader/cursor.h"

enum { CALLS_LIMIT = 4096 };

struct call_layout schema_layout(const struct api_call *call)
{
#define INDEX(name) .name = (int8_t)api_param_index(call, PARAM(name))
    struct call_layout layout = {
        INDEX(queue),  INDEX(kernel),   INDEX(index),    INDEX(value), INDEX(size),
        INDEX(region), INDEX(ptr),      INDEX(blocking), INDEX(event), INDEX(global),
        INDEX(local),  INDEX(callback), INDEX(wait),
    };
    if (layout.wait < 0)
        layout.wait = (int8_t)api_param_index(call, PARAM(events));
    for (unsigned i = 0; i < call->count; i++)
        if (api_is_output(&call->param[i]))
            layout.outputs |= (uint16_t)(1U << i);
        else if (api_is_handle(call->param[i].type))
            layout.handles |= (uint16_t)(1U << i);
    return layout;
}

/* Names are printed as they are, so they may only be identifiers. */
static const uint8_t *read_row(struct cursor *in, char *name, size_t room, size_t fields)
{
    struct value text = take_data(in);
    struct value bytes = take_data(in);
    if (!text.data || text.number >= room || value_size(&bytes) < fields)
        return NULL;
    memcpy(name, text.data, value_size(&text));
    size_t plain = strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_");
    return plain == text.number ? bytes.data : NULL;
}

static bool read_param(struct cursor *in, struct api_param *param, int index, int count)
{
    const uint8_t *field = read_row(in, param->name, sizeof param->name, 5);
    if (!field)
        return false;
    param->shape = field[0];
    param->type = field[1] < TYPE_COUNT ? field[1] : TYPE_BYTES;
    param->width = field[2];
    param->count = (int8_t)field[3];
    param->fixed = field[4];
    return param->shape < SHAPE_COUNT && index + param->count >= 0 &&
           index + param->count < count &&
           (param->width || !(format_has_data(param) || api_is_output(param)));
}

static bool read_call(struct cursor *in, struct api_call *call, struct api_param *params)
{
    const uint8_t *field = read_row(in, call->name, sizeof call->name, 6);
    if (!field)
        return false;
    call->version = field[0];
    call->result = field[1];
    call->result_type = field[2];
    call->group = field[3] < GROUP_COUNT ? field[3] : GROUP_PLATFORM;
    call->role = field[4] < ROLE_COUNT ? field[4] : ROLE_OTHER;
    call->count = field[5];
    call->param = params;
    bool good =
        call->result < RESULT_COUNT && call->result_type < BASES && call->count <= API_MAX_PARAMS;
    for (int i = 0; good && i < call->count; i++)
        good = read_param(in, &params[i], i, call->count);
    return good;
}

struct schema *schema_read(const uint8_t *data, size_t size)
{
    struct cursor in = {data, data + size, false};
    uint64_t count = take_number(&in);
    struct schema *schema =
        count && count <= SMALLER(CALLS_LIMIT, size) ? calloc(1, sizeof *schema) : NULL;
    if (!schema)
        return NULL;
    schema->call = calloc((size_t)count, sizeof *schema->call);
    schema->layout = calloc((size_t)count, sizeof *schema->layout);
    schema->params = calloc((size_t)count * API_MAX_PARAMS, sizeof *schema->params);
    for (; schema->call && schema->layout && schema->params && schema->count < count &&
           read_call(&in, &schema->call[schema->count],
                     &schema->params[(size_t)schema->count * API_MAX_PARAMS]);
         schema->count++)
        schema->layout[schema->count] = schema_layout(&schema->call[schema->count]);
    if (schema->count == count)
        return schema;
    schema_free(schema);
    return NULL;
}

void schema_free(struct schema *schema)
{
    free(schema->call);
    free(schema->layout);
    free(schema->params);
    free(schema);
}
