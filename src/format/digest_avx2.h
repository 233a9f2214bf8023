/* digest_of for x86 processors with AVX2, where it is twice as fast. */
#pragma once

#include "base/common.h"

void digest_with_avx2(const void *data, size_t size, uint64_t *low, uint64_t *high);
