/* oclmux report */
#include <unistd.h>

#include "cli/report_json.h"
#include "cli/report_text.h"
#include "cli/stored.h"

static void take(void *consumer, const struct step *step)
{
    report_take(consumer, step);
}

int verb_report(const struct options *options)
{
    struct recording recording;
    struct report report = {.recording = &recording};
    stored_open(&recording, options, false);
    loop_run(&(struct loop){&recording, DETAIL_ALL, &report, take});
    report_settle(&report, &options->suppressions);
    struct sink sink = sink_open(NULL, STDOUT_FILENO);
    if (options->json)
        report_json(&report, &(struct json){.out = &sink.text});
    else
        report_text(&report, &sink.text, cli_colour(sink.fd));
    sink_close(&sink);
    report_free(&report);
    return stored_close(&recording);
}
