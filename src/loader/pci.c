#include "loader/pci.h"

#include "base/file.h"
#include "config/environment.h"

enum { CLASS_DISPLAY = 0x03, CLASS_ACCELERATOR = 0x12, CLASS_SHIFT = 16 };

static unsigned long sysfs_number(const char *folder, const char *name)
{
    TEXT(text);
    file_read(path_join(folder, name), 64, &text);
    return strtoul(text_get(&text), NULL, 16);
}

/* Only entries whose names end in `suffix` are read. */
static struct strings cards_at(const char *suffix, unsigned long vendor)
{
    const char *root = env_get(ENV_PCI);
    struct strings all = {0};
    struct strings cards = {0};
    folder_list(root ? root : "/sys/bus/pci/devices", suffix, &all);
    for (size_t i = 0; i < all.count; i++) {
        unsigned long class = sysfs_number(all.item[i], "class") >> CLASS_SHIFT;
        if ((class == CLASS_DISPLAY || class == CLASS_ACCELERATOR) &&
            sysfs_number(all.item[i], "vendor") == vendor)
            strings_add(&cards, path_name(all.item[i]));
    }
    return cards;
}

struct strings pci_cards(unsigned long vendor)
{
    return cards_at("", vendor);
}

const char *pci_complete(const char *address, unsigned long vendor)
{
    struct strings cards = cards_at(address, vendor);
    return cards.count == 1 ? cards.item[0] : address;
}

const char *pci_without_domain(const char *address)
{
    const char *first = strchr(address, ':');
    return first != strrchr(address, ':') ? first + 1 : address;
}
