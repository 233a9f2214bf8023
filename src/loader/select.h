/* OCL_DEVICES and OCL_BIND. */
#pragma once

#include "loader/shown.h"

/* Hides the described devices that those leave out, and recounts each platform's. */
void select_devices(const struct shown *shown);
