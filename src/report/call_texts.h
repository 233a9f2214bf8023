/* The text of one process's open calls. It is made as a call begins, when its handles still have
 * the names that the program meant. */
#pragma once

#include "base/must.h"
#include "format/render.h"
#include "reader/reader.h"

struct call_text {
    struct text inputs;
    struct text notes; /* whole lines, to go below it */
};

struct call_texts {
    VECTOR(struct call_text) by_index;
};

/* It still holds the text of an earlier call until the caller empties it. */
static inline struct call_text *call_texts_at(struct call_texts *texts,
                                              const struct open_call *open)
{
    return MUST_AT(&texts->by_index, open->index);
}

/* Adds the call's results, or why it has none. `ending` is the kind of event that ends it. */
static inline void call_texts_add_outcome(const struct render *render, const struct open_call *open,
                                          enum event_kind ending)
{
    if (LIKELY(ending == EVENT_LEAVE))
        render_results(render, &open->call);
    else
        text_str(render->out, ending == EVENT_ABANDON ? " <did not return>" : RENDER_UNFINISHED);
}

static inline void call_texts_free(struct call_texts *texts)
{
    FOR_EACH (text, &texts->by_index) {
        text_free(&text->inputs);
        text_free(&text->notes);
    }
    VECTOR_FREE(&texts->by_index);
}
