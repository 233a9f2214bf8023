/* Named ranges for oclmux's traces and timelines.
 *
 *     oclmux_range_push("solve");
 *     ...
 *     oclmux_range_pop();
 *
 * Ranges nest, and belong to the thread that pushed them. Link with any libOpenCL: under another
 * loader, or when nothing is being traced, both functions do nothing. The first use in each source
 * file is an OpenCL call, so it starts the loader. For C and C++, with GCC or Clang.
 */
#ifndef OCLMUX_H
#define OCLMUX_H

#include <CL/cl.h>

#define OCLMUX_VERSION "0.2.0"

typedef void (*oclmux_function_)(void);

static inline void oclmux_absent_(void)
{
}

/* The function, or NULL. */
static inline oclmux_function_ oclmux_find_(oclmux_function_ *known, const char *name)
{
    oclmux_function_ function = __atomic_load_n(known, __ATOMIC_ACQUIRE);
    if (!function) {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
        void *address = clGetExtensionFunctionAddress(name);
#pragma GCC diagnostic pop
        function = oclmux_absent_;
        if (address)
            __builtin_memcpy(&function, &address, sizeof function);
        __atomic_store_n(known, function, __ATOMIC_RELEASE);
    }
    return function == oclmux_absent_ ? NULL : function;
}

static inline void oclmux_range_push(const char *name)
{
    static oclmux_function_ known;
    oclmux_function_ push = oclmux_find_(&known, "clPushRangeOCLMUX");
    if (push)
        ((cl_int(*)(const char *))push)(name);
}

static inline void oclmux_range_pop(void)
{
    static oclmux_function_ known;
    oclmux_function_ pop = oclmux_find_(&known, "clPopRangeOCLMUX");
    if (pop)
        ((cl_int(*)(void))pop)();
}

#endif
