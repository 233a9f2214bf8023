/* Everything that the user configured: variables, ini files and the catalogue of drivers. */
#pragma once

#include "config/environment.h"
#include "config/sections.h"

/* Of the tree's private files: our layers, for other loaders. */
#define STANDARD_LAYER_FILE "standard-layer.so"

struct config {
    const char *library; /* the real path of libOpenCL.so.1 */
    const char *program;
    const char *run_path; /* this process's DT_RPATH, or NULL */
    struct strings files; /* the ini files that were read */
    struct sections ini;  /* of those files and the catalogue */
};

extern struct config config;

/* Reads everything. `program` picks the [program] sections. */
void config_load(const char *library, const char *program);
/* At the configured level; until then problems are only collected. */
void config_start_log(void);
/* Forgets everything and frees all kept memory, for tests that start over. */
void config_reset(void);

/* Paths in the tree that the library is in. NULL if absent, or if planted there by another user,
 * as could happen next to a lone library in /tmp. */
const char *config_tree_etc(const char *name);
const char *config_tree_private(const char *name);
