/* Who a program is, for what is remembered about it. */
#pragma once

#include "base/common.h"

struct program {
    uint64_t file;      /* changes with its executable */
    uint64_t libraries; /* tells apart the scripts of one interpreter */
};

/* This process, as it is now. */
struct program program_self(void);
/* A program that is not running, whose libraries are unknown. */
struct program program_at(const char *path);
/* Whether a success of `self` disproves what befell `other` at that time by the wall clock. */
bool program_disproves(struct program self, struct program other, uint64_t time);
/* Whether this process may give a driver other libraries than a helper process would. */
bool program_has_own_libraries(void);
