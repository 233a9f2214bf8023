#include "replay/clashes.h"

enum { WORD = 4 };

/* A party's share of a doubt, in the memory of its launch. */
struct share {
    size_t start, size;
};

static void note_writes(const struct inquiry *all, struct share share, struct deeds *deeds)
{
    const uint8_t *before = replay_bytes(&all->replay.before) + share.start;
    const uint8_t *after = replay_bytes(&all->plain) + share.start;
    deeds->written = bitmap_make(share.size);
    for (size_t i = 0; i < share.size; i++)
        if (before[i] != after[i]) {
            bitmap_add(&deeds->written, i);
            deeds->writes_any = true;
        }
}

/* One bit in each word that has any of those bytes, or with NULL in all. More could send a kernel
 * that takes them for indexes astray. */
static void flip(struct text *memory, struct share share, const struct bitmap *bytes)
{
    uint8_t *data = (uint8_t *)memory->data + share.start;
    for (size_t i = 0; i < share.size; i++)
        if (!bytes || bitmap_has(bytes, i)) {
            data[i] ^= 1;
            i += WORD - 1 - i % WORD;
        }
}

/* If it uses none of the flipped bytes, they come out as they went in. */
static bool notices_flip(struct inquiry *all, struct share share, const struct bitmap *bytes)
{
    flip(&all->replay.before, share, bytes);
    enum run_end end = guarded_run(&all->guarded, NO_GUARD, &all->scratch).end;
    flip(&all->replay.before, share, bytes);
    if (end != RUN_DONE)
        return false;
    flip(&all->scratch, share, bytes);
    return !inquiry_are_equal(&all->scratch, &all->plain);
}

static bool uses(struct inquiry *all, struct share share, const struct deeds *own,
                 const struct bitmap *bytes)
{
    for (size_t i = 0; own->writes_any && i < share.size; i++)
        if (bitmap_has(&own->written, i) && (!bytes || bitmap_has(bytes, i)))
            return true;
    for (int i = 0; i < REPEATS; i++)
        if (!notices_flip(all, share, bytes) || !inquiry_gives(all, NO_GUARD, &all->plain))
            return false;
    return true;
}

static void confirm(const struct doubt *doubt, const struct party *writer, const struct party *user)
{
    doubt->finding->note = false;
    doubt->finding->detail = keep_format("%sa second run shows that %s writes bytes that %s uses\n",
                                         doubt->detail, writer->name, user->name);
}

/* Atomics are a way to share bytes. */
static bool may_share(const struct inquiry *all, const struct party *other)
{
    return other->launch && (!all->replay.outline || all->replay.outline->traits & TRAIT_ATOMICS);
}

static void take_party(struct inquiry *all, const struct doubt *doubt, size_t side,
                       struct deeds both[2])
{
    const struct party *self = &doubt->party[side];
    const struct party *other = &doubt->party[!side];
    struct deeds *own = &both[side];
    struct share share = {.size = (size_t)byte_range_size(doubt->bytes)};
    own->was_taken = true;
    if (may_share(all, other) ||
        !memory_locate(all->replay.launch, self->argument, doubt->bytes.start - self->origin,
                       byte_range_size(doubt->bytes), &share.start))
        return;
    if (!own->written.bits)
        note_writes(all, share, own);
    if (!other->launch && own->writes_any) {
        confirm(doubt, self, other);
    } else if (!own->was_tried && (other->launch ? both[!side].writes_any : other->may_write)) {
        own->was_tried = true;
        if (uses(all, share, own, other->launch ? &both[!side].written : NULL))
            confirm(doubt, other, self);
    }
}

void clashes_take(struct clashes *clashes, struct inquiry *all, uint64_t launch)
{
    for (size_t i = 0; launch && i < 2 * clashes->doubts->all.count; i++) {
        const struct doubt *doubt = &clashes->doubts->all.item[i / 2];
        if (doubt->finding->note && doubt->party[i % 2].launch == launch)
            take_party(all, doubt, i % 2, MUST_AT(&clashes->deeds, i | 1) - 1);
    }
}

static struct deeds deeds_at(const struct clashes *clashes, size_t index)
{
    return index < clashes->deeds.count ? clashes->deeds.item[index] : (struct deeds){0};
}

bool clashes_want(const struct clashes *clashes, uint64_t launch)
{
    for (size_t i = 0; i < 2 * clashes->doubts->all.count; i++) {
        const struct doubt *doubt = &clashes->doubts->all.item[i / 2];
        uint64_t own = doubt->party[i % 2].launch;
        const struct deeds deeds = deeds_at(clashes, i);
        if (doubt->finding->note && own && (!launch || own == launch) &&
            (!deeds.was_taken || (!deeds.was_tried && deeds_at(clashes, i ^ 1).writes_any)))
            return true;
    }
    return false;
}

void clashes_free(struct clashes *clashes)
{
    FOR_EACH (deeds, &clashes->deeds)
        bitmap_free(&deeds->written);
    VECTOR_FREE(&clashes->deeds);
}
