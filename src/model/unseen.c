#include "model/unseen.h"

#include <fnmatch.h>

#define MAKES(type) API_FLAG(TYPE_##type)

/* The first row that matches holds. Functions that make anything but memory and events have always
 * said so in their names. */
static const struct {
    const char *glob;
    struct effects effects;
} rows[] = {
    {"clSetKernelArg*", {.sets_arguments = true}},
    {"cl@(Get|Set|Icd|Unload|Command|Finalize|Update|Release|Terminate)[A-Z]*", {0}},
    {"clEnqueue*", {MAKES(EVENT)}},
    {"*Free*", {0}},
    {"*Alloc*", {MAKES(POINTER)}},
    {"*CommandBuffer*", {MAKES(COMMANDS)}},
    {"*Semaphore*", {MAKES(SEMAPHORE)}},
    {"*Event*", {MAKES(EVENT)}},
    {"*@(Buffer|Image|Mem|Pipe|Surface|Texture)*", {MAKES(MEM)}},
    {"*Queue*", {MAKES(QUEUE)}},
    {"*Sampler*", {MAKES(SAMPLER)}},
    {"*Program*", {MAKES(PROGRAM) | MAKES(KERNEL)}},
    {"*Kernel*", {MAKES(KERNEL)}},
    {"*Context*", {MAKES(CONTEXT)}},
    {"*Accelerator*", {0}},
};

struct effects unseen_effects(const char *function)
{
    for (size_t i = 0; i < LENGTH(rows); i++)
        if (fnmatch(rows[i].glob, function, FNM_EXTMATCH) == 0)
            return rows[i].effects;
    return (struct effects){MAKES(MEM) | MAKES(EVENT) | MAKES(POINTER)};
}

void unseen_add(struct unseen *unseen, const char *function, struct effects effects)
{
    for (unsigned type = 0; type < BASES; type++)
        if (API_IN(type, effects.makes) && !unseen->maker[type])
            unseen->maker[type] = function;
    if (effects.sets_arguments && !unseen->argument_setter)
        unseen->argument_setter = function;
}
