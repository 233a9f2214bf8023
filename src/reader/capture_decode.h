/* Launches and programs from untrusted bytes. layers/capture/write.c is the counterpart. Each
 * function returns false if the bytes are damaged; what it fills in points into them. */
#pragma once

#include "format/captured.h"

/* A launch with what belongs to it, kept from one to the next. */
struct decoded_launch {
    struct captured_launch launch;
    struct captured_device device;
    struct content description, program;
};

/* In this order: the start of the launch's record, which names its description; that description
 * and the rest of the record; and the record of its outcome. */
bool decode_launch_start(struct value record, struct decoded_launch *to);
bool decode_launch(struct value record, struct value description, struct decoded_launch *to);
bool decode_outcome(struct value record, struct captured_launch *launch);
void decoded_launch_free(struct decoded_launch *decoded);

bool decode_program(struct value bytes, struct captured_program *program);
void decoded_program_free(struct captured_program *program);
