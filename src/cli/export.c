/* oclmux export */
#include <unistd.h>

#include "base/file.h"
#include "cli/stored.h"
#include "report/timeline.h"

int verb_export(const struct options *options)
{
    struct recording recording;
    if (path_ends_with(options->output, FORMAT_SUFFIX))
        cli_fail(EXIT_USAGE, "-o %s would overwrite a recording; name a .json file",
                 options->output);
    stored_open(&recording, options, false);
    struct sink sink = sink_open(options->output, STDOUT_FILENO);
    struct timeline timeline = {.out = &sink.text, .origin = recording.start};
    timeline_begin(&timeline, recording_clocks(&recording));
    for (const struct event *event; (event = recording_next(&recording)); sink_drain(&sink)) {
        timeline_event(&timeline, event, event->process->who.sample ? model_update(event) : NULL);
        if (event->kind == EVENT_END)
            model_free(event->process);
    }
    timeline_end(&timeline);
    sink_close(&sink);
    return stored_close(&recording);
}
