/* A launch that is to be captured: its description, and where its memory lies. */
#pragma once

#include "layers/capture/kernels.h"
#include "layers/capture/places.h"
#include "layers/capture/programs.h"

/* The program's call. */
struct launch_call {
    enum api_id id;
    uint64_t *word;
    struct queue *queue;
    const struct kernel *kernel;
    uint64_t number;
};

/* It owns all that it points to, but the places hold only during the call. */
struct plan {
    struct captured_launch launch;
    struct captured_device device;
    struct recipe *recipe;
    places_t places; /* by region */
    uint8_t *values;
};

/* NULL if memory runs out. What cannot be captured is a gap in its launch. */
struct plan *plan_make(const struct launch_call *call);
void plan_free(struct plan *plan);
/* The first gap stays. */
void plan_mark(struct plan *plan, enum gap gap, uint64_t argument);
/* The same, for the first argument in that region. */
void plan_mark_region(struct plan *plan, enum gap gap, size_t region);
/* write_launch, with its program. `file` is from store_prepare. */
bool plan_write(struct plan *plan, unsigned file);
