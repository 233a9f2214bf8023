/* The only reader of the environment. A privileged process sees it as empty. */
#pragma once

#include "base/keep.h"

/* Variables by which oclmux's own processes talk to the library. */
#define ENV_IN_TRIAL "OCLMUX_IN_TRIAL"
#define ENV_RUN "OCLMUX_RUN"
#define ENV_LIVE "OCLMUX_LIVE"
#define ENV_LIVE_KEPT "kept" /* the value that says that the recording stays */
#define ENV_SCRIPTS "OCLMUX_SCRIPTS"
#define ENV_GUARDS "OCLMUX_GUARDS"
#define ENV_GUARDS_AS_ON_GPU \
    "gpu" /* the value by which tests get that way of guarding on a CPU \
           */
/* Stands in for /sys/bus/pci/devices, so that tests can have hardware. */
#define ENV_PCI "OCLMUX_PCI"

const char *env_get(const char *name); /* NULL if unset or empty */
bool env_is_set(const char *name);     /* even if empty */
bool env_privileged(void);
/* The whole environment with these NAME=VALUE entries set, for a child process. */
struct strings env_with(const char *const *entries, size_t count);

/* Expands a leading ~ and each ${VAR}. NULL, with the name in *unset, if a variable is missing. */
const char *env_expand(const char *text, const char **unset);
/* $XDG_CONFIG_HOME or its default; NULL if there is none. */
const char *env_config_home(void);
/* A folder on this node that only this user can write to, made if need be; or NULL. */
const char *env_state_folder(void);
/* Such a folder under `parent`, which may be NULL; or NULL. */
const char *env_private_folder(const char *parent);

struct launcher {
    int rank, local_rank; /* -1 if no launcher gave one */
    uint64_t job;         /* the same in all processes of a job, if the launcher names it */
};
struct launcher env_launcher(void);
