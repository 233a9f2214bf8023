#include "layers/module/host.h"

struct module_host host;

void host_mark(const char *format, ...)
{
    KEEP_ERRNO;
    TEXT(words);
    va_list args;
    va_start(args, format);
    text_vformat(&words, format, args);
    va_end(args);
    host.tell(
        &(struct fact){.key = FACT_OVERRIDE, .value = {words.size, (const uint8_t *)words.data}});
}

bool host_make_room(struct text *text)
{
    size_t size = text->size;
    text->size = 0;
    if (!text_reserve(text, size))
        return false;
    memset(text->data, 0, size + 1);
    text->size = size;
    return true;
}

void *host_extension(cl_device_id device, const char *name)
{
    cl_platform_id platform = NULL;
    return HOST_ASK(platform, clGetDeviceInfo, device, CL_DEVICE_PLATFORM)
               ? host.driver->clGetExtensionFunctionAddressForPlatform(platform, name)
               : NULL;
}

/* Many programs count a string's NUL into its length. */
void host_join_source(cl_uint count, const char **strings, const size_t *lengths, struct text *out)
{
    for (cl_uint i = 0; i < count; i++)
        text_add(out, strings[i],
                 lengths && lengths[i] ? strnlen(strings[i], lengths[i]) : strlen(strings[i]));
}
