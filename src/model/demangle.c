#include "model/demangle.h"

#include <dlfcn.h>

#include "api/table.h"
#include "base/keep.h"

typedef char *demangler(const char *symbol, char *room, size_t *size, int *status);

/* Opened when needed, as the command needs no more than glibc. */
const char *demangle(const char *symbol)
{
    if (!symbol || strncmp(symbol, "_Z", 2) != 0)
        return symbol;
    void *library = dlopen("libstdc++.so.6", RTLD_LAZY);
    demangler *function =
        API_FUNCTION(demangler *, library ? dlsym(library, "__cxa_demangle") : NULL);
    char *name = function ? function(symbol, NULL, NULL, NULL) : NULL;
    const char *kept = name ? keep_string(name) : symbol;
    free(name);
    return kept;
}
