#include "trial/killers.h"

#include <unistd.h>

#include "trial/state.h"

static int open_for(struct program program, bool create)
{
    return state_open(state_path("killers", program.file, sizeof(struct killers)), create);
}

void killers_read(struct killers *killers, struct program program)
{
    FD(fd) = open_for(program, false);
    if (fd < 0 || pread(fd, killers, sizeof *killers, 0) != sizeof *killers)
        *killers = (struct killers){0};
}

void killers_write(const struct killers *killers, struct program program)
{
    FD(fd) = open_for(program, true);
    state_write(fd, killers, sizeof *killers, 0);
}

const struct killer *killers_find(const struct killers *killers, const struct driver *driver)
{
    const struct killer *latest = NULL;
    for (const struct killer *each = killers->item; each < killers->item + KILLERS_LIMIT; each++)
        if (each->seen && fate_is_fatal(each->fate) && (!latest || each->seen > latest->seen) &&
            each->driver == state_key_of_driver(driver))
            latest = each;
    return latest;
}

void killers_update(struct killers *killers, struct program program, const struct driver *driver,
                    struct fate fate, uint64_t timeout_ns)
{
    uint64_t key = state_key_of_driver(driver);
    struct killer *oldest = killers->item;
    for (struct killer *each = killers->item; each < killers->item + KILLERS_LIMIT; each++) {
        if (each->driver == key && program_disproves(program, each->victim, each->seen))
            *each = (struct killer){0};
        if (each->seen < oldest->seen)
            oldest = each;
    }
    if (fate_is_fatal(fate))
        *oldest = (struct killer){key, clock_ns(CLOCK_REALTIME), timeout_ns, program, fate};
}
