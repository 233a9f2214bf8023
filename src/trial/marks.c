#include "trial/marks.h"

#include <unistd.h>

#include "trial/state.h"

enum { SLOTS = 512 };

struct slot {
    uint64_t since; /* by the wall clock; 0 if the slot is free */
    uint64_t driver;
    struct program program;
};

static const struct slot free_slot;

const char *marks_path(void)
{
    return state_path("marks", sizeof(struct slot), SLOTS * sizeof(struct slot));
}

static off_t offset_of(size_t slot)
{
    return (off_t)(slot * sizeof(struct slot));
}

/* All the slots, to be freed; or NULL. Those past the file's end are free. */
static struct slot *read_slots(int fd)
{
    struct slot *slots = fd >= 0 ? calloc(SLOTS, sizeof *slots) : NULL;
    if (slots && pread(fd, slots, SLOTS * sizeof *slots, 0) >= 0)
        return slots;
    free(slots);
    return NULL;
}

static const struct driver *driver_in(const struct slot *slot, const struct driver *drivers,
                                      size_t count)
{
    for (size_t i = 0; slot->since && i < count; i++)
        if (state_key_of_driver(&drivers[i]) == slot->driver)
            return &drivers[i];
    return NULL;
}

/* Its process may have finished since the slots were read, and then the slot has changed. */
static bool is_abandoned(int fd, size_t index, const struct slot *slot)
{
    struct slot now;
    return !state_is_locked(fd, offset_of(index)) &&
           pread(fd, &now, sizeof now, offset_of(index)) == sizeof now && now.since == slot->since;
}

struct losses marks_survey(int fd, struct program program, const struct driver *drivers,
                           size_t count, uint64_t timeout_ns)
{
    struct losses losses = {0};
    struct slot *slots = read_slots(fd);
    uint64_t now = clock_ns(CLOCK_REALTIME);
    for (size_t i = 0; slots && i < SLOTS; i++) {
        const struct driver *driver = driver_in(&slots[i], drivers, count);
        if (!driver)
            continue;
        bool abandoned = is_abandoned(fd, i, &slots[i]);
        if (slots[i].since <= now && (abandoned || now - slots[i].since > timeout_ns))
            losses.latest = LARGER(losses.latest, slots[i].since);
        if (abandoned && slots[i].program.file == program.file)
            losses.suspect = driver;
    }
    free(slots);
    return losses;
}

void marks_settle(int fd, struct program program, const struct driver *drivers, size_t count)
{
    struct slot *slots = read_slots(fd);
    for (size_t i = 0; slots && i < SLOTS; i++)
        if (driver_in(&slots[i], drivers, count) &&
            program_disproves(program, slots[i].program, slots[i].since) &&
            is_abandoned(fd, i, &slots[i]))
            state_write(fd, &free_slot, sizeof free_slot, offset_of(i));
    free(slots);
}

static bool is_free(int fd, off_t at)
{
    uint64_t since = 0;
    return pread(fd, &since, sizeof since, at) >= 0 && !since;
}

/* A dead process's slot is taken only if no other is left. */
struct mark mark_take(const char *path)
{
    int fd = state_open(path, true);
    size_t first = (size_t)getpid();
    for (size_t i = 0; fd >= 0 && i < 2 * (size_t)SLOTS; i++) {
        off_t at = offset_of((first + i) % SLOTS);
        if ((i >= SLOTS || is_free(fd, at)) && state_lock(fd, at))
            return (struct mark){fd, at};
    }
    file_close(&fd);
    return (struct mark){.fd = -1};
}

void mark_note(struct mark mark, struct program program, const struct driver *driver)
{
    const struct slot slot = {clock_ns(CLOCK_REALTIME), state_key_of_driver(driver), program};
    if (mark.fd >= 0)
        state_write(mark.fd, &slot, sizeof slot, mark.at);
}

void mark_drop(struct mark mark)
{
    if (mark.fd < 0)
        return;
    state_write(mark.fd, &free_slot, sizeof free_slot, mark.at);
    state_unlock(mark.fd, mark.at);
    close(mark.fd);
}
