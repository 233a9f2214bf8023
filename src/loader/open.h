/* dlopen, and telling why a library is no use. */
#pragma once

#include "loader/driver.h"

/* Sets driver->list, or else gives its candidate a verdict. `images_before` is the number of
 * libraries that the program had before any driver was opened. */
void open_driver(struct driver *driver, size_t images_before);
