#include "layers/chain.h"

#include "base/keep.h"

const union layer_table *chain_top;
union layer_table chain_driver;
THREAD_LOCAL const void *chain_caller;

struct link {
    const struct layer *layer;
    const struct link *inner;
    union layer_table table;
};

static const struct link *outermost;

const union api_table *chain_start(const struct layer *const *layers, size_t count,
                                   const struct chain_end *end)
{
    bool wanted = false;
    struct link *link = NULL;
    bottom_fill(&chain_driver, end);
    chain_top = &chain_driver;
    outermost = NULL;
    for (size_t i = 0; i < count; i++) {
        if (!link && !(link = keep_alloc(sizeof *link)))
            break;
        *link = (struct link){.layer = layers[i], .inner = outermost, .table = *chain_top};
        if (!layers[i]->start(&link->table, chain_top))
            continue;
        wanted |= !layers[i]->serves_others;
        chain_top = &link->table;
        outermost = link;
        link = NULL;
    }
    return wanted ? &chain_top->core : end->table;
}

void chain_finish(void)
{
    KEEP_ERRNO;
    for (const struct link *link = outermost; link; link = link->inner)
        if (link->layer->finish)
            link->layer->finish();
}

void chain_tell(const struct fact *fact)
{
    KEEP_ERRNO;
    for (const struct link *link = outermost; link; link = link->inner)
        if (link->layer->hear)
            link->layer->hear(fact);
}

void chain_settle(enum api_id call, cl_int injected)
{
    for (const struct link *link = outermost; link; link = link->inner)
        if (link->layer->settle)
            link->layer->settle(call, injected);
}
