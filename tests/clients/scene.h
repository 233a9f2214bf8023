/* What test programs share. Each is a set of scenes, and runs those that its arguments name. */
#pragma once

#include <stdio.h>
#include <string.h>

#include "api/cl.h"
#include "base/common.h"

struct scene {
    const char *name;
    void (*play)(void);
    struct scene *next;
};

void scene_add(struct scene *scene);
/* The number after the scene's name, as in `loop=100`; 1 if there is none. */
extern unsigned long scene_number;
extern const char *scene_text;

#define SCENE(name) \
    static void play_##name(void); \
    __attribute__((constructor)) static void add_##name(void) \
    { \
        static struct scene scene = {#name, play_##name, NULL}; \
        scene_add(&scene); \
    } \
    static void play_##name(void)

#define REQUIRE(condition) ((condition) ? (void)0 : scene_fail(__FILE__, __LINE__, #condition))
#define OK(call) REQUIRE((call) == CL_SUCCESS)
_Noreturn void scene_fail(const char *file, int line, const char *what);

enum { ITEMS = 1024 };

/* A context with the kernel scale(global float *out, global const float *in, float factor), whose
 * arguments are set. */
struct rig {
    cl_platform_id platform;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    cl_kernel kernel;
    cl_mem in, out;
};

cl_platform_id rig_platform(unsigned index);
struct rig rig_on(unsigned platform);
void rig_release(const struct rig *rig);
cl_program rig_program(const struct rig *rig, const char *source);
cl_kernel rig_kernel(const struct rig *rig, const char *source, const char *name);
cl_mem rig_buffer(const struct rig *rig, size_t size);
/* Runs `count` threads and waits for them. */
void scene_threads(size_t count, void *(*run)(void *), struct rig *rig);
