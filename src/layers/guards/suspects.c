#include "layers/guards/suspects.h"

void suspects_add(struct suspects *suspects, const struct suspect *launch)
{
    for (struct suspect *old = suspects->suspect; old < suspects->suspect + suspects->count; old++)
        if (old->kernel == launch->kernel) {
            old->is.last = launch->is.last;
            return;
        }
    if (suspects->count < SUSPECTS_KEPT)
        suspects->suspect[suspects->count++] = *launch;
    else
        suspects->is_incomplete = true;
}

void suspects_tell(const struct suspects *suspects, struct fact fact, struct text *data)
{
    text_char(data, (char)suspects->is_incomplete);
    for (size_t i = 0; i < suspects->count; i++) {
        const struct suspect *suspect = &suspects->suspect[i];
        text_add(data, &suspect->is, sizeof suspect->is);
        text_add(data, suspect->kernel, strlen(suspect->kernel) + 1);
    }
    fact.value = (struct value){data->size, (const uint8_t *)data->data};
    if (!data->failed)
        host.tell(&fact);
}
