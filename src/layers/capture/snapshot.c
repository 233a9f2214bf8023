#include "layers/capture/snapshot.h"

#include "layers/capture/allocations.h"
#include "layers/capture/file.h"
#include "layers/capture/store.h"
#include "layers/module/patience.h"

/* A piece stays in the processor's cache. Building the digester is not worth a small buffer. */
enum { PIECE = 1 << 20, WORTH_DIGESTING = 512 << 10, WORTH_MAPPING = 128 << 10 };

/* One region on its way. */
struct snapshot {
    struct queue *queue;
    const struct place *place;
    const struct captured_region *region;
    size_t size;
    uint64_t *offsets; /* of its blocks in the file */
    bool has_pointers;
};

static void store_range(struct snapshot *shot, size_t offset, const uint8_t *data, size_t size)
{
    if (shot->region->kind == REGION_SVM || shot->region->kind == REGION_USM)
        shot->has_pointers |= allocations_are_pointed_at(data, size);
    for (size_t at = 0; at < size; at += CAPTURE_BLOCK)
        shot->offsets[(offset + at) / CAPTURE_BLOCK] =
            store_block(data + at, SMALLER(size - at, CAPTURE_BLOCK));
}

static cl_event begin_reading(const struct snapshot *shot, size_t offset, size_t size, uint8_t *to)
{
    return place_read(shot->queue, shot->place, shot->region, offset, size, to,
                      (struct wait_list){0});
}

static bool by_reading(struct snapshot *shot, size_t from)
{
    size_t piece =
        SMALLER(shot->size - from, shot->region->kind == REGION_IMAGE ? SIZE_MAX : PIECE);
    uint8_t *room = piece ? malloc(piece) : NULL;
    bool done = room || !piece;
    for (size_t at = from; done && at < shot->size && !capture_file_is_stopped(); at += piece) {
        size_t size = SMALLER(shot->size - at, piece);
        done = place_await(begin_reading(shot, at, size, room));
        if (done)
            store_range(shot, at, room, size);
    }
    free(room);
    return done;
}

/* On a CPU that copies nothing. */
static bool by_mapping(struct snapshot *shot)
{
    const union layer_table *cl = host.driver;
    cl_event unmapped = NULL;
    uint8_t *data =
        cl->clEnqueueMapBuffer(shot->queue->handle, shot->place->object, CL_TRUE, CL_MAP_READ,
                               shot->place->offset, shot->size, 0, NULL, NULL, NULL);
    if (!data)
        return false;
    store_range(shot, 0, data, shot->size);
    cl->clEnqueueUnmapMemObject(shot->queue->handle, shot->place->object, data, 0, NULL, &unmapped);
    return place_await(unmapped);
}

/* Blocks that the store lacks, on their way into half of the stage. */
struct fetch {
    size_t first, count;
    uint8_t *data;
    cl_event event;
};

/* The next such blocks from `*at` on. */
static struct fetch begin_fetch(struct snapshot *shot, const struct digest *names, size_t base,
                                size_t end, size_t *at, uint8_t *room)
{
    enum { MOST = DIGESTER_STAGE / 2 / CAPTURE_BLOCK };
    while (*at < end && (shot->offsets[*at] = store_find(names[*at - base])))
        ++*at;
    struct fetch fetch = {*at, 0, room};
    while (*at < end && fetch.count < MOST && !store_find(names[*at - base])) {
        fetch.count++;
        ++*at;
    }
    if (fetch.count) {
        fetch.event =
            begin_reading(shot, fetch.first * CAPTURE_BLOCK, fetch.count * CAPTURE_BLOCK, room);
        host.driver->clFlush(shot->queue->handle);
    }
    return fetch;
}

/* The device fills one half of the stage while the other is stored. */
static bool fetch_new(struct snapshot *shot, const struct digest *names, size_t base, size_t end)
{
    uint8_t *stage = shot->queue->digester.stage;
    size_t at = base;
    bool done = true;
    for (struct fetch fetch = begin_fetch(shot, names, base, end, &at, stage), ahead; fetch.count;
         fetch = ahead) {
        ahead = begin_fetch(shot, names, base, end, &at,
                            fetch.data == stage ? stage + DIGESTER_STAGE / 2 : stage);
        done &= place_await(fetch.event);
        if (!done)
            continue;
        store_range(shot, fetch.first * CAPTURE_BLOCK, fetch.data, fetch.count * CAPTURE_BLOCK);
        for (size_t i = fetch.first; i < fetch.first + fetch.count; i++)
            store_name(names[i - base], shot->offsets[i]);
    }
    return done;
}

