/* The recording format. docs/format.md describes it; tests/data holds a sample of each version. */
#pragma once

#include <stdatomic.h>

#include "api/calls.h"
#include "base/map.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "recordings are little-endian");

#define FORMAT_SUFFIX ".oclmux"
#define FORMAT_MAGIC UINT64_C(0x0a5258554d4c434f) /* "OCLMUXR\n" */
enum { FORMAT_VERSION = 2, CHUNK_MAGIC = 0x4b4e4843 /* "CHNK" */, CHUNK_ALIGN = 4096 };
enum { SCHEMA_LIMIT = 1 << 20, CHUNK_LIMIT = 1 << 30 };

#define CLOCK_UNSYNCHRONISED UINT64_MAX
#define CLOCK_NOT_ASKED (UINT64_MAX - 1)

/* Who recorded. It never changes, and the checksum covers it. */
struct identity {
    uint64_t run;               /* the same in a process and its descendants */
    uint64_t job;               /* the same in the ranks of a job; 0 without a launcher */
    uint64_t start, start_wall; /* one moment by the monotonic clock and by the wall clock */
    uint64_t clock_error;       /* of the wall clock, by the kernel's estimate */
    int32_t pid, rank;
    uint32_t word;    /* bytes in a pointer */
    uint32_t sample;  /* OCL_DEVICE_TIME */
    uint32_t partial; /* some calls were not selected */
    uint32_t first_chunk, schema_size;
    uint32_t pid_space; /* the PID namespace in which `pid` holds; 0 if it is not known */
    char host[72], program[64];
};

struct file_header {
    _Atomic uint64_t magic; /* written last */
    uint32_t version, unused;
    uint64_t checksum; /* of the identity and the schema, which follows this header */
    struct identity identity;
    _Atomic uint64_t end;  /* of the last chunk */
    _Atomic uint64_t lost; /* records that could not be written */
    uint64_t unused_too;
    _Atomic uint32_t stopped; /* the errno that stopped the recording */
    _Atomic uint32_t exited;
};
_Static_assert(sizeof(struct file_header) == 264, "the header has one layout on all machines");

/* Records follow, up to a zero byte. A chunk can be read without those before it. */
struct chunk_header {
    _Atomic uint32_t magic;
    uint32_t stream, size;
    _Atomic uint32_t used; /* bytes of records, once the chunk is sealed */
    uint64_t checksum;     /* of those */
};

/* Who reads a recording while it is written. */
enum readership {
    READ_LATER,
    READ_AND_KEPT,
    READ_AND_DROPPED, /* its chunks are used again and again, by way of the relay */
};

/* With READ_AND_DROPPED, this lies just before the first chunk. The writer announces each chunk
 * that it begins, and the reader gives it back by setting its magic to 0. */
enum { RELAY_SLOTS = 256 };
struct relay {
    _Atomic uint32_t announced, taken; /* counts, which wrap around */
    uint64_t offset[RELAY_SLOTS];
};

static inline struct relay *format_relay(struct file_header *header, size_t first_chunk)
{
    return (struct relay *)((uint8_t *)header + first_chunk) - 1;
}

/* A record's first byte, which is written last. */
enum tag {
    TAG_ENTER = 1,
    TAG_LEAVE,
    TAG_FACT,
    TAG_CLOCK,
    TAG_THREAD,
    TAG_KIND = 0x0f,
    TAG_HIDDEN = 0x10,   /* not selected, but needed to name objects */
    TAG_QUIET = 0x20,    /* selected only if it fails */
    TAG_INJECTED = 0x40, /* the driver was not called */
};

