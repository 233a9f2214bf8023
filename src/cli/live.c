#include "cli/live.h"

#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/process.h"
#include "cli/child.h"
#include "cli/folders.h"
#include "cli/launch.h"
#include "cli/signals.h"
#include "config/environment.h"
#include "config/settings.h"

/* The folder of an oclmux command further out is no wish of the user's. */
static bool keeps_recording(void)
{
    const struct setting_value *record = &settings[SETTING_RECORD];
    return record->text && (record->strength == STRENGTH_FLAG || !env_get(ENV_LIVE));
}

void live_prepare(struct live *live, const char *program)
{
    launch_prepare(program);
    *live = (struct live){.scratch = folders_make_scratch(), .recording.merged = true};
    struct recording *recording = &live->recording;
    if (keeps_recording()) {
        recording->folder = path_absolute(settings[SETTING_RECORD].text);
        recording->live_run = folders_record_to(settings[SETTING_RECORD].text);
        recording->readership = READ_AND_KEPT;
        setenv(ENV_LIVE, ENV_LIVE_KEPT, 1);
    } else {
        recording->folder = live->scratch;
        recording->readership = READ_AND_DROPPED;
        setenv("OCL_RECORD", live->scratch, 1);
        setenv(ENV_LIVE, "1", 1);
    }
    if (settings[SETTING_RECORD_CALLS].strength != STRENGTH_FLAG)
        setenv("OCL_RECORD_CALLS", "all", 1);
    recording_open(recording);
}

void live_start(struct live *live, char **command)
{
    live->child = child_start(command, live->scratch);
}

static bool has_ended(struct live *live)
{
    live->over = live->over || waitpid(live->child, &live->status, WNOHANG) != 0;
    return live->over;
}

void live_refresh(struct live *live)
{
    if (has_ended(live))
        signals_stop();
    recording_refresh(&live->recording, live->over);
}

bool live_round(struct live *live)
{
    if (live->over)
        return false;
    /* Reading right behind the writer would fight it for the same cache lines. */
    uint64_t events = live->recording.events - live->events_before;
    live->pause = events > 10000 ? 0 : SMALLER(live->pause + MILLISECOND, 10 * MILLISECOND);
    live->events_before = live->recording.events;
    if (!has_ended(live) && live->pause)
        sleep_ns(live->pause);
    live_refresh(live);
    return true;
}

const char *live_death(const struct live *live, const struct process *process)
{
    bool killed = live->over && WIFSIGNALED(live->status) && live_is_program(live, process);
    return killed ? keep_format("was killed by %s", signal_name(WTERMSIG(live->status))) : NULL;
}

const char *live_no_call_text(const struct live *live, const char *program)
{
    return child_no_call_text(program, live->status);
}

void live_say_unseen(const struct live *live, const char *program)
{
    const struct strings *notes = &live->recording.notes;
    for (size_t i = 0; i < notes->count; i++)
        cli_say("%s", notes->item[i]);
    if (!live->recording.processes.count && !notes->count &&
        child_has_started(program, live->status))
        cli_say("%s", live_no_call_text(live, program));
}

void live_finish(struct live *live)
{
    recording_close(&live->recording);
    folders_remove_scratch();
}

void live_obey_signals(void)
{
    if (!signals_late())
        return;
    folders_remove_scratch();
    _exit(child_end_by(signals_late()));
}

int live_pass_status(const struct live *live)
{
    return child_pass_status(live->status);
}
