#include "layers/pages.h"

#include <linux/futex.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Waking and moving no waiters does nothing but compare a word, which the kernel reads safely. */
static bool is_readable(struct pages *pages, const uint8_t *data, size_t offset)
{
    uintptr_t address = (uintptr_t)data + offset;
    uintptr_t page = address >> PAGE_BITS;
    /* A wrong size may reach into a page that has been unmapped since we knew it. */
    if (!offset && pages->readable[page % PAGES_KNOWN] == page + 1)
        return true;
    KEEP_ERRNO;
    uint32_t other = 0;
    bool readable = syscall(SYS_futex, address & ~(uintptr_t)3, FUTEX_CMP_REQUEUE_PRIVATE, 0, 0,
                            &other, 0) >= 0 ||
                    errno != EFAULT;
    if (readable)
        pages->readable[page % PAGES_KNOWN] = page + 1;
    return readable;
}

static size_t rest_of_page(const uint8_t *data)
{
    return ((size_t)1 << PAGE_BITS) - (uintptr_t)data % (1 << PAGE_BITS);
}

size_t pages_ask(struct pages *pages, const uint8_t *data, size_t size)
{
    size_t good = 0;
    while (good < size && is_readable(pages, data, good))
        good += rest_of_page(data + good);
    return SMALLER(good, size);
}

size_t pages_string_length(struct pages *pages, const uint8_t *string, size_t limit)
{
    size_t length = 0;
    while (length < limit && is_readable(pages, string, length)) {
        size_t room = rest_of_page(string + length);
        size_t found = strnlen((const char *)string + length, room);
        length += found;
        if (found < room)
            break;
    }
    return SMALLER(length, limit);
}
