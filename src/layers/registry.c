#include "layers/registry.h"

#include "base/lock.h"

struct entry {
    struct object object;
    struct attachment *_Atomic attachments;
};

static struct intern names;
static struct lock names_lock = LOCK_FREE;

struct objects registry = {
    .names = &names, .word = sizeof(void *), .extra = sizeof(struct entry) - sizeof(struct object)};

static void take_names(void)
{
    lock_take(&names_lock);
}

static void drop_names(void)
{
    lock_drop(&names_lock);
}

static void guard_forks(void)
{
    pthread_atfork(take_names, drop_names, drop_names);
}

void registry_learn(const struct fact *fact)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!objects_is_name(fact))
        return;
    pthread_once(&once, guard_forks);
    take_names();
    objects_learn_fact(&registry, fact);
    drop_names();
}

static struct attachment *owned_by(const struct layer *owner, struct attachment *list)
{
    while (list && list->owner != owner)
        list = list->next;
    return list;
}

struct attachment *registry_find(const struct layer *owner, enum api_type type, const void *handle)
{
    struct entry *entry = (struct entry *)objects_find(&registry, type, (uintptr_t)handle);
    return entry ? owned_by(owner, entry->attachments) : NULL;
}

struct attachment *registry_attach(const struct layer *owner, enum api_type type,
                                   const void *handle, size_t size)
{
    struct entry *entry = (struct entry *)objects_get(&registry, type, (uintptr_t)handle);
    if (!entry)
        return NULL;
    for (;;) {
        struct attachment *list = entry->attachments;
        struct attachment *own = owned_by(owner, list);
        if (own || !(own = calloc(1, size)))
            return own;
        *own = (struct attachment){.owner = owner, .next = list};
        if (atomic_compare_exchange_strong(&entry->attachments, &list, own))
            return own;
        free(own);
    }
}
