#include "base/status.h"

#include "base/file.h"

enum { STATUS_LIMIT = 1 << 20 }; /* it lists the process's groups */

bool status_read(const char *process, struct text *status)
{
    TEXT(path);
    text_format(&path, "/proc/%s/status", process);
    return file_read(text_get(&path), STATUS_LIMIT, status);
}

unsigned long status_number(struct text *status, const char *name)
{
    size_t size = strlen(name);
    const char *all = text_get(status);
    for (const char *at = all; (at = strstr(at, name)); at += size)
        if (at > all && at[-1] == '\n' && at[size] == ':')
            return strtoul(at + size + 1, NULL, 10);
    return 0;
}
