/* Which platforms programs see, and in which order. */
#pragma once

#include "loader/load.h"

/* What the settings make it need to know. */
struct needs arrange_needs(void);
/* Sorts and filters the platforms of the loaded drivers, and publishes them (shown.h). */
void arrange_platforms(struct needs needs);
