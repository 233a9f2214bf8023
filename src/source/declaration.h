/* Declarations, and the layouts of the types that they name. Layouts are kept (keep.h). */
#pragma once

#include "source/element.h"
#include "source/token.h"

struct known_name {
    const struct element *type; /* if it is a typedef's name */
    unsigned pointers;          /* that the typedef adds */
    const struct element *tagged;
    bool is_constant; /* of an enum */
    int64_t value;
};

struct scope {
    struct intern *pool;
    VECTOR(struct known_name) names; /* by the number of the name's token */
    size_t fields_made;
    unsigned depth;
};

struct declaration {
    const struct element *type; /* without the pointers; NULL if no type was named */
    const struct token *name;   /* NULL if there is none */
    unsigned pointers;
    size_t length;    /* of an array, with all its dimensions multiplied; else 1; 0 if unknown */
    size_t alignment; /* that an attribute asks for, or 0 */
    bool is_typedef, is_kernel, is_const, is_packed;
};

/* Reads the words before the declarators: qualifiers and a type, which may be defined there. */
struct declaration declaration_start(struct scope *scope, struct phrase *tokens);
/* Completes it with one declarator, such as "*restrict out" or "table[4][N]". */
struct declaration declaration_finish(struct scope *scope, struct declaration start,
                                      struct phrase declarator);
/* Learns the name that a finished typedef gives. */
void declaration_remember(struct scope *scope, const struct declaration *declaration);
