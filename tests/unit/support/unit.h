/* Each file of tests/unit is a program of its own, linked with the project's internal libraries. */
#pragma once

#include <check.h>
#include <stdint.h>

/* The file's tests. They run in a fresh folder, which they share. */
Suite *unit_suite(void);

/* A number under `below`, or any if that is 0. Seeded, so that a failure repeats. */
uint64_t unit_random(uint64_t below);
