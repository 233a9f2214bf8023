/* Calls of any signature, for the layers that treat many alike: each argument is a word, and so is
 * the result. wrappers.def turns typed calls into words, and generic_call turns them back. */
#pragma once

#include <stdarg.h>

#include "layers/layer.h"

uint64_t generic_call(const union layer_table *table, enum api_id id, const uint64_t *word);

/* Takes the call's words from a variadic function's arguments. Passing them that way makes each of
 * the many wrappers a fifth smaller. */
void generic_take(enum api_id id, va_list words, uint64_t word[API_MAX_PARAMS]);

/* A word that holds a pointer or a handle. */
ALWAYS_INLINE void *generic_pointer(uint64_t word)
{
    void *pointer;
    memcpy(&pointer, &word, sizeof pointer);
    return pointer;
}

/* The place for the status, if the call has one and the caller gave it. */
ALWAYS_INLINE cl_int *generic_errcode(const struct api_call *is, const uint64_t *word)
{
    return is->result == RESULT_ERRCODE ? generic_pointer(word[is->count - 1]) : NULL;
}

/* The status of a call that has returned. Without a place for one, it is taken for success. */
ALWAYS_INLINE cl_int generic_status(const struct api_call *is, const uint64_t *word,
                                    uint64_t result)
{
    const cl_int *errcode = generic_errcode(is, word);
    if (is->result == RESULT_STATUS)
        return (cl_int)(uint32_t)result;
    return errcode ? *errcode : CL_SUCCESS;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names
/* A row's parameters as a list of words. Narrower ones are filled with zeros, whatever their sign.
 */
#define GENERIC_WORDS(...) API_EACH(GENERIC_WORD, API_COMMA, __VA_ARGS__)
#define GENERIC_WORD(i, type, name, meaning) \
    API_SECOND(GENERIC_NO_WORD_##name, GENERIC_WORD_OF(name), ~)
#define GENERIC_NO_WORD_ ~, UINT64_C(0)
#define GENERIC_WORD_OF(name) \
    (((uintptr_t)(name)&UINT64_MAX >> (64 - 8 * sizeof(name))) | _Generic((name), uint64_t \
                                                                          : (name), default : 0U))
#define GENERIC_LOAD(i, type, name, meaning) \
    API_IF_NAMED(name, type name; memcpy(&name, &word[i], sizeof(type)));
#define GENERIC_RESULT_STATUS(result) (uint32_t)(result)
#define GENERIC_RESULT_ERRCODE(result) (uintptr_t)(result)
#define GENERIC_RESULT_ADDRESS(result) (uintptr_t)(result)
#define GENERIC_RESULT_NOTHING(result) ((result), 0)
#define GENERIC_RETURN_STATUS(word) return (cl_int)(uint32_t)(word)
#define GENERIC_RETURN_ERRCODE(word) return generic_pointer(word)
#define GENERIC_RETURN_ADDRESS(word) return generic_pointer(word)
#define GENERIC_RETURN_NOTHING(word) (word)

/* generic_call for one call each, to inline. */
typedef uint64_t generic_caller(const union layer_table *table, enum api_id id,
                                const uint64_t *word);
#define ROW(id, type, kind, role, ...) \
    static inline uint64_t generic_call_##id(const union layer_table *table, \
                                             enum api_id call UNUSED, const uint64_t *word UNUSED) \
    { \
        API_EACH(GENERIC_LOAD, API_BLANK, __VA_ARGS__) \
        return GENERIC_RESULT_##kind(table->id(API_ARGS(__VA_ARGS__))); \
    }
// NOLINTEND(bugprone-macro-parentheses)
#include "api/rows.def"
