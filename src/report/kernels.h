/* Time and sizes for each kernel. Kernels of one name are told apart by their programs' code and
 * options. */
#pragma once

#include "model/model.h"
#include "model/site.h"
#include "report/histogram.h"
#include "report/timing.h"

struct work_size {
    uint64_t global[MAX_DIMS], local[MAX_DIMS]; /* 0 for what was not given */
};

struct kernel_total {
    const char *name;
    uint64_t identity;   /* of its program */
    uint32_t program;    /* the number of that in the first process that launched it */
    uint32_t order;      /* of its first launch */
    bool has_namesake;   /* after kernels_settle */
    struct site site;    /* of its first launch */
    size_t last_process; /* that launched it, plus 1 */
    /* The launches of processes that took a random sample, and those of the others. */
    struct timing sampled, whole;
    uint64_t sampled_ns, whole_ns;
    struct histogram enqueue, device; /* the device's has only the launches that were timed */
    uint64_t private_bytes, local_bytes;
    struct work_size size; /* that most launches had, if most had the same */
    uint64_t size_votes;
    bool sizes_vary;
    uint64_t units, idle_units; /* compute units, and those without a work-group; summed */
    uint64_t waited_ns;         /* by the host, right after a launch */
};

/* What is looked up once for a kernel object and a device. */
struct known_kernel {
    uint32_t generation, row;
    const struct model_object *device;
    bool is_known;
    uint64_t local_bytes, units, smallest_group;
};

/* Starts zeroed. */
struct kernels {
    VECTOR(struct kernel_total) all;
    struct map index;
    VECTOR(struct known_kernel) known; /* by object.index; empty it for each process */
};

/* For a launch that succeeded. Returns its row, and whether it is the first in its process. */
uint32_t kernels_take_launch(struct kernels *kernels, struct model *model,
                             const struct open_call *open, const struct model_object *device,
                             bool is_chosen, bool *is_first);
void kernel_take_time(struct kernel_total *kernel, const struct process *process, uint64_t ns);
/* Sorts them, the largest first. */
void kernels_settle(struct kernels *kernels);
void kernels_free(struct kernels *kernels);

/* Of the launches that were timed, and of those that a sample stands for. */
uint64_t kernel_device_time(const struct kernel_total *kernel);
/* The launches that no device time includes or stands for, although it should. */
uint64_t kernel_launches_missed(const struct kernel_total *kernel);
/* These are kept. "blur", or "blur of program#3" if it has a namesake. */
const char *kernel_label(const struct kernel_total *kernel);
/* "1024x768 by 16x16", with "and others" if launches differ; "" for a task. */
const char *kernel_size_text(const struct kernel_total *kernel);
