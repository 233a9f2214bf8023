/* PCI addresses: "0000:3b:00.0", or "3b:00.0" if the domain is unknown. */
#pragma once

#include "base/keep.h"

/* The addresses of a vendor's display controllers and accelerators, as the kernel lists them. */
struct strings pci_cards(unsigned long vendor);
/* Adds the domain to an address, if just one of the vendor's cards can be meant. */
const char *pci_complete(const char *address, unsigned long vendor);
const char *pci_without_domain(const char *address); /* not a copy */

static inline bool pci_has_domain(const char *address)
{
    return pci_without_domain(address) != address;
}
