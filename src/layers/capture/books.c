#include "layers/capture/books.h"

const struct layer *books_owner;

static struct lock lock = LOCK_FREE;
static struct intern texts;

void books_open(void)
{
    lock_take(&lock);
}

void books_close(void)
{
    lock_drop(&lock);
}

void books_start(const struct layer *owner)
{
    books_owner = owner;
    pthread_atfork(books_open, books_close, books_close);
}

const char *books_intern(const char *text)
{
    if (!*text)
        return "";
    books_open();
    const char *copy = intern(&texts, text, strlen(text));
    books_close();
    return copy;
}
