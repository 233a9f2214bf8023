/* A captured launch, made ready to be run again. */
#pragma once

#include "model/site.h"
#include "replay/view.h"
#include "replay/worker.h"

/* Zero it once; each replay_load reuses its memory. */
struct replay {
    const struct captured_launch *launch;
    const struct kernel_outline *outline; /* or NULL */
    views_t views;
    size_t size;        /* of its memory (memory.h) */
    struct text before; /* as captured */
    struct text after;  /* as captured, if its outcome is OUTCOME_DONE */
};

/* `launch` is the last that `captures` gave. False, with the reason, if it cannot be run again. */
bool replay_load(struct replay *replay, struct captures *captures,
                 const struct captured_launch *launch, struct text *reason);
/* Makes `memory` as large as the launch's, and returns its bytes. */
uint8_t *replay_room(const struct replay *replay, struct text *memory);
/* Runs it on `input`, built with these changes to its options. */
struct run replay_run(const struct replay *replay, struct worker *worker, const char *changes,
                      const struct text *input, struct text *output);
void replay_free(struct replay *replay);
/* Where the program launched it. The module's name is kept. */
struct site replay_site(const struct captured_launch *launch);

static inline const uint8_t *replay_bytes(const struct text *memory)
{
    return (const uint8_t *)memory->data;
}
