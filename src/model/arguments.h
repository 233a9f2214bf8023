/* Kernels' arguments. The calls here are of ROLE_SET_ARG. */
#pragma once

#include "model/model.h"

/* Whether the call passes bytes that could be a handle, and if so, which. */
static inline bool arguments_pass_word(const struct model *model, const struct open_call *open,
                                       uint64_t *word)
{
    const struct value *value = &open->call.arg[LARGER(open->layout->value, 0)];
    if (value_size(value) != model->process->who.word)
        return false;
    *word = process_word(model->process, value, 0);
    return true;
}

/* The buffer or image at the address that the call passes, or NULL. */
struct model_object *arguments_passed_memory(struct model *model, const struct open_call *open);
/* What the kernel's declaration asks for. It is looked up once. */
enum arg_need arguments_need(const struct model *model, struct model_object *kernel,
                             uint64_t index);

/* The call has succeeded, or will not return. */
void arguments_set(struct model *model, const struct open_call *open);
void arguments_set_unknown(struct model *model, const struct open_call *open);
void arguments_clone(struct model_object *clone, const struct model_object *original);
