/* From a call's words to a struct call with its data, for the layers that only watch.
 *
 * It is inline because, given a constant description, it folds to a few stores. */
#pragma once

#include "base/text.h"
#include "layers/chain.h"
#include "layers/generic.h"
#include "layers/pages.h"

/* What a watching layer keeps for each thread. It starts as all zeros. */
struct observer {
    struct pages pages;
    /* From chain_settle, until the call returns. */
    uint64_t settled_at; /* by the layer's own clock; 0 if it has not been */
    cl_int injected;
};

/* Places for the outputs that we need and the program did not ask for. */
struct loan {
    cl_int errcode;
    uint64_t found;
};

/* The loan of the layer further out, which one further in must not take for the program's. It is
 * only compared, as it may be left over from a jump. */
extern THREAD_LOCAL uintptr_t observe_loan;

struct observation {
    struct call call; /* all but its times */
    struct observer *observer;
    uint64_t *word; /* the arguments that are passed on */
    struct loan loan;
    uintptr_t outer_loan;
    bool named_caller;  /* chain_caller was not set before */
    struct text joined; /* the data of a parameter with several strings */
};

struct value observe_string(struct pages *pages, const uint8_t *string);
struct value observe_list(struct pages *pages, const uint8_t *list, const struct api_param *param);
/* For parameter `index` of the call `id`. The data is in `joined`. */
struct value observe_strings(struct pages *pages, enum api_id id, const uint64_t *word,
                             size_t index, struct text *joined);

ALWAYS_INLINE struct value observe_array(struct pages *pages, const uint8_t *data, uint64_t length,
                                         const struct api_param *param)
{
    if (!data)
        return (struct value){0};
    size_t size = (size_t)SMALLER(length, format_limit(param) / param->width) * param->width;
    size_t good = pages_readable(pages, data, size) / param->width * param->width;
    return good || !size ? (struct value){good, data} : (struct value){(uintptr_t)data, NULL};
}

ALWAYS_INLINE uint64_t observe_length(const uint64_t *word, const struct api_param *param, size_t i)
{
    return param->count ? word[(int)i + param->count] : param->fixed;
}

ALWAYS_INLINE void observe_input(struct observation *seen, const struct api_param *param, size_t i)
{
    struct pages *pages = &seen->observer->pages;
    struct value *value = &seen->call.arg[i];
    const uint8_t *data = generic_pointer(seen->word[i]);
    if (param->shape == SHAPE_VALUE)
        *value = (struct value){seen->word[i], NULL};
    else if (param->shape == SHAPE_ARRAY)
        *value = observe_array(pages, data, observe_length(seen->word, param, i), param);
    else if (param->shape == SHAPE_STRING)
        *value = observe_string(pages, data);
    else if (param->shape == SHAPE_LIST)
        *value = observe_list(pages, data, param);
    else if (API_IN(param->shape, SHAPES_JOINED))
        *value = observe_strings(pages, seen->call.id, seen->word, i, &seen->joined);
    else
        *value =
            (struct value){data && (uintptr_t)data - observe_loan >= sizeof(struct loan), NULL};
}

ALWAYS_INLINE void observe_output(struct observation *seen, const struct api_param *param, size_t i)
{
    struct pages *pages = &seen->observer->pages;
    struct value *value = &seen->call.arg[i];
    if (!format_has_output(param, seen->call.status) || !value->number)
        return;
    uint64_t length = observe_length(seen->word, param, i);
    if (param->shape == SHAPE_FOUND) {
        const struct value found =
            observe_array(pages, generic_pointer(seen->word[i + 1]), 1, &param[1]);
        length = SMALLER(length, value_at(&found, 0, param[1].width));
    }
    *value = observe_array(pages, generic_pointer(seen->word[i]), length, param);
}

/* Only where it cannot change the result: with no array either, a NULL count is an error. */
ALWAYS_INLINE void observe_lend(struct observation *seen, const struct api_param *param, size_t i)
{
    if (param->shape == SHAPE_ERRCODE && !seen->word[i]) {
        seen->loan.errcode = CL_SUCCESS;
        seen->word[i] = (uintptr_t)&seen->loan.errcode;
        observe_loan = (uintptr_t)&seen->loan;
    }
    if (param->shape == SHAPE_FOUND && seen->word[i] && !seen->word[i + 1]) {
        seen->loan.found = UINT64_MAX;
        seen->word[i + 1] = (uintptr_t)&seen->loan.found;
        observe_loan = (uintptr_t)&seen->loan;
    }
}

/* Before the call is passed on, with `word` as this leaves it. `from` is the wrapper's return
 * address. */
ALWAYS_INLINE void observe_enter(struct observation *seen, struct observer *observer,
                                 enum api_id id, const struct api_call *is, uint64_t *word,
                                 const void *from)
{
    seen->named_caller = !chain_caller;
    if (UNLIKELY(seen->named_caller))
        chain_caller = from;
    seen->call.id = id;
    seen->call.caller = (uintptr_t)chain_caller;
    seen->call.tag = 0;
    seen->observer = observer;
    seen->word = word;
    seen->outer_loan = observe_loan;
    seen->joined = (struct text){0};
    observer->settled_at = 0;
#ifdef __clang_analyzer__ /* It fears that `is` grows more parameters after these were set. */
    memset(seen->call.arg, 0, sizeof seen->call.arg);
#endif
    CALL_EACH_PARAM(is, observe_input, seen);
    CALL_EACH_PARAM(is, observe_lend, seen);
}

/* After it has returned `result`, at `now`. Returns when the program's call ended. */
ALWAYS_INLINE uint64_t observe_leave(struct observation *seen, const struct api_call *is,
                                     uint64_t result, uint64_t now)
{
    struct call *call = &seen->call;
    struct observer *observer = seen->observer;
    call->result = is->result == RESULT_STATUS ? 0 : result;
    call->status = generic_status(is, seen->word, result);
    if (UNLIKELY(observer->settled_at)) {
        now = observer->settled_at;
        observer->settled_at = 0;
        if (observer->injected != CL_SUCCESS) {
            call->status = observer->injected;
            call->tag |= TAG_INJECTED;
        }
    }
    CALL_EACH_PARAM(is, observe_output, seen);
    return now;
}

/* When the call's data is no longer needed. */
ALWAYS_INLINE void observe_end(struct observation *seen)
{
    observe_loan = seen->outer_loan;
    if (UNLIKELY(seen->named_caller))
        chain_caller = NULL;
    if (UNLIKELY(seen->joined.data)) {
        KEEP_ERRNO;
        text_free(&seen->joined);
    }
}

/* For a layer's `settle`. The first holds, as layers further out settle later. */
static inline void observe_settle(struct observer *observer, uint64_t now, cl_int injected)
{
    if (observer->settled_at)
        return;
    observer->settled_at = now;
    observer->injected = injected;
}
