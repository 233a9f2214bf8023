/* oclmux check */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check/check.h"
#include "check/output.h"
#include "check/races.h"
#include "cli/hangs.h"
#include "cli/sampling.h"
#include "discover/discover.h"

struct checking {
    struct live live;
    struct loop loop;
    struct check check;
    struct hangs hangs;
    struct sampling sampling;
    int races; /* Oclgrind's log, or -1 */
    struct text race_log;
};

/* Oclgrind truncates its log for each context, so it gets a pipe. */
static int prepare_races(const struct live *live)
{
    static struct candidates found;
    const char *library = NULL;
    setting_offer(SETTING_DRIVERS, "oclgrind", "--races", STRENGTH_FLAG);
    settings[SETTING_OCL_ICD_VENDORS].text = settings[SETTING_OPENCL_VENDOR_PATH].text = NULL;
    discover(&found);
    for (size_t i = 0; i < found.count && !library; i++)
        if (found.item[i]->verdict == VERDICT_PENDING)
            library = found.item[i]->path;
    if (!library)
        cli_fail(
            EXIT_FAILURE,
            "--races needs Oclgrind's driver, liboclgrind-rt-icd.so: install the package oclgrind, "
            "or build it "
            "from https://github.com/jrprice/Oclgrind and name the library in OCL_VENDOR_PATH");
    const char *log = path_join(live->scratch, "oclgrind");
    int fd = mkfifo(log, 0600) == 0 ? open(log, O_RDWR | O_NONBLOCK | O_CLOEXEC) : -1;
    if (fd < 0)
        cli_fail(EXIT_FAILURE, "cannot make %s: %s", log, strerror(errno));
    fcntl(fd, F_SETPIPE_SZ, 1 << 20);
    const char *const variables[][2] = {
        {"OCL_VENDOR_PATH", library}, {"OCL_DRIVERS", "oclgrind"},
        {"OCL_DEVICES", "all"},       {"OCLGRIND_LOG", log},
        {"OCLGRIND_DATA_RACES", "1"}, {"OCLGRIND_MAX_ERRORS", "100000"},
    };
    for (size_t i = 0; i < LENGTH(variables); i++)
        setenv(variables[i][0], variables[i][1], 1);
    return fd;
}

/* Being told to stop is no mistake of the program's. */
static bool was_interrupted(const struct live *live)
{
    int signal = live->over && WIFSIGNALED(live->status) ? WTERMSIG(live->status) : 0;
    return signal == SIGINT || signal == SIGTERM || signal == SIGHUP || signal == SIGPIPE;
}

static void judge_end(struct check *check, const struct live *live, const struct process *process)
{
    const char *how = live_death(live, process);
    bool meant = live->over && live_is_program(live, process) && !live->status;
    if (!meant && !process->stopped && !process->outlived && (how || !process->exited))
        check_death(check, process, how, !was_interrupted(live));
}

static void take(void *consumer, const struct step *step)
{
    struct checking *checking = consumer;
    if (step->event->kind == EVENT_END && !checking->hangs.found)
        judge_end(&checking->check, &checking->live, step->event->process);
    if (step->event->kind == EVENT_LEAVE && step->event->open->call.is->role == ROLE_LAUNCH)
        checking->sampling.launches += !call_failed(&step->event->open->call);
    check_take(&checking->check, step);
}

/* The worker calls back without a word of whom it serves. */
static struct checking checking_now;

static void watch(struct checking *checking)
{
    if (checking->races >= 0) {
        file_read_fd(checking->races, 4 << 20, &checking->race_log);
        races_read(&checking->check.findings, &checking->race_log, checking->live.over);
    }
    hangs_look(&checking->hangs, &checking->check, &checking->live);
}

static void keep_up(void)
{
    struct checking *checking = &checking_now;
    if (checking->live.over) {
        live_obey_signals();
        return;
    }
    live_refresh(&checking->live);
    loop_drain(&checking->loop);
    watch(checking);
}

static bool await(void *consumer)
{
    struct checking *checking = consumer;
    watch(checking);
    sampling_work(&checking->sampling);
    return live_round(&checking->live);
}

static void conclude(struct checking *checking, const struct options *options)
{
    const struct live *live = &checking->live;
    struct findings *findings = &checking->check.findings;
    if (!was_interrupted(live))
        findings->status =
            WIFSIGNALED(live->status) ? 128 + WTERMSIG(live->status) : WEXITSTATUS(live->status);
    sampling_finish(&checking->sampling, checking->hangs.found || was_interrupted(live));
    check_account_for_unseen(&checking->check, &live->recording,
                             live_no_call_text(live, options->operands[0]));
    findings_settle(findings, &options->suppressions);
}

static void write_json(const struct checking *checking, struct text *out)
{
    struct json json = {.out = out};
    json_open(&json, NULL, '{');
    findings_json(&checking->check.findings, &json);
    sampling_json(&checking->sampling, &json);
    json_uint(&json, "processes", checking->live.recording.processes.count);
    json_bool(&json, "complete", !checking->check.findings.incomplete);
    json_close(&json, '}');
}

static void write_text(const struct checking *checking, struct sink *sink)
{
    findings_print(&checking->check.findings, &sink->text, cli_colour(sink->fd));
    sampling_print(&checking->sampling, &sink->text);
    findings_print_count(&checking->check.findings, &sink->text);
}

int verb_check(const struct options *options)
{
    struct checking *checking = &checking_now;
    checking->hangs.patience = options->hang_ns;
    struct live *live = &checking->live;
    struct sink sink = sink_open(options->output, STDERR_FILENO);
    setenv(ENV_SCRIPTS, "1", 1);
    live_prepare(live, options->operands[0]);
    if (!options->calls_only && !options->races)
        sampling_prepare(&checking->sampling, live, &checking->check, options, keep_up);
    FD(races) = options->races ? prepare_races(live) : -1;
    checking->races = races;
    check_expect_faults(&checking->check, settings[SETTING_INJECT].text);
    live_start(live, options->operands);
    checking->loop = (struct loop){&live->recording, DETAIL_ALL, checking, take, await};
    loop_run(&checking->loop);
    conclude(checking, options);
    if (options->json)
        write_json(checking, &sink.text);
    else
        write_text(checking, &sink);
    sink_close(&sink);
    /* A program that failed before its first call keeps its own status, such as 127. */
    bool failed =
        checking->check.findings.errors && (live->recording.processes.count || !live->status);
    check_free(&checking->check);
    text_free(&checking->race_log);
    live_finish(live);
    return failed ? EXIT_FAILURE : live_pass_status(live);
}
