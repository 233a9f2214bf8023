#include "layers/generic.h"

uint64_t generic_call(const union layer_table *table, enum api_id call, const uint64_t *word)
{
    switch (call) {
#define ROW(id, ...) \
    case API_##id: \
        return generic_call_##id(table, call, word);
#include "api/rows.def"
    default:
        return 0;
    }
}

void generic_take(enum api_id id, va_list words, uint64_t word[API_MAX_PARAMS])
{
    for (size_t i = 0; i < api_calls[id].count; i++)
        word[i] = va_arg(words, uint64_t);
}
