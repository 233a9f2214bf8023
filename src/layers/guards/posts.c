#include "layers/guards/posts.h"

#include "layers/guards/looks.h"
#include "layers/module/patience.h"

#define CREDIT_LIMIT ((int64_t)(25 * MILLISECOND))
#define CLOSING_PATIENCE (50 * MILLISECOND)
enum { SHARE_OF_TIME = 16, REASONS_LIMIT = 16 };

struct post {
    struct post *next;
    uint64_t number; /* which no other has had */
    struct lookout lookout;
    VECTOR(struct sighting) owed;
    struct suspects launches; /* since the last look */
    uint64_t launch_count;    /* of those */
    bool is_pressing;         /* it owes the first look at some guards */
    unsigned launching;       /* calls that are in the driver */
    struct look *prepared;    /* to be sent behind them */
    struct look *oldest, *newest;
    bool is_closed; /* it holds a reference to its queue, until its looks have ended */
    bool has_failed;
};

static struct post *posts;
static uint64_t numbers_given;
static bool has_cancellations;

void posts_tell_unguarded(const char *what)
{
    static const char *told[REASONS_LIMIT];
    size_t at = 0;
    while (at < REASONS_LIMIT && told[at] && told[at] != what)
        at++;
    if (at == REASONS_LIMIT || told[at])
        return;
    told[at] = what;
    host.tell(
        &(struct fact){.key = FACT_UNGUARDED, .value = {strlen(what), (const uint8_t *)what}});
}

struct post *posts_find(cl_command_queue queue)
{
    struct post *post = posts;
    while (post && (post->lookout.queue != queue || post->is_closed))
        post = post->next;
    return post;
}

struct post *posts_open(const struct queue *queue)
{
    struct post *post = posts_find(queue->handle);
    if (post || !(post = malloc(sizeof *post)))
        return post;
    *post = (struct post){posts, ++numbers_given, {queue->handle, queue->context}};
    lookout_open(&post->lookout);
    posts = post;
    return post;
}

static bool is_being_armed(const struct guarded *guarded)
{
    const struct post *post = posts;
    while (post && post->number != guarded->armed_by)
        post = post->next;
    return post;
}

static void arm(struct post *post, struct guarded *guarded)
{
    if (guarded->is_armed || is_being_armed(guarded) || !lookout_arm(&post->lookout, guarded))
        return;
    guarded->armed_by = post->number;
    post->is_pressing = true;
}

static struct sighting *owed_for(const struct post *post, const struct guarded *guarded)
{
    FOR_EACH (sighting, &post->owed)
        if (sighting->guarded == guarded)
            return sighting;
    return NULL;
}

void post_note_argument(struct post *post, struct guarded *guarded, const struct suspect *launch)
{
    /* The driver will refuse memory of another context. */
    if (guarded->context != post->lookout.context)
        return;
    struct sighting *sighting = owed_for(post, guarded);
    arm(post, guarded);
    if (guarded->sightings && guarded->last_post != post->number)
        guarded->is_contended = true;
    guarded->last_post = post->number;
    if (!sighting) {
        sighting = post->owed.count < SIGHTINGS_LIMIT ? VECTOR_ADD(&post->owed) : NULL;
        if (!sighting) {
            posts_tell_unguarded("more than 128 buffers between two looks");
            return;
        }
        *sighting = (struct sighting){guarded};
        guarded_retain(guarded);
        guarded->sightings++;
    }
    suspects_add(&sighting->suspects, launch);
    sighting->suspects.is_incomplete |= guarded->is_contended || post->lookout.is_out_of_order;
}

static bool pay(uint64_t cost, enum urgency urgency)
{
    static int64_t credit = CREDIT_LIMIT;
    static uint64_t counted_until;
    uint64_t now = now_ns();
    credit = SMALLER(credit + (int64_t)((now - counted_until) / SHARE_OF_TIME), CREDIT_LIMIT);
    counted_until = now;
    if (credit < (int64_t)cost && urgency == IF_AFFORDABLE)
        return false;
    credit = LARGER(credit - (int64_t)cost, 0);
    return true;
}

static void end_sighting(const struct sighting *sighting)
{
    sighting->guarded->sightings--;
    guarded_release(sighting->guarded);
}

/* Guards that another queue is still arming stay owed. */
static struct look *take_owed(struct post *post)
{
    struct look *look = malloc(sizeof *look + post->owed.count * sizeof *look->sighting);
    if (!look)
        return NULL;
    *look = (struct look){.queue = post->lookout.queue, .number = ++numbers_given};
    size_t kept = 0;
    FOR_EACH (sighting, &post->owed)
        if (sighting->guarded->is_armed || sighting->guarded->armed_by == post->number)
            look->sighting[look->count++] = *sighting;
        else
            post->owed.item[kept++] = *sighting;
    post->owed.count = kept;
    return look;
}

static void prepare_look(struct post *post, enum urgency urgency)
{
    struct lookout *lookout = &post->lookout;
    if ((!post->owed.count && !post->launches.count) || post->has_failed ||
        patience_holds(lookout->queue, (struct wait_list){0}) ||
        !lookout_make_room(lookout, post->owed.count) ||
        !pay(lookout_cost(lookout, post->owed.count), urgency))
        return;
    struct look *look = take_owed(post);
    if (!look || !lookout_make_room(lookout, look->count)) {
        free(look);
        return;
    }
    TEXT_ON_STACK(data, 256);
    if (post->launches.count && !lookout->is_out_of_order)
        suspects_tell(&post->launches,
                      (struct fact){(uintptr_t)look->queue, FACT_LOOK, look->number}, &data);
    post->launches = (struct suspects){0};
    post->launch_count = 0;
    post->is_pressing = false;
    post->prepared = look;
}

