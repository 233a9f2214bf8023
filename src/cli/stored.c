#include "cli/stored.h"

enum { NOTES_SHOWN = 10 };

static void say_notes(const struct recording *recording)
{
    for (size_t i = 0; i < SMALLER(recording->notes.count, NOTES_SHOWN); i++)
        cli_say("%s", recording->notes.item[i]);
    if (recording->notes.count > NOTES_SHOWN)
        cli_say("and %zu more files like these", recording->notes.count - NOTES_SHOWN);
}

void stored_open(struct recording *recording, const char *folder, const struct options *options,
                 bool merged)
{
    *recording = (struct recording){
        .folder = folder,
        .merged = merged,
        .only_run = (unsigned)options->run,
        .one_rank = options->one_rank,
        .rank = (int)options->rank,
    };
    const char *wrong = recording_open(recording);
    if (wrong) {
        say_notes(recording);
        cli_fail(EXIT_FAILURE, "%s: %s", recording->folder, wrong);
    }
    if (recording->runs > 1 && !options->run)
        cli_say("%s holds %u runs, and all are read; --run %u picks the latest", recording->folder,
                recording->runs, recording->runs);
}

int stored_close(struct recording *recording)
{
    say_notes(recording);
    recording_close(recording);
    return recording->notes.count ? EXIT_FAILURE : EXIT_SUCCESS;
}
