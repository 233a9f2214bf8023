#include "layers/capture/regions.h"

#include "layers/capture/allocations.h"

#define HOST_MAY_NOT_READ (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS)

/* What one argument reaches. */
struct claim {
    size_t argument;
    struct captured_region region;
    struct place place;
    uintptr_t in_host; /* where its bytes lie in the host's memory, or 0 */
};

typedef VECTOR(struct claim) claims_t;

static size_t extent_of(cl_mem image, cl_image_info param)
{
    size_t extent = 0;
    HOST_ASK(extent, clGetImageInfo, image, param);
    return LARGER(extent, 1);
}

static enum gap claim_image(cl_mem image, cl_mem_object_type type, struct captured_region *region)
{
    cl_image_format format = {0};
    cl_uint levels = 0;
    cl_uint samples = 0;
    HOST_ASK(levels, clGetImageInfo, image, CL_IMAGE_NUM_MIP_LEVELS);
    HOST_ASK(samples, clGetImageInfo, image, CL_IMAGE_NUM_SAMPLES);
    if (!HOST_ASK(format, clGetImageInfo, image, CL_IMAGE_FORMAT) || levels > 1 || samples > 1 ||
        format.image_channel_order == CL_NV12_INTEL)
        return GAP_IMAGE_KIND;
    bool is_flat = type == CL_MEM_OBJECT_IMAGE1D || type == CL_MEM_OBJECT_IMAGE1D_BUFFER ||
                   type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
    bool is_array = type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
    const struct captured_image is = {
        type,
        format.image_channel_order,
        format.image_channel_data_type,
        extent_of(image, CL_IMAGE_ELEMENT_SIZE),
        extent_of(image, CL_IMAGE_WIDTH),
        is_flat ? 1 : extent_of(image, CL_IMAGE_HEIGHT),
        type == CL_MEM_OBJECT_IMAGE3D ? extent_of(image, CL_IMAGE_DEPTH) : 1,
        is_array ? extent_of(image, CL_IMAGE_ARRAY_SIZE) : 1,
    };
    *region = (struct captured_region){
        REGION_IMAGE, is.pixel_size * is.width * is.height * is.depth * is.layers, is};
    return GAP_NONE;
}

static cl_mem_flags flags_of(cl_mem object)
{
    cl_mem_flags flags = 0;
    HOST_ASK(flags, clGetMemObjectInfo, object, CL_MEM_FLAGS);
    return flags;
}

static enum gap claim_object(const struct kernel_argument *set, struct captured_argument *to,
                             struct claim *claim)
{
    const struct memory *memory = memories_find(set->target);
    cl_mem_object_type type = 0;
    size_t size = 0;
    void *host_pointer = NULL;
    if (!memory || memory->counted.generation != set->generation ||
        !HOST_ASK(type, clGetMemObjectInfo, memory->handle, CL_MEM_TYPE))
        return GAP_UNKNOWN_OBJECT;
    if (type == CL_MEM_OBJECT_PIPE)
        return GAP_PIPE;
    to->flags = flags_of(memory->handle);
    cl_mem_flags inherited =
        to->flags | (memory->root == memory ? 0 : flags_of(memory->root->handle));
    claim->place = (struct place){memory->root, memory->handle,
                                  .host_may_read = !(inherited & HOST_MAY_NOT_READ)};
    if (type != CL_MEM_OBJECT_BUFFER)
        return claim_image(memory->handle, type, &claim->region);
    HOST_ASK(size, clGetMemObjectInfo, memory->handle, CL_MEM_SIZE);
    HOST_ASK(claim->place.start, clGetMemObjectInfo, memory->handle, CL_MEM_OFFSET);
    if (inherited & CL_MEM_USE_HOST_PTR &&
        HOST_ASK(host_pointer, clGetMemObjectInfo, memory->root->handle, CL_MEM_HOST_PTR))
        claim->in_host = (uintptr_t)host_pointer + claim->place.start;
    claim->region = (struct captured_region){REGION_BUFFER, size};
    return size ? GAP_NONE : GAP_UNREADABLE;
}

static enum gap claim_pointer(const struct kernel_argument *set, struct captured_argument *to,
                              struct claim *claim)
{
    struct shared_allocation allocation;
    if (!allocations_look_up(set->target, &allocation))
        return GAP_UNKNOWN_POINTER;
    claim->region = (struct captured_region){allocation.kind, allocation.size};
    claim->place.pointer = generic_pointer(allocation.start);
    claim->in_host = allocation.start;
    to->offset = (uintptr_t)set->target - allocation.start;
    to->flags = allocation.flags;
    return allocation.flags & CL_MEM_SVM_ATOMICS ? GAP_SHARED_ATOMICS : GAP_NONE;
}

