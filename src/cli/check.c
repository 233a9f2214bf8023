/* oclmux check */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check/check.h"
#include "check/races.h"
#include "cli/live.h"
#include "discover/discover.h"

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
    const char *log = path_join(live->recording.folder, "oclgrind");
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

static bool find_hangs(struct findings *findings, struct live *live, uint64_t patience)
{
    bool any = false;
    FOR_EACH (each, &live->recording.processes) {
        struct process *process = *each;
        uint64_t now = live->recording.horizon - process->who.start + process->who.start_wall;
        any |= !process->ended && !process->stopped &&
               check_hang(findings, process, now - patience, patience);
    }
    if (!any)
        return false;
    FOR_EACH (each, &live->recording.processes)
        if ((*each)->growing)
            kill((*each)->who.pid, SIGKILL);
    kill(live->child, SIGKILL);
    return true;
}

/* Being told to stop is no mistake of the program's. */
static bool was_interrupted(const struct live *live)
{
    int signal = live->over && WIFSIGNALED(live->status) ? WTERMSIG(live->status) : 0;
    return signal == SIGINT || signal == SIGTERM || signal == SIGHUP || signal == SIGPIPE;
}

static void judge_end(struct findings *findings, struct live *live, struct process *process)
{
    const char *how = live_death(live, process);
    bool meant = live->over && process->who.pid == live->child && !live->status;
    if (!meant && !process->stopped && !process->outlived && (how || !process->exited))
        check_death(findings, process, how, !was_interrupted(live));
}

static void watch(struct findings *findings, struct live *live, uint64_t patience, int races)
{
    TEXT(log);
    bool hung = false;
    while (live_round(live)) {
        for (const struct event *event; (event = live_next(live));) {
            struct process *process = event->process;
            if (event->kind == EVENT_END && !hung)
                judge_end(findings, live, process);
            check_event(findings, event);
            model_update(event);
            if (event->kind == EVENT_END)
                model_free(process);
        }
        if (races >= 0) {
            file_read_fd(races, 4 << 20, &log);
            races_read(findings, &log, live->over);
        }
        if (patience && !hung && !live->over)
            hung = find_hangs(findings, live, patience);
    }
}

int verb_check(const struct options *options)
{
    struct live live;
    struct findings findings = {0};
    struct sink sink = sink_open(options->output, STDERR_FILENO);
    live_prepare(&live, options->operands[0]);
    FD(races) = options->races ? prepare_races(&live) : -1;
    live_start(&live, options->operands);
    watch(&findings, &live, options->hang_ns, races);
    if (!was_interrupted(&live))
        findings.status =
            WIFSIGNALED(live.status) ? 128 + WTERMSIG(live.status) : WEXITSTATUS(live.status);
    findings_settle(&findings, &options->suppressions);
    if (options->json) {
        struct json json = {.out = &sink.text};
        json_open(&json, NULL, '{');
        findings_json(&findings, &json);
        json_uint(&json, "processes", live.recording.processes.count);
        json_close(&json, '}');
    } else if (live.recording.processes.count) {
        findings_print(&findings, &sink.text, cli_colour(sink.fd));
    }
    sink_close(&sink);
    findings_free(&findings);
    live_finish(&live, options->operands[0]);
    return findings.errors ? EXIT_FAILURE : live_pass_status(&live);
}
