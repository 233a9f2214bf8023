#include "reader/shelf.h"

#include <fcntl.h>

#include "base/file.h"
#include "base/must.h"

int shelf_fd(struct shelf *shelf, const char *path)
{
    if (shelf->opened != path) {
        shelf_close(shelf, shelf->opened);
        shelf->opened = path;
        shelf->fd = open(path, (shelf->writable ? O_RDWR : O_RDONLY) | O_CLOEXEC | O_NONBLOCK);
    }
    return shelf->fd;
}

void shelf_close(struct shelf *shelf, const char *path)
{
    if (!path || shelf->opened != path)
        return;
    file_close(&shelf->fd);
    shelf->opened = NULL;
}

const struct schema *shelf_schema(struct shelf *shelf, const uint8_t *data, size_t size)
{
    uint64_t hash = hash_bytes(0, data, size);
    for (const struct schema *known = shelf->schemas; known; known = known->next)
        if (known->hash == hash)
            return known;
    struct schema *schema = schema_read(data, size);
    if (!schema)
        return NULL;
    for (size_t i = 0; i < schema->count; i++) {
        schema->layout[i].name =
            intern_number(&shelf->call_names, schema->call[i].name, sizeof schema->call->name);
        must(schema->layout[i].name != MAP_NONE);
    }
    schema->hash = hash;
    schema->next = shelf->schemas;
    shelf->schemas = schema;
    return schema;
}

void shelf_free(struct shelf *shelf)
{
    shelf_close(shelf, shelf->opened);
    while (shelf->schemas) {
        struct schema *first = shelf->schemas;
        shelf->schemas = first->next;
        schema_free(first);
    }
    intern_free(&shelf->names);
    intern_free(&shelf->call_names);
}
