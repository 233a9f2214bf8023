#include "layers/guards/guarded.h"

#include <pthread.h>

enum { PATTERNS = 61, PATTERN_STEP = 16, REPORTS_LIMIT = 16, GUARDED_LIMIT = 16384 };

const struct layer *guarded_owner;

static uint32_t patterns[(GUARD + PATTERNS * PATTERN_STEP) / sizeof(uint32_t)];
static atomic_uint made, alive;
static _Atomic uint64_t bytes_alive;
static atomic_bool has_flooded; /* a write has run through all of a guard */

/* Small floats, which any arithmetic changes, without a zero byte. */
static void make_patterns(void)
{
    for (size_t i = 0; i < LENGTH(patterns); i++)
        patterns[i] = ((uint32_t)hash_number(0, i) & 0x003f7f7f) | 0x3c418181;
}

/* A driver may round each allocation up to twice its size. */
bool guarded_has_room(size_t size, uint64_t device_memory)
{
    return alive < GUARDED_LIMIT && size <= device_memory / 4 &&
           bytes_alive + size <= device_memory / 4;
}

struct guarded *guarded_new(cl_context context, size_t size)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_patterns);
    struct guarded *guarded = malloc(sizeof *guarded);
    if (!guarded)
        return NULL;
    *guarded =
        (struct guarded){.references = 1, .context = context, .size = size, .serial = made++};
    alive++;
    bytes_alive += size;
    return guarded;
}

void guarded_retain(struct guarded *guarded)
{
    guarded->references++;
}

void guarded_release(struct guarded *guarded)
{
    if (--guarded->references)
        return;
    KEEP_ERRNO;
    if (guarded->whole)
        host.driver->clReleaseMemObject(guarded->whole);
    if (guarded->owns_address)
        free(guarded->address);
    alive--;
    bytes_alive -= guarded->size;
    free(guarded->last_seen[SIDE_BEFORE]);
    free(guarded->last_seen[SIDE_AFTER]);
    free(guarded);
}

/* Neighbours differ, so that a copy from one guard to another shows. */
const uint8_t *guarded_pattern(const struct guarded *guarded, enum side side)
{
    return (const uint8_t *)patterns +
           ((size_t)guarded->serial * SIDES + side) % PATTERNS * PATTERN_STEP;
}

void guarded_write_patterns(const struct guarded *guarded, uint8_t *whole)
{
    for (enum side side = 0; side < SIDES; side++)
        memcpy(whole + guarded_offset(guarded, side), guarded_pattern(guarded, side), GUARD);
}

static void tell(const struct guarded *guarded, enum side side, int64_t first, int64_t last,
                 const struct suspects *suspects)
{
    /* What runs through one guard goes on into its neighbour's. */
    if (side == SIDE_BEFORE && first < PATTERN_STEP && has_flooded)
        return;
    if (side == SIDE_AFTER && last >= GUARD - PATTERN_STEP)
        has_flooded = true;
    int64_t origin = (int64_t)guarded_offset(guarded, side) - GUARD;
    const struct trespass_fact trespass = {origin + first, origin + last, guarded->size,
                                           guarded->host_reaches};
    TEXT(data);
    text_add(&data, &trespass, sizeof trespass);
    suspects_tell(suspects, (struct fact){.key = FACT_TRESPASS}, &data);
}

/* Looks on several queues may come in any order, so a byte that is as it began is no news. */
static void judge_changes(struct guarded *guarded, enum side side, const uint8_t *bytes,
                          const struct suspects *suspects)
{
    const uint8_t *pattern = guarded_pattern(guarded, side);
    const uint8_t *earlier = guarded->last_seen[side] ? guarded->last_seen[side] : pattern;
    int64_t first = GUARD;
    int64_t last = -1;
    for (int64_t i = 0; i < GUARD; i++)
        if (bytes[i] != pattern[i] && bytes[i] != earlier[i]) {
            first = SMALLER(first, i);
            last = i;
        }
    if (last < 0)
        return;
    tell(guarded, side, first, last, suspects);
    guarded->reports++;
    if (!guarded->last_seen[side])
        guarded->last_seen[side] = malloc(GUARD);
    if (guarded->last_seen[side])
        memcpy(guarded->last_seen[side], bytes, GUARD);
}

void guarded_judge(struct guarded *guarded, enum side side, const uint8_t *bytes,
                   const struct suspects *suspects)
{
    if (memcmp(bytes, guarded_pattern(guarded, side), GUARD) == 0 ||
        atomic_flag_test_and_set(&guarded->is_being_judged))
        return;
    if (guarded->reports < REPORTS_LIMIT)
        judge_changes(guarded, side, bytes, suspects);
    atomic_flag_clear(&guarded->is_being_judged);
}