static bool spans_overlap(uint64_t a, uint64_t a_size, uint64_t b, uint64_t b_size)
{
    return a < b + b_size && b < a + a_size;
}

static bool are_buffers_of_one_root(const struct claim *a, const struct claim *b)
{
    return a->region.kind == REGION_BUFFER && b->region.kind == REGION_BUFFER &&
           a->place.root == b->place.root;
}

static bool belong_together(const struct claim *a, const struct claim *b)
{
    if (are_buffers_of_one_root(a, b))
        return spans_overlap(a->place.start, a->region.size, b->place.start, b->region.size);
    return a->place.object == b->place.object && a->place.pointer == b->place.pointer;
}

/* Of two that do not belong together. */
static bool may_share_bytes(const struct claim *a, const struct claim *b)
{
    if (a->place.root && a->place.root == b->place.root)
        return !are_buffers_of_one_root(a, b);
    return a->in_host && b->in_host &&
           spans_overlap(a->in_host, a->region.size, b->in_host, b->region.size);
}

static void unite(struct claim *whole, const struct claim *part)
{
    size_t start = SMALLER(whole->place.start, part->place.start);
    uint64_t size =
        LARGER(whole->place.start + whole->region.size, part->place.start + part->region.size) -
        start;
    if (size == whole->region.size)
        return;
    if (size == part->region.size) {
        *whole = *part;
        return;
    }
    whole->in_host -= whole->in_host ? whole->place.start - start : 0;
    whole->region.size = size;
    whole->place.object = whole->place.root->handle;
    whole->place.start = start;
    whole->place.offset = start;
}

static bool merge_into(claims_t *merged, struct claim claim)
{
    for (size_t i = 0; i < merged->count;) {
        if (!belong_together(&merged->item[i], &claim)) {
            i++;
            continue;
        }
        unite(&claim, &merged->item[i]);
        memmove(&merged->item[i], &merged->item[i + 1], (--merged->count - i) * sizeof claim);
        i = 0;
    }
    return VECTOR_PUSH(merged, claim);
}

static enum gap gather(const struct kernel *kernel, struct captured_launch *launch,
                       claims_t *claims, claims_t *merged, uint64_t *argument)
{
    for (size_t i = 0; i < launch->arguments.count; i++) {
        const struct kernel_argument *set = &kernel->arguments.item[i];
        struct captured_argument *to = &launch->arguments.item[i];
        if (to->kind != ARGUMENT_MEMORY)
            continue;
        *argument = i;
        struct claim *claim = VECTOR_ADD(claims);
        if (!claim)
            return GAP_NO_MEMORY;
        claim->argument = i;
        enum gap gap = (set->way == SET_POINTER ? claim_pointer : claim_object)(set, to, claim);
        if (gap || !merge_into(merged, *claim))
            return gap ? gap : GAP_NO_MEMORY;
    }
    return GAP_NONE;
}

static enum gap assign(struct captured_launch *launch, const claims_t *claims,
                       const claims_t *merged, places_t *places, uint64_t *argument)
{
    FOR_EACH (whole, merged) {
        struct captured_region *region = VECTOR_ADD(&launch->regions);
        struct place *place = VECTOR_ADD(places);
        if (!region || !place)
            return GAP_NO_MEMORY;
        *region = whole->region;
        *place = whole->place;
        FOR_EACH (claim, claims) {
            struct captured_argument *to = &launch->arguments.item[claim->argument];
            *argument = claim->argument;
            if (belong_together(whole, claim)) {
                to->region = launch->regions.count - 1;
                to->size = claim->region.size - to->offset;
                to->offset += claim->place.start - whole->place.start;
            } else if (may_share_bytes(whole, claim)) {
                return GAP_OVERLAP;
            }
        }
    }
    return GAP_NONE;
}

enum gap regions_find(const struct kernel *kernel, struct captured_launch *launch, places_t *places,
                      uint64_t *argument)
{
    claims_t claims = {0};
    claims_t merged = {0};
    enum gap gap = gather(kernel, launch, &claims, &merged, argument);
    if (!gap)
        gap = assign(launch, &claims, &merged, places, argument);
    VECTOR_FREE(&claims);
    VECTOR_FREE(&merged);
    return gap;
}
