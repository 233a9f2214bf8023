#include "replay/message.h"

#include "base/must.h"

#define PLAIN(message, variable) plain(message, &(variable), sizeof(variable))
#define LIST(message, vector) \
    ((vector)->item = list(message, (vector)->item, &(vector)->count, sizeof *(vector)->item))

static const char *take(struct message *message, size_t size)
{
    message->bad |= size > message->bytes.size - message->at;
    if (message->bad)
        return NULL;
    message->at += size;
    return message->bytes.data + message->at - size;
}

static void plain(struct message *message, void *variable, size_t size)
{
    if (!message->reading) {
        text_add(&message->bytes, variable, size);
        return;
    }
    const char *bytes = take(message, size);
    if (bytes)
        memcpy(variable, bytes, size);
}

static void string(struct message *message, const char **text)
{
    size_t size = 0;
    if (!message->reading) {
        size = *text ? strlen(*text) + 1 : 0;
        PLAIN(message, size);
        text_add(&message->bytes, *text, size);
        return;
    }
    PLAIN(message, size);
    const char *bytes = take(message, size);
    *text = bytes && size && !bytes[size - 1] ? bytes : "";
}

static void value(struct message *message, struct value *data)
{
    size_t size = value_size(data);
    PLAIN(message, size);
    if (message->reading)
        *data = (struct value){size, (const uint8_t *)take(message, size)};
    else
        text_add(&message->bytes, data->data, size);
}

/* The items that are to be written, or room for those to be read. */
static void *list(struct message *message, void *items, size_t *count, size_t size)
{
    plain(message, count, sizeof *count);
    if (!message->reading)
        return items;
    void *room = must_have(calloc(*count + 1, size));
    *MUST_ADD(&message->lists) = room;
    return room;
}

static void unit(struct message *message, struct captured_unit *one)
{
    PLAIN(message, one->kind);
    value(message, &one->code);
    string(message, &one->options);
    string(message, &one->missing_include);
    LIST(message, &one->headers);
    FOR_EACH (header, &one->headers) {
        string(message, &header->name);
        value(message, &header->text);
    }
    LIST(message, &one->constants);
    FOR_EACH (constant, &one->constants) {
        PLAIN(message, constant->id);
        value(message, &constant->value);
    }
}

static void argument(struct message *message, struct captured_argument *one)
{
    PLAIN(message, one->kind);
    value(message, &one->value);
    PLAIN(message, one->sampler);
    PLAIN(message, one->region);
    PLAIN(message, one->offset);
    PLAIN(message, one->size);
    PLAIN(message, one->flags);
}

void message_job(struct message *message, struct job *job)
{
    struct captured_launch *launch = &job->launch;
    launch->device = &job->device;
    launch->program = &job->program;
    string(message, &job->changes);
    PLAIN(message, job->uses_double);
    string(message, &job->device.name);
    string(message, &job->device.platform);
    string(message, &job->device.driver_version);
    PLAIN(message, job->program.id);
    PLAIN(message, job->program.linked);
    string(message, &job->program.link_options);
    LIST(message, &job->program.units);
    FOR_EACH (each, &job->program.units)
        unit(message, each);
    string(message, &launch->kernel);
    PLAIN(message, launch->dimensions);
    PLAIN(message, launch->offset);
    PLAIN(message, launch->global);
    PLAIN(message, launch->local);
    PLAIN(message, launch->has_local);
    LIST(message, &launch->arguments);
    FOR_EACH (each, &launch->arguments)
        argument(message, each);
    LIST(message, &launch->regions);
    FOR_EACH (each, &launch->regions)
        PLAIN(message, *each);
}

void message_reply(struct message *message, struct reply *reply)
{
    PLAIN(message, reply->step);
    string(message, &reply->reason);
    string(message, &reply->device);
    string(message, &reply->platform);
}

void message_free(struct message *message)
{
    FOR_EACH (each, &message->lists)
        free(*each);
    VECTOR_FREE(&message->lists);
    text_free(&message->bytes);
    *message = (struct message){0};
}

uint64_t job_program_key(const struct job *job)
{
    uint64_t key = hash_string(hash_string(job->program.id, job->changes), job->device.name);
    return hash_string(hash_string(key, job->device.platform), job->device.driver_version);
}
