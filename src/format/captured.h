/* A captured launch in memory: all that is needed to run it again. The capture layer fills these
 * in, and the reader gives them back. Strings are never NULL, and are foreign text. Lists are
 * VECTORs, for FOR_EACH. */
#pragma once

#include "base/text.h"
#include "format/call.h"

/* Bytes in the store of the launch's own file. Equal roots there mean equal bytes; different roots
 * mean nothing. */
struct content {
    uint64_t root, size;
};

struct captured_device {
    const char *name, *vendor, *driver_version, *platform;
    uint64_t type; /* cl_device_type */
    uint64_t address_bits;
    uint64_t work_group_limit, local_memory;
    uint64_t alignment; /* of sub-buffers, in bytes */
};

struct captured_header {
    const char *name;  /* a plain file name, unique in its unit */
    struct value text; /* no final NUL */
};

struct captured_constant {
    uint64_t id; /* for clSetProgramSpecializationConstant */
    struct value value;
};

enum unit_kind { UNIT_SOURCE, UNIT_IL, UNIT_BINARY, UNIT_BUILT_IN, UNIT_KINDS };

/* What one program object was created from. To build a source elsewhere, put its headers side by
 * side in a folder, and that first on the include path: each #include whose file was found has
 * been rewritten to the header's `name`, on the same line. That covers the headers that were given
 * to clCompileProgram too. */
struct captured_unit {
    enum unit_kind kind;
    struct value code;   /* no final NUL; for UNIT_BUILT_IN, the list of names */
    const char *options; /* of clBuildProgram or clCompileProgram */
    VECTOR(struct captured_header) headers;
    /* The operand of the first #include that is a macro or whose file was not found, or "". It may
     * lie in a branch that is never compiled. */
    const char *missing_include;
    VECTOR(struct captured_constant) constants;
};

struct captured_program {
    uint64_t id; /* not 0; the same for equal programs, in any process or file */
    /* If set, compile each unit (but for binaries) and link them all; otherwise build the only one.
     * The units of a library are listed in its place. */
    bool linked;
    const char *link_options;
    VECTOR(struct captured_unit) units;
};

enum region_kind { REGION_BUFFER, REGION_IMAGE, REGION_SVM, REGION_USM, REGION_KINDS };

struct captured_image {
    uint64_t type;             /* cl_mem_object_type */
    uint64_t order, data_type; /* cl_image_format */
    uint64_t pixel_size;
    uint64_t width, height, depth, layers; /* 1 where the type has none */
};

/* Memory that a launch can reach. Regions never overlap: arguments that share bytes share a region.
 * For buffers it is the span of the sub-buffers that overlap, and for SVM and USM the whole
 * allocation. An image's pixels are packed without padding. */
struct captured_region {
    enum region_kind kind;
    uint64_t size;
    struct captured_image image;
    struct content before, after;
};

enum argument_kind {
    /* `value` goes to clSetKernelArg as it is. Where the driver gives no argument info, it may be a
     * null buffer; if the kernel takes a pointer here and it is not all zeros, it is an object of
     * an unknown extension. */
    ARGUMENT_VALUE,
    /* NULL and `size` go to clSetKernelArg: local memory or, without argument info, a null buffer
     */
    ARGUMENT_LOCAL,
    ARGUMENT_NULL, /* a null buffer or pointer */
    ARGUMENT_SAMPLER,
    ARGUMENT_MEMORY, /* `size` bytes from `offset` in `region`; a pointer may also reach back */
    ARGUMENT_KINDS
};

struct captured_sampler {
    uint64_t normalized, addressing, filter;
};

struct captured_argument {
    enum argument_kind kind;
    /* From clGetKernelArgInfo, or "" and 0: most drivers need -cl-kernel-arg-info for it. */
    const char *name, *type;
    uint64_t address_space, access, qualifiers;
    struct value value;
    struct captured_sampler sampler;
    uint64_t region, offset, size;
    uint64_t flags; /* cl_mem_flags of the buffer or image, or those of clSVMAlloc */
};

/* Why a launch cannot be run again. */
enum gap {
    GAP_NONE,
    GAP_UNSET_ARGUMENT,
    GAP_UNKNOWN_OBJECT,
    GAP_UNKNOWN_POINTER,
    GAP_INNER_POINTERS,
    GAP_PIPE,
    GAP_DEVICE_ENQUEUE,
    GAP_SHARED_ATOMICS,
    GAP_PROGRAM_VARIABLES,
    GAP_IMAGE_KIND,
    GAP_OVERLAP,
    GAP_UNREADABLE,
    GAP_DISTURBED,
    GAP_NEVER_STARTED,
    GAP_BACKLOG,
    GAP_NO_MEMORY,
    GAP_COMMAND_BUFFER,
    GAP_STOPPED, /* the limit was reached, or the disk was full, before its results were stored */
    GAPS
};

enum outcome {
    OUTCOME_UNKNOWN,    /* it has a gap */
    OUTCOME_DONE,       /* the regions have `before` and `after` */
    OUTCOME_REFUSED,    /* the call failed with `status`; this and the rest have only `before` */
    OUTCOME_FAILED,     /* the command ended with `status` */
    OUTCOME_UNFINISHED, /* the process ended first */
    OUTCOMES
};

/* Where the program called from. */
struct captured_site {
    uint64_t address;   /* the return address, or 0 */
    const char *module; /* the path of the executable or library that holds it, or "" */
    struct module_fact file;
};

#define CAPTURED_NO_ARGUMENT UINT64_MAX

/* With a gap, only the kernel, number, site, device and sizes can be relied on. */
struct captured_launch {
    const char *kernel;
    uint64_t number; /* the N of KERNEL:N. Calls that the driver refuses count too. */
    struct captured_site site;
    const struct captured_device *device;
    const struct captured_program *program;
    uint64_t dimensions; /* 1 to 3; sizes beyond are 1, and offsets 0 */
    uint64_t offset[3], global[3], local[3];
    bool has_local;
    VECTOR(struct captured_argument) arguments;
    VECTOR(struct captured_region) regions;
    enum gap gap;
    uint64_t gap_argument; /* the index of the one at fault, or CAPTURED_NO_ARGUMENT */
    enum outcome outcome;
    cl_int status;
};

/* Adds the gap in words: "argument 2 is a pipe". */
void captured_explain_gap(struct text *text, const struct captured_launch *launch);
/* As clEnqueueReadImage takes it. */
void captured_image_extent(const struct captured_image *image, size_t extent[3]);
