#include "loader/open.h"

#include <dlfcn.h>

#include "base/image.h"
#include "discover/resolve.h"

/* No loader is larger, and so a large driver is never read. */
enum { LOADER_CODE_LIMIT = 8 << 20, LOADER_FILE_LIMIT = 128 << 20 };

/* glibc says: "WINNER: version `V' not found (required by NEEDY)". */
static void judge_clash(struct driver *driver, const char *error, const char *mark,
                        size_t images_before)
{
    struct candidate *candidate = driver->candidate;
    const char *winner = keep_span(error, (size_t)(mark - error));
    const char *version = strchr(mark, '`') + 1;
    struct image image;
    bool loaded = image_named(winner, &image);
    driver->program_clash = loaded && image.index < images_before;
    candidate_judge(candidate, VERDICT_CLASH,
                    keep_format("it needs %.*s, which %s lacks%s", (int)strcspn(version, "'"),
                                version, winner,
                                driver->program_clash ? "; the program loaded that copy first"
                                : loaded              ? "; another driver loaded that copy first"
                                                      : ""));
    const char *own = resolve_nearby(candidate->path, path_name(winner));
    if (own && strcmp(own, path_real(winner)) != 0)
        candidate->remedy = keep_format("add %s to LD_PRELOAD%s", own,
                                        strcmp(path_name(winner), CXX_RUNTIME)
                                            ? ""
                                            : ", or start the program with `oclmux run`");
}

static void judge_failure(struct driver *driver, const char *error, size_t images_before)
{
    struct candidate *candidate = driver->candidate;
    const char *clash = strstr(error, ": version `");
    const char *absent = strstr(error, ": cannot open shared object file");
    const char *name = absent ? keep_span(error, (size_t)(absent - error)) : NULL;
    if (clash)
        judge_clash(driver, error, clash, images_before);
    else if (name && strcmp(name, candidate->path) == 0)
        candidate_judge(candidate, VERDICT_STALE, keep_format("%s is in no library folder", name));
    else if (name)
        candidate_judge(candidate, VERDICT_MISSING_DEPENDENCY,
                        keep_format("it needs %s, which is in no library folder", name));
    else
        candidate_judge(candidate,
                        strstr(error, "wrong ELF class") ? VERDICT_WRONG_ELF : VERDICT_LOAD_FAILED,
                        error);
}

/* A loader must be known without calling it: it would load every driver again, or deadlock. Names
 * and exports do not tell, as clvk is a driver called libOpenCL.so.1 with the whole API. But only
 * loaders mention the vendors folder. */
static bool is_loader(void *handle, const struct image *code)
{
    static const char mark[] = "OpenCL/vendors";
    TEXT(contents);
    return code->end - code->start <= LOADER_CODE_LIMIT && dlsym(handle, "clGetPlatformIDs") &&
           !dlsym(handle, "clIcdGetPlatformIDsKHR") &&
           file_read(code->path, LOADER_FILE_LIMIT, &contents) &&
           memmem(contents.data, contents.size, mark, sizeof mark - 1);
}

static void find_entry(struct driver *driver)
{
    static const char entry[] = "clIcdGetPlatformIDsKHR";
    struct candidate *candidate = driver->candidate;
    void *lookup = dlsym(driver->handle, "clGetExtensionFunctionAddress");
    struct image image;
    if (image_at((uintptr_t)lookup, &image) && is_loader(driver->handle, &image)) {
        /* dlsym also searches what a library links to. */
        struct stat file;
        if (!candidate->file.st_ino ||
            (stat(image.path, &file) == 0 && file_is_same(&file, &candidate->file))) {
            candidate_judge(candidate, VERDICT_LOADER,
                            keep_format("%s is an OpenCL loader, not a driver", candidate->path));
            return;
        }
        lookup = NULL;
    }
    driver->lookup = API_FUNCTION(__typeof__(driver->lookup), lookup);
    void *list = lookup ? driver->lookup(entry) : NULL;
    driver->list =
        API_FUNCTION(__typeof__(driver->list), list ? list : dlsym(driver->handle, entry));
    if (!driver->list)
        candidate_judge(candidate, VERDICT_NOT_ICD,
                        keep_format("%s has no %s", candidate->path, entry));
}

void open_driver(struct driver *driver, size_t images_before)
{
    /* Lazy, as under ocl-icd: drivers with unused, unresolved symbols work there. */
    const char *path = driver->candidate->path;
    const int flags = RTLD_LAZY | RTLD_LOCAL;
    /* clvk's driver is called libOpenCL.so.1, and `oclmux run` redirects dlopen of that. */
    driver->handle =
        strstr(path, "/libOpenCL.so") ? dlmopen(LM_ID_BASE, path, flags) : dlopen(path, flags);
    if (driver->handle) {
        find_entry(driver);
    } else {
        const char *error = dlerror();
        judge_failure(driver, keep_string(error ? error : "dlopen failed"), images_before);
    }
}
