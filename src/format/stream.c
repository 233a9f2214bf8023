#include "format/stream.h"

/* The counter drifts against the clock, whose rate NTP adjusts. */
#define CLOCK_INTERVAL (10 * MILLISECOND)
enum { PREAMBLE_ROOM = 8 * VARINT_ROOM };

static void put_preamble(struct stream *stream, uint64_t ticks)
{
    if (stream->announced != stream->thread) {
        stream->announced = stream->thread;
        stream_commit(stream, TAG_THREAD,
                      put_number(stream->chunk.at + 1, (uint64_t)stream->thread));
    }
    uint64_t rate;
    stream->ticks = LARGER(ticks, stream->ticks);
    uint64_t ns = ticks_to_ns(stream->ticks, &rate);
    stream->clock_due = stream->ticks + (CLOCK_INTERVAL << 32) / LARGER(rate, 1);
    uint8_t *at = put_number(stream->chunk.at + 1, stream->ticks);
    stream_commit(stream, TAG_CLOCK, put_number(put_number(at, ns), rate));
}

bool stream_prepare(struct stream *stream, size_t need, uint64_t ticks)
{
    KEEP_ERRNO;
    need += PREAMBLE_ROOM;
    bool ready = need <= stream->chunk.room;
    if (!ready && (ready = writer_next_chunk(&stream->chunk, need))) {
        memset(stream->base, 0, sizeof stream->base);
        stream->announced = 0;
    }
    if (ready)
        put_preamble(stream, ticks);
    return ready;
}

void stream_fact(struct stream *stream, const struct fact *fact, uint64_t ticks)
{
    size_t need = RECORD_ROOM + value_size(&fact->value);
    if (!stream_is_ready(stream, need, ticks) && !stream_prepare(stream, need, ticks))
        return;
    uint8_t *at = put_number(stream_begin(stream, ticks), fact->key);
    at = put_number(put_number(at, fact->subject), fact->aux);
    stream_commit(stream, TAG_FACT, put_data(at, fact->value));
}
