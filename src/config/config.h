/* Everything that the user configured: variables, ini files and the catalogue of drivers. */
#pragma once

#include "config/environment.h"
#include "config/settings.h"

/* The keys of a [driver NAME] section. */
enum driver_key {
    DRIVER_LIBRARY,
    DRIVER_ENABLED,
    DRIVER_CONCURRENT,
    DRIVER_NAMES,
    DRIVER_FOLDERS,
    DRIVER_SEARCH,
    DRIVER_TYPES,
    DRIVER_NODES,
    DRIVER_PCI_VENDOR,
    DRIVER_VISIBILITY,
    DRIVER_NEEDS,
    DRIVER_KEYS
};

struct driver_section {
    struct driver_section *next;
    const char *name;
    const char *library_folder; /* of the file that gave `library` */
    struct setting_value key[DRIVER_KEYS];
};

struct config {
    const char *library; /* the real path of libOpenCL.so.1 */
    const char *program;
    struct strings files;                        /* the ini files that were read */
    struct strings vendor_paths, vendor_origins; /* from those files, strongest first */
    struct driver_section *drivers;
};

extern struct config config;

/* Reads everything. `program` picks the [program] sections. */
void config_load(const char *library, const char *program);
/* At the configured level; until then problems are only collected. */
void config_start_log(void);
/* One more ini file's contents. */
void config_parse(const char *file, struct text *text, int strength);
/* Forgets everything and frees all kept memory, for tests that start over. */
void config_reset(void);

/* Paths in the tree that the library is in. NULL if absent, or if planted there by another user,
 * as could happen next to a lone library in /tmp. */
const char *config_tree_etc(const char *name);
const char *config_tree_private(const char *name);
