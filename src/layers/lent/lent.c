#include "layers/lent/lent.h"

#include "base/map.h"
#include "format/digest.h"
#include "layers/pages.h"

enum { PIECE = 4096, PIECES = 32 };

/* 0 if they are gone. */
static uint64_t fingerprint_of(const uint8_t *data, size_t size)
{
    struct pages pages = {0};
    size_t piece = size <= (size_t)PIECES * PIECE ? size : PIECE;
    size_t pieces = piece == size ? 1 : PIECES;
    uint64_t sum = 0;
    for (size_t i = 0; i < pieces; i++) {
        const uint8_t *at = data + (i + 1 == pieces ? size - piece : size / PIECES * i);
        if (pages_ask(&pages, at, piece) != piece)
            return 0;
        sum = hash_number(sum, digest_of(at, piece).low);
    }
    return sum;
}

struct lent lent_take(const uint8_t *data, size_t size)
{
    return (struct lent){data, size, fingerprint_of(data, size)};
}

bool lent_has_changed(struct lent *lent)
{
    uint64_t earlier = lent->fingerprint;
    lent->fingerprint = fingerprint_of(lent->data, lent->size);
    return lent->fingerprint != earlier;
}
