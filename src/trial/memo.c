#include "trial/memo.h"

#include <errno.h>
#include <unistd.h>

#include "base/map.h"
#include "trial/state.h"

static uint64_t checksum(const struct memo *memo, uint64_t key)
{
    return hash_bytes(hash_number(key, memo->made), &memo->plan, plan_size(&memo->plan));
}

static size_t size_for(size_t drivers)
{
    return offsetof(struct memo, plan.entry) + drivers * sizeof(struct plan_entry);
}

bool memo_read(int fd, uint64_t key, size_t drivers, struct memo *memo)
{
    return pread(fd, memo, size_for(drivers), 0) == (ssize_t)size_for(drivers) &&
           plan_is_valid(&memo->plan, drivers) && memo->checksum == checksum(memo, key);
}

void memo_write(int fd, uint64_t key, const struct plan *plan)
{
    struct memo memo = {.made = clock_ns(CLOCK_REALTIME), .plan = *plan};
    memo.checksum = checksum(&memo, key);
    state_write(fd, &memo, size_for(plan->count), 0);
}

void memo_erase(int fd)
{
    state_write(fd, &(uint64_t){0}, sizeof(uint64_t), offsetof(struct memo, checksum));
}

void memo_lock(int fd, uint64_t patience_ns)
{
    /* Not a blocking lock: its holder may be stopped in a debugger. */
    uint64_t began = now_ns();
    while (!state_lock(fd, 0) && (errno == EAGAIN || errno == EACCES) &&
           now_ns() - began < patience_ns)
        sleep_ns(2 * MILLISECOND);
}

void memo_unlock(int fd)
{
    state_unlock(fd, 0);
}
