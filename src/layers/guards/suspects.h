/* The launches that came between two looks, folded by kernel. */
#pragma once

#include "layers/module/host.h"

enum { SUSPECTS_KEPT = 4 };

struct suspect {
    const char *kernel; /* equal names are equal pointers */
    struct suspect_fact is;
};

/* It starts as all zeros. */
struct suspects {
    struct suspect suspect[SUSPECTS_KEPT];
    size_t count;
    bool is_incomplete; /* there are more kernels, or others may have run beside these */
};

void suspects_add(struct suspects *suspects, const struct suspect *launch);
/* Tells a fact whose value is `data` followed by the suspects. */
void suspects_tell(const struct suspects *suspects, struct fact fact, struct text *data);
