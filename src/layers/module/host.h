/* What the module's layers have in common. They use `host` where the library's own layers use
 * chain.h, registry.h and log.h. */
#pragma once

#include "base/text.h"
#include "layers/module.h"

extern HIDDEN struct module_host host;

/* Marks the thread's open call in the traces. */
void host_mark(const char *format, ...) PRINTF(1);

/* Puts an answer in `variable`, which stays as it is if there is none. Gives whether there is. */
#define HOST_ASK(variable, function, ...) \
    host_answered( \
        host.driver->function(__VA_ARGS__, sizeof(__typeof__(variable)), &(variable), NULL))
/* Replaces `text` with an answer of any size, and gives whether there is one. */
#define HOST_ASK_ALL(text, function, ...) \
    (host.driver->function(__VA_ARGS__, 0, NULL, &(text)->size) == CL_SUCCESS && \
             host_make_room(text) && \
             host.driver->function(__VA_ARGS__, (text)->size, (text)->data, NULL) == CL_SUCCESS \
         ? true \
         : ((text)->size = 0, false))

/* An extension function of the device's driver, or NULL. */
#define HOST_EXTENSION(device, name) \
    API_FUNCTION(__typeof__(host.driver->name), host_extension(device, #name))
void *host_extension(cl_device_id device, const char *name);

/* The strings of clCreateProgramWithSource as one. */
void host_join_source(cl_uint count, const char **strings, const size_t *lengths, struct text *out);

/* For the macros above. */
bool host_make_room(struct text *text);
static inline bool host_answered(cl_int status)
{
    return status == CL_SUCCESS;
}
