#include "discover/pointer.h"

#include <limits.h>

#include "base/file.h"
#include "base/lines.h"
#include "config/environment.h"
#include "discover/resolve.h"

enum { READINGS_LIMIT = 16 }; /* of one line */

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

/* A relative path is relative to the file. Other loaders leave it to dlopen, so the working
 * folder comes second. */
static const char *existing_file(const char *folder, const char *name)
{
    const char *places[] = {path_join(folder, name), env_privileged() ? NULL : name};
    for (size_t i = 0; i < LENGTH(places) && strchr(name, '/'); i++) {
        const char *path = places[i] ? resolve_path(places[i]) : NULL;
        struct stat file;
        if (path && stat(path, &file) == 0 && S_ISREG(file.st_mode))
            return path;
    }
    return NULL;
}

/* Other loaders take the line as it stands, so what looks like a comment, a variable or a stray
 * blank may be part of the path. The longest reading that names a file wins. */
static const char *taken_literally(const char *folder, const char *line)
{
    const char *path = existing_file(folder, keep_string(line));
    size_t readings = 0;
    for (size_t size = strlen(line); size && !path && readings < READINGS_LIMIT; size--) {
        if (!is_blank(line[size]) || is_blank(line[size - 1]))
            continue;
        char after = line[size + strspn(line + size, " \t")];
        if (after && after != '#' && after != ';')
            continue;
        path = existing_file(folder, keep_span(line, size));
        readings++;
    }
    return path;
}

static const char *taken_as_text(const char *folder, const char *content, const char **why)
{
    const char *unset;
    const char *name = lines_unquote(content);
    const char *library = env_expand(name, &unset);
    if (!library && *name == '/' && !resolve_path(name))
        return name;
    if (!library) {
        *why = keep_format("the variable %s is not set", unset);
        return NULL;
    }
    const char *path = existing_file(folder, library);
    if (path)
        return path;
    return strchr(library, '/') ? path_join(folder, library) : library;
}

const char *pointer_parse(const char *path, struct text *text, const char **why)
{
    struct lines lines = lines_of(text);
    for (char *line; (line = lines_next_whole(&lines));) {
        char whole[PATH_MAX] = "";
        strncpy(whole, line + strspn(line, " \t"), sizeof whole - 1);
        const char *content = lines_content(line);
        if (!*content)
            continue;
        if (strlen(content) >= PATH_MAX) {
            *why = "its first line is longer than any path";
            return NULL;
        }
        const char *literal = taken_literally(path_folder(path), whole);
        return literal ? literal : taken_as_text(path_folder(path), content, why);
    }
    *why = "it names no library";
    return NULL;
}

const char *pointer_read(const char *path, const char **why)
{
    TEXT(text);
    *why = lines_read(path, &text);
    return *why ? NULL : pointer_parse(path, &text, why);
}
