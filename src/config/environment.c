#include "config/environment.h"

#include <errno.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "base/file.h"
#include "base/map.h"

const char *env_get(const char *name)
{
    const char *value = secure_getenv(name);
    return value && *value ? value : NULL;
}

bool env_is_set(const char *name)
{
    return secure_getenv(name);
}

bool env_privileged(void)
{
    return getauxval(AT_SECURE);
}

struct strings env_with(const char *entry)
{
    struct strings all = {0};
    strings_add(&all, entry);
    for (char **each = environ; each && *each; each++)
        strings_add(&all, *each);
    return all;
}

const char *env_expand(const char *text, const char **unset)
{
    TEXT(out);
    for (const char *at = text; *at;) {
        bool home = at == text && at[0] == '~' && (at[1] == '/' || !at[1]);
        const char *end = at[0] == '$' && at[1] == '{' ? strchr(at, '}') : home ? at : NULL;
        if (!end) {
            size_t plain = 1 + strcspn(at + 1, "$");
            plain = at[0] == '$' && at[1] == '{' ? strlen(at) : plain;
            text_add(&out, at, plain);
            at += plain;
            continue;
        }
        *unset = home ? "HOME" : keep_span(at + 2, (size_t)(end - at - 2));
        const char *value = env_get(*unset);
        if (!value)
            return NULL;
        text_str(&out, value);
        at = end + 1;
    }
    return keep_text(&out);
}

const char *env_config_home(void)
{
    const char *folder = env_get("XDG_CONFIG_HOME");
    const char *home = env_get("HOME");
    if (folder && *folder == '/')
        return folder;
    return home && *home == '/' ? path_join(home, ".config") : NULL;
}

const char *env_state_folder(void)
{
    /* Batch jobs often inherit an XDG_RUNTIME_DIR that does not exist on their node. */
    const char *parents[] = {env_get("XDG_RUNTIME_DIR"), env_get("TMPDIR"), "/tmp"};
    for (size_t i = 0; i < LENGTH(parents) && !env_privileged(); i++) {
        if (!parents[i] || *parents[i] != '/')
            continue;
        const char *folder = keep_format("%s/oclmux-%u", parents[i], geteuid());
        struct stat is;
        if (lstat(folder, &is) != 0 &&
            ((mkdir(folder, 0700) != 0 && errno != EEXIST) || lstat(folder, &is) != 0))
            continue;
        return S_ISDIR(is.st_mode) && is.st_uid == geteuid() && !(is.st_mode & 077) ? folder : NULL;
    }
    return NULL;
}

/* Slurm comes last: under mpirun in an allocation its variables describe the batch script or
 * mpirun's daemons, not the rank. */
static const struct {
    const char *local_rank, *rank, *step;
} launchers[] = {
    {"OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_RANK", "PMIX_NAMESPACE"},
    {"MV2_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_RANK", "MPIRUN_ID"},
    {"MPI_LOCALRANKID", "PMI_RANK", "I_MPI_HYDRA_UUID"},
    {"PALS_LOCAL_RANKID", "PALS_RANKID", "PALS_APID"},
    {"FLUX_TASK_LOCAL_ID", "FLUX_TASK_RANK", "FLUX_JOB_ID"},
    {"SLURM_LOCALID", "SLURM_PROCID", "SLURM_STEP_ID"},
};

static int rank_in(const char *name)
{
    const char *text = env_get(name);
    uint64_t rank;
    return text && text_to_uint(text, &rank) && rank <= INT32_MAX ? (int)rank : -1;
}

struct launcher env_launcher(void)
{
    struct launcher found = {-1, -1, 0};
    for (size_t i = 0; i < LENGTH(launchers) && found.local_rank < 0; i++) {
        found.local_rank = rank_in(launchers[i].local_rank);
        if (found.rank >= 0 || (found.rank = rank_in(launchers[i].rank)) < 0)
            continue;
        const char *names[] = {env_get("SLURM_JOB_ID"), env_get(launchers[i].step)};
        for (size_t n = 0; n < LENGTH(names); n++)
            found.job = hash_string(found.job, names[n] ? names[n] : "");
    }
    return found;
}