/* A fact's key is an OpenCL query that the tracer made itself, or one of these. */
enum {
    FACT_MODULE = 1,      /* subject to aux: addresses; struct module_fact and a path */
    FACT_TIMED = 2,       /* subject: a number for the command being enqueued */
    FACT_DEVICE_TIME = 3, /* subject: that number; struct device_time */
    FACT_UNTRACED = 4,    /* the name of an extension function */
    FACT_FAILED_LOG = 5,  /* like CL_PROGRAM_BUILD_LOG, after a failure */
    FACT_CALLERS = 6,     /* subject: a return address further out, after a failure */
    FACT_ABANDONED = 7,   /* the innermost open call was left by a jump, and will not return */
    FACT_CALLBACK = 8, /* aux: 1 as the program is called back, 0 after; subject: its event, or 0 */
    FACT_OVERRIDE = 9, /* what a setting has changed about the call, in words */
    FACT_SOURCE_CHANGED = 10, /* subject: the caller of a write whose source changed too soon */
    FACT_HOST_POINTER_CHANGED =
        11,                 /* subject: a buffer that the launch gets; aux: 1 if it was idle */
    FACT_LOOK = 12,         /* subject: a queue; aux: a number; the suspects since its last look */
    FACT_LOOK_ENDED = 13,   /* the same subject and aux */
    FACT_LOOK_FAILED = 14,  /* the same, as the device has failed */
    FACT_TRESPASS = 15,     /* struct trespass_fact, and suspects */
    FACT_UNGUARDED = 16,    /* in words, what a kernel got without guards */
    FACT_DEVICE_PLACE = 17, /* subject: a device; in words, which of its host's it is */
    FACT_SCALARS = 18, /* subject: a kernel; the types of its arguments, as scalars.h has them */
};

enum { CALLERS_KEPT = 4 };

/* Bytes kept of one argument. Plain bytes have the lowest limit, as their size is often wrong. */
enum { BYTES_LIMIT = 64 << 10, ARRAY_LIMIT = 16 << 20, SOURCE_LIMIT = 256 << 20 };

static inline size_t format_limit(const struct api_param *param)
{
    if (API_IN(param->shape, SHAPES_JOINED))
        return SOURCE_LIMIT;
    return param->type == TYPE_BYTES ? BYTES_LIMIT : ARRAY_LIMIT;
}

/* In place of a time: the file is a script, and the one address less the bias is a line of it. */
#define MODULE_IS_SCRIPT UINT64_MAX

struct module_fact {
    uint64_t bias, modified;
};

/* Suspects are a byte that says whether there are more, and then each of these with the name of its
 * kernel and a NUL. */
struct suspect_fact {
    uint64_t first, last;      /* numbers of launches */
    uint64_t caller, kernel;   /* of the first */
    uint64_t argument, offset; /* by which it got the memory, and where that points into it */
};

struct trespass_fact {
    int64_t first, last;   /* the bytes that were changed, from the start of the memory */
    uint64_t size;         /* of that */
    uint64_t host_reaches; /* 1 if the host has had a pointer to it */
};

struct device_time {
    uint64_t queued, start, end; /* by the device's clock */
};

/* Pointers and handles are stored as differences from the last of their type. */
enum { BASE_CALLER = TYPE_POINTER - 1, BASES = TYPE_SEMAPHORE + 1, VARINT_ROOM = 10 };

static inline bool format_is_relative(unsigned type)
{
    return type == TYPE_POINTER || api_is_handle(type);
}

static inline bool format_has_data(const struct api_param *param)
{
    return API_IN(param->shape, SHAPES_DATA);
}

static inline bool format_has_result(const struct api_call *call)
{
    return call->result == RESULT_ERRCODE || call->result == RESULT_ADDRESS;
}

/* A failed call's outputs are undefined, apart from its statuses. */
static inline bool format_has_output(const struct api_param *param, cl_int status)
{
    return api_is_output(param) && (status == CL_SUCCESS || param->type == TYPE_ERROR);
}

static inline uint64_t format_checksum(const struct identity *identity, const void *schema)
{
    return hash_bytes(hash_bytes(0, identity, sizeof *identity), schema, identity->schema_size);
}

/* Ticks to nanoseconds at a rate with 32 bits of fraction. */
static inline uint64_t format_scale(uint64_t ticks, uint64_t rate)
{
    return (ticks >> 32) * rate + (ticks & UINT32_MAX) * (rate >> 32) +
           ((ticks & UINT32_MAX) * (rate & UINT32_MAX) >> 32);
}
