/* What capture's files share: the layer whose attachments they keep, and a lock for their lists. It
 * is never held across a call to the driver. */
#pragma once

#include "base/intern.h"
#include "base/lock.h"
#include "layers/module/host.h"

extern const struct layer *books_owner;

void books_start(const struct layer *owner);
void books_open(void);
void books_close(void);
/* A copy that lasts; equal strings share one. It takes the lock itself. */
const char *books_intern(const char *text);

#define BOOKS_FIND(type, kind, handle) ((struct type *)host.find(books_owner, kind, handle))
#define BOOKS_ATTACH(type, kind, handle) \
    ((struct type *)host.attach(books_owner, kind, handle, sizeof(struct type)))
