/* Asking an open driver what it offers. */
#pragma once

#include "loader/driver.h"

/* Adopts its platforms, and gives its candidate a verdict. */
void enumerate_platforms(struct driver *driver);
/* Fills in the counts of each of them. */
void enumerate_device_counts(struct driver *driver);