static bool by_digests(struct snapshot *shot)
{
    static struct digest names[DIGESTS_AT_ONCE];
    size_t blocks = shot->size / CAPTURE_BLOCK;
    for (size_t base = 0; base < blocks && !capture_file_is_stopped(); base += DIGESTS_AT_ONCE) {
        size_t count = SMALLER(blocks - base, DIGESTS_AT_ONCE);
        if (!digester_name(&shot->queue->digester, shot->place->object,
                           shot->place->offset + base * CAPTURE_BLOCK, count, names) ||
            !fetch_new(shot, names, base, base + count))
            return false;
    }
    return by_reading(shot, blocks * CAPTURE_BLOCK);
}

static bool fetch_region(struct snapshot *shot)
{
    struct queue *queue = shot->queue;
    const struct place *place = shot->place;
    bool is_plain =
        shot->region->kind == REGION_BUFFER && place->root && memory_is_out_of_reach(place->root);
    bool is_cpu = queue->described.type & CL_DEVICE_TYPE_CPU;
    if (is_plain && is_cpu && place->host_may_read && shot->size >= WORTH_MAPPING &&
        by_mapping(shot))
        return true;
    if (is_plain && !is_cpu && shot->size >= WORTH_DIGESTING &&
        place->offset % sizeof(cl_uint4) == 0 &&
        digester_prepare(&queue->digester, queue->handle, queue->context, queue->device) &&
        by_digests(shot))
        return true;
    return by_reading(shot, 0);
}

static struct content *content_at(struct captured_region *region, enum moment_of_launch moment)
{
    return moment == BEFORE_LAUNCH ? &region->before : &region->after;
}

/* From the device, or without a queue from the copy. */
static void take_region(struct plan *plan, struct queue *queue, size_t index, const uint8_t *copy,
                        enum moment_of_launch moment)
{
    struct captured_region *region = &plan->launch.regions.item[index];
    struct snapshot shot = {queue, &plan->places.item[index], region, (size_t)region->size,
                            calloc((size_t)capture_block_count(region->size), sizeof(uint64_t))};
    if (!shot.offsets)
        plan_mark_region(plan, GAP_NO_MEMORY, index);
    else if (!queue)
        store_range(&shot, 0, copy, shot.size);
    else if (!fetch_region(&shot))
        plan_mark_region(plan, GAP_UNREADABLE, index);
    if (shot.has_pointers)
        plan_mark_region(plan, GAP_INNER_POINTERS, index);
    if (!plan->launch.gap)
        *content_at(region, moment) = store_list(shot.offsets, region->size);
    free(shot.offsets);
}

/* What would be remembered of the region now. Nothing is while a command may still be held, as it
 * would change memory long after it was noted. */
static struct last_stored as_stored(const struct place *place, struct content content,
                                    unsigned file)
{
    bool can_tell =
        memories_epoch() && memory_is_out_of_reach(place->root) && !patience_still(UINT64_MAX);
    return (struct last_stored){can_tell ? place->object : NULL, place->offset, content, file,
                                memories_epoch()};
}

static bool is_unchanged(const struct place *place, uint64_t size, unsigned file)
{
    const struct last_stored *last = &place->root->last;
    const struct last_stored now = as_stored(place, last->content, file);
    return now.object && last->object == now.object && last->offset == now.offset &&
           last->content.size == size && last->file == file && last->epoch == now.epoch;
}

void snapshot_take(struct plan *plan, struct queue *queue, enum moment_of_launch moment,
                   unsigned file)
{
    for (size_t i = 0; i < plan->places.count && !plan->launch.gap; i++) {
        const struct place *place = &plan->places.item[i];
        struct captured_region *region = &plan->launch.regions.item[i];
        if (moment == BEFORE_LAUNCH && place->root && is_unchanged(place, region->size, file))
            region->before = place->root->last.content;
        else
            take_region(plan, queue, i, NULL, moment);
        if (moment == AFTER_LAUNCH && place->root && !plan->launch.gap)
            place->root->last = as_stored(place, region->after, file);
    }
}

void snapshot_take_copy(struct plan *plan, const uint8_t *copy, enum moment_of_launch moment)
{
    for (size_t i = 0; i < plan->places.count && !plan->launch.gap; i++) {
        take_region(plan, NULL, i, copy, moment);
        copy += plan->launch.regions.item[i].size;
    }
}
