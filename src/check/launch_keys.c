#include "check/launch_keys.h"

#include "base/must.h"

/* Only capture knows which launches are new. Up to here, all may be. */
enum { LIKELY_NEW = 64 };

static uint64_t key_of(int pid, const char *kernel, uint64_t number)
{
    return hash_number(hash_string((uint64_t)pid, kernel), number);
}

void launch_keys_note(struct launch_keys *keys, int pid, const char *kernel, int thread)
{
    uint64_t key = key_of(pid, kernel, 0);
    uint32_t known = map_get(&keys->threads, key);
    if (known != (uint32_t)thread)
        must(map_put(&keys->threads, key, known == MAP_NONE ? (uint32_t)thread : 0));
}

uint64_t launch_key_if_likely(const struct launch_keys *keys, int pid, const char *kernel,
                              uint64_t number)
{
    return keys->captured && launch_list_has(keys->captured, kernel, number, number <= LIKELY_NEW)
               ? key_of(pid, kernel, number)
               : 0;
}

uint64_t launch_key_if_sure(const struct launch_keys *keys, int pid, const char *kernel,
                            uint64_t number)
{
    return map_get(&keys->threads, key_of(pid, kernel, 0)) ? key_of(pid, kernel, number) : 0;
}
