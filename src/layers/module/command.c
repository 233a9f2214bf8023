#include "layers/module/command.h"

/* Where a call has these; -1 if it has none. A list's length comes just before it. */
static struct {
    int queue, blocking, wait, event;
} places[API_CALLS];

void command_start(void)
{
    for (enum api_id id = 0; id < API_CALLS; id++) {
        const struct api_call *is = &api_calls[id];
        places[id].queue = api_param_index(is, PARAM(queue));
        places[id].blocking = api_param_index(is, PARAM(blocking));
        places[id].wait =
            LARGER(api_param_index(is, PARAM(wait)), api_param_index(is, PARAM(events)));
        places[id].event = api_param_index(is, PARAM(event));
    }
}

bool command_is(enum api_id id)
{
    return api_calls[id].count && api_has_role(&api_calls[id], COMMAND_ROLES) &&
           (places[id].queue >= 0 || places[id].wait >= 0);
}

bool command_is_unknown(const struct fact *fact)
{
    static const char sign[] = "clEnqueue";
    return fact->key == FACT_UNTRACED && value_size(&fact->value) >= strlen(sign) &&
           memcmp(fact->value.data, sign, strlen(sign)) == 0;
}

uint64_t command_word(enum api_id id, const uint64_t *word, struct api_name name)
{
    int at = api_param_index(&api_calls[id], name);
    return at < 0 ? 0 : word[at];
}

cl_command_queue command_queue(enum api_id id, const uint64_t *word)
{
    return places[id].queue < 0 ? NULL : generic_pointer(word[places[id].queue]);
}

struct wait_list command_waits(enum api_id id, const uint64_t *word)
{
    int at = places[id].wait;
    if (at < 0 || !word[at])
        return (struct wait_list){0};
    return (struct wait_list){(cl_uint)word[at - 1], generic_pointer(word[at])};
}

cl_event *command_event_place(enum api_id id, const uint64_t *word)
{
    return places[id].event < 0 ? NULL : generic_pointer(word[places[id].event]);
}

void command_set_waits(enum api_id id, uint64_t *word, struct wait_list list)
{
    int at = places[id].wait;
    if (at < 0 || id == API_clEnqueueWaitForEvents || !word[at] != !word[at - 1])
        return;
    word[at - 1] = list.count;
    word[at] = (uintptr_t)list.events;
}

struct sent command_send(const union layer_table *next, enum api_id id, uint64_t *word,
                         bool wants_event)
{
    const struct api_call *is = &api_calls[id];
    struct sent sent = {.id = id, .errcode = generic_errcode(is, word)};
    sent.was_blocking = places[id].blocking >= 0 && word[places[id].blocking];
    if (sent.was_blocking)
        word[places[id].blocking] = CL_FALSE;
    wants_event |= sent.was_blocking;
    const cl_event *theirs = command_event_place(id, word);
    cl_event own = NULL;
    if (wants_event && !theirs && places[id].event >= 0 && id != API_clEnqueueMarker)
        word[places[id].event] = (uintptr_t)&own;
    sent.result = generic_call(next, id, word);
    KEEP_ERRNO;
    sent.status = generic_status(is, word, sent.result);
    if (is->result == RESULT_ERRCODE && !sent.result && sent.status == CL_SUCCESS)
        sent.status = CL_MAP_FAILURE;
    if (sent.status != CL_SUCCESS || !wants_event)
        return sent;
    sent.event = theirs && host.driver->clRetainEvent(*theirs) == CL_SUCCESS ? *theirs : own;
    return sent;
}

uint64_t command_conclude(const union layer_table *next, struct sent sent)
{
    if (!sent.event)
        return sent.result;
    KEEP_ERRNO;
    cl_int status = sent.was_blocking ? next->clWaitForEvents(1, &sent.event) : CL_SUCCESS;
    host.driver->clReleaseEvent(sent.event);
    if (status == CL_SUCCESS)
        return sent.result;
    api_fail(sent.errcode, status);
    return api_calls[sent.id].result == RESULT_STATUS ? (uint32_t)status : 0;
}
