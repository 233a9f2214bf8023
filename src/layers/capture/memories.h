/* Memory objects and samplers: which exist, and whether a buffer is as it was last stored. */
#pragma once

#include "format/captured.h"
#include "layers/module/command.h"

/* What part of an object, or of its parts, was stored last. For the holder of the baton. */
struct last_stored {
    cl_mem object; /* NULL if that may have changed */
    size_t offset;
    struct content content;
    unsigned file;
    uint64_t epoch;
};

/* Of a memory object or a sampler. */
struct counted {
    struct attachment attachment;
    atomic_int references;
    uint32_t generation; /* the creations at this address */
};

struct memory {
    struct counted counted;
    cl_mem handle;
    size_t size;
    struct memory *root; /* whose bytes it uses, which may be itself */
    /* Of a root: */
    bool is_private; /* only commands can change it */
    atomic_int mappings;
    struct last_stored last;
};

void memories_start(union layer_table *table, const union layer_table *next);
/* NULL unless the program holds one with that handle. */
struct memory *memories_find(const void *handle);
/* How many the program holds. */
int memories_references(const void *handle);
struct counted *memories_find_sampler(const void *handle);

/* Whether nothing but a command can change it just now. */
static inline bool memory_is_out_of_reach(const struct memory *root)
{
    return root->is_private && !root->mappings;
}

/* A command that is not being captured was enqueued. For the holder of the baton. */
void memories_note_command(enum api_id id, const uint64_t *word);
/* From any thread: anything may have changed; or, `for_good`, may do so unseen from now on. */
void memories_doubt_all(bool for_good);
/* It changes with every such doubt, and is 0 after one for good. */
uint64_t memories_epoch(void);
