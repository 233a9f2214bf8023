#include "cli/launch.h"

#include <errno.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "base/image.h"
#include "base/unseen.h"
#include "discover/discover.h"
#include "discover/resolve.h"

const char *launch_locate(const char *name)
{
    struct strings folders = strings_split(strchr(name, '/') ? "." : env_get("PATH"), ":");
    for (size_t i = 0; i < folders.count; i++) {
        const char *path = path_join(folders.item[i], name);
        struct stat file;
        if (stat(path, &file) == 0 && S_ISREG(file.st_mode) &&
            (strchr(name, '/') || access(path, X_OK) == 0))
            return path_absolute(path);
    }
    return NULL;
}

const char *launch_find(const char *name)
{
    const char *path = launch_locate(name);
    return path ? path_real(path) : NULL;
}

const char *launch_dependency(const char *program, const char *library)
{
    struct image linker;
    struct strings arguments = {0};
    struct strings environment = env_with(&(const char *){"LD_TRACE_LOADED_OBJECTS=1"}, 1);
    TEXT(listing);
    if (!image_at(getauxval(AT_BASE), &linker))
        return NULL;
    strings_add(&arguments, linker.path);
    strings_add(&arguments, "--list");
    strings_add(&arguments, program);
    unseen_finish(unseen_start(&arguments, &environment, &listing));
    /* Each line is "NAME => PATH (ADDRESS)", or "PATH (ADDRESS)" for a preloaded library. */
    struct strings lines = strings_split(text_get(&listing), "\n");
    for (size_t i = 0; i < lines.count; i++) {
        const char *address = strstr(lines.item[i], " (0x");
        const char *line =
            address ? keep_span(lines.item[i], (size_t)(address - lines.item[i])) : lines.item[i];
        const char *arrow = strstr(line, " => ");
        if (strncmp(arrow ? line : path_name(line), library, strlen(library)) == 0)
            return arrow ? arrow + strlen(" => ") : line;
    }
    return NULL;
}

static void prepend(const char *variable, const char *item)
{
    const char *old = env_get(variable);
    setenv(variable, old ? keep_format("%s:%s", item, old) : item, 1);
}

/* The first libstdc++ in a process serves all. If a driver brings a newer one than the program
 * does, it only loads with its own in front. */
static void arrange_runtime(const char *program)
{
    static struct candidates found;
    const char *newest = NULL;
    discover(&found);
    for (size_t i = 0; i < found.count; i++)
        if (resolve_compare_versions(found.item[i]->runtime, newest) > 0)
            newest = found.item[i]->runtime;
    const char *usual = resolve_name(CXX_RUNTIME);
    bool in_front = resolve_compare_versions(newest, usual ? path_real(usual) : NULL) > 0;
    const char *file = newest ? launch_find(program) : NULL;
    if (!file)
        return;
    const char *own = launch_dependency(file, CXX_RUNTIME);
    if (!own)
        own = resolve_nearby(file, CXX_RUNTIME);
    if ((own ? resolve_compare_versions(newest, path_real(own)) > 0 : in_front) &&
        !strchr(newest, ' '))
        prepend("LD_PRELOAD", newest);
}

/* Last, so that it sees the program's own calls. Our loader passes over it. */
static void arrange_layer(void)
{
    const char *layer = config_tree_private(STANDARD_LAYER_FILE);
    const char *others = env_get("OPENCL_LAYERS");
    if (layer && !(others && strstr(others, STANDARD_LAYER_FILE)))
        setenv("OPENCL_LAYERS", others ? keep_format("%s:%s", others, layer) : layer, 1);
}

void launch_prepare(const char *program)
{
    config_load(cli_library(), path_name(program));
    const char *links = path_join(path_folder(config.library), "oclmux");
    if (strchr(links, ':'))
        cli_fail(EXIT_FAILURE,
                 "%s: the dynamic linker cannot use a path with a colon; move the tree",
                 config.library);
    arrange_runtime(program);
    /* LD_PRELOAD cannot hold a space, but the folders that it is looked up in can. */
    bool by_name = strchr(config.library, ' ');
    const char *redirect = config_tree_private("liboclmux-redirect.so");
    if (redirect)
        prepend("LD_PRELOAD", by_name ? path_name(redirect) : redirect);
    prepend("LD_PRELOAD", by_name ? "liboclmux.so" : config.library);
    prepend("LD_LIBRARY_PATH", links);
    arrange_layer();
    /* From its own cache, pyopencl would load binaries instead of sources. */
    if (!setting_is_off(settings[SETTING_CAPTURE].text) || settings[SETTING_SOURCES].text ||
        settings[SETTING_BUILD_OPTIONS].text || env_get(ENV_SCRIPTS))
        setenv("PYOPENCL_NO_CACHE", "1", 0);
    /* AddressSanitizer refuses to start behind any preloaded library. */
    prepend("ASAN_OPTIONS", "verify_asan_link_order=0");
}

void launch_exec(char **command)
{
    execvp(command[0], command);
    int error = errno;
    cli_say("cannot run %s: %s", command[0], strerror(error));
    _exit(error == ENOENT ? 127 : 126);
}
