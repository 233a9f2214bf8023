/* oclmux export */
#include <unistd.h>

#include "base/file.h"
#include "cli/stored.h"
#include "report/timeline.h"

struct exporting {
    struct sink sink;
    struct timeline timeline;
};

static void take(void *consumer, const struct step *step)
{
    struct exporting *exporting = consumer;
    timeline_take(&exporting->timeline, step);
    sink_drain(&exporting->sink);
}

int verb_export(const struct options *options)
{
    struct recording recording;
    if (path_ends_with(options->output, FORMAT_SUFFIX))
        cli_fail(EXIT_USAGE, "-o %s would overwrite a recording; name a .json file",
                 options->output);
    stored_open(&recording, options->operands[0], options, false);
    struct exporting exporting = {.sink = sink_open(options->output, STDOUT_FILENO)};
    exporting.timeline = (struct timeline){.recording = &recording, .out = &exporting.sink.text};
    timeline_begin(&exporting.timeline);
    loop_run(&(struct loop){&recording, DETAIL_SPANS, &exporting, take, .names_scalars = true});
    timeline_end(&exporting.timeline);
    sink_close(&exporting.sink);
    return stored_close(&recording);
}
