#include "report/habits.h"

/* Below this, a call costs more than its bytes. */
enum { SMALL_TRANSFER = 16 << 10 };
/* No host gets through more bytes than this in a nanosecond. */
enum { HOST_SPEED = 64 };

static NEVER_INLINE uint32_t add_habit(struct habits *habits, const struct process *process,
                                       const struct call *call, struct habit habit)
{
    habit.site = site_of(process, call->caller);
    habit.call = call->is->name;
    const uint64_t parts[] = {habit.kind, habit.row, site_hash(&habit.site)};
    uint32_t at = must_index(&habits->index, hash_bytes(0, parts, sizeof parts), habits->all.count);
    if (at == habits->all.count)
        *MUST_ADD(&habits->all) = habit;
    return at;
}

static uint32_t habit_at(struct habits *habits, const struct process *process,
                         const struct call *call, enum habit_kind kind, uint32_t row)
{
    uint64_t key = ((call->caller ^ (uint64_t)row << 47) << 3 | kind) + 1;
    uint32_t at = map_get(&habits->recent.by_caller, key);
    if (UNLIKELY(at == MAP_NONE)) {
        at = add_habit(habits, process, call, (struct habit){kind, .row = row});
        must(map_put(&habits->recent.by_caller, key, at));
    }
    return at;
}

static struct habit *count(struct habits *habits, uint32_t at, uint64_t ns, uint64_t bytes)
{
    struct habit *habit = &habits->all.item[at];
    habit->count++;
    habit->ns += ns;
    habit->bytes += bytes;
    return habit;
}

/* Into another buffer, the same memory may carry new data, unless there was no time to make any. */
static struct host_copy *read_into(struct recent *recent, const struct open_call *write,
                                   const struct transfer *transfer)
{
    uint64_t pointer = call_number_at(&write->call, write->layout->ptr);
    for (size_t i = 0; pointer && i < SMALLER(recent->read_count, READS_KEPT); i++) {
        struct host_copy *read = &recent->reads[i];
        if (read->pointer == pointer && read->bytes == transfer->bytes &&
            (read->memory == transfer->memory ||
             write->call.start - read->ended < read->bytes / HOST_SPEED))
            return read;
    }
    return NULL;
}

static void note_read(struct recent *recent, struct host_copy read)
{
    size_t at = 0;
    while (at < SMALLER(recent->read_count, READS_KEPT) &&
           recent->reads[at].pointer != read.pointer)
        at++;
    recent
        ->reads[at < SMALLER(recent->read_count, READS_KEPT) ? at
                                                             : recent->read_count++ % READS_KEPT] =
        read;
}

void habits_take_transfer(struct habits *habits, const struct process *process,
                          const struct open_call *open, const struct transfer *transfer,
                          bool waited_for_kernel)
{
    const struct call *call = &open->call;
    struct recent *recent = &habits->recent;
    uint64_t ns = waited_for_kernel ? 0 : call->end - call->start;
    bool is_write = call->is->role == ROLE_WRITE;
    bool is_read = call->is->role == ROLE_READ;
    struct host_copy *read = is_write ? read_into(recent, open, transfer) : NULL;
    if (read) {
        uint32_t at = habit_at(habits, process, call, HABIT_ROUND_TRIP, transfer->row);
        count(habits, at, ns, transfer->bytes)->other_row = read->row;
        read->pointer = 0;
    } else if ((is_write || is_read) && recent->follows_transfer &&
               transfer->bytes <= SMALL_TRANSFER) {
        count(habits, habit_at(habits, process, call, HABIT_SMALL_TRANSFERS, 0), ns,
              transfer->bytes);
    } else if (transfer->is_blocking && (is_write || (is_read && recent->follows_blocking))) {
        count(habits, habit_at(habits, process, call, HABIT_BLOCKING_TRANSFERS, 0), ns,
              transfer->bytes);
    }
    if (is_read)
        note_read(recent,
                  (struct host_copy){call_number_at(call, open->layout->ptr), transfer->bytes,
                                     call->end, transfer->memory, transfer->row});
    recent->follows_transfer = true;
    recent->follows_blocking = transfer->is_blocking;
    recent->commands_since_wait = transfer->is_blocking ? 0 : recent->commands_since_wait + 1;
    recent->launches_since_wait = transfer->is_blocking ? 0 : recent->launches_since_wait;
    recent->lone_wait.habit = 0;
}

