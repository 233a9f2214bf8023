#include "layers/capture/store.h"

#include <errno.h>
#include <zstd.h>

#include "layers/capture/file.h"

/* 6 MiB, which remember up to 8 GiB of blocks. */
enum { INDEX_SETS = 1 << 16, INDEX_WAYS = 4 };
/* zstd is several times slower than a local disk, so memory is compressed only for as long as that
 * takes a small share of the time. */
enum { TIME_SHARE = 12, CREDIT_LIMIT_MS = 20, SMALLEST_COMPRESSED = 64 };

struct entry {
    struct digest name;
    uint64_t offset;
};

/* In each set, the entry that was used last comes first. */
static struct entry (*sets)[INDEX_WAYS];
static unsigned indexed_file;
static ZSTD_CCtx *compressor;
static int64_t credit_ns;
static uint64_t credited_at;

unsigned store_prepare(void)
{
    unsigned file = capture_file_prepare();
    if (file && file != indexed_file) {
        free(sets);
        sets = calloc(INDEX_SETS, sizeof *sets);
        if (!compressor)
            compressor = ZSTD_createCCtx();
        if (!sets || !compressor) {
            capture_file_stop(ENOMEM);
            return 0;
        }
        indexed_file = file;
    }
    return file;
}

static void put_first(struct entry *set, size_t replaced, struct entry entry)
{
    memmove(set + 1, set, replaced * sizeof *set);
    set[0] = entry;
}

uint64_t store_find(struct digest name)
{
    struct entry *set = sets[name.high % INDEX_SETS];
    for (size_t way = 0; way < INDEX_WAYS; way++) {
        if (set[way].name.low != name.low || set[way].name.high != name.high)
            continue;
        if (way)
            put_first(set, way, set[way]);
        return set[0].offset;
    }
    return 0;
}

void store_name(struct digest name, uint64_t offset)
{
    put_first(sets[name.high % INDEX_SETS], INDEX_WAYS - 1, (struct entry){name, offset});
}

/* Puts the bytes at `to`, compressed if that makes them fewer, and returns how many there are. */
static size_t pack(uint8_t *to, const void *data, size_t size, bool compress)
{
    if (compress && size >= SMALLEST_COMPRESSED) {
        size_t packed = ZSTD_compressCCtx(compressor, to, size - 1, data, size, 1);
        if (!ZSTD_isError(packed))
            return packed;
    }
    memcpy(to, data, size);
    return size;
}

static uint64_t append(enum record_kind kind, const void *data, size_t size, struct digest hash,
                       bool compress)
{
    uint64_t offset;
    uint8_t *at = capture_file_reserve(&offset);
    size_t stored = pack(at + sizeof(struct record_header), data, size, compress);
    const struct record_header header = {kind, (uint16_t)stored, (uint16_t)size, hash.low};
    memcpy(at, &header, sizeof header);
    capture_file_commit(sizeof header + stored);
    return offset;
}

void store_record(enum record_kind kind, const void *data, size_t size)
{
    append(kind, data, size, digest_of(data, size), false);
}

static uint64_t append_memory(const void *data, size_t size, struct digest hash)
{
    uint64_t start = now_ns();
    credit_ns = SMALLER(credit_ns + (int64_t)((start - credited_at) / TIME_SHARE),
                        CREDIT_LIMIT_MS * (int64_t)MILLISECOND);
    credited_at = start;
    bool compress = credit_ns > 0;
    uint64_t offset = append(RECORD_BLOCK, data, size, hash, compress);
    if (compress)
        credit_ns -= (int64_t)(now_ns() - start);
    return offset;
}

static uint64_t add_block(const void *data, size_t size, bool is_memory)
{
    struct digest hash = digest_of(data, size);
    uint64_t offset = store_find(hash);
    if (!offset) {
        offset = is_memory ? append_memory(data, size, hash)
                           : append(RECORD_BLOCK, data, size, hash, true);
        store_name(hash, offset);
    }
    return offset;
}

uint64_t store_block(const void *data, size_t size)
{
    return add_block(data, size, true);
}

struct content store_list(const uint64_t *offsets, uint64_t size)
{
    size_t count = (size_t)capture_block_count(size);
    return (struct content){
        count == 1 ? offsets[0] : store_content(offsets, count * sizeof *offsets).root, size};
}

struct content store_content(const void *data, size_t size)
{
    if (size <= CAPTURE_BLOCK)
        return (struct content){size ? add_block(data, size, false) : 0, size};
    size_t count = (size_t)capture_block_count(size);
    uint64_t *offsets = calloc(count, sizeof *offsets);
    if (!offsets) {
        capture_file_stop(ENOMEM);
        return (struct content){0};
    }
    const uint8_t *bytes = data;
    for (size_t i = 0; i < count; i++)
        offsets[i] = add_block(bytes + i * CAPTURE_BLOCK, capture_block_size(size, i), false);
    struct content content = store_list(offsets, size);
    free(offsets);
    return content;
}
