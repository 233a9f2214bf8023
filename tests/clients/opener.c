/* A program that does not link to libOpenCL: opener LIBRARY TIMES opens it, counts the platforms
 * and closes it, and at last prints the count and the file that answered. */
#include <dlfcn.h>
#include <stdio.h>

#include "api/cl.h"
#include "base/common.h"

int main(int count, char **words)
{
    for (long left = count > 2 ? strtol(words[2], NULL, 10) : 0; left > 0; left--) {
        void *library = dlopen(words[1], RTLD_NOW);
        void *function = library ? dlsym(library, "clGetPlatformIDs") : NULL;
        cl_uint platforms = 0;
        Dl_info info;
        if (!function || !dladdr(function, &info))
            return EXIT_FAILURE;
        API_FUNCTION(__typeof__(&clGetPlatformIDs), function)(0, NULL, &platforms);
        if (left == 1)
            printf("%u %s\n", platforms, info.dli_fname);
        dlclose(library);
    }
    return EXIT_SUCCESS;
}
