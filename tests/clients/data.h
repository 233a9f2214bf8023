/* What the scenes about kernels' data share. They leave their objects to the end of the process. */
#pragma once

#include "scene.h"

#define DATA(name) \
    static void do_##name(const struct rig *rig); \
    SCENE(name) \
    { \
        const struct rig rig = rig_on(0); \
        do_##name(&rig); \
        OK(clFinish(rig.queue)); \
    } \
    static void do_##name(const struct rig *rig)

#define SET(kernel, index, value) \
    OK(clSetKernelArg(kernel, index, sizeof(__typeof__(value)), &(value)))

/* A buffer of the ints 0, 1, 2 and so on. */
cl_mem data_counting(const struct rig *rig, cl_mem_flags flags, size_t count);
/* The kernel `add`, which sets each int of `to` to that of `from` plus the addend. */
cl_kernel data_adder(const struct rig *rig, cl_mem to, cl_mem from, cl_int addend);
void data_launch(cl_command_queue queue, cl_kernel kernel, size_t items);
cl_int data_at(const struct rig *rig, cl_mem buffer, size_t index);
/* Returns its size, which is less than `room`. */
size_t data_read_file(const char *path, void *to, size_t room);
cl_command_queue data_queue(const struct rig *rig, cl_command_queue_properties properties);
/* A sub-buffer, counted in ints. */
cl_mem data_part(cl_mem whole, size_t first, size_t count);
