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

static bool names_same_variable(const char *a, const char *b)
{
    return strncmp(a, b, strcspn(b, "=") + 1) == 0;
}

struct strings env_with(const char *const *entries, size_t count)
{
    struct strings all = {0};
    for (char **each = environ; each && *each; each++) {
        bool replaced = false;
        for (size_t i = 0; i < count; i++)
            replaced |= names_same_variable(*each, entries[i]);
        if (!replaced)
            strings_add(&all, *each);
    }
    for (size_t i = 0; i < count; i++)
        strings_add(&all, entries[i]);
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

static bool make_folder_under(const char *parent, const char **folder, struct stat *is)
{
    if (!parent || *parent != '/' || env_privileged())
        return false;
    *folder = keep_format("%s/oclmux-%u", parent, geteuid());
    return lstat(*folder, is) == 0 ||
           ((mkdir(*folder, 0700) == 0 || errno == EEXIST) && lstat(*folder, is) == 0);
}

static bool is_private(const struct stat *is)
{
    return S_ISDIR(is->st_mode) && is->st_uid == geteuid() && !(is->st_mode & (S_IRWXG | S_IRWXO));
}

const char *env_private_folder(const char *parent)
{
    const char *folder;
    struct stat is;
    return make_folder_under(parent, &folder, &is) && is_private(&is) ? folder : NULL;
}

const char *env_state_folder(void)
{
    /* Batch jobs often inherit an XDG_RUNTIME_DIR that does not exist on their node. */
    const char *parents[] = {env_get("XDG_RUNTIME_DIR"), env_get("TMPDIR"), "/tmp"};
    const char *folder;
    struct stat is;
    for (size_t i = 0; i < LENGTH(parents); i++)
        if (make_folder_under(parents[i], &folder, &is))
            return is_private(&is) ? folder : NULL;
    return NULL;
}

struct launcher_row {
    const char *local_rank, *rank, *job;
};

/* The innermost launcher comes first. Under mpirun in an allocation, the scheduler's variables
 * describe the batch script or mpirun's daemons, not the rank. */
static const struct launcher_row launchers[] = {
    {"OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_RANK", "PMIX_NAMESPACE"},
    {"MVP_COMM_WORLD_LOCAL_RANK", "MVP_COMM_WORLD_RANK", "MPIRUN_ID"},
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

/* PMI_RANK is not Hydra's alone: Flux, PALS and `srun --mpi=pmi2` set it beside their own rank.
 * Without Hydra's local rank, it yields to a launcher that gives the same rank. */
static const struct launcher_row *launcher_of_rank(void)
{
    const struct launcher_row *unsure = NULL;
    for (const struct launcher_row *row = launchers; row < launchers + LENGTH(launchers); row++) {
        int rank = rank_in(row->rank);
        if (rank < 0 || (unsure && rank != rank_in(unsure->rank)))
            continue;
        if (strcmp(row->rank, "PMI_RANK") != 0 || rank_in(row->local_rank) >= 0)
            return row;
        unsure = row;
    }
    return unsure;
}

struct launcher env_launcher(void)
{
    struct launcher found = {.rank = -1, .local_rank = -1};
    for (size_t i = 0; i < LENGTH(launchers) && found.local_rank < 0; i++)
        found.local_rank = rank_in(launchers[i].local_rank);
    const struct launcher_row *row = launcher_of_rank();
    if (!row)
        return found;
    found.rank = rank_in(row->rank);
    const char *names[] = {env_get("SLURM_JOB_ID"), env_get(row->job)};
    for (size_t i = 0; i < LENGTH(names); i++)
        found.job = hash_string(found.job, names[i] ? names[i] : "");
    return found;
}
