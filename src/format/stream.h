/* Appending records. One thread at a time owns a stream, so there is no lock.
 *
 * The encoders are inline because, given a constant description, they fold to a few stores.
 */
#pragma once

#include <sys/types.h>

#include "format/encode.h"
#include "format/ticks.h"
#include "format/writer.h"

struct stream {
    struct chunk chunk;
    uint64_t ticks;     /* of the last record */
    uint64_t clock_due; /* when the ticks need tying to the clock again */
    uint64_t base[BASES];
    pid_t thread;    /* that writes now */
    pid_t announced; /* the last that this chunk has named */
};

/* Room for any record without its data, and the zero after it. */
enum { RECORD_ROOM = (2 * API_MAX_PARAMS + 6) * VARINT_ROOM };

/* Makes room, with the records that must come first. False if recording has stopped. */
bool stream_prepare(struct stream *stream, size_t need, uint64_t ticks);
void stream_fact(struct stream *stream, const struct fact *fact, uint64_t ticks);

/* After a record was begun and never finished: the next one starts a new chunk. */
static inline void stream_break(struct stream *stream)
{
    stream->chunk.room = 0;
}

ALWAYS_INLINE bool stream_is_ready(const struct stream *stream, size_t need, uint64_t ticks)
{
    return LIKELY(need <= stream->chunk.room && ticks < stream->clock_due);
}

/* Skips the tag's place and adds the time. */
ALWAYS_INLINE uint8_t *stream_begin(struct stream *stream, uint64_t ticks)
{
    uint64_t passed = ticks > stream->ticks ? ticks - stream->ticks : 0;
    stream->ticks += passed;
    return put_number(stream->chunk.at + 1, passed);
}

/* The tag makes the record visible, to a live reader and after any death. */
ALWAYS_INLINE void stream_commit(struct stream *stream, unsigned tag, uint8_t *end)
{
    uint8_t *start = stream->chunk.at;
    stream->chunk.room -= (size_t)(end - start);
    stream->chunk.at = end;
    __atomic_store_n(start, (uint8_t)tag, __ATOMIC_RELEASE);
}

ALWAYS_INLINE void measure_input(size_t *need, const struct call *call,
                                 const struct api_param *param, size_t i)
{
    if (format_has_data(param))
        *need += value_size(&call->arg[i]);
}

ALWAYS_INLINE void put_input(uint8_t **at, struct stream *stream, const struct call *call,
                             const struct api_param *param, size_t i)
{
    if (format_has_data(param))
        *at = put_data(*at, call->arg[i]);
    else if (param->shape == SHAPE_VALUE && format_is_relative(param->type))
        *at = put_relative(*at, &stream->base[param->type], call->arg[i].number);
    else
        *at = put_number(*at, call->arg[i].number);
}

ALWAYS_INLINE void stream_enter(struct stream *stream, const struct api_call *is,
                                const struct call *call)
{
    size_t need = RECORD_ROOM;
    CALL_EACH_PARAM(is, measure_input, &need, call);
    uint64_t ticks = ticks_now();
    if (!stream_is_ready(stream, need, ticks)) {
        if (!stream_prepare(stream, need, ticks))
            return;
        ticks = ticks_now(); /* That time is ours, not the call's. */
    }
    uint8_t *at = put_number(stream_begin(stream, ticks), call->id);
    at = put_relative(at, &stream->base[BASE_CALLER], call->caller);
    CALL_EACH_PARAM(is, put_input, &at, stream, call);
    stream_commit(stream, TAG_ENTER | (call->tag & (TAG_HIDDEN | TAG_QUIET)), at);
}

ALWAYS_INLINE void measure_output(size_t *need, const struct call *call,
                                  const struct api_param *param, size_t i)
{
    if (api_is_output(param))
        *need += value_size(&call->arg[i]);
}

ALWAYS_INLINE void put_output(uint8_t **at, const struct call *call, const struct api_param *param,
                              size_t i)
{
    if (format_has_output(param, call->status))
        *at = put_data(*at, call->arg[i]);
}

ALWAYS_INLINE void stream_leave(struct stream *stream, const struct api_call *is,
                                const struct call *call, uint64_t ticks)
{
    size_t need = RECORD_ROOM;
    CALL_EACH_PARAM(is, measure_output, &need, call);
    if (!stream_is_ready(stream, need, ticks) && !stream_prepare(stream, need, ticks))
        return;
    uint8_t *at = put_number(stream_begin(stream, ticks), call->id);
    at = put_signed(at, (uint64_t)(int64_t)call->status);
    if (format_has_result(is))
        at = put_relative(at, &stream->base[is->result_type], call->result);
    CALL_EACH_PARAM(is, put_output, &at, call);
    stream_commit(stream, TAG_LEAVE | (call->tag & TAG_INJECTED), at);
}
