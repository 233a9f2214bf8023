#include "format/relay.h"

#include <sys/mman.h>

#include "base/file.h"

enum { BACKLOG_LIMIT = 8 << 20, ROUNDS_BETWEEN_LOOKS = 256 };

static VECTOR(struct extent) spent;

static struct relay *relay(void)
{
    return format_relay(outfile_header, outfile_header->identity.first_chunk);
}

/* What is among the sealed chunks. */
struct stock {
    struct extent *best; /* the largest that the reader has given back, if it is large enough */
    uint64_t bytes;
    bool any_unread;
};

static struct stock take_stock(size_t need)
{
    struct stock stock = {0};
    FOR_EACH (each, &spent) {
        stock.bytes += each->size;
        if (each->header->magic)
            stock.any_unread = true;
        else if (each->size >= (stock.best ? stock.best->size : need))
            stock.best = each;
    }
    return stock;
}

static struct extent reuse(struct extent *place)
{
    const struct extent extent = *place;
    *place = spent.item[--spent.count];
    memset(extent.header, 0, extent.size);
    return extent;
}

/* Without a header if there is none yet; `*hopeless` then says whether waiting is of no use. */
static struct extent try_to_take(size_t need, size_t wish, bool *hopeless)
{
    const struct stock stock = take_stock(need);
    /* Half of a limited file is left for records that are larger than the usual chunk. */
    bool may_grow = stock.bytes + wish <= SMALLER(BACKLOG_LIMIT, file_size_limit() / 2);
    struct extent extent = {0};
    if (may_grow && !(stock.best && stock.best->size >= wish))
        extent = outfile_append(wish);
    if (extent.header)
        return extent;
    if (stock.best)
        return reuse(stock.best);
    *hopeless = !stock.any_unread;
    return stock.any_unread ? extent : outfile_append(need);
}

struct extent relay_take(struct lock *lock, size_t need, size_t wish)
{
    for (unsigned round = 0;; round++) {
        if (round % ROUNDS_BETWEEN_LOOKS == 0 && outfile_reader_is_gone()) {
            errno = EPIPE;
            return (struct extent){0};
        }
        if (round % ROUNDS_BETWEEN_LOOKS == 1 && outfile_was_deleted()) {
            errno = ENOENT;
            return (struct extent){0};
        }
        bool hopeless = false;
        struct extent extent = {0};
        if (relay()->announced - relay()->taken < RELAY_SLOTS)
            extent = try_to_take(need, wish, &hopeless);
        if (extent.header || hopeless)
            return extent;
        lock_pause(lock, MILLISECOND / 5);
    }
}

void relay_announce(struct extent extent)
{
    relay()->offset[relay()->announced % RELAY_SLOTS] = extent.offset;
    relay()->announced++;
}

void relay_give(struct extent extent)
{
    struct extent *place = VECTOR_ADD(&spent);
    if (place)
        *place = extent;
    else
        munmap(extent.header, extent.size);
}

void relay_forget(void)
{
    FOR_EACH (each, &spent)
        munmap(each->header, each->size);
    spent.count = 0;
}
