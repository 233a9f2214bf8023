#include "discover/add.h"

#include "base/log.h"
#include "discover/resolve.h"

static size_t family_length(const char *name)
{
    const char *at = name;
    while ((at = strstr(at, ".so")) && at[3] && at[3] != '.')
        at++;
    return at ? (size_t)(at - name) : strlen(name);
}

static const struct driver_section *section_of(const char *family)
{
    size_t size = strlen(family);
    for (const struct driver_section *each = config.ini.drivers; each; each = each->next)
        for (const char *name = each->key[DRIVER_NAMES].text; name; name = strchr(name, ':')) {
            name += strspn(name, ": \t");
            if (strncmp(name, family, size) == 0 && strncmp(name + size, ".so", 3) == 0)
                return each;
        }
    return NULL;
}

static const char *find_bare(const char *name, const char *beside,
                             const struct driver_section *known)
{
    const char *path = resolve_name(name);
    if (!path && beside && file_exists(path_join(beside, name)))
        path = path_join(beside, name);
    if (!path && known)
        path = resolve_in(known->key[DRIVER_FOLDERS].text, name);
    return path ? path : resolve_in_system(name);
}

const char *add_search(const struct driver_section *section)
{
    struct strings names = strings_split(section->key[DRIVER_NAMES].text, ":");
    const char *path = NULL;
    for (size_t i = 0; i < names.count && !path; i++)
        path = find_bare(names.item[i], NULL, section);
    return path;
}

static void add_name(struct candidate *candidate, const char *name)
{
    if (name && !strings_have(&candidate->names, name))
        strings_add(&candidate->names, name);
}

static void inspect(struct candidate *candidate)
{
    static const enum verdict verdicts[] = {[ELF_ABSENT] = VERDICT_STALE,
                                            [ELF_NOT_ELF] = VERDICT_NOT_ICD,
                                            [ELF_FOREIGN] = VERDICT_WRONG_ELF};
    const char *why;
    enum elf_fit fit = resolve_inspect(candidate->path, &candidate->file, &why);
    if (fit != ELF_FITS)
        candidate_judge(candidate, verdicts[fit], keep_format("%s: %s", candidate->path, why));
}

static void locate(struct candidate *candidate, const struct source *source)
{
    const char *name = path_name(candidate->library);
    candidate->family = keep_span(name, family_length(name));
    const struct driver_section *known = section_of(candidate->family);
    const char *path = resolve_path(candidate->library);
    if (name == candidate->library)
        path = find_bare(name, source->beside, known);
    /* What cannot be found here is left to dlopen. */
    candidate->path = path ? path_absolute(path) : candidate->library;
    if (path)
        inspect(candidate);
    add_name(candidate, known ? known->name : NULL);
}

static struct candidate *twin_of(const struct candidates *found, const struct candidate *new)
{
    for (size_t i = 0; i < found->count && *new->path; i++) {
        struct candidate *old = found->item[i];
        if (new->file.st_ino ? file_is_same(&new->file, &old->file) : !strcmp(new->path, old->path))
            return old;
    }
    return NULL;
}

struct candidate *add_candidate(struct candidates *found, const struct source *source,
                                const char *library)
{
    static bool refused;
    if (found->count == CANDIDATES_LIMIT) {
        if (!refused)
            log_problem("%s: more than the limit of %d drivers; the rest are ignored",
                        source->origin, CANDIDATES_LIMIT);
        refused = true;
        return NULL;
    }
    struct candidate new = {
        .origin = source->origin,
        .icd = source->icd,
        .library = library ? library : "",
        .path = "",
        .family = "",
        .tier = source->tier,
        .by_user = source->by_user,
    };
    if (library)
        locate(&new, source);
    struct candidate *candidate = twin_of(found, &new);
    if (!candidate && (candidate = keep_alloc(sizeof *candidate))) {
        *candidate = new;
        found->item[found->count++] = candidate;
    }
    if (candidate)
        add_name(candidate, source->name);
    return candidate;
}
