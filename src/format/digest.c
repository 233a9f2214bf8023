#include "format/digest.h"

#include "format/digest_avx2.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

struct digest digest_of(const void *data, size_t size)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) {
        struct digest digest;
        digest_with_avx2(data, size, &digest.low, &digest.high);
        return digest;
    }
#endif
    XXH128_hash_t hash = XXH3_128bits(data, size);
    return (struct digest){hash.low64, hash.high64};
}