static void send_prepared(struct post *post)
{
    struct look *look = post->prepared;
    if (!look)
        return;
    if (!lookout_send(&post->lookout, look))
        look->event = NULL;
    *(post->oldest ? &post->newest->later : &post->oldest) = look;
    post->newest = look;
    post->prepared = NULL;
}

static void send_look(struct post *post, enum urgency urgency)
{
    if (post->launching)
        return;
    prepare_look(post, urgency);
    send_prepared(post);
}

/* The look is told of first, as the launch may end the process before its call returns. */
void post_begin_launch(struct post *post, const struct suspect *launch, bool is_held)
{
    suspects_add(&post->launches, launch);
    post->is_pressing |= post->owed.count >= SIGHTINGS_LIMIT / 2;
    post->launch_count++;
    if (!post->launching++ && !is_held && post->launch_count >= lookout_stride(&post->lookout))
        prepare_look(post, post->is_pressing ? AT_ANY_COST : IF_AFFORDABLE);
}

void post_end_launch(struct post *post)
{
    if (!--post->launching)
        send_prepared(post);
}

void posts_look(struct post *only, enum urgency urgency)
{
    for (struct post *post = only ? only : posts; post; post = only ? NULL : post->next)
        send_look(post, urgency);
}

/* A look that was refused says nothing of the launches before it, unless the queue is dead. */
static void take_failure(struct post *post, const struct look *look)
{
    bool is_fault =
        !has_cancellations && (look->event || host.driver->clFlush(look->queue) != CL_SUCCESS);
    if (!post->has_failed)
        host.tell(&(struct fact){(uintptr_t)look->queue,
                                 is_fault ? FACT_LOOK_FAILED : FACT_LOOK_ENDED, look->number});
    post->has_failed |= is_fault;
    if (!is_fault)
        posts_tell_unguarded("launches behind which the driver refused or cancelled a look");
}

static void collect(struct post *post)
{
    for (struct look *look; (look = post->oldest);) {
        cl_int status = look->event ? patience_status(look->event) : CL_INVALID_EVENT;
        if (!api_has_ended(status))
            return;
        bool has_seen = status == CL_COMPLETE || lookout_has_seen(&post->lookout, look);
        lookout_conclude(&post->lookout, look, has_seen);
        if (!has_seen)
            take_failure(post, look);
        for (size_t i = 0; i < look->count; i++) {
            if (has_seen)
                look->sighting[i].guarded->is_armed = true;
            end_sighting(&look->sighting[i]);
        }
        if (look->event)
            host.driver->clReleaseEvent(look->event);
        post->oldest = look->later;
        free(look);
    }
}

static void drop_owed(struct post *post)
{
    if (post->owed.count && !post->has_failed)
        posts_tell_unguarded("the last launches of a queue that could not be waited for");
    FOR_EACH (sighting, &post->owed)
        end_sighting(sighting);
    VECTOR_FREE(&post->owed);
    post->launches = (struct suspects){0};
}

void posts_collect(void)
{
    for (struct post **link = &posts, *post; (post = *link);) {
        collect(post);
        if (!post->is_closed || post->oldest || post->launching) {
            link = &post->next;
            continue;
        }
        *link = post->next;
        lookout_close(&post->lookout);
        host.driver->clReleaseCommandQueue(post->lookout.queue);
        free(post);
    }
}

static bool is_settled(const struct guarded *only)
{
    if (only)
        return !only->sightings;
    for (const struct post *post = posts; post; post = post->next)
        if (post->oldest || (post->owed.count && !post->has_failed))
            return false;
    return true;
}

/* Sleeps a little, unless the time is up or this may be the thread that runs commands. */
static bool may_pause(uint64_t began, uint64_t patience)
{
    uint64_t waited = now_ns() - began;
    if (waited >= patience || patience_in_callback())
        return false;
    sleep_ns(SMALLER(waited / 4, MILLISECOND));
    return true;
}

/* Returns whether any look is on its way. */
static bool press(const struct guarded *only)
{
    bool is_looking = false;
    for (struct post *post = posts; post; post = post->next) {
        if (!only || owed_for(post, only))
            send_look(post, AT_ANY_COST);
        if (post->oldest)
            host.driver->clFlush(post->lookout.queue);
        is_looking |= post->oldest != NULL;
    }
    return is_looking;
}

bool posts_settle(const struct guarded *only, uint64_t patience)
{
    uint64_t began = now_ns();
    posts_collect();
    while (!is_settled(only) && press(only) && may_pause(began, patience))
        posts_collect();
    if (!only && !is_settled(NULL))
        posts_tell_unguarded("launches that had not ended when the program did");
    return is_settled(only);
}

void post_close(struct post *post)
{
    uint64_t began = now_ns();
    host.driver->clRetainCommandQueue(post->lookout.queue);
    collect(post);
    send_look(post, AT_ANY_COST);
    host.driver->clFlush(post->lookout.queue);
    while (post->oldest && may_pause(began, CLOSING_PATIENCE))
        collect(post);
    drop_owed(post);
    post->is_closed = true;
    posts_collect();
}

/* With new numbers, all guards that are not known to be armed will be armed again. */
void posts_note_cancellation(void)
{
    has_cancellations = true;
    for (struct post *post = posts; post; post = post->next)
        post->number = ++numbers_given;
}

void posts_forget(void)
{
    posts = NULL;
}
