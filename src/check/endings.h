/* Processes that die or hang. check.h has the contracts. */
#pragma once

#include "check/checker.h"

void endings_death(struct checker *checker, const char *how, bool is_mistake);
bool endings_hang(struct checker *checker, uint64_t deadline, uint64_t patience);
