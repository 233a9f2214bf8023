/* What the sections and keys of an ini file mean. */
#pragma once

#include "config/settings.h"

/* The keys of a [driver NAME] section. */
enum driver_key {
    DRIVER_LIBRARY,
    DRIVER_ENABLED,
    DRIVER_CONCURRENT,
    DRIVER_SAME_THREAD,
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

/* What ini files give besides the values of settings. */
struct sections {
    struct strings vendor_paths, vendor_origins; /* strongest first */
    struct driver_section *drivers;
};

/* Takes in one file, or the catalogue if `file` is NULL. `program` picks the [program] sections. */
void sections_parse(struct sections *into, const char *program, const char *file, struct text *text,
                    int strength);
