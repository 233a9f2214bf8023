/* xxHash picks its instructions when it is compiled, so this is a second copy. */
#include "format/digest_avx2.h"

#ifdef __x86_64__
#include <immintrin.h>
#include <string.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2"))), apply_to = function)
#else
#pragma GCC target("avx2")
#endif

#define XXH_INLINE_ALL
#define XXH_VECTOR XXH_AVX2
#include <xxhash.h>

void digest_with_avx2(const void *data, size_t size, uint64_t *low, uint64_t *high)
{
    XXH128_hash_t hash = XXH3_128bits(data, size);
    *low = hash.low64;
    *high = hash.high64;
}

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif
