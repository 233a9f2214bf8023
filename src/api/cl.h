/* The Khronos headers, plus what their older releases lack. */
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_ENABLE_BETA_EXTENSIONS
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_0_APIS
#define CL_USE_DEPRECATED_OPENCL_2_1_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#include <CL/cl_icd.h>
#include <CL/cl_layer.h>

/* cl_khr_icd 2: the word in slots 0 and 31 of such a driver's table. */
#define API_ICD2_TAG ((uintptr_t)(sizeof(void *) == 8 ? 0x4F50454E434C3331 : 0x434C3331))

cl_int clGetKernelSuggestedLocalWorkSize(cl_command_queue queue, cl_kernel kernel, cl_uint dims,
                                         const size_t *offset, const size_t *global, size_t *local);

typedef void (*api_function)(void);
typedef void (*api_context_notify)(const char *, const void *, size_t, void *);
typedef void (*api_context_gone)(cl_context, void *);
typedef void (*api_program_notify)(cl_program, void *);
typedef void (*api_event_notify)(cl_event, cl_int, void *);
typedef void (*api_mem_notify)(cl_mem, void *);
typedef void (*api_svm_notify)(cl_command_queue, cl_uint, void **, void *);
typedef void (*api_native_kernel)(void *);

/* dlsym and the extension lookups hand out functions as data pointers. */
union api_pointer {
    void *address;
    api_function function;
};
#define API_FUNCTION(type, pointer) ((type)((union api_pointer){.address = (pointer)}).function)
#define API_ADDRESS(code) (((union api_pointer){.function = (api_function)(code)}).address)
