/* libFuzzer targets. The variable FUZZ_TARGET picks one; `make fuzz` runs them all. */
#pragma once

#include "base/common.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
void fuzz_text(const char *target, const uint8_t *data, size_t size);
void fuzz_capture(const uint8_t *data, size_t size);
