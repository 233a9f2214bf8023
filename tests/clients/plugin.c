/* A library whose constructor makes the first OpenCL call. It is also no driver. */
#include <stdio.h>

#include "api/cl.h"

__attribute__((constructor)) static void count_platforms(void)
{
    cl_uint count = 0;
    clGetPlatformIDs(0, NULL, &count);
    if (count)
        printf("constructor: %u\n", count);
}
