/* Kernels, with the arguments that are set. */
#pragma once

#include "layers/capture/memories.h"

enum setting_way {
    SET_NEVER,
    SET_VALUE,
    SET_SIZE,
    SET_POINTER,
    SET_MEMORY,
    SET_SAMPLER,
    SET_QUEUE
};

struct kernel_argument {
    enum setting_way way;
    struct text value;             /* for SET_VALUE */
    size_t size;                   /* for SET_SIZE */
    void *target;                  /* a pointer or a handle */
    uint32_t generation;           /* of that handle */
    struct captured_argument info; /* what the driver says of it */
};

enum { SHAPES_KEPT = 8 };

struct shapes {
    _Atomic uint64_t hash[SHAPES_KEPT]; /* 0 from the first that is free */
};

/* The launches of all kernels with one name. */
struct kernel_past {
    _Atomic uint64_t launches;
    struct shapes sizes, scalars; /* for novelty.h */
};

struct kernel {
    struct attachment attachment;
    const char *name;
    struct kernel_past *past;
    cl_program program;
    bool is_choosable; /* OCL_CAPTURE may choose a launch of it; if not, the rest may be missing */
    bool has_inner_pointers;
    VECTOR(struct kernel_argument) arguments;
};

/* `may_choose` says by its name whether a kernel is. */
void kernels_start(union layer_table *table, const union layer_table *next,
                   bool (*may_choose)(const char *name));
/* Before any is created: also those of kernels that cannot be chosen. */
void kernels_keep_all_arguments(void);
/* NULL if the handle is no kernel. */
struct kernel *kernels_find(cl_kernel handle);
/* Returns the N of KERNEL:N, which kernels_last_launch then gives on this thread too. */
uint64_t kernels_count_launch(const struct kernel *kernel);
uint64_t kernels_last_launch(void);
