/* Memory that the host has lent to the driver, and whether it has changed. */
#pragma once

#include "base/common.h"

struct lent {
    const uint8_t *data; /* NULL for none */
    size_t size;
    uint64_t fingerprint;
};

/* Of all its bytes or, if they are many, of pieces from the first to the last. They may be gone. */
struct lent lent_take(const uint8_t *data, size_t size);
/* Since it was taken, or last asked about. */
bool lent_has_changed(struct lent *lent);
