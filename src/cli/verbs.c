#include "cli/verbs.h"

#define BIT(id) (UINT64_C(1) << SETTING_##id)
#define LOADING \
    (BIT(VENDOR_PATH) | BIT(DRIVERS) | BIT(DEVICES) | BIT(BIND) | BIT(HIDE_EMPTY) | BIT(PROBE) | \
     BIT(PROBE_TIMEOUT) | BIT(LOG))
#define RUNNING \
    (LOADING | BIT(SOURCES) | BIT(BUILD_OPTIONS) | BIT(SERIAL) | BIT(FILL) | BIT(INJECT))
#define CAPTURING (BIT(CAPTURE) | BIT(CAPTURE_LIMIT))
_Static_assert(SETTINGS <= 64, "settings make a set");

const struct verb verbs[] = {
    {"list", verb_list, TAKES_NOTHING, "J", "", LOADING, "[--json]",
     "platforms and devices, and where each driver came from", "--devices gpu"},
    {"doctor", verb_doctor, TAKES_PROGRAM, "J", "", LOADING | BIT(INJECT), "[--json] [PROGRAM]",
     "what became of each driver, and what to do about it", "python3"},
    {"run", verb_run, TAKES_COMMAND, "", "", UINT64_MAX, "-- CMD", "run CMD with this loader",
     "--drivers nvidia -- ./program"},
    {"trace", verb_trace, TAKES_COMMAND, "ekBoFSD", "", RUNNING | BIT(RECORD) | BIT(DEVICE_TIME),
     "[-e CALLS] [-o FILE] -- CMD", "print CMD's calls as it runs",
     "-e kernel,errors -- ./program"},
    {"record", verb_record, TAKES_COMMAND, "eoS", "o", RUNNING | BIT(DEVICE_TIME) | CAPTURING,
     "-o DIR [--device-time[=N]] [--capture[=LIST]] -- CMD", "record CMD's calls",
     "-o run --device-time -- ./program"},
    {"show", verb_show, TAKES_FOLDER, "ekBFSDRKPo", "", 0, "[-e CALLS] [-k KERNEL] DIR",
     "print a recording", "--object mem#3 run"},
    {"report", verb_report, TAKES_FOLDERS, "JLNXYRKUo", "", 0, "[--json] DIR [DIR]",
     "where the time went and what to do; for two, what changed", "--range frame before after"},
    {"export", verb_export, TAKES_FOLDER, "oRK", "o", 0, "-o FILE.json DIR",
     "a timeline for Perfetto and chrome://tracing", "-o run.json run"},
    {"check", verb_check, TAKES_COMMAND, "JoHACU", "", RUNNING | BIT(RECORD) | CAPTURING,
     "[--hang SECONDS] [--races] -- CMD", "run CMD and explain its OpenCL mistakes",
     "--hang 10 -- python3 script.py"},
    {"compare", verb_compare, TAKES_EITHER, "GOTkJoHKP", "G",
     RUNNING | BIT(RECORD) | BIT(CAPTURE_LIMIT), "--against WHAT [-k LIST] (-- CMD | DIR)",
     "run launches again on another device, and explain those that differ",
     "--against pocl -- ./program"},
    {"extract", verb_extract, TAKES_FOLDER, "koTKP", "ko", 0, "-k LAUNCH -o FOLDER DIR",
     "write one captured launch as a C program of its own", "-k blur:17 -o bug run"},
    {NULL},
};

static const struct flag flags[] = {
    {'e', NULL, "calls", "CALLS", "only these: errors, groups such as kernel, or globs; ! removes"},
    {'o', "record", "output", "DIR", "the folder to record to; %r rank, %h host, %p process"},
    {'o', "extract", "output", "FOLDER",
     "a new folder for the program; %r rank, %h host, %p process"},
    {'o', NULL, "output", "FILE", "where to write; - for stdout, %r rank, %h host, %p process"},
    {'k', "show trace", "kernel", "NAMES", "only the calls about these kernels, with globs"},
    {'k', "extract", "launches", "LAUNCH", "the launch, as KERNEL:N"},
    {'k', NULL, "launches", "LIST",
     "only these: KERNEL, KERNEL:N, KERNEL:N-M or KERNEL:N+, with globs"},
    {'B', NULL, "object", "NAME", "only the calls about this one, such as mem#3"},
    {'D', NULL, "bare", NULL, "leave out times, ids and addresses, so that two runs diff"},
    {'J', NULL, "json", NULL, "write JSON"},
    {'F', NULL, "full", NULL, "do not abbreviate sources, strings and arrays"},
    {'S', "record", "sites", NULL, "also note the Python line of each of pyopencl's calls"},
    {'S', NULL, "sites", NULL, "add where each call was made"},
    {'L', NULL, "all", NULL, "show every row"},
    {'N', NULL, "range", "NAME", "only the time inside the ranges of this name"},
    {'X', NULL, "from", "SECONDS", "only from this time on, counted from the start"},
    {'Y', NULL, "to", "SECONDS", "only up to this time"},
    {'R', NULL, "run", "N", "only this run, if the folder holds several"},
    {'K', NULL, "rank", "N", "only this rank"},
    {'P', "show", "pid", "N", "only this process or thread"},
    {'P', NULL, "pid", "N", "only this process"},
    {'H', "compare", "hang", "SECONDS", "give up on a launch that takes this long (60)"},
    {'H', NULL, "hang", "SECONDS", "report a call that takes this long, and end the program"},
    {'A', NULL, "races", NULL, "run on Oclgrind, to find races and bad accesses in kernels"},
    {'C', NULL, "calls-only", NULL, "do not touch device memory, or run any launch again"},
    {'U', NULL, "suppress", "FILE", "leave out the findings that match its lines, KIND [GLOB]"},
    {'G', NULL, "against", "WHAT", "a driver's name, a term of OCL_DEVICES, or same"},
    {'O', NULL, "against-options", "WORDS", "change the second build's options; !word removes one"},
    {'T', NULL, "tolerance", "FRACTION", "by which floats may differ, such as 1e-4; 0 for none"},
};

const struct verb *verb_named(const char *name)
{
    const struct verb *verb = verbs;
    while (verb->name && strcmp(verb->name, name) != 0)
        verb++;
    return verb->name ? verb : NULL;
}

const struct flag *verb_flag(const struct verb *verb, char letter)
{
    const struct flag *flag = flags;
    while (flag->letter != letter || (flag->verbs && !strstr(flag->verbs, verb->name)))
        flag++;
    return flag;
}