void habits_take_launch(struct habits *habits, uint32_t kernel)
{
    struct recent *recent = &habits->recent;
    if (recent->lone_wait.habit)
        count(habits, recent->lone_wait.habit - 1, recent->lone_wait.ns, 0);
    recent->lone_wait.habit = 0;
    recent->follows_transfer = false;
    recent->follows_blocking = false;
    recent->commands_since_wait++;
    recent->launches_since_wait++;
    recent->last_kernel = kernel;
}

void habits_take_wait(struct habits *habits, const struct process *process,
                      const struct open_call *open)
{
    struct recent *recent = &habits->recent;
    const struct call *call = &open->call;
    if (recent->commands_since_wait == 1 && recent->launches_since_wait == 1) {
        recent->lone_wait.habit =
            habit_at(habits, process, call, HABIT_WAIT_AFTER_LAUNCH, recent->last_kernel) + 1;
        recent->lone_wait.ns = call->end - call->start;
    }
    recent->commands_since_wait = 0;
    recent->launches_since_wait = 0;
}

void habits_take_build(struct habits *habits, struct model *model, const struct open_call *open)
{
    const struct call *call = &open->call;
    struct recent *recent = &habits->recent;
    const struct model_object *program = model_subject(model, call);
    int listed = api_param_index(call->is, PARAM(devices));
    if (!program || program->id.type != TYPE_PROGRAM || listed < 0 ||
        !object_fact(program, CL_PROGRAM_SOURCE, 0).data || call_number(call, PARAM(num_headers)))
        return;
    const struct value devices = value_size(&call->arg[listed])
                                     ? call->arg[listed]
                                     : object_fact(program->context, CL_CONTEXT_DEVICES, 0);
    uint64_t key =
        hash_bytes(program_identity(&program->program), devices.data, value_size(&devices));
    uint32_t first = must_index(&recent->builds, key, recent->first_builds.count);
    if (first == recent->first_builds.count)
        *MUST_ADD(&recent->first_builds) = site_of(model->process, call->caller);
    else
        count(habits, habit_at(habits, model->process, call, HABIT_REBUILD, 0),
              call->end - call->start, 0)
            ->other = recent->first_builds.item[first];
}

/* Events are meant to come and go, and programs are judged by their builds. */
static bool is_worth_keeping(unsigned type)
{
    return type == TYPE_MEM || type == TYPE_KERNEL || type == TYPE_QUEUE || type == TYPE_CONTEXT ||
           type == TYPE_SAMPLER;
}

void habits_take_creation(struct habits *habits, struct model *model, const struct open_call *open)
{
    const struct call *call = &open->call;
    unsigned type = call->is->role == ROLE_ALLOC ? TYPE_POINTER : call->is->result_type;
    const struct model_object *object = type == TYPE_POINTER || is_worth_keeping(type)
                                            ? model_find(model, type, call->result)
                                            : NULL;
    if (!object)
        return;
    uint32_t at = habit_at(habits, model->process, call, HABIT_OBJECTS_IN_LOOP, 0);
    uint64_t *released = MUST_AT(&habits->recent.released, at);
    *MUST_AT(&habits->recent.origins, object->id.index) =
        (struct origin){object->generation, at + 1};
    if (*released) {
        --*released;
        count(habits, at, call->end - call->start, 0);
    }
}

void habits_take_release(struct habits *habits, struct model *model, const struct open_call *open)
{
    const struct call *call = &open->call;
    struct recent *recent = &habits->recent;
    const struct model_object *object =
        call->is->role == ROLE_FREE
            ? model_find(model, TYPE_POINTER, call_number_at(call, open->layout->ptr))
            : model_subject(model, call);
    if (!object || object->life.references > 0 || object->id.index >= recent->origins.count)
        return;
    struct origin *origin = &recent->origins.item[object->id.index];
    if (!origin->habit || origin->generation != object->generation)
        return;
    struct habit *habit = &habits->all.item[origin->habit - 1];
    recent->released.item[origin->habit - 1]++;
    habit->ns += habit->count ? call->end - call->start : 0;
    origin->habit = 0;
}

void habits_end_process(struct habits *habits)
{
    struct recent *recent = &habits->recent;
    map_free(&recent->by_caller);
    map_free(&recent->builds);
    VECTOR_FREE(&recent->first_builds);
    VECTOR_FREE(&recent->origins);
    VECTOR_FREE(&recent->released);
    *recent = (struct recent){0};
}

void habits_free(struct habits *habits)
{
    VECTOR_FREE(&habits->all);
    map_free(&habits->index);
}
